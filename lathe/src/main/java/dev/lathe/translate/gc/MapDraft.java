package dev.lathe.translate.gc;

import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.StackMapSite;
import dev.lathe.mir.StackMapSite.Entry;
import dev.lathe.mir.StackMapSite.Form;
import java.util.ArrayList;
import java.util.List;

/** A stack map, a patchpoint or a statepoint whose record is still growing. */
public final class MapDraft {
    private final Instruction instruction;
    private final StackMapSite site;
    private final List<Entry> entries = new ArrayList<>();

    /** The entry of the first operand after those of the call. */
    private int firstValueEntry;

    private final int firstValueOperand;

    /** Turns a call, or a new {@link Operation#STACK_MAP}, into the site. */
    public MapDraft(Instruction instruction, StackMapSite site) {
        this.instruction = instruction;
        this.site = site;
        firstValueOperand = instruction.operandCount();
        instruction.setOpcode(Operation.STACK_MAP.opcode());
        instruction.function().frame().require(Frame.Need.STACK_MAPS);
    }

    public Instruction instruction() {
        return instruction;
    }

    public void addConstant(long value) {
        entries.add(Entry.constant(value));
    }

    /** Records the live values of a stack map, or the deopt values of a statepoint. It is called once. */
    public void addValues(int[] values) {
        firstValueEntry = entries.size();
        for (int value : values) {
            entries.add(Entry.of(Form.VALUE, 0, addOperand(value), 0));
        }
    }

    /** Whether an operand is one of {@link #addValues}, which must outlast the call, and not one of the call's own. */
    boolean records(int operand) {
        return operand >= firstValueOperand;
    }

    /** Has the recorded value at an operand be read from the stack object at an address instead. */
    public void findInMemory(int operand, int address) {
        int size = instruction.type(operand).bytes();
        instruction.setRegister(operand, address);
        entries.set(firstValueEntry + operand - firstValueOperand, Entry.of(Form.CONTENTS, size, operand, 0));
    }

    /** Records a reference and its base, a pair for each lane, by the addresses of the stack objects that hold them. */
    public void addPair(MachineType type, int baseAddress, int derivedAddress) {
        int size = type.scalar().bytes();
        int base = addOperand(baseAddress);
        int derived = derivedAddress == baseAddress ? base : addOperand(derivedAddress);
        for (long offset = 0; offset < type.bytes(); offset += size) {
            entries.add(Entry.of(Form.CONTENTS, size, base, offset));
            entries.add(Entry.of(Form.CONTENTS, size, derived, offset));
        }
    }

    private int addOperand(int register) {
        instruction.addOperand(Operand.use(register));
        return instruction.operandCount() - 1;
    }

    public void finish() {
        instruction.setAttachment(site.withEntries(entries));
    }
}
