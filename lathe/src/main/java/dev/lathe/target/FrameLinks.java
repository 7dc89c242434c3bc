package dev.lathe.target;

import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;

/** The frames of a processor, as the intrinsics see them that walk along their chain or jump between them. */
public interface FrameLinks extends FrameLowering {
    // The words in the buffer of llvm.eh.sjlj.setjmp. The front end stores the two pointers itself.
    int SAVED_FRAME_POINTER = 0;
    int RESUME_ADDRESS = 1;
    int SAVED_STACK_POINTER = 2;

    /**
     * The registers that lead to a frame.
     *
     * @param base points at the objects of a frame that is both realigned and of dynamic size
     */
    record Pointers(int stack, int frame, int base) {}

    /**
     * Where the ABI keeps what the intrinsics ask for.
     *
     * @param callersFrame the offset of the caller's frame pointer from a frame pointer
     * @param returnAddress the offset of the return address from the same
     * @param listBytes the size of a {@code va_list}
     */
    record Places(int callersFrame, int returnAddress, int listBytes) {}

    /**
     * The pseudo-instructions of {@code llvm.eh.sjlj.*}, which count as calls. The frame's writer replaces them.
     *
     * @param resumePoint defines the label that is its operand
     * @param longJump loads the frame and stack pointers from the buffer that is its operand, and jumps
     */
    record Jumps(Opcode resumePoint, Opcode longJump) {}

    /** Only a processor's own code asks, so its frames are of this kind. */
    static FrameLinks of(PassContext context) {
        return (FrameLinks) context.target().frames();
    }

    Pointers pointers();

    Places places();

    Jumps jumps();

    /** The value that a reserved register has at this point. */
    int read(Builder builder, MachineType type, int register);

    int threadPointer(Builder builder, MachineType type);

    default int fromThreadPointer(Builder builder, MachineType type, int offset) {
        return builder.binary(Operation.POINTER_ADD, threadPointer(builder, type), offset);
    }

    /** What the operand of a symbol or a label stands for under its modifier. */
    int reference(Builder builder, MachineType type, long symbol);
}
