package dev.lathe.targets.x86;

import dev.lathe.object.RelocationRules;
import dev.lathe.support.Bits;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Applies the relocations that position-independent code for x86-64 has. The numbers are the ABI's. */
final class X86RelocationRules implements RelocationRules {
    private static final int ABSOLUTE_64 = 1;
    private static final int RELATIVE_32 = 2;
    private static final int PLT_32 = 4;
    private static final int GOT_32 = 9;
    private static final int GENERAL_DYNAMIC = 19;
    private static final int RELATIVE_64 = 24;
    private static final int GOT_RELAXABLE = 41;
    private static final int GOT_RELAXABLE_WITH_REX = 42;

    /** {@code jmp *slot(%rip)}, with a {@code ud2} after it. */
    private static final long STUB = 0x0B0F_0000_0000_25FFL;

    private static final int JUMP_BYTES = 6;

    @Override
    public @Nullable Route routeOf(int type) {
        return switch (type) {
            case ABSOLUTE_64, RELATIVE_32, RELATIVE_64 -> Route.ADDRESS;
            case PLT_32 -> Route.CALL;
            case GOT_32, GOT_RELAXABLE, GOT_RELAXABLE_WITH_REX -> Route.SLOT;
            case GENERAL_DYNAMIC -> Route.THREAD_LOCAL_PAIR;
            default -> null;
        };
    }

    @Override
    public boolean apply(ByteBuffer memory, int offset, int type, long place, long value) {
        if (type == ABSOLUTE_64 || type == RELATIVE_64) {
            memory.putLong(offset, type == ABSOLUTE_64 ? value : value - place);
            return true;
        }
        memory.putInt(offset, (int) (value - place));
        return Bits.fitsSigned(value - place, Integer.SIZE);
    }

    @Override
    public int stubSize() {
        return Long.BYTES;
    }

    @Override
    public void writeStub(ByteBuffer memory, int offset, long place, long slot) {
        memory.putLong(offset, STUB).putInt(offset + Short.BYTES, (int) (slot - place - JUMP_BYTES));
    }
}
