package dev.lathe.targets.nvptx;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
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

    /** No other thread sees private memory, and {@code atom} does not reach it. */
    static Outcome lowerCompareExchange(Instruction exchange, Builder builder) {
        MemoryAccess access = exchange.access();
        if (access.addressSpace() != AddressSpace.PRIVATE) {
            return Outcome.LEGAL;
        }
        MemoryAccess plain = MemoryAccess.of(access.size(), access.alignment()).inSpace(AddressSpace.PRIVATE);
        int old = builder.load(exchange.type(0), exchange.register(2), plain);
        int isExpected = builder.compare(Predicate.EQ, old, exchange.register(3));
        builder.store(builder.select(isExpected, exchange.register(4), old), exchange.register(2), plain);
        return Outcome.replacedBy(old, isExpected);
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
