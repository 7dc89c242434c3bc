package dev.lathe.emit;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.Value;
import dev.lathe.object.Expression;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.target.GlobalSymbols;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings a scalar constant, or one lane of a vector, into the form that relocations express: {@code A - B + c}. The
 * number {@code c} is kept sign-extended from the constant's width.
 */
final class ConstantEvaluator {
    private final DataLayout layout;
    private final GlobalSymbols symbols;

    ConstantEvaluator(DataLayout layout, GlobalSymbols symbols) {
        this.layout = layout;
        this.symbols = symbols;
    }

    static UnsupportedInputException inexpressible() {
        return new UnsupportedInputException(null, "no relocation can express this initializer");
    }

    /** The value of a constant of any width that depends on no address. */
    BigInteger number(Constant value, int lane) {
        Constant scalar = laneOf(value, lane);
        if (scalar instanceof Constant.Scalar number) {
            return number.signedValue();
        }
        if (scalar instanceof Constant.Expression && widthOf(scalar) > Long.SIZE) {
            throw inexpressible();
        }
        return BigInteger.valueOf(numberOf(evaluate(scalar, lane)));
    }

    /** The value of a constant of at most 64 bits. A scalar is the same in every lane. */
    Expression evaluate(Constant value, int lane) {
        Constant scalar = laneOf(value, lane);
        if (scalar instanceof Global global) {
            return Expression.of(symbols.of(global));
        } else if (scalar instanceof Constant.BlockAddress address) {
            return Expression.of(GlobalSymbols.of(address));
        } else if (scalar instanceof Constant.Expression expression) {
            Expression result = compute(expression.instruction(), lane);
            return result.plus(Bits.signExtend(result.addend(), widthOf(scalar)) - result.addend());
        }
        return Expression.of(scalar instanceof Constant.Scalar number ? number.bits() : 0);
    }

    static Constant laneOf(Constant value, int lane) {
        if (value instanceof Constant.Aggregate vector) {
            return vector.elements().get(lane);
        }
        return value instanceof Constant.Splat splat ? splat.element() : value;
    }

    private int widthOf(Value value) {
        return (int) layout.sizeInBits(value.type().scalar());
    }

    private Expression operand(IrInstruction instruction, int index, int lane) {
        return evaluate((Constant) instruction.operand(index), lane);
    }

    private Expression compute(IrInstruction instruction, int lane) {
        return switch (instruction.opcode()) {
            case ADD -> sum(operand(instruction, 0, lane), operand(instruction, 1, lane));
            case SUB -> difference(instruction, lane);
            case MUL, XOR, AND, OR, SHL -> Expression.of(arithmetic(instruction, lane));
            case GETELEMENTPTR -> element(instruction, lane);
            case TRUNC, ZEXT, SEXT, PTRTOINT, PTRTOADDR, INTTOPTR, BITCAST, ADDRSPACECAST -> cast(instruction, lane);
            default -> throw inexpressible();
        };
    }

    private static long numberOf(Expression value) {
        if (!value.isConstant()) {
            throw inexpressible();
        }
        return value.addend();
    }

    private long arithmetic(IrInstruction instruction, int lane) {
        long left = numberOf(operand(instruction, 0, lane));
        long right = numberOf(operand(instruction, 1, lane));
        return switch (instruction.opcode()) {
            case MUL -> left * right;
            case XOR -> left ^ right;
            case AND -> left & right;
            case OR -> left | right;
            default -> right >= 0 && right < Long.SIZE ? left << right : 0;
        };
    }

    private Expression cast(IrInstruction instruction, int lane) {
        int from = widthOf(instruction.operand(0));
        int to = widthOf(instruction);
        if (instruction.opcode() == IrOpcode.BITCAST && from != to) {
            throw inexpressible();
        }
        Expression value = operand(instruction, 0, lane);
        // An ordinary address is the same number in a wider integer, as the distances of a relative table need it.
        boolean widensAddress = !value.isConstant()
                && instruction.operand(0).type().scalar() instanceof PointerType pointer
                && pointer.addressSpace() == 0;
        if (to <= from || widensAddress) {
            return value;
        }
        long number = numberOf(value);
        return Expression.of(instruction.opcode() == IrOpcode.SEXT ? number : Bits.zeroExtend(number, from));
    }

    private Expression difference(IrInstruction instruction, int lane) {
        Expression subtrahend = operand(instruction, 1, lane);
        if (subtrahend.modifier() != SymbolModifier.NONE) {
            throw inexpressible();
        }
        Expression negated = new Expression(
                /* symbol= */ subtrahend.base(),
                SymbolModifier.NONE,
                /* base= */ subtrahend.symbol(),
                -subtrahend.addend());
        Expression result = sum(operand(instruction, 0, lane), negated);
        // A function of another image has no fixed distance from here, but its stub has, and serves as well.
        boolean needsStub = result.base() != null
                && Initializers.withoutCasts((Constant) instruction.operand(0)) instanceof IrFunction function
                && function.placement().unnamedAddress() != Global.UnnamedAddress.NONE
                && !symbols.of(function).direct();
        return needsStub ? new Expression(result.symbol(), SymbolModifier.PLT, result.base(), result.addend()) : result;
    }

    private static Expression sum(Expression left, Expression right) {
        if (left.isConstant() || right.isConstant()) {
            return left.isConstant() ? right.plus(left.addend()) : left.plus(right.addend());
        }
        List<Symbol> added = present(left.symbol(), right.symbol());
        List<Symbol> subtracted = new ArrayList<>();
        for (Symbol symbol : present(left.base(), right.base())) {
            if (!added.remove(symbol)) {
                subtracted.add(symbol);
            }
        }
        if (added.size() > 1 || subtracted.size() > 1 || left.modifier() != right.modifier()) {
            throw inexpressible();
        }
        return new Expression(
                added.isEmpty() ? null : added.getFirst(),
                left.modifier(),
                subtracted.isEmpty() ? null : subtracted.getFirst(),
                left.addend() + right.addend());
    }

    private static List<Symbol> present(@Nullable Symbol one, @Nullable Symbol other) {
        List<Symbol> symbols = new ArrayList<>();
        if (one != null) {
            symbols.add(one);
        }
        if (other != null) {
            symbols.add(other);
        }
        return symbols;
    }

    private Expression element(IrInstruction instruction, int lane) {
        Expression address = operand(instruction, 0, lane);
        IrType type = instruction.indexedType();
        for (int position = 1; position < instruction.operandCount(); position++) {
            Expression index = operand(instruction, position, lane);
            if (position > 1 && type instanceof StructType struct) {
                address = address.plus(layout.fieldOffset(struct, (int) numberOf(index)));
                type = struct.fields().get((int) index.addend());
                continue;
            }
            if (position > 1) {
                type = type instanceof ArrayType array ? array.element() : type.scalar();
            }
            long stride = layout.allocationSize(type);
            address = stride == 1 ? sum(address, index) : address.plus(numberOf(index) * stride);
        }
        return address;
    }
}
