package dev.lathe.optimize;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.Loop;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.Costs;
import java.util.BitSet;

/**
 * Estimates how many registers of each bank a loop keeps busy: the values that it takes from outside, and the most of
 * its own that are live at once when its blocks are read in a line. Cold blocks do not count, since the allocator can
 * put its spills there.
 */
final class LoopPressure {
    /** A block counts if it runs on at least this share of the trips. */
    private static final float WARM = 0.1f;

    private final RegisterTable registers;
    private final Costs costs;
    private final int[] live = new int[2];
    private final int[] peaks = new int[2];
    private final int[] invariants = new int[2];
    private final BitSet seen = new BitSet();
    private float callsPerTrip;

    LoopPressure(Loop loop, BlockFrequency frequencies, Costs costs) {
        this.registers = loop.header().function().registers();
        this.costs = costs;
        float trip = frequencies.frequency(loop.header());
        for (Edge backEdge : loop.edgesToHeader(true)) {
            for (Instruction phi = loop.header().first(); phi != null && phi.isPhi(); phi = phi.next()) {
                use(phi.phiInput(backEdge), loop);
            }
        }
        for (Block block : loop.blocks().reversed()) {
            float share = frequencies.frequency(block) / trip;
            for (Instruction cursor = block.last(); cursor != null; cursor = cursor.previous()) {
                step(cursor, loop, share >= WARM);
                callsPerTrip += cursor.has(Property.CALLS) ? share : 0;
            }
        }
    }

    static int bankOf(MachineType type) {
        return type.isFloat() || type.isVector() ? 1 : 0;
    }

    private void step(Instruction instruction, Loop loop, boolean isWarm) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isVirtualDefinition(operand) && seen.get(Operand.register(operand))) {
                seen.clear(Operand.register(operand));
                live[bankOf(instruction.type(index))]--;
            } else if (Operand.isVirtualUse(operand) && isWarm && !instruction.isPhi()) {
                use(Operand.register(operand), loop);
            }
        }
    }

    /** Whether it adds a constant to an address that selection will put straight into a load or a store. */
    static boolean isFoldedOffset(Instruction instruction) {
        RegisterTable registers = instruction.function().registers();
        return instruction.operation() == Operation.POINTER_ADD
                && registers.isConstant(instruction.register(2))
                && registers.useCount(instruction.result()) > 0
                && Motion.isLoadOrStore(registers.user(instruction.result(), 0));
    }

    private void use(int value, Loop loop) {
        int register = isFoldedOffset(registers.definition(value))
                ? registers.definition(value).register(1)
                : value;
        if (registers.isLeaf(register) || seen.get(register)) {
            return;
        }
        seen.set(register);
        int bank = bankOf(registers.type(register));
        if (loop.contains(registers.definition(register).block())) {
            peaks[bank] = Math.max(peaks[bank], ++live[bank]);
        } else {
            invariants[bank]++;
        }
    }

    /** How many more values of a type could stay in registers throughout the loop. Negative if some spill already. */
    int room(MachineType type) {
        int bank = bankOf(type);
        if (callsPerTrip >= WARM * 2) {
            return costs.preservedRegisterCount(type) - invariants[bank] - (peaks[bank] + 1) / 2;
        }
        return costs.registerCount(type) - invariants[bank] - peaks[bank];
    }

    /** Counts a new value that lives throughout the loop. */
    void add(MachineType type) {
        invariants[bankOf(type)]++;
    }
}
