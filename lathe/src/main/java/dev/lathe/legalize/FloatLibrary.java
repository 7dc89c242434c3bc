package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.support.IntList;

/** Does scalar float arithmetic by calling libgcc or the maths library. */
final class FloatLibrary extends Expansion {

    FloatLibrary(LegalBuilder code, Instruction instruction) {
        super(code, instruction);
    }

    /** Only a machine whose {@code long double} it is has routines for the x87's format. */
    static void requireRoutinesFor(LegalBuilder code, Instruction instruction, MachineType type) {
        if (type == MachineType.F80 && code.legality().longDoubleType() != type) {
            throw instruction.unsupported("this target cannot compute with x86_fp80");
        }
    }

    int call() {
        requireRoutinesFor(code, instruction, type);
        if (SoftQuads.isNeededFor(type, code.legality())) {
            return withoutQuadRoutines();
        }
        if (operation == Operation.FLOAT_COMPARE) {
            return compare(instruction.predicate());
        }
        boolean worksInLine = !code.hasLibrary() && code.has(Operation.FLOAT_MULTIPLY, type);
        int result = worksInLine ? new InlineMath(code, instruction).expand() : Operand.NO_REGISTER;
        return result != Operand.NO_REGISTER ? result : callRoutine();
    }

    private int withoutQuadRoutines() {
        int result = new SoftQuads(code).compute(instruction);
        if (result == Operand.NO_REGISTER) {
            result = new InlineMath(code, instruction).expand();
        }
        if (result == Operand.NO_REGISTER) {
            throw instruction.unsupported("this target's maths library has no '" + name() + "' for fp128");
        }
        return result;
    }

    private int callRoutine() {
        IntList arguments = new IntList();
        for (int index = 1; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index))) {
                arguments.add(operand(index));
            }
        }
        return code.call(name(), instruction.type(0), arguments.toArray());
    }

    private String name() {
        return switch (operation) {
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
                    ROUND_BY_MODE_QUIETLY -> math(operation.mnemonic());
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
        int answer = code.call(libgcc(verb, 2), MachineType.I32, operand(1), operand(2));
        return code.compareWith(withZero, answer, 0);
    }
}
