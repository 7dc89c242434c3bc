package dev.lathe.optimize;

import dev.lathe.analysis.Loop;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A phi of a loop's header that grows by the same amount on every trip.
 *
 * @param increment the addition that gives the phi's next value
 * @param step a register that does not change in the loop
 */
record Induction(Instruction phi, Instruction increment, int start, int step) {
    /** Null for any other instruction. */
    static @Nullable Induction of(Instruction phi, Loop loop) {
        if (!phi.isPhi()
                || !phi.isIn(loop.header())
                || phi.operandCount() != 3
                || phi.type(0).isVector()) {
            return null;
        }
        int back = loop.contains(phi.useBlock(1)) ? 1 : 2;
        Instruction increment = phi.source(back);
        boolean adds = increment.operation() == Operation.ADD || increment.operation() == Operation.POINTER_ADD;
        if (!adds || loop.contains(phi.useBlock(3 - back))) {
            return null;
        }
        int stepIndex = increment.source(1) == phi ? 2 : 1;
        return increment.source(3 - stepIndex) == phi && isInvariant(increment.source(stepIndex), loop)
                ? new Induction(phi, increment, phi.register(3 - back), increment.register(stepIndex))
                : null;
    }

    static List<Induction> allOf(Loop loop) {
        List<Induction> all = new ArrayList<>();
        for (Instruction phi = loop.header().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            Induction induction = of(phi, loop);
            if (induction != null) {
                all.add(induction);
            }
        }
        return all;
    }

    static boolean isInvariant(Instruction definition, Loop loop) {
        return !definition.isPlaced() || !loop.contains(definition.block());
    }

    /** Adds another one to the same loop, with its increment next to this one's. */
    Induction sibling(Builder builder, int newStart, int newStep, int flags) {
        RegisterTable registers = builder.function().registers();
        MachineType type = registers.type(newStart);
        Instruction newPhi = builder.after(increment).phi(phi.block(), type);
        Operation addition = type.isPointer() ? Operation.POINTER_ADD : Operation.ADD;
        Instruction newIncrement = builder.emit(
                addition, Operand.define(registers.create(type)), Operand.use(newPhi.result()), Operand.use(newStep));
        newIncrement.setFlags(flags);
        for (int index = 1; index < phi.operandCount(); index++) {
            newPhi.addOperand(Operand.use(phi.source(index) == increment ? newIncrement.result() : newStart));
        }
        return new Induction(newPhi, newIncrement, newStart, newStep);
    }
}
