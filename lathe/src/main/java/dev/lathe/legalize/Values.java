package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.WideIntegers;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.Legality;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The parts of each value that has an illegal type, and what became of each register that was replaced. */
final class Values {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Parts(int[] registers, int fill) {}

    private final Legality legality;
    private final RegisterTable registers;
    private final Builder builder;
    private final @Nullable Layout[] layouts = new Layout[MachineType.INDEX_LIMIT];
    private @Nullable Parts[] parts = new Parts[0];
    private int[] replacements = new int[0];
    private boolean inUnreachableCode;

    Values(Legality legality, Builder builder) {
        this.legality = legality;
        this.registers = builder.function().registers();
        this.builder = builder;
    }

    Layout layout(MachineType type) {
        Layout layout = layouts[type.index()];
        if (layout == null) {
            layout = Layout.of(type, legality);
            if (type.index() != 0) {
                layouts[type.index()] = layout;
            }
        }
        return layout;
    }

    /** From now on a use may come before its definition, and then reads anything. */
    void enterUnreachableCode() {
        inUnreachableCode = true;
    }

    /** The parts that the value's layout calls for; of a legal value, itself. The array must not be changed. */
    int[] parts(int value) {
        return legality.isLegal(registers.type(value))
                ? new int[] {value}
                : entry(value).registers();
    }

    /** The only part of a widened value, or the bits of a float that has no register. */
    int carrier(int value) {
        return current(entry(value).registers()[0]);
    }

    /** What the carrier holds above a value, if it has one. */
    int fill(int value) {
        return layout(registers.type(value)).kind() == Layout.Kind.WIDENED
                ? entry(value).fill()
                : Fill.ANY;
    }

    /** A value that is made of the parts that its layout calls for. */
    int assemble(MachineType type, int... newParts) {
        return legality.isLegal(type) ? newParts[0] : define(registers.create(type), Fill.ANY, newParts);
    }

    /** A widened value. */
    int carried(MachineType type, int carrier, int fill) {
        return define(registers.create(type), fill, carrier);
    }

    /** Gives parts to a register whose instruction no longer defines it, or soon will not. */
    int define(int value, int fill, int... newParts) {
        if (value >= parts.length) {
            parts = Arrays.copyOf(parts, registers.limit() * 3 / 2);
        }
        parts[value] = new Parts(newParts, fill);
        DebugTrail trail = builder.function().debugTrail();
        if (trail != null) {
            trail.lineage().noteSplit(value, newParts);
        }
        return value;
    }

    /** Makes the users of a register, and the rewrites that still hold it, take another of the same type. */
    void replace(int old, int replacement) {
        int taken = replacement;
        if (registers.registerClass(old) != null) {
            // A machine's instruction uses it, whose demands must not pass to a shared leaf or to other users.
            if (!legality.isLegal(registers.type(old))) {
                define(old, fill(replacement), parts(replacement));
                return;
            }
            taken = registers.createLike(old);
            builder.copy(taken, replacement);
        }
        registers.replaceUses(old, taken);
        if (old >= replacements.length) {
            replacements = Arrays.copyOf(replacements, registers.limit() * 3 / 2);
        }
        replacements[old] = taken;
    }

    /** The register that stands for another by now. */
    int current(int register) {
        int current = register;
        while (current < replacements.length && replacements[current] != NO_REGISTER) {
            current = replacements[current];
        }
        return current;
    }

    private Parts entry(int value) {
        Parts known = value < parts.length ? parts[value] : null;
        if (known != null) {
            return known;
        }
        if (registers.isLeaf(value)) {
            Parts ofLeaf = partsOfLeaf(registers.definition(value));
            define(value, ofLeaf.fill(), ofLeaf.registers());
            return ofLeaf;
        }
        if (inUnreachableCode) {
            return entry(builder.undefined(registers.type(value)));
        }
        throw new IllegalStateException("%" + value + " is used before it is defined");
    }

    private Parts partsOfLeaf(Instruction leaf) {
        Layout layout = layout(leaf.type(0));
        int[] leaves = new int[layout.count()];
        for (int index = 0; index < leaves.length; index++) {
            leaves[index] = partOfLeaf(leaf, layout, index);
        }
        boolean isNumber = leaf.operation() == Operation.CONSTANT
                || leaf.operation() == Operation.WIDE_CONSTANT
                || leaf.operation() == Operation.VECTOR_CONSTANT;
        return new Parts(leaves, isNumber ? Fill.SIGN : Fill.ANY);
    }

    private int partOfLeaf(Instruction leaf, Layout layout, int index) {
        MachineType part = layout.part();
        return switch (leaf.operation()) {
            case UNDEFINED -> builder.undefined(part);
            case SYMBOL_ADDRESS -> builder.symbolAddress(part, leaf.symbol(1), leaf.immediate(2));
            case FRAME_ADDRESS -> builder.frameAddress(part, leaf.frameObject(1), leaf.immediate(2));
            case VECTOR_CONSTANT -> lanesOfConstant(leaf, part, index * part.lanes());
            default ->
                layout.kind() == Layout.Kind.WORDS
                        ? builder.constant(part, bitsFrom(leaf, index * part.bits()))
                        : sameConstant(leaf, part);
        };
    }

    /** The bits of a scalar constant from a position on, as far as the immediate that holds them goes. */
    private static long bitsFrom(Instruction constant, int position) {
        int operand = 1 + position / Long.SIZE;
        int last = constant.operandCount() - 1;
        return operand <= last
                ? constant.immediate(operand) >> (position % Long.SIZE)
                : constant.immediate(last) >> (Long.SIZE - 1);
    }

    private int sameConstant(Instruction constant, MachineType type) {
        return constant.operation() == Operation.CONSTANT
                ? builder.constant(type, constant.immediate(1))
                : builder.constant(type, WideIntegers.valueOf(constant));
    }

    /** Spare lanes repeat the first, so that equal lanes stay a splat and no divisor gains a zero. */
    private int lanesOfConstant(Instruction constant, MachineType part, int firstLane) {
        long[] lanes = new long[part.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            int operand = 1 + firstLane + lane;
            lanes[lane] = operand < constant.operandCount() ? constant.immediate(operand) : lanes[0];
        }
        return builder.vectorConstant(part, lanes);
    }
}
