package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.List;

/** Selects comparisons, and what chooses by one. A boolean is a mask, and a uniform one can be in the flag SCC too. */
final class MaskConditions {
    /** The bits of a vector comparison's condition. */
    private static final int LESS = 1;

    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final int UNORDERED = 8;

    /** The conditions of a scalar comparison, in the order of their opcodes. */
    private static final List<Predicate> SCALAR_CONDITIONS =
            List.of(Predicate.EQ, Predicate.NE, Predicate.UGT, Predicate.UGE, Predicate.ULT, Predicate.ULE);

    private final AmdgpuSelector selector;
    private final RegisterTable registers;

    MaskConditions(AmdgpuSelector selector) {
        this.selector = selector;
        registers = selector.registers();
    }

    /** The condition of a vector comparison whose sources are exchanged. */
    static long swapped(long condition) {
        boolean isSymmetric = ((condition & LESS) == 0) == ((condition & GREATER) == 0);
        return isSymmetric ? condition : condition ^ (LESS | GREATER);
    }

    int mask(int left, int right, long ordinal, boolean inverted) {
        Predicate stated = Predicate.ofOrdinal((int) ordinal);
        Predicate predicate = inverted ? stated.inverse() : stated;
        if (isScalar(left, right, predicate)) {
            compareScalars(left, right, predicate);
            return selector.target(S_CSELECT_B64, I1, Operand.immediate(-1), Operand.immediate(0));
        }
        Opcode opcode = vectorOpcode(registers.type(left), predicate);
        return selector.target(opcode, I1, use(left), use(right), Operand.immediate(vectorCondition(predicate)));
    }

    private static Opcode vectorOpcode(MachineType type, Predicate predicate) {
        boolean isWide = type.bits() == Long.SIZE;
        if (predicate.isFloat()) {
            return isWide ? V_CMP_F64 : type.bits() == Short.SIZE ? V_CMP_F16 : V_CMP_F32;
        }
        return predicate.isSigned() ? (isWide ? V_CMP_I64 : V_CMP_I32) : isWide ? V_CMP_U64 : V_CMP_U32;
    }

    /** A float predicate's ordinal has the same outcomes as its bits, from the lowest: equal, greater, less, unordered. */
    private static int vectorCondition(Predicate predicate) {
        if (predicate.isFloat()) {
            int outcomes = predicate.ordinal();
            return (outcomes & 3) << 1 | (outcomes >> 2 & LESS) | (outcomes & UNORDERED);
        }
        return (predicate.holdsFor(-1) ? LESS : 0)
                | (predicate.holdsFor(0) ? EQUAL : 0)
                | (predicate.holdsFor(1) ? GREATER : 0);
    }

    private boolean isScalar(int left, int right, Predicate predicate) {
        return !predicate.isFloat()
                && !selector.isVector(left)
                && !selector.isVector(right)
                && (registers.type(left).bits() <= Banks.WORD_BITS || predicate.isEquality());
    }

    private void compareScalars(int left, int right, Predicate predicate) {
        Opcode opcode =
                registers.type(left).bits() == Long.SIZE ? S_CMP_U64 : predicate.isSigned() ? S_CMP_I32 : S_CMP_U32;
        selector.targetEffect(
                opcode, use(left), use(right), Operand.immediate(SCALAR_CONDITIONS.indexOf(predicate.unsigned())));
    }

    /** Sets SCC to a uniform boolean. */
    void toFlag(int condition) {
        Instruction comparison = selector.madeBy(Operation.COMPARE, condition);
        if (comparison != null && isScalar(comparison.register(1), comparison.register(2), comparison.predicate())) {
            compareScalars(comparison.register(1), comparison.register(2), comparison.predicate());
            return;
        }
        Instruction complement = selector.madeBy(Operation.XOR, condition);
        boolean isComplement = complement != null && registers.isConstant(complement.register(2), -1);
        int mask = complement != null && isComplement ? complement.register(1) : condition;
        selector.target(
                isComplement ? S_AND_NOT_B64 : S_AND_B64, I1, Operand.physical(selector.chip.exec()), use(mask));
    }

    /** The choice has the type and the bank of {@code model}. */
    int choose(int model, int condition, int ifTrue, int ifFalse) {
        MachineType type = registers.type(model);
        TupleWords words = selector.words;
        if (!selector.isVector(model)) {
            int first = words.ready(ifTrue);
            int second = words.ready(ifFalse);
            toFlag(condition);
            return selector.value(type.bits() == Long.SIZE ? S_CSELECT_B64 : S_CSELECT_B32, type, first, second);
        }
        int[] parts = new int[Math.ceilDiv(type.bits(), Banks.WORD_BITS)];
        for (int index = 0; index < parts.length; index++) {
            int first = words.word(ifTrue, index);
            int second = words.word(ifFalse, index);
            parts[index] = first == second ? first : selector.word(V_CNDMASK_B32, second, first, condition);
        }
        return words.tuple(model, parts);
    }

    /** The bits of the active lanes in which a condition holds, as an integer like {@code model}. */
    int ballot(int model, int condition) {
        Chip chip = selector.chip;
        MachineType type = MachineType.integer(chip.waveSize());
        int lanes = selector.pin(
                selector.target(chip.forMasks(S_AND_B64), type, Operand.physical(chip.exec()), use(condition)));
        if (registers.type(model).bits() > chip.waveSize()) {
            return selector.words.tuple(model, lanes, selector.builder().constant(MachineType.I32, 0));
        }
        return registers.type(model) == type ? lanes : selector.words.word(lanes, 0);
    }
}
