package dev.lathe.builder;

import dev.lathe.ir.Detail;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import java.util.Arrays;

/**
 * The instructions of a {@link FunctionBuilder} that compute a value from values. They work on scalars, and lane by
 * lane on vectors. Where integers and floats have an instruction each, the operands' type chooses.
 */
public abstract sealed class ArithmeticBuilder permits MemoryBuilder {
    final BodyWriter body;

    ArithmeticBuilder(BodyWriter body) {
        this.body = body;
    }

    /** {@return the sum} */
    public final Value add(Value left, Value right, Flag... flags) {
        return binary(isFloat(left) ? IrOpcode.FADD : IrOpcode.ADD, left, right, flags);
    }

    /** {@return the difference} */
    public final Value subtract(Value left, Value right, Flag... flags) {
        return binary(isFloat(left) ? IrOpcode.FSUB : IrOpcode.SUB, left, right, flags);
    }

    /** {@return the product} */
    public final Value multiply(Value left, Value right, Flag... flags) {
        return binary(isFloat(left) ? IrOpcode.FMUL : IrOpcode.MUL, left, right, flags);
    }

    /** {@return the quotient of floats or signed integers} An integer divisor of zero is undefined behaviour. */
    public final Value divide(Value left, Value right, Flag... flags) {
        return binary(isFloat(left) ? IrOpcode.FDIV : IrOpcode.SDIV, left, right, flags);
    }

    /** {@return the remainder of floats or signed integers, with the sign of the left one} */
    public final Value remainder(Value left, Value right, Flag... flags) {
        return binary(isFloat(left) ? IrOpcode.FREM : IrOpcode.SREM, left, right, flags);
    }

    /** {@return the quotient of unsigned integers} */
    public final Value divideUnsigned(Value left, Value right, Flag... flags) {
        return binary(IrOpcode.UDIV, left, right, flags);
    }

    /** {@return the remainder of unsigned integers} */
    public final Value remainderUnsigned(Value left, Value right) {
        return binary(IrOpcode.UREM, left, right);
    }

    /** {@return the value with the opposite sign} */
    public final Value negate(Value value, Flag... flags) {
        if (isFloat(value)) {
            return body.add(IrOpcode.FNEG, value.ir.type(), Flag.bitsOf(flags), null, value);
        }
        return subtract(Value.integer(value.type(), 0), value, flags);
    }

    /** {@return the bits that are set in both} */
    public final Value and(Value left, Value right) {
        return binary(IrOpcode.AND, left, right);
    }

    /** {@return the bits that are set in either} */
    public final Value or(Value left, Value right) {
        return binary(IrOpcode.OR, left, right);
    }

    /** {@return the bits that differ} */
    public final Value xor(Value left, Value right) {
        return binary(IrOpcode.XOR, left, right);
    }

    /** {@return the value with every bit flipped} */
    public final Value not(Value value) {
        return xor(value, Value.integer(value.type(), -1));
    }

    /** {@return the value shifted left} The amount has the value's type, and must be below its width. */
    public final Value shiftLeft(Value value, Value amount, Flag... flags) {
        return binary(IrOpcode.SHL, value, amount, flags);
    }

    /** {@return the value shifted right, with copies of its sign shifted in} */
    public final Value shiftRight(Value value, Value amount, Flag... flags) {
        return binary(IrOpcode.ASHR, value, amount, flags);
    }

    /** {@return the value shifted right, with zeroes shifted in} */
    public final Value shiftRightUnsigned(Value value, Value amount, Flag... flags) {
        return binary(IrOpcode.LSHR, value, amount, flags);
    }

    /** {@return an {@code i1}, or a vector of them, that tells whether the relation holds} */
    public final Value compare(Comparison comparison, Value left, Value right) {
        IrType type = IrTypes.shapedLike(left.ir.type(), IntegerType.I1);
        return body.add(
                isFloat(left) ? IrOpcode.FCMP : IrOpcode.ICMP,
                type,
                0,
                comparison.predicate(left.ir.type()),
                left,
                right);
    }

    /** {@return one of two values, without a branch} */
    public final Value select(Value condition, Value ifTrue, Value ifFalse) {
        return body.add(IrOpcode.SELECT, ifTrue.ir.type(), 0, null, condition, ifTrue, ifFalse);
    }

