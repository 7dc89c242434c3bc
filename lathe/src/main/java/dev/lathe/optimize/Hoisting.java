package dev.lathe.optimize;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.BlockFrequency;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves what a loop computes again and again to its preheader, inner loops first. It needs SSA, and works in every
 * stage.
 *
 * <p>An instruction moves only out of a block that runs more often than the preheader. A load moves if nothing in the
 * loop may write its bytes. What may trap moves only if the first trip is sure to reach it. A constant, which selection
 * has put next to its user, moves only while the loop has registers to spare.
 *
 * <pre>
 * loop:                           %n = load %p
 *   %n = load %p           =>   loop:
 *   %c = icmp %i, %n, slt         %c = icmp %i, %n, slt
 * </pre>
 */
public final class Hoisting {
    private static final int MOST_WRITERS = 48;
    /** How many times the function's blocks may be scanned in all. Deep nests would otherwise take quadratic time. */
    private static final int MOST_SCANS = 12;

    private final PassContext context;
    private final RegisterTable registers;
    private final Loops loops;
    private final BlockFrequency frequencies;
    private final AliasAnalysis aliases;
    private final boolean movesLoads;
    private int scanBudget;

    private Hoisting(PassContext context) {
        MachineFunction function = context.function();
        this.context = context;
        registers = function.registers();
        loops = Loops.of(function);
        frequencies = BlockFrequency.of(function);
        aliases = new AliasAnalysis(function);
        movesLoads = Cleanup.isRaw(function);
        scanBudget = function.blocks().size() * MOST_SCANS;
    }

    public static void run(PassContext context) {
        if (Loops.of(context.function()).all().isEmpty()) {
            return;
        }
        ControlFlowEdits.addPreheaders(context.function());
        Hoisting pass = new Hoisting(context);
        for (Loop loop : pass.loops.all().reversed()) {
            Block preheader = loop.preheader();
            if (preheader != null) {
                pass.new OfLoop(loop, preheader).hoistAll();
            }
        }
    }

    /** The work on one loop. What takes a scan of all its blocks is found out when it is first needed. */
    private final class OfLoop {
        private final Loop loop;
        private final Block preheader;
        private final List<Instruction> constants = new ArrayList<>();
        private @Nullable LoopPressure pressure;
        private @Nullable LoopEffects effects;

        OfLoop(Loop loop, Block preheader) {
            this.loop = loop;
            this.preheader = preheader;
        }

        void hoistAll() {
            List<Block> blocks = loop.blocks();
            List<Instruction> candidates = new ArrayList<>();
            int position = 0;
            while (position < blocks.size()) {
                Block block = blocks.get(position);
                Loop owner = Objects.requireNonNull(loops.loopOf(block));
                if (owner == loop && frequencies.frequency(block) > frequencies.frequency(preheader)) {
                    hoistFrom(block, candidates);
                }
                position += owner == loop ? 1 : owner.blocks().size();
            }
            hoistConstants(candidates);
        }

        private void hoistFrom(Block block, List<Instruction> constantCandidates) {
            Instruction cursor = block.firstOrdinary();
            while (cursor != null) {
                Instruction next = cursor.next();
                if (cursor.operation() == Operation.CALL) {
                    hoistCall(cursor);
                } else if (isInvariant(cursor) && Motion.onlyComputes(cursor)) {
                    hoist(cursor, constantCandidates);
                }
                cursor = next;
            }
        }

        private void hoist(Instruction instruction, List<Instruction> constantCandidates) {
            if (!isSafe(instruction)) {
                return;
            }
            if (Motion.isConstant(instruction) && !feedsInvariant(instruction)) {
                constantCandidates.add(instruction);
            } else if (pays(instruction)) {
                move(instruction);
            }
        }

        private void hoistCall(Instruction call) {
            if (movesLoads && isInvariant(call) && PureCalls.isFunctionOfArguments(call)) {
                LoopEffects known = effects();
                if (known != null && known.isSureToRun(call)) {
                    call.moveBefore(preheader.terminator());
                }
            }
        }

