package dev.lathe.ir;

import java.util.List;

/** The arguments and blocks of a function, entry block first, with their ids assigned. */
public final class Body {
    private final List<Argument> arguments;
    private final List<IrBlock> blocks;
    private final int valueCount;

    public Body(List<Argument> arguments, List<IrBlock> blocks) {
        this.arguments = arguments;
        this.blocks = blocks;
        int count = 0;
        for (Argument argument : arguments) {
            argument.setId(count++);
        }
        for (int index = 0; index < blocks.size(); index++) {
            blocks.get(index).setId(index);
            for (IrInstruction instruction : blocks.get(index).instructions()) {
                instruction.setId(count++);
            }
        }
        valueCount = count;
    }

    public List<Argument> arguments() {
        return arguments;
    }

    public List<IrBlock> blocks() {
        return blocks;
    }

    /** One more than the largest {@link LocalValue#id}. */
    public int valueCount() {
        return valueCount;
    }
}
