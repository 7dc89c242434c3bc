package dev.lathe.mir.debug;

import dev.lathe.ir.debug.SourceLocation;
import org.jspecify.annotations.Nullable;

/** A call that Lathe has inlined. Its identity tells it from other copies of the same call. */
public final class InlineSite {
    private final SourceLocation call;
    private final @Nullable InlineSite outer;

    public InlineSite(SourceLocation call, @Nullable InlineSite outer) {
        this.call = call;
        this.outer = outer;
    }

    public SourceLocation call() {
        return call;
    }

    /** The site of the body that the call is in. */
    public @Nullable InlineSite outer() {
        return outer;
    }
}
