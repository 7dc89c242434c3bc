package dev.lathe.ir;

import dev.lathe.support.FixedList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block. Its id is its position in the body. */
public final class IrBlock {
    private static final FixedList<IrInstruction> UNFILLED = FixedList.copyOf(List.of());

    private final @Nullable String name;
    private final int number;
    private FixedList<IrInstruction> instructions = UNFILLED;
    private int id = -1;
    private boolean addressTaken;

    public IrBlock(String name) {
        this.name = name;
        this.number = -1;
    }

    /** A block whose name is a number. */
    public IrBlock(int number) {
        this.name = null;
        this.number = number;
    }

    public String name() {
        return name != null ? name : Integer.toString(number);
    }

    public int id() {
        return id;
    }

    void setId(int id) {
        this.id = id;
    }

    /** Whether a {@code blockaddress} anywhere in the module names this block. */
    public boolean isAddressTaken() {
        return addressTaken;
    }

    public void markAddressTaken() {
        addressTaken = true;
    }

    public FixedList<IrInstruction> instructions() {
        return instructions;
    }

    public void setInstructions(List<IrInstruction> instructions) {
        this.instructions = FixedList.copyOf(instructions);
    }

    public IrInstruction terminator() {
        return instructions.get(instructions.size() - 1);
    }
}
