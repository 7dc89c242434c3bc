package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.SourcePoint;
import dev.lathe.support.IntTrie;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The instructions that take bytes, numbered in the order of the layout, each with its place in the source.
 *
 * <p>A <i>position</i> is a point in the code. An instruction has three: its start, its last byte, and its end.
 */
final class Listing {
    static final int LAST_BYTE = 1;
    static final int END = 2;
    static final int STEP = 3;

    /** What holds for one instruction. Where it has no word of its own, its neighbours in the block speak. */
    static final class Item {
        final Instruction instruction;

        @Nullable
        SourceLocation location;

        CodeScope scope;

        @Nullable
        IntTrie assignments;

        boolean startsBlock;

        Item(Instruction instruction, CodeScope scope) {
            this.instruction = instruction;
            this.scope = scope;
        }
    }

    final List<Item> items = new ArrayList<>();
    private final DebugTrail trail;
    private final ScopeTree scopes;
    /** By instruction id, one more than its number. */
    private final int[] numbers;

    private Metadata.@Nullable Node lastNode;
    private @Nullable SourceLocation lastLocation;

    Listing(PassContext context, DebugTrail trail, ScopeTree scopes) {
        this.trail = trail;
        this.scopes = scopes;
        List<Block> blocks = context.function().blocks();
        numbers = new int[context.function().instructionIdLimit()];
        for (int index = 0; index < blocks.size(); index++) {
            add(blocks.get(index), index + 1 < blocks.size() ? blocks.get(index + 1) : null, context);
        }
        int first = 0;
        for (int number = 1; number <= items.size(); number++) {
            if (number == items.size() || items.get(number).scope != items.get(first).scope) {
                items.get(first).scope.cover(first, number);
                first = number;
            }
        }
    }

    /** Negative for an instruction that takes no bytes. */
    int numberOf(Instruction instruction) {
        return numbers[instruction.id()] - 1;
    }

    /** The position after all code. */
    int end() {
        return items.size() * STEP;
    }

    private void add(Block block, @Nullable Block next, PassContext context) {
        int first = items.size();
        IntTrie assignments = null;
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            SourcePoint point = trail.point(cursor.location());
            assignments = point.assignments() != null ? point.assignments() : assignments;
            if (takesBytes(cursor, next, context)) {
                Item item = new Item(cursor, items.isEmpty() ? scopes.root : items.getLast().scope);
                item.assignments = assignments;
                item.startsBlock = items.size() == first;
                locate(item, point);
                items.add(item);
                numbers[cursor.id()] = items.size();
            }
        }
        completeFromBelow(first, first == 0);
    }

    private static boolean takesBytes(Instruction instruction, @Nullable Block next, PassContext context) {
        return switch (instruction.operation()) {
            case UNDEFINED, PARAMETERS, LANDING_PAD, LIFETIME_START, LIFETIME_END -> false;
            case JUMP -> instruction.block().successor(0) != next;
            case UNREACHABLE -> context.options().trapsOnUnreachable();
            default -> true;
        };
    }

    @SuppressWarnings("ReferenceEquality") // It only saves reading a node twice.
    private void locate(Item item, SourcePoint point) {
        if (point.location() != lastNode) {
            lastNode = point.location();
            lastLocation = SourceLocation.of(lastNode);
        }
        if (lastLocation != null) {
            item.location = lastLocation;
            item.scope = scopes.scopeAt(lastLocation, point.site());

        } else if (!item.startsBlock) {
            item.location = items.getLast().location;
        }
    }

    /** What opens a block without a location goes with what follows it; but what opens the function is its prologue. */
    private void completeFromBelow(int first, boolean isEntry) {
        for (int number = items.size() - 2; number >= first; number--) {
            Item item = items.get(number);
            Item following = items.get(number + 1);
            item.assignments = item.assignments != null ? item.assignments : following.assignments;
            if (item.location == null && !isEntry) {
                item.location = following.location;
                item.scope = following.scope;
            }
        }
    }
}
