package dev.lathe.targets.arm;

import dev.lathe.emit.LiteralIslands;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.mir.StackMapSite;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.CpuEmitter;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * Gives the literals of a function their islands. A load gets the label of its literal as a further operand, and if the
 * literal is a distance, then also the label from which that is counted.
 */
final class ArmIslands extends LiteralIslands {
    private static final int LITERAL_LABEL = 2;
    private static final int ANCHOR = 3;

    /** An entry of an island is its label, its value, and its size or the label from which it is counted. */
    private static final int ENTRY_LENGTH = 3;

    /** No pseudo-instruction becomes more. */
    private static final int LONGEST_SEQUENCE = 8 * ArmCode.WORD;

    private int branchBytes = ArmCode.WORD;

    private ArmIslands(MachineFunction function) {
        super(function);
    }

    static void run(PassContext context) {
        ArmIslands islands = new ArmIslands(context.function());
        islands.branchBytes = mayOutreachBranches(context.function()) ? ArmBranch.FAR_BYTES : ArmCode.WORD;
        islands.place();
    }

    /** Whether a function may be so long that an ordinary branch cannot cross it. */
    static boolean mayOutreachBranches(MachineFunction function) {
        return CpuEmitter.mayOutreach(
                function, ArmBranch.REACH, row -> row == ArmOpcodes.ISLAND ? 0 : LONGEST_SEQUENCE);
    }

    @Override
    protected int mostBytes(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        int jumps = instruction.isTerminator() ? Math.min(instruction.block().successorCount(), 2) * branchBytes : 0;
        if (instruction.attachment() instanceof AssemblyText assembly) {
            long exits = 2L * branchBytes * assembly.arguments().size();
            return (int) Math.min(assembly.mostBytes(UNKNOWN_SIZE) + exits + jumps, UNKNOWN_SIZE);
        } else if (instruction.attachment() instanceof StackMapSite site) {
            return Math.min(site.bytes(), UNKNOWN_SIZE) + ArmCode.WORD + jumps;
        } else if (opcode.id() < 0 || opcode == ArmOpcodes.IF || ArmOpcodes.TABLE.encoding(opcode) != 0) {
            return ArmCode.WORD + jumps;
        }
        return opcode.has(Property.SIDE_EFFECTS) ? LONGEST_SEQUENCE : 4 * ArmCode.WORD + jumps;
    }

    @Override
    protected int literalBytes(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == ArmOpcodes.LITERALD) {
            return Double.BYTES;
        }
        return opcode == ArmOpcodes.LITERALS || opcode == ArmOpcodes.ADDRESS ? ArmCode.WORD : 0;
    }

    @Override
    protected int reach(Instruction load) {
        return ArmOperands.largestOffset(
                load.opcode() == ArmOpcodes.ADDRESS ? ArmFormats.WORD_OFFSET : ArmFormats.FLOAT_OFFSET);
    }

    @Override
    protected boolean isAttached(Instruction instruction) {
        return ArmPredication.conditionOf(instruction) != FlagCondition.ALWAYS;
    }

    @Override
    protected Instruction writeIsland(Builder at, List<Instruction> loads, boolean isJumpedOver) {
        Instruction island = at.emit(ArmOpcodes.ISLAND, Operand.immediate(isJumpedOver ? 1 : 0));
        for (Instruction load : loads) {
            long extent = Operand.immediate(literalBytes(load));
            boolean isDistance = load.opcode() == ArmOpcodes.ADDRESS
                    && Operand.modifier(load.operand(1)) != SymbolModifier.TLS_THREAD_OFFSET;
            if (isDistance) {
                extent = function.symbol(function.newLabel("pc"));
            }
            load.addOperand(labelOf(island, load.operand(1), extent));
            if (isDistance) {
                load.addOperand(extent);
            }
        }
        return island;
    }

    /** An island has at most a thousand entries, so it can be searched for an equal one. */
    private long labelOf(Instruction island, long value, long extent) {
        for (int entry = 1; Operand.isImmediate(extent) && entry < island.operandCount(); entry += ENTRY_LENGTH) {
            if (island.operand(entry + 1) == value && island.operand(entry + 2) == extent) {
                return island.operand(entry);
            }
        }
        long label = function.symbol(function.newLabel("pool"));
        island.addOperand(label);
        island.addOperand(value);
        island.addOperand(extent);
        return label;
    }

    static void writeLoad(Instruction load, Opcode row, ArmCode code) {

        if (load.operandCount() <= LITERAL_LABEL) {
            throw load.unsupported("this load has no literal, since the pass that places them has not run");
        }
        ArmNearLabel.write(row, load.register(0), load.symbol(LITERAL_LABEL), code);
        if (load.operandCount() > ANCHOR) {
            ArmReferences.addProgramCounter(
                    load.register(0), Operand.modifier(load.operand(1)), load.symbol(ANCHOR), code);
        }
    }

    static void write(Instruction island, Output output) {
        Symbol after = island.immediate(0) != 0 ? output.newLabel() : null;
        if (after != null) {
            ArmBranch.to(after, ArmCode.of(output));
        }
        markData(true, output);
        for (int entry = 1; entry < island.operandCount(); entry += ENTRY_LENGTH) {
            writeEntry(island, entry, output);
        }
        markData(false, output);
        if (after != null) {
            output.define(after);
        }
    }

    private static void writeEntry(Instruction island, int entry, Output output) {
        output.define(island.symbol(entry));
        if (Operand.isImmediate(island.operand(entry + 1))) {
            output.integer(island.immediate(entry + 1), (int) island.immediate(entry + 2));
        } else if (Operand.isImmediate(island.operand(entry + 2))) {
            output.value(CpuEmitter.expression(island, entry + 1), ArmCode.WORD);
        } else {
            ArmReferences.distance(
                    CpuEmitter.expression(island, entry + 1), island.symbol(entry + 2), island.symbol(entry), output);
        }
    }

    /** An assembler marks the data in its text by itself. */
    static void markData(boolean isData, Output output) {
        if (output instanceof ObjectOutput object) {
            object.markData(isData);
        }
    }
}
