package dev.lathe.targets.nvptx;

import static dev.lathe.mir.MachineType.BF16;
import static dev.lathe.mir.MachineType.F16;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;

import dev.lathe.ir.Flags;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.simt.PrivateAtomics;
import dev.lathe.target.CustomLowering.Outcome;
import dev.lathe.target.Legality;
import java.util.List;

/** The types and operations of PTX. It has predicates, and no register for a byte or a vector. */
final class NvptxLegality {
    private static final List<MachineType> INTEGERS = List.of(I16, I32, I64);
    private static final List<MachineType> WORDS = List.of(I32, I64);
    private static final List<MachineType> FLOATS = List.of(F16, F32, F64);
    private static final List<MachineType> NUMBERS = List.of(I16, I32, I64, F16, BF16, F32, F64);

    private static final float LOG2_OF_E = 1.442695f;
    private static final float LOG_OF_2 = 0.6931472f;

    private NvptxLegality() {}

    static Legality create() {
        Legality.Table table = new Legality.Table(I64, List.of(I1, I16, I32, I64, F16, BF16, F32, F64));
        addIntegers(table);
        addFloats(table);
        addConversions(table);
        addMemory(table);
        table.legal(Operation.SELECT).at(NUMBERS);
        return table.finish();
    }

    private static void addIntegers(Legality.Table table) {
        table.legal(Operation.AND, Operation.OR, Operation.XOR).at(INTEGERS).at(List.of(I1));
        table.legal(
                        Operation.ADD,
                        Operation.SUBTRACT,
                        Operation.MULTIPLY,
                        Operation.SIGNED_MULTIPLY_HIGH,
                        Operation.UNSIGNED_MULTIPLY_HIGH,
                        Operation.SIGNED_DIVIDE,
                        Operation.UNSIGNED_DIVIDE,
                        Operation.SIGNED_REMAINDER,
                        Operation.UNSIGNED_REMAINDER,
                        Operation.SHIFT_LEFT,
                        Operation.LOGICAL_SHIFT_RIGHT,
                        Operation.ARITHMETIC_SHIFT_RIGHT,
                        Operation.SIGNED_MINIMUM,
                        Operation.SIGNED_MAXIMUM,
                        Operation.UNSIGNED_MINIMUM,
                        Operation.UNSIGNED_MAXIMUM,
                        Operation.ABSOLUTE,
                        Operation.COMPARE)
                .at(INTEGERS);
        table.legal(
                        Operation.COUNT_LEADING_ZEROS,
                        Operation.COUNT_TRAILING_ZEROS,
                        Operation.COUNT_ONES,
                        Operation.BIT_REVERSE)
                .at(WORDS);
        table.legal(
                        Operation.ROTATE_LEFT,
                        Operation.ROTATE_RIGHT,
                        Operation.FUNNEL_SHIFT_LEFT,
                        Operation.FUNNEL_SHIFT_RIGHT,
                        Operation.BYTE_SWAP)
                .at(List.of(I32));
    }

    private static void addFloats(Legality.Table table) {
        table.legal(
                        Operation.FLOAT_ADD,
                        Operation.FLOAT_SUBTRACT,
                        Operation.FLOAT_MULTIPLY,
                        Operation.FUSED_MULTIPLY_ADD,
                        Operation.MULTIPLY_ADD,
                        Operation.MIN_NUMBER,
                        Operation.MAX_NUMBER,
                        Operation.FLOOR,
                        Operation.CEILING,
                        Operation.ROUND_TO_ZERO,
                        Operation.ROUND_TO_EVEN,
                        Operation.ROUND_BY_MODE,
                        Operation.ROUND_BY_MODE_QUIETLY,
                        Operation.FLOAT_COMPARE)
                .at(FLOATS);
        table.legal(
                        Operation.FLOAT_DIVIDE,
                        Operation.SQUARE_ROOT,
                        Operation.FLOAT_NEGATE,
                        Operation.FLOAT_ABSOLUTE,
                        Operation.COPY_SIGN)
                .at(List.of(F32, F64));
        table.legal(Operation.MINIMUM, Operation.MAXIMUM).at(List.of(F16, F32));
        table.custom(NvptxLegality::lowerMath, Operation.MATH).at(List.of(F32));
    }

