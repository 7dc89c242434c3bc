package dev.lathe.ir;

import dev.lathe.ir.IrType.PointerType;
import org.jspecify.annotations.Nullable;

/** A global variable or constant. */
public final class GlobalVariable extends Global {
    private final boolean constant;
    private @Nullable Constant initializer;
    private Attributes attributes = Attributes.NONE;

    public GlobalVariable(
            String name, PointerType type, IrType valueType, boolean constant, Source source, int sourceOffset) {
        super(name, type, valueType, source, sourceOffset);
        this.constant = constant;
    }

    public boolean isConstant() {
        return constant;
    }

    public Attributes attributes() {
        return attributes;
    }

    public void setAttributes(Attributes attributes) {
        this.attributes = attributes;
    }

    public @Nullable Constant initializer() {
        return initializer;
    }

    public void setInitializer(@Nullable Constant initializer) {
        this.initializer = initializer;
    }

    @Override
    public boolean isDeclaration() {
        return initializer == null;
    }
}
