package dev.lathe.object;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** How a machine's relocations are applied, for linking an {@link Image} straight into memory. */
public interface RelocationRules {
    /** What a relocation's field is computed from. */
    enum Route {
        /** The symbol's address. */
        ADDRESS,
        /** The symbol's address if it is in the image, and else that of a stub which jumps there. */
        CALL,
        /** The address of a slot that holds the symbol's address. */
        SLOT,
        /** The address of the two words that {@code __tls_get_addr} takes to find the symbol. */
        THREAD_LOCAL_PAIR
    }

    /** Null for a type that cannot be linked into memory. */
    @Nullable
    Route routeOf(int type);

    /**
     * Fills a field, and tells whether the value fits.
     *
     * @param place the address that the field will have
     * @param value the address that the route gives, plus the addend
     */
    boolean apply(ByteBuffer memory, int offset, int type, long place, long value);

    /** In bytes; it is a stub's alignment too. */
    int stubSize();

    /** Writes code that jumps to the address in a slot, and changes no register that holds an argument. */
    void writeStub(ByteBuffer memory, int offset, long place, long slot);
}
