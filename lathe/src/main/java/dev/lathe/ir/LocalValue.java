package dev.lathe.ir;

import org.jspecify.annotations.Nullable;

/** An argument or an instruction. Ids are dense within a body, arguments first. */
public abstract sealed class LocalValue implements Value permits Argument, IrInstruction {
    private final IrType type;
    private int id = -1;
    private @Nullable String name;

    LocalValue(IrType type) {
        this.type = type;
    }

    @Override
    public IrType type() {
        return type;
    }

    public int id() {
        return id;
    }

    void setId(int id) {
        this.id = id;
    }

    public @Nullable String name() {
        return name;
    }

    public void setName(@Nullable String name) {
        this.name = name;
    }
}
