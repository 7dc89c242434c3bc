package dev.lathe.ir.verify;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes verified constant expressions. Its diagnostics have no position. */
public final class ConstantExpressions {
    private ConstantExpressions() {}

    /**
     * Derives the type of the result, and checks the operands.
     *
     * @param operands as the input has them: a shuffle's mask is the third
     * @param castType the result of a cast, which no operand tells
     */
    public static Constant make(
            IrOpcode opcode, Value[] operands, int flags, @Nullable Detail detail, @Nullable IrType castType) {
        int count = operandCount(opcode);
        if (opcode == IrOpcode.GETELEMENTPTR ? operands.length < count : operands.length != count) {
            throw new InvalidInputException(null, "'" + IrSpelling.keyword(opcode) + "' takes " + count + " operands");
        }
        IrType first = operands[0].type();
        if (opcode == IrOpcode.BITCAST && first.equals(castType)) {
            return (Constant) operands[0];
        }
        IrInstruction instruction;
        if (opcode == IrOpcode.SHUFFLEVECTOR) {
            Detail.Indices mask = Constants.shuffleMask(operands[2]);
            IrType type = IrTypes.ofShuffle(first, mask.values().size());
            instruction = new IrInstruction(opcode, type, Arrays.copyOf(operands, 2), flags, mask);
        } else {
            IrType type = switch (opcode) {
                case GETELEMENTPTR -> IrTypes.ofAddress(operands);
                case ICMP, FCMP -> IrTypes.shapedLike(first, IntegerType.I1);
                case SELECT -> operands[1].type();
                case EXTRACTELEMENT -> first.scalar();
                default -> castType != null ? castType : first;
            };
            instruction = new IrInstruction(opcode, type, operands, flags, detail);
        }
        ValueRules.check(instruction);
        return new Constant.Expression(instruction);
    }

    private static int operandCount(IrOpcode opcode) {
        return switch (opcode) {
            case FNEG, GETELEMENTPTR -> 1;
            case ICMP, FCMP, EXTRACTELEMENT -> 2;
            case SELECT, INSERTELEMENT, SHUFFLEVECTOR -> 3;
            default -> {
                if (!opcode.isCast() && !opcode.isBinary()) {
                    throw new InvalidInputException(
                            null, "'" + IrSpelling.keyword(opcode) + "' cannot be a constant expression");
                }
                yield opcode.isCast() ? 1 : 2;
            }
        };
    }
}
