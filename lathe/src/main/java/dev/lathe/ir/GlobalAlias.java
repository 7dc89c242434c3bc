package dev.lathe.ir;

import dev.lathe.ir.IrType.PointerType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Another name for an address, or an {@code ifunc}: a name for the address that a resolver returns. */
public final class GlobalAlias extends Global {
    private final boolean indirect;
    private @Nullable Constant target;

    public GlobalAlias(
            String name, PointerType type, IrType valueType, boolean indirect, Source source, int sourceOffset) {
        super(name, type, valueType, source, sourceOffset);
        this.indirect = indirect;
    }

    public boolean isIndirectFunction() {
        return indirect;
    }

    /** The aliasee, or the resolver. */
    public Constant target() {
        return Objects.requireNonNull(target);
    }

    public void setTarget(Constant target) {
        this.target = target;
    }

    @Override
    public boolean isDeclaration() {
        return false;
    }
}
