package dev.lathe.legalize.calls;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Convention;
import java.util.List;

/**
 * A prototype under a convention: all that a caller and its callee agree on.
 *
 * @param arguments starts with the address for the results, if they are in memory
 * @param results empty if they are in memory
 * @param poppedBytes how much the callee removes from the stack
 */
record CallShape(
        Convention convention,
        Prototype prototype,
        Assignment arguments,
        Assignment results,
        boolean hasResultsInMemory,
        long poppedBytes) {
    /** Offsets within the stack arguments must fit in a frame operand. */
    private static final long STACK_BYTES_LIMIT = 1L << 30;

    /** Here {@code where} is the instruction to blame for what cannot be done. */
    static CallShape of(
            CallingConventions all, String name, Prototype prototype, MachineType addressType, Instruction where) {
        CallingConventions machine = all.forCall(name, prototype.isVariadic());
        Convention convention = machine.named(name);
        if (convention == null) {
            throw where.unsupported("the calling convention " + name + " is not supported on this target");
        }
        for (int index = 0; index < prototype.parameters().size(); index++) {
            if (prototype.parameters().get(index).role() == Passing.Role.UNSUPPORTED) {
                throw where.unsupported("inalloca, preallocated and Swift's parameter attributes are not supported");
            }
        }
        Assignment results = Assignment.ofResults(machine, convention, prototype.results());
        Passing resultAddress = null;
        if (results.stackBytes() > 0) {
            results = Assignment.ofResults(machine, convention, List.of());
            int size = addressType.bytes();
            resultAddress =
                    new Passing(addressType, Passing.Extension.NONE, Passing.Role.RESULT_ADDRESS, size, size, 0);
        }
        Assignment arguments = Assignment.ofArguments(machine, convention, prototype, resultAddress);
        if (arguments.stackBytes() > STACK_BYTES_LIMIT) {
            throw where.unsupported("more than 1 GiB of arguments is not supported");
        }
        boolean pops = convention.guaranteesTailCalls() && !prototype.isVariadic();
        long poppedBytes = pops ? machine.poppedBytes(arguments.stackBytes()) : 0;
        return new CallShape(convention, prototype, arguments, results, resultAddress != null, poppedBytes);
    }

    /** The access to a result in memory, which lies {@link Passing#offset} bytes from the results' address. */
    static MemoryAccess accessTo(Passing result) {
        return MemoryAccess.of(result.type().bytes(), Bits.alignmentAt(result.alignment(), result.offset()));
    }
}
