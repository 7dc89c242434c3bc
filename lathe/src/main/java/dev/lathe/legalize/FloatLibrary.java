package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.support.IntList;

/** Does scalar float arithmetic by calling libgcc or the maths library. */
final class FloatLibrary {
    private final LegalBuilder code;
    private final Instruction instruction;
    private final MachineType type;

    FloatLibrary(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.type = Rules.workingType(instruction);
    }

    /** Only a machine whose {@code long double} it is has routines for the x87's format. */
    static void requireRoutinesFor(LegalBuilder code, Instruction instruction, MachineType type) {
        if (type == MachineType.F80 && code.legality().longDoubleType() != type) {
            throw instruction.unsupported("this target cannot compute with x86_fp80");
        }
    }

    int call() {
        requireRoutinesFor(code, instruction, type);
        int inline = SoftQuads.isNeededFor(type, code.legality())
                ? new SoftQuads(code).compute(instruction)
                : Operand.NO_REGISTER;
        if (inline != Operand.NO_REGISTER) {
            return inline;
        }
        if (instruction.operation() == Operation.FLOAT_COMPARE) {
            return compare(instruction.predicate());
        }
        int inLine = code.hasLibrary() ? Operand.NO_REGISTER : new InlineMath(code, instruction).expand();
        if (inLine != Operand.NO_REGISTER) {
            return inLine;
        }
        IntList arguments = new IntList();
        for (int index = 1; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index))) {
                arguments.add(instruction.register(index));
            }
        }
        return code.call(name(), instruction.type(0), arguments.toArray());
    }

    private String name() {
        return switch (instruction.operation()) {
            case FLOAT_ADD -> libgcc("add", 3);
            case FLOAT_SUBTRACT -> libgcc("sub", 3);
            case FLOAT_MULTIPLY -> libgcc("mul", 3);
            case FLOAT_DIVIDE -> libgcc("div", 3);
            case FLOAT_REMAINDER -> math("fmod");
            case MIN_NUMBER -> math("fmin");
            case MAX_NUMBER -> math("fmax");
            case ROUND_TO_ZERO -> math("trunc");
            case SQUARE_ROOT,
                    FUSED_MULTIPLY_ADD,
                    FLOOR,
                    CEILING,
                    ROUND_AWAY,
                    ROUND_TO_EVEN,
                    ROUND_BY_MODE,
                    ROUND_BY_MODE_QUIETLY -> math(instruction.operation().mnemonic());
            case MATH -> namedFunction(instruction.symbol(1).name());
            default -> throw Arithmetic.lacking(instruction, type);
        };
    }

    private String namedFunction(String name) {
        if (name.equals("powi")) {
            return libgcc(name, 2);
        }
        boolean needsLongLong = (name.equals("lround") || name.equals("lrint"))
                && instruction.type(0).bits() > code.legality().addressType().bits();
        return math(needsLongLong ? "l" + name : name);
    }

    private String libgcc(String verb, int operandCount) {
        return "__" + verb + RuntimeNames.mode(type) + operandCount;
    }

    private String math(String name) {
        return RuntimeNames.math(name, type, code.legality());
    }

    /** Each routine answers one ordered question by the sign of its result, and answers no for a NaN. */
    private int compare(Predicate predicate) {
        return switch (predicate) {
            case FLOAT_OEQ -> ask("eq", Predicate.EQ);
            case FLOAT_OGT -> ask("gt", Predicate.SGT);
            case FLOAT_OGE -> ask("ge", Predicate.SGE);
            case FLOAT_OLT -> ask("lt", Predicate.SLT);
            case FLOAT_OLE -> ask("le", Predicate.SLE);
            case FLOAT_UNO -> ask("unord", Predicate.NE);
            case FLOAT_UEQ -> code.or(compare(Predicate.FLOAT_UNO), compare(Predicate.FLOAT_OEQ));
            case FLOAT_FALSE -> code.constant(MachineType.I1, 0);
            default -> code.not(compare(predicate.inverse()));
        };
    }

    private int ask(String verb, Predicate withZero) {
        int answer = code.call(libgcc(verb, 2), MachineType.I32, instruction.register(1), instruction.register(2));
        return code.compareWith(withZero, answer, 0);
    }
}
