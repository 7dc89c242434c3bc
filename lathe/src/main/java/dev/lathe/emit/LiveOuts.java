package dev.lathe.emit;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.StackMapSite;
import dev.lathe.support.IntList;
import dev.lathe.target.PassContext;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;

/**
 * Gives each patchpoint the registers that are live after it, so that a patch knows which others it may destroy.
 *
 * <p>It needs the final code, with its prologue and epilogues, and walks it backwards over register units. Reserved
 * registers are always live, and so is a callee-saved one that the function never touches: the caller's value is still
 * in it.
 *
 * <pre>
 * stack_map patchpoint       live: rbx, rsp, and the callee-saved registers but rbx
 * rax = copy rbx
 * rbx = pop
 * ret rax
 * </pre>
 */
public final class LiveOuts {
    private final PassContext context;
    private final MachineFunction function;
    private final RegisterFile file;
    private final RegisterSet calleeSaved;
    private final BitSet[] liveAtStart;

    /** The units that some instruction defines or destroys. */
    private final BitSet written = new BitSet();

    private LiveOuts(PassContext context) {
        this.context = context;
        function = context.function();
        file = function.registers().file();
        calleeSaved = context.target().conventions().calleeSaved(function);
        liveAtStart = new BitSet[function.blockIdLimit()];
        Arrays.setAll(liveAtStart, _ -> new BitSet());
    }

    public static void run(PassContext context) {
        if (!context.options().patchpointLiveness()) {
            return;
        }
        for (Instruction site : StackMapSite.allIn(context.function())) {
            if (isPatchpoint(site)) {
                LiveOuts analysis = new LiveOuts(context);
                analysis.solve();
                analysis.annotate();
                return;
            }
        }
    }

    private static boolean isPatchpoint(Instruction instruction) {
        return instruction.attachment() instanceof StackMapSite site && site.kind() == StackMapSite.Kind.PATCHPOINT;
    }

    /** A block is walked again only when a successor gains a unit, so at most once for each unit and edge. */
    private void solve() {
        Deque<Block> pending = new ArrayDeque<>(function.blocks().reversed());
        BitSet settled = new BitSet();
        while (!pending.isEmpty()) {
            Block block = pending.remove();
            settled.set(block.id());
            BitSet live = liveAtEnd(block);
            for (Instruction cursor = block.last(); cursor != null; cursor = cursor.previous()) {
                stepBack(cursor, live);
            }
            if (live.equals(liveAtStart[block.id()])) {
                continue;
            }
            liveAtStart[block.id()] = live;
            for (int index = 0; index < block.predecessorCount(); index++) {
                Block predecessor = block.predecessor(index);
                if (settled.get(predecessor.id())) {
                    settled.clear(predecessor.id());
                    pending.add(predecessor);
                }
            }
        }
    }

    private BitSet liveAtEnd(Block block) {
        BitSet live = new BitSet();
        for (int index = 0; index < block.successorCount(); index++) {
            live.or(liveAtStart[block.successor(index).id()]);
        }
        return live;
    }

    private void stepBack(Instruction instruction, BitSet live) {
        RegisterSet clobbers = instruction.clobbers();
        for (int register = clobbers.next(0); register >= 0; register = clobbers.next(register + 1)) {
            kill(register, live);
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            // The parameters are what the caller wrote.
            if (Operand.isDefinition(instruction.operand(index)) && instruction.operation() != Operation.PARAMETERS) {
                kill(instruction.register(index), live);
            }
        }
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isPhysical(operand) && !Operand.isDefinition(operand)) {
                set(live, Operand.register(operand), true);
            }
        }
        if (instruction.has(Property.RETURNS)) {
            live.or(unitsOf(calleeSaved));
        }
    }

    private void kill(int register, BitSet live) {
        set(live, register, false);
        set(written, register, true);
    }

    private void set(BitSet units, int register, boolean value) {
        for (int unit : file.units(register)) {
            units.set(unit, value);
        }
    }

    private BitSet unitsOf(RegisterSet registers) {
        BitSet units = new BitSet();
        for (int register : registers.toArray()) {
            set(units, register, true);
        }
        return units;
    }

    private void annotate() {
        // An exception needs the untouched ones too, where no return follows.
        BitSet always = unitsOf(calleeSaved);
        always.andNot(written);
        always.or(unitsOf(context.target().frames().reservedRegisters(context)));
        for (Block block : function.blocks()) {
            BitSet live = liveAtEnd(block);
            for (Instruction cursor = block.last(); cursor != null; cursor = cursor.previous()) {
                if (isPatchpoint(cursor)) {
                    live.or(always);
                    attach(cursor, context.target().stackMaps().adjustLiveOuts(registersIn(live)));
                }
                stepBack(cursor, live);
            }
        }
    }

    /** The registers that are live as a whole. A live part is among them, as a register of its own. */
    private RegisterSet registersIn(BitSet units) {
        IntList registers = new IntList();
        for (int register = 1; register < file.limit(); register++) {
            boolean isLive = true;
            for (int unit : file.units(register)) {
                isLive &= units.get(unit);
            }
            if (isLive) {
                registers.add(register);
            }
        }
        return RegisterSet.of(registers.toArray());
    }

    private static void attach(Instruction patchpoint, RegisterSet live) {
        StackMapSite site = patchpoint.attachment(StackMapSite.class);
        StackMapSite.Outcome known = site.knownOutcome();
        patchpoint.setAttachment(site.withOutcome(new StackMapSite.Outcome(known.label(), known.stackSize(), live)));
    }
}