        private @Nullable LoopEffects effects() {
            if (effects == null && canScan()) {
                effects = new LoopEffects(loop, aliases, MOST_WRITERS);
            }
            return effects;
        }

        private boolean isInvariant(Instruction instruction) {
            for (int index = instruction.operandCount() - 1; index >= 0; index--) {
                if (Operand.isVirtualUse(instruction.operand(index)) && isInLoop(instruction.source(index))) {
                    return false;
                }
            }
            return true;
        }

        private boolean isInLoop(Instruction definition) {
            return definition.isPlaced() && loop.contains(definition.block());
        }

        /** Whether a constant is the first step of a longer one, such as a scalar that is then put in every lane. */
        private boolean feedsInvariant(Instruction constant) {
            if (!registers.hasOneUse(constant.result())) {
                return false;
            }
            Instruction user = registers.user(constant.result(), 0);
            for (int index = 0; index < user.operandCount(); index++) {
                if (Operand.isVirtualUse(user.operand(index)) && user.source(index) != constant) {
                    return false;
                }
            }
            return Motion.onlyComputes(user) && Motion.cannotTrap(user) && hasRoom(user.type(0));
        }

        private boolean isSafe(Instruction instruction) {
            if (Motion.cannotTrap(instruction)) {
                return true;
            }
            boolean isLoad = instruction.operation() == Operation.LOAD;
            if (Motion.readsMutableMemory(instruction) && !(isLoad && movesLoads)) {
                return false;
            }
            LoopEffects known = effects();
            if (known == null) {
                return false;
            }
            if (Motion.readsMutableMemory(instruction) && !known.preserves(aliases.rangeOf(instruction), List.of())) {
                return false;
            }
            return (isLoad && aliases.isDereferenceable(instruction)) || known.isSureToRun(instruction);
        }

        /**
         * A spilled value comes back by one load, so without a register to spare one cheap step is not worth moving.
         */
        private boolean pays(Instruction instruction) {
            if (!context.target().costs().isCheap(instruction)) {
                return true;
            }
            for (int index = 1; index < instruction.operandCount(); index++) {
                if (Operand.isVirtualUse(instruction.operand(index))
                        && registers.hasOneUse(instruction.register(index))
                        && instruction.source(index).isPlaced()) {
                    return true;
                }
            }
            return hasRoom(instruction.type(0));
        }

        /** The hottest first, since there may not be room for all. */
        private void hoistConstants(List<Instruction> candidates) {
            if (candidates.size() > 1) {
                candidates.sort((first, second) ->
                        Float.compare(frequencies.frequency(second.block()), frequencies.frequency(first.block())));
            }
            for (Instruction constant : candidates) {
                if (constant.operation() == Operation.UNDEFINED
                        || Motion.isOnlyCopied(constant)
                        || joinsEqual(constant)) {
                    continue;
                }
                if (hasRoom(constant.type(0))) {
                    move(constant);
                    constants.add(constant);
                }
            }
        }

        private boolean joinsEqual(Instruction constant) {
            for (Instruction hoisted : constants) {
                if (hoisted.computesSameAs(constant)
                        && registers.constrainAndReplaceUses(constant.result(), hoisted.result())) {
                    constant.erase();
                    return true;
                }
            }
            return false;
        }

        private boolean hasRoom(MachineType type) {
            if (pressure == null && canScan()) {
                pressure = new LoopPressure(loop, frequencies, context.target().costs());
            }
            return pressure != null && pressure.room(type) > 0;
        }

        private boolean canScan() {
            scanBudget -= loop.blocks().size();
            return scanBudget >= 0;
        }

        private void move(Instruction instruction) {
            instruction.moveBefore(preheader.terminator());
            DebugTrail.hoist(instruction);
            if (pressure != null && !LoopPressure.isFoldedOffset(instruction)) {
                pressure.add(instruction.type(0));
            }
            context.statistics().count("optimize.hoisted");
        }
    }
}
