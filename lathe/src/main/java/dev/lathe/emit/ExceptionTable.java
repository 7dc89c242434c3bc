package dev.lathe.emit;

import dev.lathe.ir.IrFunction;
import dev.lathe.mir.Block;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.PointerEncoding;
import dev.lathe.object.Symbol;
import dev.lathe.support.IntList;
import dev.lathe.target.UnwindIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function's language-specific data, in the format that GCC's personality routines read: ranges of code, each with
 * its landing pad and its first action; the {@link ActionTable}; and the types that the actions name.
 *
 * <p>An exception from a call that no range covers ends the program, so calls without a landing pad get ranges too.
 * Neighbouring calls with the same pad share one. All addresses are relative, which serves static code as well.
 */
final class ExceptionTable {
    private static final int RELATIVE = PointerEncoding.RELATIVE | PointerEncoding.SIGNED_4;
    private static final int THROUGH_SLOT = PointerEncoding.INDIRECT | RELATIVE;
    private static final int TYPE_SIZE = Integer.BYTES;

    /** The personalities that are known to do nothing in a frame without landing pads. */
    private static final Set<String> PASSIVE_PERSONALITIES =
            Set.of("__gxx_personality_v0", "__gcc_personality_v0", "rust_eh_personality");

    private record Range(Symbol start, Symbol end, @Nullable Block pad) {}

    private final MachineFunction function;
    private final Output output;
    private final Symbol table;
    private final Symbol functionStart;
    private final boolean filtersListTypes;
    private final List<Range> ranges = new ArrayList<>();

    /** Whether a call without a landing pad has come since the last range. */
    private boolean uncovered;

    /** Starts at the function's first instruction. An {@link UnwindIndex} asks for filters that list types. */
    ExceptionTable(MachineFunction function, Output output, boolean filtersListTypes) {
        this.function = function;
        this.output = output;
        this.table = output.newLabel();
        this.functionStart = output.labelHere();
        this.filtersListTypes = filtersListTypes;
    }

    /** A function may have a personality only for the sake of callees that were inlined, or might have been. */
    static boolean isNeeded(IrFunction definition, MachineFunction function) {
        Symbol personality = function.header().personality();
        if (personality == null) {
            return false;
        }
        for (Block block : function.blocks()) {
            if (block.isLandingPad()) {
                return true;
            }
        }
        return definition.personality() != null && !PASSIVE_PERSONALITIES.contains(personality.name());
    }

    /** Names the table in the function's call frame information. */
    void announce() {
        Symbol personality = Objects.requireNonNull(function.header().personality());

        if (personality.direct()) {
            output.personality(RELATIVE, personality);
        } else {
            output.personality(THROUGH_SLOT, SharedData.personalitySlotOf(personality, output));
        }
        output.exceptionTable(RELATIVE, table);
    }

    void before(Instruction instruction) {
        Block pad = padOf(instruction);
        if (pad == null) {
            uncovered |= mayThrow(instruction);
        } else if (uncovered || ranges.isEmpty() || ranges.getLast().pad() != pad) {
            Symbol start = output.labelHere();
            coverUpTo(start);
            ranges.add(new Range(start, start, pad));
        }
    }

    void after(Instruction terminator) {
        if (padOf(terminator) != null) {
            Range open = ranges.removeLast();
            ranges.add(new Range(open.start(), output.labelHere(), open.pad()));
        }
    }

    private static @Nullable Block padOf(Instruction instruction) {
        if (instruction.hasFlag(InstructionFlags.ENDS_BLOCK)) {
            Block block = instruction.block();
            for (int index = 0; index < block.successorCount(); index++) {
                if (block.successorEdge(index).kind() == Edge.Kind.UNWIND) {
                    return block.successor(index);
                }
            }
        }
        return null;
    }

    private static boolean mayThrow(Instruction instruction) {
        if (instruction.attachment() instanceof CallSite call) {
            return !call.attributes().has("nounwind");
        }
        return instruction.has(Property.CALLS) || instruction.operation() == Operation.INLINE_ASSEMBLY;
    }

    private void coverUpTo(Symbol end) {
        if (uncovered) {
            ranges.add(new Range(
                    ranges.isEmpty() ? functionStart : ranges.getLast().end(), end, null));
            uncovered = false;
        }
    }

    /** Writes the table to the current section, once the code has been emitted. */
    void write(BodyEmitter body, Symbol functionEnd) {
        coverUpTo(functionEnd);
        ActionTable actions = new ActionTable(filtersListTypes);
        int[] firstActions = new int[ranges.size()];
        for (int index = 0; index < firstActions.length; index++) {
            Block pad = ranges.get(index).pad();
            firstActions[index] = pad == null ? 0 : actions.firstActionOf(pad);
        }
        output.align(TYPE_SIZE);
        output.define(table);
        // Landing pads count from the start of the function.
        output.integer(PointerEncoding.OMITTED, 1);
        output.integer(actions.isEmpty() ? PointerEncoding.OMITTED : THROUGH_SLOT, 1);
        Symbol typesEnd = actions.isEmpty() ? null : distanceToNewLabel();
        output.integer(PointerEncoding.ULEB128, 1);
        Symbol rangesEnd = distanceToNewLabel();
        for (int index = 0; index < firstActions.length; index++) {
            Range range = ranges.get(index);
            Block pad = range.pad();
            output.leb128(Expression.difference(range.start(), functionStart), false);
            output.leb128(Expression.difference(range.end(), range.start()), false);
            output.leb128(
                    pad == null ? Expression.of(0) : Expression.difference(body.labelOf(pad), functionStart), false);
            output.leb128(Expression.of(firstActions[index]), false);
        }
        output.define(rangesEnd);
        if (typesEnd != null) {
            actions.writeActions(output);
            writeTypes();
            output.define(typesEnd);
            writeFilters(actions.filters());
        }
    }

    /** Writes the distance from the end of this field to a label that the caller will define. */
    private Symbol distanceToNewLabel() {
        Symbol from = output.newLabel();
        Symbol to = output.newLabel();
        output.leb128(Expression.difference(to, from), false);
        output.define(from);
        return to;
    }

    /** The types are counted backwards from their end. */
    private void writeTypes() {
        output.align(TYPE_SIZE);
        for (Optional<Symbol> type : function.typeInfos().reversed()) {
            writeType(type.orElse(null));
        }
    }

    private void writeFilters(IntList typeIds) {
        for (int index = 0; index < typeIds.size(); index++) {
            int id = typeIds.get(index);
            if (filtersListTypes) {
                writeType(id == 0 ? null : function.typeInfos().get(id - 1).orElse(null));
            } else {
                output.leb128(Expression.of(id), false);
            }
        }
    }

    private void writeType(@Nullable Symbol type) {
        if (type != null) {
            output.value(Expression.difference(SharedData.slotOf(type, output), output.labelHere()), TYPE_SIZE);
        } else {
            output.integer(0, TYPE_SIZE);
        }
    }
}
