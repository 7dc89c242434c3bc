package dev.lathe.frame;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.StackMapSite;
import dev.lathe.mir.StackMapSite.Entry;
import dev.lathe.mir.StackMapSite.Form;
import dev.lathe.support.Bits;
import dev.lathe.target.FrameLowering;
import java.util.ArrayList;
import java.util.List;

/** Replaces the frame operands of stack maps, patchpoints and statepoints by registers and offsets in their entries. */
final class StackMapPlaces {
    private StackMapPlaces() {}

    static void resolve(MachineFunction function, FrameLowering.Writer frame) {
        for (Instruction instruction : StackMapSite.allIn(function)) {
            StackMapSite site = instruction.attachment(StackMapSite.class);
            List<Entry> entries = new ArrayList<>(site.entries().size());
            for (Entry entry : site.entries()) {
                boolean isInFrame =
                        entry.form() != Form.CONSTANT && Operand.isFrame(instruction.operand(entry.operand()));
                entries.add(isInFrame ? resolve(instruction, entry, frame) : entry);
            }
            for (int index = 0; index < instruction.operandCount(); index++) {
                if (Operand.isFrame(instruction.operand(index))) {
                    instruction.setOperand(index, Operand.NONE);
                }
            }
            StackMapSite.Outcome outcome =
                    new StackMapSite.Outcome(function.newLabel("map"), frame.describedSize(), RegisterSet.EMPTY);
            instruction.setAttachment(site.withEntries(entries).withOutcome(outcome));
        }
    }

    private static Entry resolve(Instruction instruction, Entry entry, FrameLowering.Writer frame) {
        long offset = Operand.offset(instruction.operand(entry.operand())) + entry.number();
        FrameLowering.Address address = frame.describedAddress(instruction.frameObject(entry.operand()), offset);
        if (!Bits.fitsSigned(address.offset(), Integer.SIZE)) {
            throw instruction.unsupported("a recorded value lies too far from the stack frame");
        }
        // A value that the allocator left in its slot is what the slot contains.
        Form form = entry.form() == Form.VALUE ? Form.CONTENTS : entry.form();
        return new Entry(form, entry.size(), entry.operand(), address.base(), address.offset());
    }
}