    private static void addConversions(Legality.Table table) {
        for (int wide = 1; wide < INTEGERS.size(); wide++) {
            for (int narrow = 0; narrow < wide; narrow++) {
                table.legal(Operation.TRUNCATE).between(INTEGERS.get(narrow), INTEGERS.get(wide));
                table.legal(Operation.ZERO_EXTEND, Operation.SIGN_EXTEND, Operation.ANY_EXTEND)
                        .between(INTEGERS.get(wide), INTEGERS.get(narrow));
                table.legal(Operation.FLOAT_TRUNCATE).between(FLOATS.get(narrow), FLOATS.get(wide));
                table.legal(Operation.FLOAT_EXTEND).between(FLOATS.get(wide), FLOATS.get(narrow));
            }
        }
        table.legal(Operation.FLOAT_TRUNCATE).between(BF16, F32);
        table.legal(Operation.FLOAT_TO_SIGNED, Operation.FLOAT_TO_UNSIGNED).between(INTEGERS, FLOATS);
        table.legal(Operation.SIGNED_TO_FLOAT, Operation.UNSIGNED_TO_FLOAT).between(FLOATS, INTEGERS);
        for (MachineType to : NUMBERS) {
            for (MachineType from : NUMBERS) {
                if (to != from && to.bits() == from.bits()) {
                    table.legal(Operation.BITCAST).between(to, from);
                }
            }
        }
    }

    private static void addMemory(Legality.Table table) {
        table.legal(Operation.LOAD, Operation.ZERO_EXTENDING_LOAD, Operation.SIGN_EXTENDING_LOAD, Operation.STORE)
                .between(INTEGERS, List.of(I8))
                .between(WORDS, List.of(I16))
                .between(I64, I32);
        table.alignedOnly(NUMBERS);
        table.atomicsUpTo(Long.BYTES);
        table.custom(NvptxAtomics::lowerUpdate, Operation.ATOMIC_UPDATE)
                .at(WORDS)
                .at(FLOATS);
        table.custom(PrivateAtomics::lowerCompareExchange, Operation.COMPARE_EXCHANGE)
                .at(WORDS);
    }

    /** The machine's {@code exp2} is within two units of the last place everywhere. The others need {@code afn}. */
    private static Outcome lowerMath(Instruction call, Builder builder) {
        String name = call.symbol(1).name();
        if (!name.equals("exp2") && !call.hasFlag(Flags.APPROXIMATE_FUNCTIONS)) {
            return Outcome.DERIVE;
        }
        int value = call.register(2);
        return switch (name) {
            case "exp2" -> Outcome.replacedBy(apply(builder, NvptxOpcodes.EX2_FAST, value));
            case "log2" -> Outcome.replacedBy(apply(builder, NvptxOpcodes.LG2_FAST, value));
            case "sin" -> Outcome.replacedBy(apply(builder, NvptxOpcodes.SIN_FAST, value));
            case "cos" -> Outcome.replacedBy(apply(builder, NvptxOpcodes.COS_FAST, value));
            case "tanh" -> Outcome.replacedBy(apply(builder, NvptxOpcodes.TANH_FAST, value));
            case "exp" -> Outcome.replacedBy(apply(builder, NvptxOpcodes.EX2_FAST, times(builder, value, LOG2_OF_E)));
            case "log" -> Outcome.replacedBy(times(builder, apply(builder, NvptxOpcodes.LG2_FAST, value), LOG_OF_2));
            default -> Outcome.DERIVE;
        };
    }

    private static int apply(Builder builder, Opcode opcode, int value) {
        return builder.value(opcode, F32, Operand.use(value));
    }

    private static int times(Builder builder, int value, float factor) {
        return builder.binary(Operation.FLOAT_MULTIPLY, value, builder.constant(F32, Float.floatToRawIntBits(factor)));
    }
}
