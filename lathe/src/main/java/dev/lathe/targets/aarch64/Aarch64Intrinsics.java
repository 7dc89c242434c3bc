package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.target.PassContext;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Prepares one of the machine's own intrinsics for legalization and selection. Its name loses the types that overload
 * it, so that one rule serves them all; a reduction becomes the generic one; and scalars and vectors of one lane, on
 * which the instructions work as they do on any lane, become lane 0 of a vector.
 */
final class Aarch64Intrinsics {
    private static final String PREFIX = "llvm.aarch64.";
    private static final String NEON = PREFIX + "neon.";

    static final String SMULL = NEON + "smull";
    static final String UMULL = NEON + "umull";

    private static final Pattern OVERLOADS = Pattern.compile("(\\.((v\\d+)?(i|f|bf)\\d+|p\\d+))+$");

    private final Instruction intrinsic;
    private final Builder builder;
    private final RegisterTable registers;
    private final String name;

    Aarch64Intrinsics(PassContext context, Instruction intrinsic) {
        this.intrinsic = intrinsic;
        builder = context.newBuilder().before(intrinsic);
        registers = context.function().registers();
        name = OVERLOADS.matcher(intrinsic.symbol(0).name()).replaceFirst("");
    }

    static boolean isOwn(Instruction intrinsic) {
        return intrinsic.symbol(0).name().startsWith(PREFIX);
    }

    void prepare() {
        intrinsic.setOperand(0, builder.function().symbol(Symbol.external(name)));
        if (!name.startsWith(NEON) || intrinsic.operandCount() < 3) {
            return;
        }
        Operation reduction = reductionOf(name.substring(NEON.length()));
        if (reduction != null
                && intrinsic.operandCount() == 3
                && intrinsic.type(2).isVector()) {
            reduce(reduction);
        } else if (!name.matches(".*\\.(ld|st)\\d.*")) {
            liftSingleLanes();
        }
    }

    private static @Nullable Operation reductionOf(String name) {
        return switch (name) {
            case "saddv", "uaddv" -> Operation.ADD;
            case "sminv" -> Operation.SIGNED_MINIMUM;
            case "smaxv" -> Operation.SIGNED_MAXIMUM;
            case "uminv" -> Operation.UNSIGNED_MINIMUM;
            case "umaxv" -> Operation.UNSIGNED_MAXIMUM;
            case "fminv" -> Operation.MINIMUM;
            case "fmaxv" -> Operation.MAXIMUM;
            case "fminnmv" -> Operation.MIN_NUMBER;
            case "fmaxnmv" -> Operation.MAX_NUMBER;
            default -> null;
        };
    }

    private void reduce(Operation operation) {
        int value = builder.value(
                Operation.REDUCE,
                intrinsic.type(2).scalar(),
                0,
                intrinsic.operand(2),
                Operand.immediate(operation.ordinal()));
        Operation extension = name.charAt(NEON.length()) == 's' ? Operation.SIGN_EXTEND : Operation.ZERO_EXTEND;
        registers.replaceUses(intrinsic.register(1), builder.resize(extension, intrinsic.type(1), value));
        intrinsic.erase();
    }

    /** Where a scalar is a count, the other operands have another type, and it stays as it is. */
    private void liftSingleLanes() {
        boolean isOnScalars = true;
        for (int index = 1; index < intrinsic.operandCount(); index++) {
            isOnScalars &= !intrinsic.type(index).isVector()
                    && intrinsic.type(index).bits() == intrinsic.type(1).bits();
        }
        for (int index = 1; index < intrinsic.operandCount(); index++) {
            MachineType type = intrinsic.type(index);
            if (isOnScalars || (type.isVector() && type.lanes() == 1)) {
                lift(index, type.withLanes(2));
            }
        }
    }

    private void lift(int index, MachineType vector) {
        int original = intrinsic.register(index);
        MachineType type = intrinsic.type(index);
        long lane = use(builder.constant(I64, 0));
        if (Operand.isDefinition(intrinsic.operand(index))) {
            int whole = registers.create(vector);
            intrinsic.setOperand(index, define(whole));
            int scalar = builder.after(intrinsic).value(Operation.EXTRACT_LANE, type.scalar(), 0, use(whole), lane);
            registers.replaceUses(original, builder.bitcast(type, scalar));
        } else {
            int scalar = builder.before(intrinsic).bitcast(type.scalar(), original);
            int whole = registers.isConstant(scalar)
                    ? builder.convert(Operation.SPLAT, vector, scalar)
                    : builder.value(
                            Operation.INSERT_LANE, vector, 0, use(builder.undefined(vector)), use(scalar), lane);
            intrinsic.setOperand(index, use(whole));
        }
    }
}
