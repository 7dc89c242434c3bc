package dev.lathe.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.mir.MachineFunction;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** Random functions on tiny machines pass the checker, and compute after allocation what they computed before. */
class RegisterAllocatorTest {
    @net.jqwik.api.Property(tries = 1500, seed = "1", shrinking = ShrinkingMode.OFF)
    void allocationKeepsWhatAFunctionComputes(@ForAll long seed, @ForAll @IntRange(max = 2) int level) {
        SplittableRandom random = new SplittableRandom(seed);
        ToyMachine machine = new ToyMachine(random);
        PassContext context = machine.newContext(level);
        MachineFunction function = context.function();
        ToyFunctions.fill(machine, function, random);
        List<List<Long>> before = traces(machine, function);

        RegisterAllocator.run(context, true);

        assertThat(traces(machine, function)).isEqualTo(before);
    }

    private static List<List<Long>> traces(ToyMachine machine, MachineFunction function) {
        return IntStream.range(0, 4)
                .mapToObj(seed -> ToyInterpreter.run(machine, function, seed))
                .toList();
    }
}
