package dev.lathe.legalize.calls;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.Convention;
import dev.lathe.target.FrameLinks;
import dev.lathe.target.PassContext;
import java.util.Objects;

/** Lowers one of the intrinsics that look at frames and argument lists, or jump between frames. */
public final class FrameIntrinsics {
    private static final int DEPTH_LIMIT = 1 << 16;

    private final PassContext context;
    private final Builder builder;
    private final Instruction intrinsic;
    private final MachineType pointer;
    private final FrameLinks links;
    private final FrameLinks.Places places;
    private final Frame frame;
    private final MachineType word;
    private final MemoryAccess wordAccess;

    public FrameIntrinsics(PassContext context, Instruction intrinsic) {
        this.context = context;
        this.intrinsic = intrinsic;
        links = FrameLinks.of(context);
        places = links.places();
        builder = context.newBuilder().before(intrinsic);
        frame = context.function().frame();
        word = context.target().conventions().linkage().word();
        pointer = MachineType.pointer(0, word.bits());
        wordAccess = MemoryAccess.of(word.bytes(), word.bytes());
    }

    /** Replaces the intrinsic, if it is one of these. */
    public void lower() {
        String name = intrinsic.symbol(0).name();
        int overload = name.lastIndexOf(".p0");
        switch (overload < 0 ? name : name.substring(0, overload)) {
            case "llvm.frameaddress" -> giveResult(frameAddress(depth()));
            case "llvm.returnaddress" -> giveResult(builder.load(pointer, returnAddressPlace(depth()), wordAccess));
            case "llvm.addressofreturnaddress" -> giveResult(returnAddressPlace(0));
            case "llvm.eh.dwarf.cfa" -> {
                int offset = builder.resize(Operation.SIGN_EXTEND, word, intrinsic.register(2));
                giveResult(builder.binary(Operation.POINTER_ADD, incoming(0), offset));
            }
            case "llvm.thread.pointer" -> giveResult(links.threadPointer(builder, pointer));
            case "llvm.stackguard" ->
                giveResult(builder.bitcast(pointer, context.target().frames().loadStackGuard(builder)));
            case "llvm.eh.sjlj.setjmp" -> giveResult(setJump(intrinsic.register(2)));
            case "llvm.eh.sjlj.longjmp" ->
                emitAsCall(
                        links.jumps().longJump(),
                        Operand.use(intrinsic.register(1)),
                        standard().clobbered());
            case "llvm.eh.unwind.init" -> frame.require(Frame.Need.SAVES_ALL);
            case "llvm.va_copy" -> copyList();
            default -> {
                return;
            }
        }
        intrinsic.erase();
    }

    private void giveResult(int value) {
        builder.function().registers().replaceUses(intrinsic.register(1), value);
    }

    private void copyList() {
        long size = Operand.use(builder.constant(word, places.listBytes()));
        long alignment = Operand.immediate(word.bytes());
        builder.emit(Operation.MEMORY_COPY, intrinsic.operand(1), intrinsic.operand(2), size, alignment, alignment);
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
        int address = links.read(builder, pointer, links.pointers().frame());
        for (long level = 0; level < depth; level++) {
            address = builder.load(pointer, builder.offset(address, places.callersFrame()), wordAccess);
        }
        return address;
    }

    private int returnAddressPlace(long depth) {
        if (depth == 0 && context.target().conventions().linkage().pushesReturnAddress()) {
            return incoming(-word.bytes());
        }
        return builder.offset(frameAddress(depth), places.returnAddress());
    }

    private int incoming(long offset) {
        return builder.frameAddress(pointer, frame.incoming(), offset);
    }

    /** Both arrivals run the same code, and a slot of the frame tells the first from the later ones. */
    private int setJump(int buffer) {
        frame.require(Frame.Need.FRAME_POINTER);
        frame.require(Frame.Need.RETURNS_TWICE);
        long label = builder.function().symbol(builder.function().newLabel("resume"));
        int resumeAddress = links.reference(builder, pointer, label);
        builder.store(
                resumeAddress, builder.offset(buffer, (long) FrameLinks.RESUME_ADDRESS * word.bytes()), wordAccess);

        FrameObject slot = frame.create(FrameObject.Kind.LOCAL, Integer.BYTES, Integer.BYTES);
        int hasArrived = builder.frameAddress(pointer, slot, 0);
        MemoryAccess access = MemoryAccess.of(Integer.BYTES, Integer.BYTES).asVolatile();
        builder.store(builder.constant(MachineType.I32, 0), hasArrived, access);
        RegisterSet all = standard().clobbered().union(standard().preserved());
        emitAsCall(
                links.jumps().resumePoint(),
                label,
                all.minus(RegisterSet.of(links.pointers().frame())));
        int result = builder.load(MachineType.I32, hasArrived, access);
        builder.store(builder.constant(MachineType.I32, 1), hasArrived, access);
        return result;
    }

    private Convention standard() {
        return Objects.requireNonNull(context.target().conventions().named(Signature.C_CONVENTION));
    }

    /** Emits a pseudo-instruction that is a call only in that it destroys these registers. */
    private void emitAsCall(Opcode pseudo, long operand, RegisterSet clobbered) {
        builder.emit(pseudo, operand)
                .setAttachment(CallSite.lowered(Signature.C_CONVENTION, Attributes.NONE, clobbered));
    }
}
