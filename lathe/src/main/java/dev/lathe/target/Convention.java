package dev.lathe.target;

import dev.lathe.mir.RegisterSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One calling convention, as data. Each piece of a value takes the first free register of the rule for its kind. When
 * there is none, an argument goes on the stack, and all results go to memory that the caller provides.
 *
 * @param preserved the registers that a callee gives back as it found them, unless they hold its results
 * @param clobbered the registers in which a caller can keep nothing
 * @param guaranteesTailCalls whether the callee removes its stack arguments, so that any call can become a jump
 */
public record Convention(
        Map<Carrier.Kind, Rule> arguments,
        Map<Carrier.Kind, Rule> results,
        RegisterSet preserved,
        RegisterSet clobbered,
        boolean guaranteesTailCalls) {
    /**
     * The registers for one kind of piece, in order. Rules may share registers.
     *
     * @param floatStackDepth how many results may follow them on a stack of float registers, such as the x87's
     */
    public record Rule(List<Integer> registers, int floatStackDepth) {
        /** The registers from one to another, as their description declares them. */
        public static Rule range(int first, int last) {
            List<Integer> registers = new ArrayList<>();
            for (int register = first; register <= last; register++) {
                registers.add(register);
            }
            return new Rule(List.copyOf(registers), 0);
        }

        public static final Rule NONE = new Rule(List.of(), 0);
    }
}
