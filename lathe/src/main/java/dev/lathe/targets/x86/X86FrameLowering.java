package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.x86.X86Registers.RBP;
import static dev.lathe.targets.x86.X86Registers.RIP;
import static dev.lathe.targets.x86.X86Registers.RSP;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.frame.FrameDemands;
import dev.lathe.ir.Attributes;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.NumberAttributes;
import dev.lathe.target.PassContext;

/** The frames of x86-64: which registers they take, and how code reaches the stack pointer and the stack guard. */
public final class X86FrameLowering extends CpuFrameLowering {
    static final int STACK_ALIGNMENT = 16;

    /** Points at the objects of a frame that is both realigned and of dynamic size. No constraint letter names it. */
    static final int BASE_POINTER = X86Registers.R15;

    /** Holds an offset that does not fit in a displacement. */
    static final int FAR_OFFSET = X86Registers.R11;

    /** Where the C library keeps the stack guard, in the thread's control block. */
    private static final int GUARD_OFFSET = 40;

    private static final RegisterSet ALWAYS_RESERVED = RegisterSet.of(RSP, RIP);

    private final X86Features features;

    public X86FrameLowering(X86Features features) {
        super(
                STACK_ALIGNMENT,
                ALWAYS_RESERVED,
                new Pointers(RSP, RBP, BASE_POINTER),
                new Places(0, Long.BYTES, X86VariadicArguments.LIST_BYTES));
        this.features = features;
    }

    @Override
    protected RegisterSet reservedRegisters(FrameDemands demands) {
        RegisterSet reserved = super.reservedRegisters(demands);
        return demands.isHuge() ? reserved.union(RegisterSet.of(FAR_OFFSET)) : reserved;
    }

    @Override
    public boolean addressesFromTop(PassContext context) {
        FrameDemands demands = FrameDemands.of(context);
        return demands.hasFramePointer() && !demands.realigns();
    }

    @Override
    public Writer newWriter(PassContext context, FrameLowering.Contents contents) {
        return new X86FrameWriter(context, features, new X86FrameShape(context, features, contents));
    }

    @Override
    public int currentAddress(Builder builder, MachineType type, FrameObject object) {
        return pinned(builder, X86Opcodes.LEA64rm, type, X86Places.at(Operand.frame(object, 0), 0));
    }

    @Override
    public Jumps jumps() {
        return new Jumps(X86Opcodes.RESUME_POINT, X86Opcodes.LONG_JUMP);
    }

    @Override
    protected Instruction move(Builder builder, long destination, long source) {
        return builder.emit(X86Opcodes.MOV64rr, destination, source);
    }

    @Override
    public int threadPointer(Builder builder, MachineType type) {
        return X86ThreadLocals.threadPointer(builder, type);
    }

    @Override
    public int reference(Builder builder, MachineType type, long symbol) {
        return builder.value(X86Opcodes.LEA64rm, type, X86Places.atSymbol(physical(RIP), symbol));
    }

    @Override
    public int loadStackGuard(Builder builder) {
        MachineFunction function = builder.function();
        Attributes attributes = function.attributes();
        MemoryAccess access = MemoryAccess.of(Long.BYTES, Long.BYTES).asVolatile();
        String symbol = attributes.value("stack-protector-guard-symbol");
        if (attributes.value("stack-protector-guard").equals("global")) {
            return loadUsualGuard(builder, MachineType.I64);
        }
        int segment = attributes.value("stack-protector-guard-reg").equals("gs") ? X86Places.GS : X86Places.FS;
        long offset = NumberAttributes.value(function, "stack-protector-guard-offset", GUARD_OFFSET);
        long[] address = X86Places.inSegment(segment, Bits.signExtend(offset, Integer.SIZE));
        if (!symbol.isEmpty()) {
            address[0] = physical(RIP);
            address[X86Places.DISPLACEMENT] = function.symbol(Symbol.external(symbol));
        }
        int guard = builder.value(X86Opcodes.MOV64rm, MachineType.I64, address);
        function.registers().definition(guard).setAttachment(access);
        return guard;
    }
}
