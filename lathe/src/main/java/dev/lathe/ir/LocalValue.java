package dev.lathe.ir;

/** An argument or an instruction. Ids are dense within a body, arguments first. */
public abstract sealed class LocalValue implements Value permits Argument, IrInstruction {
    private final IrType type;
    private int id = -1;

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
}
