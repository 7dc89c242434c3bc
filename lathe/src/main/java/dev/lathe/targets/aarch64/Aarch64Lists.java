package dev.lathe.targets.aarch64;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.TABLE;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Selects the intrinsics that take a list of consecutive registers: {@code ld2}, {@code st4}, {@code ld1x3}, {@code
 * tbl2} and their like. A list is fixed to the last registers, where it is least in the way.
 */
final class Aarch64Lists {
    private static final String PREFIX = "llvm.aarch64.neon.";

    private final Aarch64Selector selector;
    private final Instruction intrinsic;

    Aarch64Lists(Aarch64Selector selector) {
        this.selector = selector;
        intrinsic = selector.root();
    }

    private static @Nullable Opcode rowOf(Instruction intrinsic) {
        String name = intrinsic.symbol(0).name();
        if (name.matches(PREFIX + "(ld|st)([234]|1x[234])")) {
            String form = name.substring(PREFIX.length(), PREFIX.length() + 3).toUpperCase(Locale.ROOT);
            return TABLE.named(form + "x" + name.charAt(name.length() - 1));
        }
        return name.matches(PREFIX + "tb[lx][234]")
                ? TABLE.named("V" + name.substring(PREFIX.length()).toUpperCase(Locale.ROOT))
                : null;
    }

    /** Tells whether the root is one of these intrinsics. */
    boolean select() {
        Opcode row = rowOf(intrinsic);
        if (row == null) {
            return false;
        }
        boolean isLookUp = !row.has(Property.READS_MEMORY | Property.WRITES_MEMORY);
        // Before its table, a look-up has its result, and perhaps the value of the lanes that it leaves alone.
        int list = isLookUp ? row.operands().size() - 3 : 0;
        int length = Aarch64Immediates.listLength(TABLE.kind(row, list));
        if (intrinsic.operandCount() != list + length + 2) {
            return false;
        }
        long[] operands = new long[row.operands().size() + length - 1];
        for (int index = 0; index < list; index++) {
            operands[index] = intrinsic.operand(1 + index);
        }
        for (int position = 0; position < length; position++) {
            long member =
                    Operand.fixed(intrinsic.operand(1 + list + position), Aarch64Registers.V31 - length + 1 + position);
            operands[position == 0 ? list : list + 2 + position] = member;
        }
        operands[list + 1] = use(intrinsic.register(intrinsic.operandCount() - 1));
        operands[list + 2] = immediate(Aarch64Shapes.of(intrinsic.type(1)));
        selector.targetEffect(row, operands);
        intrinsic.erase();
        return true;
    }
}
