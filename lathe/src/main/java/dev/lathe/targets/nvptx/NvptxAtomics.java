package dev.lathe.targets.nvptx;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Scope;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.CustomLowering.Outcome;

/** Decides which atomic operations PTX has, and what orders them. */
final class NvptxAtomics {
    private NvptxAtomics() {}

    static Outcome lowerUpdate(Instruction update, Builder builder) {
        MachineType type = update.type(0);
        if (update.access().addressSpace() == AddressSpace.PRIVATE) {
            return Outcome.DERIVE;
        }
        return switch (AtomicUpdate.values()[(int) update.immediate(3)]) {
            case XCHG, ADD, AND, OR, XOR, MIN, MAX, UMIN, UMAX -> type.isInteger() ? Outcome.LEGAL : Outcome.DERIVE;
            case FADD -> Outcome.LEGAL;
            case UINC_WRAP, UDEC_WRAP -> type == MachineType.I32 ? Outcome.LEGAL : Outcome.DERIVE;
            case SUB -> {
                update.setRegister(2, builder.negate(update.register(2)));
                update.setOperand(3, Operand.immediate(AtomicUpdate.ADD.ordinal()));
                yield Outcome.LEGAL;
            }
            default -> Outcome.DERIVE;
        };
    }

    /** Not every processor has clusters, so the device stands in for one. */
    static Opcode fence(Ordering ordering, Scope scope) {
        boolean isSequential = ordering == Ordering.SEQ_CST;
        return switch (scope) {
            case THREAD, WAVE, GROUP -> isSequential ? NvptxOpcodes.FENCE_SC_CTA : NvptxOpcodes.FENCE_ACQ_REL_CTA;
            case CLUSTER, DEVICE -> isSequential ? NvptxOpcodes.FENCE_SC_GPU : NvptxOpcodes.FENCE_ACQ_REL_GPU;
            case SYSTEM -> isSequential ? NvptxOpcodes.FENCE_SC_SYS : NvptxOpcodes.FENCE_ACQ_REL_SYS;
        };
    }
}
