package dev.lathe.conformance.gpu.device;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An argument of a kernel: the bytes of a value, or the contents of a buffer whose address is passed. */
public final class LaunchArgument {
    private final byte[] bytes;
    private final @Nullable ElementType element;

    private LaunchArgument(byte[] bytes, @Nullable ElementType element) {
        this.bytes = bytes.clone();
        this.element = element;
    }

    public static LaunchArgument value(byte[] bytes) {
        return new LaunchArgument(bytes, null);
    }

    public static LaunchArgument buffer(ElementType element, byte[] bytes) {
        return new LaunchArgument(bytes, element);
    }

    public boolean isBuffer() {
        return element != null;
    }

    /** What a buffer holds. */
    public ElementType element() {
        return Objects.requireNonNull(element);
    }

    /** A fresh copy. */
    public byte[] bytes() {
        return bytes.clone();
    }
}
