package dev.lathe.ir;

import dev.lathe.support.FixedList;
import java.util.List;

/** The arguments and blocks of a function, entry block first, with their ids assigned. */
public final class Body {
    private final FixedList<Argument> arguments;
    private final FixedList<IrBlock> blocks;
    private final int valueCount;

    public Body(List<Argument> arguments, List<IrBlock> blocks) {
        this.arguments = FixedList.copyOf(arguments);
        this.blocks = FixedList.copyOf(blocks);
        int count = 0;
        for (Argument argument : arguments) {
            argument.setId(count++);
        }
        for (int index = 0; index < blocks.size(); index++) {
            IrBlock block = blocks.get(index);
            block.setId(index);
            count = number(block.instructions(), count);
        }
        valueCount = count;
    }

    private static int number(FixedList<IrInstruction> instructions, int first) {
        int size = instructions.size();
        for (int index = 0; index < size; index++) {
            instructions.get(index).setId(first + index);
        }
        return first + size;
    }

    public FixedList<Argument> arguments() {
        return arguments;
    }

    public FixedList<IrBlock> blocks() {
        return blocks;
    }

    /** One more than the largest {@link LocalValue#id}. */
    public int valueCount() {
        return valueCount;
    }
}
