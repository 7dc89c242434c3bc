package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.object.Symbol;
import dev.lathe.target.FlagCondition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the pseudo-instructions that are loops. */
final class ArmSequences {
    /** The option of a barrier that orders accesses for all processors that run the program. */
    static final int INNER_SHAREABLE = 11;

    private ArmSequences() {}

    /** The row that computes an update, or null if it is not one instruction. */
    static @Nullable Opcode rowFor(long updateOrdinal) {
        return switch (AtomicUpdate.values()[(int) updateOrdinal]) {
            case XCHG -> ArmOpcodes.MOV;
            case ADD -> ArmOpcodes.ADD;
            case SUB -> ArmOpcodes.SUB;
            case AND -> ArmOpcodes.AND;
            case OR -> ArmOpcodes.ORR;
            case XOR -> ArmOpcodes.EOR;
            default -> null;
        };
    }

    static void update(Instruction pseudo, ArmCode code) {
        int old = pseudo.register(0);
        int address = pseudo.register(3);
        int stored = pseudo.register(4);
        Opcode row = Objects.requireNonNull(rowFor(pseudo.immediate(5)));
        Symbol again = definedLabel(code);
        code.write(reservingLoad(pseudo.immediate(6)), old, address);
        if (row != ArmOpcodes.MOV) {
            code.withRegisters(row, pseudo.register(1), old, stored);
            stored = pseudo.register(1);
        }
        code.write(conditionalStore(pseudo.immediate(6)), pseudo.register(2), stored, address);
        repeatIfFailed(pseudo.register(2), again, code);
    }

    static void compareExchange(Instruction pseudo, ArmCode code) {
        int address = pseudo.register(2);
        Symbol again = definedLabel(code);
        Symbol done = code.output().newLabel();
        code.write(reservingLoad(pseudo.immediate(5)), pseudo.register(0), address);
        code.compare(pseudo.register(0), pseudo.register(3));
        ArmBranch.to(done, code.when(FlagCondition.NOT_EQUAL));
        code.write(conditionalStore(pseudo.immediate(5)), pseudo.register(1), pseudo.register(4), address);
        repeatIfFailed(pseudo.register(1), again, code);
        code.output().define(done);
    }

    static void compareExchangePair(Instruction pseudo, ArmCode code) {
        int address = pseudo.register(3);
        Symbol again = definedLabel(code);
        Symbol done = code.output().newLabel();
        code.write(ArmOpcodes.LDREXD, pseudo.register(0), pseudo.register(1), address);
        code.compare(pseudo.register(0), pseudo.register(4));
        code.when(FlagCondition.EQUAL).compare(pseudo.register(1), pseudo.register(5));
        ArmBranch.to(done, code.when(FlagCondition.NOT_EQUAL));
        code.write(ArmOpcodes.STREXD, pseudo.register(2), pseudo.register(6), pseudo.register(7), address);
        repeatIfFailed(pseudo.register(2), again, code);
        code.output().define(done);
    }

    private static Opcode reservingLoad(long bytes) {
        return bytes == 1 ? ArmOpcodes.LDREXB : bytes == 2 ? ArmOpcodes.LDREXH : ArmOpcodes.LDREX;
    }

    private static Opcode conditionalStore(long bytes) {
        return bytes == 1 ? ArmOpcodes.STREXB : bytes == 2 ? ArmOpcodes.STREXH : ArmOpcodes.STREX;
    }

    private static void repeatIfFailed(int status, Symbol again, ArmCode code) {
        code.write(ArmOpcodes.CMP, status, NO_REGISTER, NO_REGISTER, 0);
        ArmBranch.to(again, code.when(FlagCondition.NOT_EQUAL));
    }

    static void probeLoop(int limit, int step, ArmCode code) {
        Symbol again = definedLabel(code);
        code.addOffset(ArmRegisters.SP, ArmRegisters.SP, -step);
        code.compare(ArmRegisters.SP, limit);
        code.when(FlagCondition.NO_CARRY).move(ArmRegisters.SP, limit);
        code.write(ArmOpcodes.STR, limit, ArmRegisters.SP, 0, NO_REGISTER);
        ArmBranch.to(again, code.when(FlagCondition.ABOVE));
    }

    private static Symbol definedLabel(ArmCode code) {
        Symbol label = code.output().newLabel();
        code.output().define(label);
        return label;
    }
}