    /** {@return the value, or if it is poison, some fixed value} */
    public final Value freeze(Value value) {
        return body.add(IrOpcode.FREEZE, value.ir.type(), 0, null, value);
    }

    /** {@return the value as another integer, float or pointer type, with integers taken as signed} */
    public final Value convert(Value value, Type type) {
        return cast(value, type, true);
    }

    /** {@return the value as another integer, float or pointer type, with integers taken as unsigned} */
    public final Value convertUnsigned(Value value, Type type) {
        return cast(value, type, false);
    }

    /** {@return the same bits under another type of the same size} */
    public final Value bitcast(Value value, Type type) {
        return body.add(IrOpcode.BITCAST, type.ir, 0, null, value);
    }

    /** {@return one lane of a vector} */
    public final Value extractLane(Value vector, Value index) {
        return body.add(IrOpcode.EXTRACTELEMENT, vector.ir.type().scalar(), 0, null, vector, index);
    }

    /** {@return the vector with one lane replaced} */
    public final Value insertLane(Value vector, Value value, Value index) {
        return body.add(IrOpcode.INSERTELEMENT, vector.ir.type(), 0, null, vector, value, index);
    }

    /** {@return the given lanes of two vectors, which are counted through both; -1 stands for any value} */
    public final Value shuffle(Value first, Value second, int... lanes) {
        Misuse.require(Arrays.stream(lanes).allMatch(lane -> lane >= -1), "a lane cannot be below -1");
        IrType type = Misuse.checked(() -> IrTypes.ofShuffle(first.ir.type(), lanes.length));
        return body.add(IrOpcode.SHUFFLEVECTOR, type, 0, indices(lanes), first, second);
    }

    /** {@return a vector with the value in every lane} */
    public final Value splat(Value value, int lanes) {
        Value empty = Value.poison(Type.vector(value.type(), lanes));
        return shuffle(insertLane(empty, value, Value.i32(0)), empty, new int[lanes]);
    }

    /** {@return the member of a structure or an array that a path of indices leads to} */
    public final Value extract(Value aggregate, int... path) {
        Detail.Indices indices = indices(path);
        IrType type = Misuse.checked(() -> IrTypes.memberAt(aggregate.ir.type(), indices.values()));
        return body.add(IrOpcode.EXTRACTVALUE, type, 0, indices, aggregate);
    }

    /** {@return the structure or array with the member at a path of indices replaced} */
    public final Value insert(Value aggregate, Value member, int... path) {
        return body.add(IrOpcode.INSERTVALUE, aggregate.ir.type(), 0, indices(path), aggregate, member);
    }

    private Value binary(IrOpcode opcode, Value left, Value right, Flag... flags) {
        return body.add(opcode, left.ir.type(), Flag.bitsOf(flags), null, left, right);
    }

    private Value cast(Value value, Type type, boolean signed) {
        if (value.ir.type().equals(type.ir)) {
            body.operand(value);
            return value;
        }
        return body.add(castOpcode(value.ir.type().scalar(), type.ir.scalar(), signed), type.ir, 0, null, value);
    }

    private static IrOpcode castOpcode(IrType from, IrType to, boolean signed) {
        if (from instanceof PointerType) {
            return to instanceof PointerType ? IrOpcode.ADDRSPACECAST : IrOpcode.PTRTOINT;
        } else if (from instanceof FloatType source && to instanceof FloatType result) {
            return source.bits() > result.bits() ? IrOpcode.FPTRUNC : IrOpcode.FPEXT;
        } else if (from instanceof FloatType) {
            return signed ? IrOpcode.FPTOSI : IrOpcode.FPTOUI;
        } else if (to instanceof FloatType) {
            return signed ? IrOpcode.SITOFP : IrOpcode.UITOFP;
        } else if (from instanceof IntegerType source && to instanceof IntegerType result) {
            IrOpcode extension = signed ? IrOpcode.SEXT : IrOpcode.ZEXT;
            return source.bits() > result.bits() ? IrOpcode.TRUNC : extension;
        }
        return IrOpcode.INTTOPTR;
    }

    private static boolean isFloat(Value value) {
        return value.ir.type().scalar() instanceof FloatType;
    }

    private static Detail.Indices indices(int... values) {
        return new Detail.Indices(Arrays.stream(values).boxed().toList());
    }
}
