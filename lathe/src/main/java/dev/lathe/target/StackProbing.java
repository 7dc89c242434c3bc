package dev.lathe.target;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;

/**
 * How a function asks for its stack to be touched as it grows, so that it cannot step over a guard page.
 *
 * @param method the value of {@code probe-stack}; empty if the function asks for nothing
 * @param interval the most bytes that may lie between two touches
 */
public record StackProbing(String method, long interval) {
    private static final long PAGE = 4096;
    private static final long LARGEST_INTERVAL = 1 << 30;
    private static final long UNIT = 16;

    public static StackProbing of(MachineFunction function) {
        long interval = NumberAttributes.value(function, "stack-probe-size", PAGE);
        return new StackProbing(
                function.attributes().value("probe-stack"), Math.clamp(interval & -UNIT, UNIT, LARGEST_INTERVAL));
    }

    public boolean isOn() {
        return !method.isEmpty();
    }

    /** Refuses a probing routine of the user's own. Rust's does just what inline probes do. */
    public void checkInline(Instruction where) {
        if (!method.equals("inline-asm") && !method.equals("__rust_probestack")) {
            throw where.unsupported("probing the stack by calling " + method + " is not supported; use inline-asm");
        }
    }
}
