package dev.lathe.legalize.calls;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Prototype;
import dev.lathe.object.Symbol;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Objects;

/**
 * Guards the return address with a canary, in functions that ask for it and have something that could be overrun.
 *
 * <p>The entry copies the guard value into the frame. Every return and tail call compares the two first, and calls
 * {@code __stack_chk_fail} if they differ. Frame layout puts the canary above all that is exposed.
 */
final class StackProtector {
    private static final float NEARLY_CERTAIN = 1 - 0x1p-20f;

    private StackProtector() {}

    static boolean isWanted(MachineFunction function) {
        Attributes attributes = function.attributes();
        if (attributes.has("sspreq")) {
            return true;
        }
        if (!attributes.has("ssp") && !attributes.has("sspstrong")) {
            return false;
        }
        for (Instruction leaf : function.leaves()) {
            if (leaf.operation() == Operation.FRAME_ADDRESS
                    && leaf.frameObject(1).exposure() != FrameObject.Exposure.NONE
                    && function.registers().useCount(leaf.result()) > 0) {
                return true;
            }
        }
        return function.frame().needs(Frame.Need.DYNAMIC_SIZE);
    }

    /** Here {@code exits} are the function's returns and tail calls, already lowered. */
    static void insert(PassContext context, MachineType addressType, List<Instruction> exits) {
        MachineFunction function = context.function();
        FrameLowering frames = context.target().frames();
        MachineType word = addressType.asInteger();
        FrameObject canary = function.frame().create(FrameObject.Kind.LOCAL, word.bytes(), word.bytes());
        canary.setExposure(FrameObject.Exposure.CANARY);
        Builder builder = new Builder(function);
        builder.before(Objects.requireNonNull(function.entry().firstOrdinary()));
        int address = builder.frameAddress(addressType, canary, 0);
        builder.store(frames.loadStackGuard(builder), address, volatileAccess(word));
        if (exits.isEmpty()) {
            return;
        }
        Block failure = function.newBlock();
        for (Instruction exit : exits) {
            Block block = exit.block();
            Block intact = block.splitBefore(exit);
            builder.atEnd(block).setLocation(exit.location());
            int guard = frames.loadStackGuard(builder);
            int isIntact = builder.compare(Predicate.EQ, guard, builder.load(word, address, volatileAccess(word)));
            builder.branch(isIntact, intact, failure, NEARLY_CERTAIN);
        }
        builder.atEnd(failure);
        int handler = builder.symbolAddress(addressType, Symbol.external("__stack_chk_fail"), 0);
        Instruction call = builder.emit(Operation.CALL, Operand.use(handler));
        call.setAttachment(
                CallSite.of(Signature.C_CONVENTION, Attributes.NONE, Prototype.EMPTY, CallSite.Tail.FORBIDDEN));
        builder.emit(Operation.UNREACHABLE);
        new OutgoingCall(context, builder, addressType, call).lower();
    }

    static MemoryAccess volatileAccess(MachineType word) {
        return MemoryAccess.of(word.bytes(), word.bytes()).asVolatile();
    }
}
