package dev.lathe.legalize.calls;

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

/**
 * Lowers one of the intrinsics that look at frames and argument lists, or jump between frames. A machine says where
 * its ABI keeps these things.
 */
public abstract class FrameIntrinsics {
    /**
     * Where a machine's ABI keeps what the intrinsics ask for.
     *
     * @param callersFrame the offset of the caller's frame pointer from a frame pointer
     * @param returnAddress the offset of the return address from the same
     * @param listBytes the size of a {@code va_list}
     */
    public record Places(int callersFrame, int returnAddress, int listBytes) {}

    // The words in the buffer of llvm.eh.sjlj.setjmp. The front end stores the two pointers itself.
    public static final int SAVED_FRAME_POINTER = 0;
    public static final int RESUME_ADDRESS = 1;
    public static final int SAVED_STACK_POINTER = 2;

    private static final int DEPTH_LIMIT = 1 << 16;

    protected final PassContext context;
    protected final Builder builder;
    protected final Instruction intrinsic;
    protected final MachineType pointer;
    private final Places places;
    private final Frame frame;
    private final MachineType word;
    private final MemoryAccess wordAccess;

    protected FrameIntrinsics(PassContext context, Instruction intrinsic, Places places) {
        this.context = context;
        this.intrinsic = intrinsic;
        this.places = places;
        builder = context.newBuilder().before(intrinsic);
        frame = context.function().frame();
        word = context.target().conventions().linkage().word();
        pointer = MachineType.pointer(0, word.bits());
        wordAccess = MemoryAccess.of(word.bytes(), word.bytes());
    }

    protected abstract int readFramePointer();

    protected abstract int readThreadPointer();

    /** The address of a label of this function, which is given as an operand. */
    protected abstract int labelAddress(long label);

    /**
     * Emits a pseudo-instruction that defines the label, and that as a call destroys every register but the frame
     * pointer. See {@link #clobbering}; the frame's writer replaces it.
     */
    protected abstract void resumePoint(long label);

    /** Emits a pseudo-instruction that loads the frame and stack pointers from the buffer, and jumps. */
    protected abstract void longJump(int buffer);

    /** Replaces the intrinsic, if it is one of these. */
    public final void lower() {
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
            case "llvm.thread.pointer" -> giveResult(readThreadPointer());
            case "llvm.stackguard" ->
                giveResult(builder.bitcast(pointer, context.target().frames().loadStackGuard(builder)));
            case "llvm.eh.sjlj.setjmp" -> giveResult(setJump(intrinsic.register(2)));
            case "llvm.eh.sjlj.longjmp" -> longJump(intrinsic.register(1));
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
        int address = readFramePointer();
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
        builder.store(labelAddress(label), builder.offset(buffer, (long) RESUME_ADDRESS * word.bytes()), wordAccess);

        FrameObject slot = frame.create(FrameObject.Kind.LOCAL, Integer.BYTES, Integer.BYTES);
        int hasArrived = builder.frameAddress(pointer, slot, 0);
        MemoryAccess access = MemoryAccess.of(Integer.BYTES, Integer.BYTES).asVolatile();
        builder.store(builder.constant(MachineType.I32, 0), hasArrived, access);
        resumePoint(label);
        int result = builder.load(MachineType.I32, hasArrived, access);
        builder.store(builder.constant(MachineType.I32, 1), hasArrived, access);
        return result;
    }

    /** The attachment of a pseudo-instruction that is a call only in that it destroys these registers. */
    protected static CallSite clobbering(RegisterSet registers) {
        return CallSite.lowered(Signature.C_CONVENTION, Attributes.NONE, registers);
    }

    /** Removes a long jump and the rest of its block, and leaves the builder at the end, for the jump's code. */
    public static void removeLongJump(Builder builder, Instruction jump) {
        Block block = jump.block();
        while (block.last() != jump) {
            block.terminator().erase();
        }
        block.removeSuccessors();
        builder.after(jump);
        jump.erase();
    }
}
