package dev.lathe.simt;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * Replaces each cast between address spaces by what the machine does for it. It needs generic SSA. Afterwards the
 * address of every stack object is private.
 */
public final class AddressCasts {
    private AddressCasts() {}

    public static void run(PassContext context) {
        makeStackAddressesPrivate(context);
        Builder builder = context.newBuilder();
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                if (cursor.operation() == Operation.ADDRESS_SPACE_CAST) {
                    cursor.replaceWith(lower((GpuTarget) context.target(), builder.before(cursor), cursor));
                }
                cursor = next;
            }
        }
    }

    private static int lower(GpuTarget target, Builder builder, Instruction cast) {
        MachineType type = cast.type(0);
        for (int index = 0; index < 2; index++) {
            int space = cast.type(index).addressSpace();
            if (space != AddressSpace.GENERIC && !AddressSpace.isSpecific(space)) {
                throw cast.unsupported("'addrspacecast' does not support the address space " + space);
            }
        }
        if (!type.isVector()) {
            return target.castAddress(builder, cast.register(1), type);
        }
        long[] lanes = new long[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            long index = Operand.use(builder.constant(MachineType.I64, lane));
            int pointer = builder.value(Operation.EXTRACT_LANE, cast.type(1).scalar(), 0, cast.operand(1), index);
            lanes[lane] = Operand.use(target.castAddress(builder, pointer, type.scalar()));
        }
        return builder.value(Operation.BUILD_VECTOR, type, 0, lanes);
    }

    static MachineType pointerInto(PassContext context, int space) {
        return MachineType.pointer(space, context.target().dataLayout().pointerBits(space));
    }

    /** Turns each generic address of a stack object into a cast of its private one. */
    static void makeStackAddressesPrivate(PassContext context) {
        MachineFunction function = context.function();
        Builder builder =
                new Builder(function).at(function.entry(), function.entry().firstOrdinary());
        MachineType privateType = pointerInto(context, AddressSpace.PRIVATE);
        for (Instruction leaf : List.copyOf(function.leaves())) {
            if (leaf.operation() == Operation.FRAME_ADDRESS
                    && leaf.type(0).addressSpace() == AddressSpace.GENERIC
                    && function.registers().useCount(leaf.result()) > 0) {
                int address = builder.frameAddress(privateType, leaf.frameObject(1), leaf.immediate(2));
                int cast = builder.convert(Operation.ADDRESS_SPACE_CAST, leaf.type(0), address);
                function.registers().replaceUses(leaf.result(), cast);
            }
        }
    }
}
