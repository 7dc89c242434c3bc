package dev.lathe.ir.debug;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Collects the debug records of a body while a reader goes through it, and turns the calls of {@code llvm.dbg.*} in
 * older IR into records. They may name later values, so they are only made at the end. Labels are dropped.
 */
public final class RecordCollector {
    private static final String INTRINSIC_PREFIX = "llvm.dbg.";
    private static final int PLAIN_ARGUMENTS = 3;
    private static final int ASSIGN_ARGUMENTS = 6;

    private static final class Draft {
        final String name;
        /** Those of the text, with the location last unless there is a {@link #call}. */
        final List<? extends Value> arguments;

        @Nullable
        IrInstruction call;

        @Nullable
        IrInstruction owner;

        Draft(String name, List<? extends Value> arguments) {
            this.name = name;
            this.arguments = arguments;
        }
    }

    private final List<Draft> drafts = new ArrayList<>(0);
    private int ownedCount;

    /** Adds a record that precedes the next instruction. Its name is what follows {@code #dbg_}. */
    public void add(String name, List<? extends Value> arguments) {
        drafts.add(new Draft(name, arguments));
    }

    /** Adds a record that precedes an instruction which has been appended already. */
    public void addBefore(IrInstruction owner, String name, List<? extends Value> arguments) {
        add(name, arguments);
        adopt(owner);
    }

    /** Adds an instruction to a block, unless it only carries debug information. */
    public void append(IrInstruction instruction, List<IrInstruction> block) {
        if (instruction.opcode() == IrOpcode.CALL
                && instruction.type() == MarkerType.VOID
                && instruction.operand(0) instanceof IrFunction callee
                && callee.isIntrinsic()
                && callee.name().startsWith(INTRINSIC_PREFIX)) {
            add(
                    callee.name().substring(INTRINSIC_PREFIX.length()),
                    instruction.operands().subList(1, instruction.operandCount()));
            drafts.getLast().call = instruction;
            return;
        }
        block.add(instruction);
        if (ownedCount < drafts.size()) {
            adopt(instruction);
        }
    }

    private void adopt(IrInstruction owner) {
        while (ownedCount < drafts.size()) {
            drafts.get(ownedCount++).owner = owner;
        }
    }

    public boolean isEmpty() {
        return drafts.isEmpty();
    }

    /** Gives the instructions their records. {@code resolver} knows what the reader's stand-ins stand for. */
    public void finish(UnaryOperator<Value> resolver) {
        for (Draft draft : drafts) {
            DebugRecord record = recordOf(draft, resolver);
            if (record != null && draft.owner != null) {
                draft.owner.addDebugRecord(record);
            }
        }
    }

    private static @Nullable DebugRecord recordOf(Draft draft, UnaryOperator<Value> resolver) {
        DebugRecord.Kind kind = switch (draft.name) {
            case "value" -> DebugRecord.Kind.VALUE;
            case "declare", "addr" -> DebugRecord.Kind.DECLARE;
            case "assign" -> DebugRecord.Kind.ASSIGN;
            default -> null;
        };
        List<? extends Value> arguments = draft.arguments;
        if (kind == null || arguments.size() < (kind == DebugRecord.Kind.ASSIGN ? ASSIGN_ARGUMENTS : PLAIN_ARGUMENTS)) {
            return null;
        }
        Value position = draft.call != null ? draft.call.metadata("dbg") : arguments.getLast();
        if (!(arguments.get(1) instanceof Metadata.Node variable
                && arguments.get(2) instanceof Metadata.Node expression
                && position instanceof Metadata.Node location)) {
            return null;
        }
        DebugRecord.Store store = null;
        if (kind == DebugRecord.Kind.ASSIGN) {
            if (!(arguments.get(3) instanceof Metadata.Node id && arguments.get(5) instanceof Metadata.Node place)) {
                return null;
            }
            store = new DebugRecord.Store(id, valueOf(arguments.get(4), resolver), place);
        }
        return new DebugRecord(kind, valuesOf(arguments.getFirst(), resolver), variable, expression, location, store);
    }

    private static List<Value> valuesOf(Value argument, UnaryOperator<Value> resolver) {
        if (!(argument instanceof Metadata.Node list && list.kind().equals("DIArgList"))) {
            return List.of(valueOf(argument, resolver));
        }
        List<Value> values = new ArrayList<>();
        for (Metadata operand : list.operands()) {
            values.add(valueOf(operand, resolver));
        }
        return values;
    }

    /** Anything but a value, such as the empty tuple that older IR leaves for a deleted one, is poison. */
    private static Value valueOf(Value argument, UnaryOperator<Value> resolver) {
        Value value = resolver.apply(argument instanceof Metadata.Wrapped wrapped ? wrapped.value() : argument);
        return value instanceof Constant || value instanceof LocalValue
                ? value
                : Constants.undefined(IntegerType.I1, true);
    }
}
