package dev.lathe.ir;

/** A parameter as its function's body sees it. Its id is its position. */
public final class Argument extends LocalValue {
    public Argument(IrType type) {
        super(type);
    }
}
