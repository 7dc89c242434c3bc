package dev.lathe.target;

import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a pass works on.
 *
 * @param level the optimization level of this function, from 0 to 3: 0 if it is {@code optnone}
 * @param onlooker null unless the function is being followed for a page
 */
public record PassContext(
        MachineFunction function,
        Target target,
        CodeOptions options,
        int level,
        Statistics statistics,
        @Nullable Onlooker onlooker) {
    public PassContext(MachineFunction function, Target target, CodeOptions options, int level, Statistics statistics) {
        this(function, target, options, level, statistics, null);
    }

    public boolean optimizes() {
        return level > 0;
    }

    /** A builder that reuses equal instructions if the level allows. */
    public Builder newBuilder() {
        return new Builder(function).reusing(optimizes());
    }
}
