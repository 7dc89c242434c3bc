package dev.lathe.ir;

import dev.lathe.ir.IrType.PointerType;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A function: a declaration, or a definition whose body is read on demand. */
public final class IrFunction extends Global {
    public static final String INTRINSIC_PREFIX = "llvm.";

    private final Signature signature;
    private final boolean intrinsic;
    private @Nullable Constant personality;
    private @Nullable Supplier<Body> bodyReader;
    private @Nullable String collector;
    private int sizeEstimate;
    private @Nullable Body body;

    public IrFunction(String name, PointerType type, Signature signature, Source source, int sourceOffset) {
        super(name, type, signature.type(), source, sourceOffset);
        this.signature = signature;
        this.intrinsic = name.startsWith(INTRINSIC_PREFIX);
    }

    public boolean isIntrinsic() {
        return intrinsic;
    }

    public Signature signature() {
        return signature;
    }

    public @Nullable Constant personality() {
        return personality;
    }

    public void setPersonality(@Nullable Constant personality) {
        this.personality = personality;
    }

    /** The name after {@code gc}. */
    public @Nullable String collector() {
        return collector;
    }

    public void setCollector(@Nullable String collector) {
        this.collector = collector;
    }

    /** Makes this a definition. The reader gives a verified body, or throws a diagnostic. */
    public synchronized void define(Supplier<Body> reader, int instructionsAbout) {
        bodyReader = reader;
        sizeEstimate = instructionsAbout;
        body = null;
    }

    /** Has each body that is read from now on pass through an edit. A declaration stays one. */
    public synchronized void editBodyOnReading(Consumer<Body> edit) {
        Supplier<Body> reader = bodyReader;
        if (reader != null) {
            define(
                    () -> {
                        Body read = reader.get();
                        edit.accept(read);
                        return read;
                    },
                    sizeEstimate);
        }
    }

    /** About how many instructions the body has, known without reading it. */
    public int sizeEstimate() {
        return sizeEstimate;
    }

    public synchronized Body body() {
        if (body == null) {
            body = Objects.requireNonNull(bodyReader).get();
        }
        return body;
    }

    /** Frees the body; the next call of {@link #body} reads it again. */
    public synchronized void releaseBody() {
        body = null;
    }

    @Override
    public boolean isDeclaration() {
        return bodyReader == null;
    }
}
