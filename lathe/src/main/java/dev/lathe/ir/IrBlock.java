package dev.lathe.ir;

import java.util.ArrayList;
import java.util.List;

/** A basic block. Its id is its position in the body. */
public final class IrBlock {
    private final String name;
    private final List<IrInstruction> instructions = new ArrayList<>();
    private int id = -1;

    public IrBlock(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public int id() {
        return id;
    }

    void setId(int id) {
        this.id = id;
    }

    public List<IrInstruction> instructions() {
        return instructions;
    }

    public IrInstruction terminator() {
        return instructions.getLast();
    }
}
