package dev.lathe.simt;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.CustomLowering;

/** No other thread sees private memory, and a GPU's atomic instructions do not reach it. */
public final class PrivateAtomics {
    private PrivateAtomics() {}

    /** Makes plain accesses of an exchange in private memory, and leaves any other. An update derives from this. */
    public static CustomLowering.Outcome lowerCompareExchange(Instruction exchange, Builder builder) {
        MemoryAccess access = exchange.access();
        if (access.addressSpace() != AddressSpace.PRIVATE) {
            return CustomLowering.Outcome.LEGAL;
        }
        MemoryAccess plain = MemoryAccess.of(access.size(), access.alignment()).inSpace(AddressSpace.PRIVATE);
        int old = builder.load(exchange.type(0), exchange.register(2), plain);
        int isExpected = builder.compare(Predicate.EQ, old, exchange.register(3));
        builder.store(builder.select(isExpected, exchange.register(4), old), exchange.register(2), plain);
        return CustomLowering.Outcome.replacedBy(old, isExpected);
    }
}
