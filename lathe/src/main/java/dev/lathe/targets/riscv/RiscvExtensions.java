package dev.lathe.targets.riscv;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Removes each {@code sext.w} whose operand is the extension of its low word already, once all is selected.
 *
 * <p>Values are taken to be extended until an instruction shows otherwise, so the fact holds around loops. Additions
 * and shifts whose extension nothing relies on then lose their {@code w}. Afterwards every integer register has the
 * type {@code i64}, so that a spill keeps all that was relied on.
 *
 * <pre>
 * %a = LW [%p]                %a = LW [%p]
 * %b = XORI %a, 1      =&gt;     %b = XORI %a, 1
 * %c = SEXT_W %b              BRANCH less, %b, zero
 * BRANCH less, %c, zero
 * </pre>
 */
final class RiscvExtensions {
    private final RegisterTable registers;
    private final List<Instruction> ofWords = new ArrayList<>();
    private final BitSet promised = new BitSet();
    private final BitSet distrusted = new BitSet();

    RiscvExtensions(MachineFunction function) {
        this.registers = function.registers();
    }

    /** Notes that the result of a copy is extended, as a {@code signext} parameter is. */
    void promise(Instruction copy) {
        promised.set(copy.id());
    }

    /** Notes that nothing may be assumed about the result of a copy. */
    void distrust(Instruction copy) {
        distrusted.set(copy.id());
    }

    void removeNeedless() {
        BitSet unextended = new BitSet();
        IntList pending = new IntList();
        List<Instruction> moves = new ArrayList<>();
        for (int register = 1; register < registers.limit(); register++) {
            if (!registers.isDefined(register)
                    || registers.isLeaf(register)
                    || registers.type(register).isFloat()) {
                continue;
            }
            registers.setType(register, MachineType.I64);
            Instruction definition = registers.definition(register);
            if (!alwaysExtends(definition) && !inherits(definition)) {
                unextended.set(register);
                pending.add(register);
            }
            if (definition.isCopy() || definition.opcode() == RiscvOpcodes.SEXT_W) {
                moves.add(definition);
            } else if (RiscvOpcodes.TABLE.twin(definition.opcode(), RiscvOpcodes.WHOLE) != null) {
                ofWords.add(definition);
            }
        }
        spread(unextended, pending);
        moves.removeIf(move -> !Operand.isVirtual(move.operand(1))
                || (!move.isCopy() && unextended.get(move.register(1)) && !extendsByItself(move.register(1))));
        useWholeRegisters(moves);
        for (Instruction move : moves) {
            if (registers.constrainAndReplaceUses(move.result(), move.register(1))) {
                move.erase();
            }
        }
    }

    /** Turns the instruction whose only user extends its result into its form for words, if it has one. */
    private boolean extendsByItself(int register) {
        Instruction definition = registers.definition(register);
        Opcode twin = RiscvOpcodes.TABLE.twin(definition.opcode(), RiscvOpcodes.WORD);
        if (twin == null
                || !registers.hasOneUse(register)
                || (twin == RiscvOpcodes.SLLIW && definition.immediate(2) >= Integer.SIZE)) {
            return false;
        }
        definition.setOpcode(twin);
        return true;
    }

    /** Where nothing relies on the extension, takes the forms for whole registers, more of which can be compressed. */
    private void useWholeRegisters(List<Instruction> removed) {
        BitSet reliedOn = new BitSet();
        IntList pending = new IntList();
        for (Instruction move : removed) {
            if (!move.isCopy()) {
                pending.add(move.register(1));
            }
        }
        for (int next = 0; next < pending.size(); next++) {
            Instruction definition = registers.definition(pending.get(next));
            if (!reliedOn.get(pending.get(next)) && inherits(definition) && !alwaysExtends(definition)) {
                for (int index = 1; index < definition.operandCount(); index++) {
                    if (Operand.isVirtualUse(definition.operand(index))) {
                        pending.add(definition.register(index));
                    }
                }
            }
            reliedOn.set(pending.get(next));
        }
        for (Instruction instruction : ofWords) {
            if (!reliedOn.get(instruction.result())) {
                instruction.setOpcode(
                        Objects.requireNonNull(RiscvOpcodes.TABLE.twin(instruction.opcode(), RiscvOpcodes.WHOLE)));
            }
        }
    }

    private void spread(BitSet unextended, IntList pending) {
        for (int next = 0; next < pending.size(); next++) {
            int register = pending.get(next);
            for (int use = 0; use < registers.useCount(register); use++) {
                Instruction user = registers.user(register, use);
                if (inherits(user) && !alwaysExtends(user) && !unextended.get(user.result())) {
                    unextended.set(user.result());
                    pending.add(user.result());
                }
            }
        }
    }

    private boolean alwaysExtends(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == RiscvOpcodes.LI) {
            return Bits.fitsSigned(instruction.immediate(1), Integer.SIZE);
        }
        if (opcode == RiscvOpcodes.ANDI) {
            return instruction.immediate(2) >= 0;
        }
        if (opcode == RiscvOpcodes.SRAI) {
            return instruction.immediate(2) >= Integer.SIZE;
        }
        if (opcode == RiscvOpcodes.SRLI) {
            return instruction.immediate(2) > Integer.SIZE;
        }
        return RiscvOpcodes.TABLE.has(opcode, RiscvOpcodes.EXTENDS_WORD) || promised.get(instruction.id());
    }

    /** Whether the result is extended if all the registers that the instruction reads are. */
    private boolean inherits(Instruction instruction) {
        return instruction.isPhi()
                || (instruction.isCopy() && !distrusted.get(instruction.id()))
                || instruction.opcode() == RiscvOpcodes.MOVE_IF
                || RiscvOpcodes.TABLE.has(instruction.opcode(), RiscvOpcodes.KEEPS_EXTENDED);
    }
}
