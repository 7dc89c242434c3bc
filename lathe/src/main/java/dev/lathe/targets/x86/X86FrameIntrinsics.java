package dev.lathe.targets.x86;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.x86.X86Registers.RBP;
import static dev.lathe.targets.x86.X86Registers.RIP;
import static dev.lathe.targets.x86.X86Registers.RSP;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;

/** Lowers the intrinsics that look at frames and argument lists, or jump between frames. */
final class X86FrameIntrinsics {
    // The buffer of llvm.eh.sjlj.setjmp. The front end stores the two pointers itself.
    private static final int SAVED_FRAME_POINTER = 0;
    private static final int RESUME_ADDRESS = 8;
    private static final int SAVED_STACK_POINTER = 16;

    private static final int DEPTH_LIMIT = 1 << 16;
    private static final MachineType POINTER = MachineType.pointer(0, Long.SIZE);
    private static final MemoryAccess WORD = MemoryAccess.of(Long.BYTES, Long.BYTES);

    private final PassContext context;
    private final Builder builder;
    private final Frame frame;
    private final Instruction intrinsic;

    X86FrameIntrinsics(PassContext context, Builder builder, Instruction intrinsic) {
        this.context = context;
        this.builder = builder;
        this.frame = context.function().frame();
        this.intrinsic = intrinsic;
    }

    void lower() {
        String name = intrinsic.symbol(0).name();
        int overload = name.lastIndexOf(".p0");
        switch (overload < 0 ? name : name.substring(0, overload)) {
            case "llvm.frameaddress" -> giveResult(frameAddress(depth()));
            case "llvm.returnaddress" -> giveResult(builder.load(POINTER, returnAddressPlace(depth()), WORD));
            case "llvm.addressofreturnaddress" -> giveResult(returnAddressPlace(0));
            case "llvm.eh.dwarf.cfa" -> {
                int offset = builder.resize(Operation.SIGN_EXTEND, MachineType.I64, intrinsic.register(2));
                giveResult(builder.binary(Operation.POINTER_ADD, incoming(0), offset));
            }
            case "llvm.thread.pointer" -> giveResult(X86ThreadLocals.threadPointer(builder, POINTER));
            case "llvm.stackguard" ->
                giveResult(builder.bitcast(POINTER, context.target().frames().loadStackGuard(builder)));
            case "llvm.eh.sjlj.setjmp" -> giveResult(setJump(intrinsic.register(2)));
            case "llvm.eh.sjlj.longjmp" -> {
                refuseShadowStack();
                builder.emit(X86Opcodes.LONG_JUMP, use(intrinsic.register(1)))
                        .setAttachment(clobbering(X86CallingConventions.C.clobbered()));
                intrinsic.erase();
            }
            case "llvm.eh.unwind.init" -> {
                frame.require(Frame.Need.SAVES_ALL);
                intrinsic.erase();
            }
            case "llvm.va_copy" -> {
                int size = builder.constant(MachineType.I64, X86VariadicArguments.LIST_BYTES);
                long alignment = Operand.immediate(Long.BYTES);
                builder.emit(
                        Operation.MEMORY_COPY,
                        intrinsic.operand(1),
                        intrinsic.operand(2),
                        use(size),
                        alignment,
                        alignment);
                intrinsic.erase();
            }
            default -> {}
        }
    }

    private void giveResult(int value) {
        builder.function().registers().replaceUses(intrinsic.register(1), value);
        intrinsic.erase();
    }

    private long depth() {
        RegisterTable registers = builder.function().registers();
        int depth = intrinsic.register(2);
        if (!registers.isConstant(depth) || Long.compareUnsigned(registers.constantValue(depth), DEPTH_LIMIT) > 0) {
            throw intrinsic.unsupported("the depth of a frame must be a constant of at most " + DEPTH_LIMIT);
        }
        return registers.constantValue(depth);
    }

    private int frameAddress(long depth) {
        frame.require(Frame.Need.FRAME_POINTER);
        int address = X86Places.pinned(builder, X86Opcodes.MOV64rr, POINTER, physical(RBP));
        for (long level = 0; level < depth; level++) {
            address = builder.load(POINTER, address, WORD);
        }
        return address;
    }

    private int returnAddressPlace(long depth) {
        return depth == 0 ? incoming(-Long.BYTES) : builder.offset(frameAddress(depth), Long.BYTES);
    }

    private int incoming(long offset) {
        return builder.frameAddress(POINTER, frame.incoming(), offset);
    }

    /** Both arrivals run the same code, and a slot of the frame tells the first from the later ones. */
    private int setJump(int buffer) {
        refuseShadowStack();
        frame.require(Frame.Need.FRAME_POINTER);
        frame.require(Frame.Need.RETURNS_TWICE);
        long label = builder.function().symbol(builder.function().newLabel("resume"));
        int resume = builder.value(X86Opcodes.LEA64rm, POINTER, X86Places.atSymbol(physical(RIP), label));
        builder.store(resume, builder.offset(buffer, RESUME_ADDRESS), WORD);
        FrameObject slot = frame.create(FrameObject.Kind.LOCAL, Integer.BYTES, Integer.BYTES);
        int hasArrived = builder.frameAddress(POINTER, slot, 0);
        MemoryAccess access = MemoryAccess.of(Integer.BYTES, Integer.BYTES).asVolatile();
        builder.store(builder.constant(I32, 0), hasArrived, access);
        builder.emit(X86Opcodes.RESUME_POINT, label)
                .setAttachment(clobbering(X86CallingConventions.ALL.minus(RegisterSet.of(RBP))));
        int result = builder.load(I32, hasArrived, access);
        builder.store(builder.constant(I32, 1), hasArrived, access);
        return result;
    }

    private void refuseShadowStack() {
        if (X86BranchProtection.isOn(builder.function(), "cf-protection-return")) {
            throw intrinsic.unsupported("llvm.eh.sjlj.* cannot be used with a shadow stack (cf-protection-return)");
        }
    }

    private static CallSite clobbering(RegisterSet registers) {
        return CallSite.lowered(Signature.C_CONVENTION, Attributes.NONE, registers);
    }

    /** Replaces a {@code RESUME_POINT} by the start of a labelled block, and leaves the builder there. */
    static void expandResumePoint(Builder builder, Instruction point) {
        Block before = point.block();
        Block resumed = before.splitBefore(point);
        resumed.setLabel(point.symbol(0));
        builder.atEnd(before).jump(resumed);
        builder.after(point);
        point.erase();
    }

    /** Replaces a {@code LONG_JUMP}, and the rest of its block. */
    static void expandLongJump(Builder builder, Instruction jump) {
        long buffer = Operand.plain(jump.operand(0));
        Block block = jump.block();
        while (block.last() != jump) {
            block.terminator().erase();
        }
        block.removeSuccessors();
        builder.before(jump);
        builder.emit(X86Opcodes.MOV64rm, X86Places.from(physical(RBP), X86Places.at(buffer, SAVED_FRAME_POINTER)));
        builder.emit(X86Opcodes.MOV64rm, X86Places.from(physical(RSP), X86Places.at(buffer, SAVED_STACK_POINTER)));
        builder.emit(X86Opcodes.TAILJMP64m, X86Places.at(buffer, RESUME_ADDRESS));
        jump.erase();
    }
}
