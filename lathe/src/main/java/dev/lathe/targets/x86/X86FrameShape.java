package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86FrameLowering.BASE_POINTER;
import static dev.lathe.targets.x86.X86FrameLowering.FAR_OFFSET;
import static dev.lathe.targets.x86.X86FrameLowering.STACK_ALIGNMENT;
import static dev.lathe.targets.x86.X86Registers.RBP;
import static dev.lathe.targets.x86.X86Registers.RSP;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.frame.FrameDemands;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.FrameLowering.Address;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackProbing;

/**
 * The measures of one frame. Depths are counted down from the canonical frame address.
 *
 * <pre>
 * stack parameters       &lt;- canonical frame address
 * return address
 * room for the arguments of a tail call that has more than this function
 * rbp                    &lt;- rbp, if there is a frame pointer
 * pushed registers
 * saved vector registers
 * padding, which varies if the frame is realigned
 * objects
 * outgoing arguments     &lt;- rsp, but a leaf function leaves up to 128 bytes below it
 * </pre>
 */
final class X86FrameShape {
    private static final int RED_ZONE = 128;

    final FrameDemands demands;
    final boolean isNaked;
    final IntList pushed = new IntList();
    final IntList savedVectors = new IntList();
    final int vectorBytes;
    final long tailCallRoom;

    /** The depth of the stack pointer after the pushes. */
    final long pushedDepth;

    /** What the prologue subtracts from the stack pointer after the pushes. */
    final long adjustment;

    /** The depth that the objects' offsets count from, unless the frame is realigned. */
    private final long objectsDepth;

    X86FrameShape(PassContext context, X86Features features, FrameLowering.Contents contents) {
        MachineFunction function = context.function();
        demands = FrameDemands.of(context);
        isNaked = function.attributes().has("naked");
        boolean savesWhole = function.header().convention().equals("preserve_allcc") && features.has(X86Feature.AVX);
        vectorBytes = savesWhole ? 32 : 16;
        if (!isNaked) {
            sortSaved(contents.saved(), context.target().conventions().calleeSaved(function));
        }
        tailCallRoom = CpuFrameLowering.roomForTailCalls(contents);
        pushedDepth = (demands.hasFramePointer() ? framePointerDepth() : Long.BYTES + tailCallRoom)
                + (long) pushed.size() * Long.BYTES;
        long size = allocationFor(contents);
        StackProbing probing = StackProbing.of(function);
        boolean hasRedZone = !contents.calls()
                && !contents.hasAssembly()
                && !demands.isDynamic()
                && !demands.realigns()
                && !function.attributes().has("noredzone")
                && !(probing.isOn() && size >= probing.interval());
        adjustment = size - (hasRedZone ? Math.min(size, RED_ZONE) : 0);
        // The padding goes to the end that addresses do not count from.
        long padding = size - contents.size() - (long) savedVectors.size() * vectorBytes;
        objectsDepth = pushedDepth + size - (demands.hasFramePointer() ? padding & -contents.alignment() : 0);
        if (isNaked && contents.size() > 0) {
            throw new UnsupportedInputException(null, "the naked function @" + function.name() + " needs a frame");
        }
    }

    private void sortSaved(RegisterSet changed, RegisterSet calleeSaved) {
        for (int register = calleeSaved.next(0); register >= 0; register = calleeSaved.next(register + 1)) {
            boolean isSaved = changed.contains(register)
                    || (register == BASE_POINTER && demands.hasBasePointer())
                    || (register == FAR_OFFSET && demands.isHuge());
            if (isSaved && !(register == RBP && demands.hasFramePointer())) {
                (X86Registers.XMM.contains(register) ? savedVectors : pushed).add(register);
            }
        }
    }

    private long allocationFor(FrameLowering.Contents contents) {
        long size = contents.size() + (long) savedVectors.size() * vectorBytes;
        if (isNaked) {
            return 0;
        }
        if (demands.realigns()) {
            return Bits.alignUp(size, demands.alignment());
        }
        boolean needsAlignment = contents.calls() || demands.isDynamic() || contents.alignment() > Long.BYTES;
        return Bits.alignUp(pushedDepth + size, needsAlignment ? STACK_ALIGNMENT : Long.BYTES) - pushedDepth;
    }

    long framePointerDepth() {
        return 2L * Long.BYTES + tailCallRoom;
    }

    /** Whether the stack pointer is a known distance from the canonical frame address. */
    boolean isFixed() {
        return !demands.isDynamic() && !demands.realigns();
    }

    Address savedVector(int index) {
        return atDepth(pushedDepth + (index + 1L) * vectorBytes);
    }

    Address of(FrameObject object, long offset) {
        long position = object.offset() + offset;
        return switch (object.kind()) {
            case INCOMING -> atDepth(-position);
            case OUTGOING, DYNAMIC -> new Address(RSP, position);
            case LOCAL, SPILL ->
                demands.realigns()
                        ? new Address(demands.hasBasePointer() ? BASE_POINTER : RSP, position)
                        : atDepth(objectsDepth - position);
        };
    }

    /** The frame pointer makes an address one byte shorter, unless only the stack pointer is near enough. */
    private Address atDepth(long depth) {
        long fromStack = pushedDepth + adjustment - depth;
        long fromFrame = framePointerDepth() - depth;
        boolean stackIsNearer =
                isFixed() && Bits.fitsSigned(fromStack, Byte.SIZE) && !Bits.fitsSigned(fromFrame, Byte.SIZE);
        return demands.hasFramePointer() && !stackIsNearer ? new Address(RBP, fromFrame) : new Address(RSP, fromStack);
    }
}
