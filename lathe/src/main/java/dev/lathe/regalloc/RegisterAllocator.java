package dev.lathe.regalloc;

import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.Stage;
import dev.lathe.target.PassContext;
import java.util.List;

/**
 * Replaces virtual registers by physical ones and stack slots.
 *
 * <p>It needs selected SSA in which every register has a class. It guarantees that no virtual register, phi, copy, sequence
 * or undefined value is left, and that each operand meets its constraint. At level 0 it estimates no frequencies, splits
 * only at the ends of blocks and within them, and does not recolour.
 *
 * <pre>
 * %a = parameters fixed rdi             parameters rdi
 * %b = call fixed rax, @g        =>     mov rbx, rdi
 * %c = add tied %b, %a                  call rax, @g
 * return fixed rax %c                   add rax, rbx
 *                                       return rax
 * </pre>
 */
public final class RegisterAllocator {
    private RegisterAllocator() {}

    public static void run(PassContext context) {
        run(context, context.options().verifies());
    }

    static void run(PassContext context, boolean checks) {
        MachineFunction function = context.function();
        Preparation.run(function);
        Timeline timeline = new Timeline(function, context.optimizes());
        Lifetimes lifetimes = new Lifetimes(function, timeline);
        Allocation allocation = allocate(context, timeline, lifetimes);
        if (checks) {
            AllocationChecker.check(context, allocation);
        }
        Rewriter.run(context, allocation, lifetimes);
        function.setStage(Stage.ALLOCATED);
    }

    static Allocation allocate(PassContext context, Timeline timeline, Lifetimes lifetimes) {
        MachineFunction function = context.function();
        TiedOperands.run(context, timeline, lifetimes);
        Coalescer.run(function, timeline, lifetimes);

        RegisterFile file = function.registers().file();
        RegisterSet calleeSaved = context.target().conventions().calleeSaved(function);
        Occupancy occupancy =
                new Occupancy(file, timeline, context.target().frames().reservedRegisters(context), calleeSaved);
        SlowPath slowPath = context.optimizes() ? SlowPath.find(function, timeline) : null;
        Preferences preferences = new Preferences(
                file,
                occupancy,
                calleeSaved,
                context.target().allocation().compactRegisters(),
                slowPath == null ? 1 : slowPath.frequency());
        Allocation allocation = new Allocation(function, timeline);
        List<Transfer> transfers = UseCollector.run(allocation, lifetimes, occupancy);

        List<Variable> variables = lifetimes.variables();
        List<Interval> intervals = new Assigner(context, timeline, occupancy, preferences).run(variables, slowPath);
        if (context.optimizes()) {
            Recoloring.run(intervals, occupancy, preferences);
        }
        Resolver.run(allocation, lifetimes, variables, intervals, transfers);
        MoveScheduler.run(context, allocation, occupancy, preferences);
        ThreeAddressForms.run(context.target().allocation(), allocation, lifetimes, occupancy);
        if (context.optimizes()) {
            ReloadForwarding.run(allocation);
        }
        if (context.onlooker() != null) {
            Itinerary.report(context.onlooker(), timeline, variables, intervals);
        }
        return allocation;
    }
}
