package dev.lathe.select;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;

/**
 * Removes the zero extensions that turn out to be needless once their operands are selected, on a machine whose
 * 32-bit operations clear the upper half of their register.
 *
 * <p>The operand takes the extension's type, so that copies and spills keep the zeroes too.
 *
 * <pre>
 * %a:i32 = ADD32rr %x, %y
 * %b:i64 = MOV32rr %a        =>   %a:i64 = ADD32rr %x, %y
 * </pre>
 */
public abstract class ZeroExtensions {
    /** How many values may meet in phis on the way to an extension. */
    private static final int WEB_LIMIT = 12;

    private final RegisterTable registers;
    private final List<Instruction> extensions = new ArrayList<>();
    private final IntList web = new IntList();

    protected ZeroExtensions(RegisterTable registers) {
        this.registers = registers;
    }

    /** Remembers a selected instruction, if it is a zero extension of a register. */
    public final void notice(Instruction instruction) {
        if (bitsKeptBy(instruction) != 0 && Operand.isVirtual(instruction.operand(1))) {
            extensions.add(instruction);
        }
    }

    /** How many low bits of operand 1 an instruction keeps, if all that it does is to clear the others; else 0. */
    protected abstract int bitsKeptBy(Instruction instruction);

    /** How many low bits of the register that an instruction defines may be other than zero. */
    protected abstract int significantBits(Instruction definition);

    public final void removeNeedless() {
        for (Instruction extension : extensions) {
            if (extension.isPlaced() && collectWeb(extension.register(1), bitsKeptBy(extension))) {
                remove(extension);
            }
        }
    }

    /** Collects the value and, through phis, its sources, and tells whether all are zero from bit {@code bits} up. */
    private boolean collectWeb(int value, int bits) {
        web.clear();
        web.add(value);
        for (int position = 0; position < web.size(); position++) {
            Instruction definition = registers.definition(web.get(position));
            if (!definition.isPhi() && significantBits(definition) > bits) {
                return false;
            }
            for (int input = 1; definition.isPhi() && input < definition.operandCount(); input++) {
                if (!web.contains(definition.register(input))) {
                    web.add(definition.register(input));
                }
                if (web.size() > WEB_LIMIT) {
                    return false;
                }
            }
        }
        return true;
    }

    private void remove(Instruction extension) {
        MachineType wide = extension.type(0);
        if (!registers.constrainAndReplaceUses(extension.result(), extension.register(1))) {
            return;
        }
        for (int position = 0; position < web.size(); position++) {
            if (registers.type(web.get(position)).bits() < wide.bits()) {
                registers.setType(web.get(position), wide);
            }
        }
        extension.erase();
    }
}
