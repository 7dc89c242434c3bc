package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import java.util.ArrayList;
import java.util.List;

/**
 * What a function's callers want to know of it. {@link Summarizer} fills in what its own body shows; {@link Survey} then
 * adds what its callees contribute. After that it is only read.
 */
final class Summary {
    /** Bits of {@link #effects}. Its own stack objects do not count as memory. */
    static final int READS = 1;

    static final int WRITES = 1 << 1;
    static final int UNWINDS = 1 << 2;
    static final int ANY_EFFECT = READS | WRITES | UNWINDS;

    /** Where a value comes from, as far as that lets it be folded. A positive origin is a parameter's number, from 1. */
    static final int UNKNOWN = 0;

    static final int CONSTANT = -1;
    /** A fixed place in a stack object, which the optimizer is likely to keep in a register. */
    static final int LOCAL = -2;

    /** How often a block runs, compared with its function. */
    enum Heat {
        COLD,
        ORDINARY,
        IN_LOOP
    }

    /** A direct call of a definition, with the origin of each argument. */
    @SuppressWarnings("ArrayRecordComponent") // Sites are never compared.
    record Site(IrInstruction call, IrFunction callee, Heat heat, int[] origins) {}

    /** About how many machine instructions it takes, with the calls that will be inlined into it. */
    int size;
    /** By parameter: how much of the size goes away if the argument is a constant, or points to a stack object. */
    final int[] savedIfConstant;

    final int[] savedIfLocal;
    long frameBytes;
    int effects;
    /** By block id. */
    final Heat[] heats;

    final List<Site> sites = new ArrayList<>();
    /** The functions that it names in other ways than by calling them. */
    final List<IrFunction> escaping = new ArrayList<>(0);

    /** Whether it would mean something else within another function. */
    boolean needsOwnFrame;

    boolean movesStackPointer;
    boolean handlesExceptions;
    boolean returns;

    /** From 1, and above that of its callees unless they call back. It stays 0 if the function was not surveyed. */
    int rank;

    boolean isRecursive;
    /** Whether it is called in one place only, and would not be kept if it were inlined there. */
    boolean hasOneCaller;

    Summary(Body body) {
        savedIfConstant = new int[body.arguments().size()];
        savedIfLocal = new int[savedIfConstant.length];
        heats = new Heat[body.blocks().size()];
    }

    /** The instructions that a call takes, with those that its callee spends on being a function. */
    static int costOfCall(int arguments) {
        return 4 + arguments;
    }

    /** The size for arguments of these origins. */
    int sizeWith(int[] origins) {
        int remaining = size;
        for (int index = 0; index < savedIfConstant.length; index++) {
            remaining -= origins[index] == CONSTANT ? savedIfConstant[index] : 0;
            remaining -= origins[index] == LOCAL ? savedIfLocal[index] : 0;
        }
        return Math.max(remaining, size / 8);
    }
}
