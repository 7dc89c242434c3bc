package dev.lathe.ir.bitcode;

import dev.lathe.ir.Flags;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.Predicate;
import java.util.List;

/** How bitcode numbers operators, predicates and flags, in instructions and constant expressions alike. */
final class OperatorCodes {
    private static final List<IrOpcode> BINARY = List.of(
            IrOpcode.ADD,
            IrOpcode.SUB,
            IrOpcode.MUL,
            IrOpcode.UDIV,
            IrOpcode.SDIV,
            IrOpcode.UREM,
            IrOpcode.SREM,
            IrOpcode.SHL,
            IrOpcode.LSHR,
            IrOpcode.ASHR,
            IrOpcode.AND,
            IrOpcode.OR,
            IrOpcode.XOR);
    private static final List<IrOpcode> CASTS = List.of(
            IrOpcode.TRUNC,
            IrOpcode.ZEXT,
            IrOpcode.SEXT,
            IrOpcode.FPTOUI,
            IrOpcode.FPTOSI,
            IrOpcode.UITOFP,
            IrOpcode.SITOFP,
            IrOpcode.FPTRUNC,
            IrOpcode.FPEXT,
            IrOpcode.PTRTOINT,
            IrOpcode.INTTOPTR,
            IrOpcode.BITCAST,
            IrOpcode.ADDRSPACECAST,
            IrOpcode.PTRTOADDR);
    private static final List<Predicate> PREDICATES = List.of(Predicate.values());
    private static final int FIRST_INTEGER_PREDICATE = 32;

    private OperatorCodes() {}

    static IrOpcode binary(long code, IrType type) {
        IrOpcode opcode = BitcodeRecord.pick(BINARY, code, "binary operator");
        if (!(type.scalar() instanceof FloatType)) {
            return opcode;
        }
        return switch (opcode) {
            case ADD -> IrOpcode.FADD;
            case SUB -> IrOpcode.FSUB;
            case MUL -> IrOpcode.FMUL;
            case SDIV -> IrOpcode.FDIV;
            case SREM -> IrOpcode.FREM;
            default -> opcode;
        };
    }

    static IrOpcode cast(long code) {
        return BitcodeRecord.pick(CASTS, code, "cast");
    }

    static Predicate predicate(long code) {
        int floatCount = Predicate.EQ.ordinal();
        return code < FIRST_INTEGER_PREDICATE
                ? BitcodeRecord.pick(PREDICATES.subList(0, floatCount), code, "predicate")
                : BitcodeRecord.pick(PREDICATES, code - FIRST_INTEGER_PREDICATE + floatCount, "predicate");
    }

    static int flags(IrOpcode opcode, long field) {
        if (field == 0) {
            return 0;
        }
        return switch (opcode) {
            case ADD, SUB, MUL, SHL, TRUNC ->
                bit(field, 0, Flags.NO_UNSIGNED_WRAP) | bit(field, 1, Flags.NO_SIGNED_WRAP);
            case UDIV, SDIV, LSHR, ASHR -> bit(field, 0, Flags.EXACT);
            case OR -> bit(field, 0, Flags.DISJOINT);
            case ZEXT, UITOFP -> bit(field, 0, Flags.NON_NEGATIVE);
            case ICMP -> bit(field, 0, Flags.SAME_SIGN);
            case GETELEMENTPTR ->
                bit(field, 0, Flags.IN_BOUNDS | Flags.NO_SIGNED_WRAP)
                        | bit(field, 1, Flags.NO_SIGNED_WRAP)
                        | bit(field, 2, Flags.NO_UNSIGNED_WRAP);
            // Bit 0 once stood for all fast-math flags. The others are in the order that Flags has.
            default -> bit(field, 0, Flags.FAST_MATH) | (((int) (field >> 1) * Flags.NO_NANS) & Flags.FAST_MATH);
        };
    }

    private static int bit(long field, int position, int flags) {
        return ((field >> position) & 1) != 0 ? flags : 0;
    }
}
