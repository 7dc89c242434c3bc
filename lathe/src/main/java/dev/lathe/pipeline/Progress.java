package dev.lathe.pipeline;

import dev.lathe.ir.IrFunction;

/** How far a compilation has come. The workers write it, and any thread may read it. */
public final class Progress {
    private long instructions;
    private long finishedInstructions;
    private int functions;
    private int finishedFunctions;

    synchronized void expect(Definition definition) {
        instructions += definition.size;
        functions += definition.global instanceof IrFunction ? 1 : 0;
    }

    synchronized void finish(Definition definition) {
        finishedInstructions += definition.size;
        finishedFunctions += definition.global instanceof IrFunction ? 1 : 0;
    }

    /** As in {@code 42%, 120 of 2100 functions}. The share goes by size, since the largest functions come first. */
    public synchronized String describe() {
        if (functions == 0) {
            return "starting";
        }
        long percent = 100 * finishedInstructions / Math.max(instructions, 1);
        return percent + "%, " + finishedFunctions + " of " + functions + " functions";
    }
}
