package dev.lathe.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lathe.mir.Block;
import dev.lathe.mir.Functions;
import dev.lathe.mir.MachineFunction;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The analyses agree with their definitions on random graphs, irreducible and partly unreachable ones included. */
final class ControlFlowAnalysisTest {
    private static MachineFunction graph(int[]... successors) {
        MachineFunction function = Functions.empty();
        Arrays.stream(successors).forEach(_ -> function.newBlock());
        for (Block block : function.blocks()) {
            for (int successor : successors[block.id()]) {
                block.addSuccessor(function.blocks().get(successor), 1f / successors[block.id()].length);
            }
        }
        return function;
    }

    private static Stream<MachineFunction> randomGraphs() {
        Random random = new Random(1);
        return Stream.generate(() -> {
                    int size = random.nextInt(2, 14);
                    int[][] successors = new int[size][];
                    Arrays.setAll(
                            successors,
                            _ -> random.ints(random.nextInt(4), 1, size).toArray());
                    return graph(successors);
                })
                .limit(400);
    }

    private static Set<Block> reached(Block start, java.util.function.Predicate<Block> mayEnter) {
        Set<Block> reached = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (mayEnter.test(block) && reached.add(block)) {
                java.util.stream.IntStream.range(0, block.successorCount())
                        .forEach(index -> pending.push(block.successor(index)));
            }
        }
        return reached;
    }

    @Test
    void aDominatorCutsItsBlocksOffFromTheEntry() {
        randomGraphs().forEach(function -> {
            Dominators dominators = Dominators.of(function);
            List<Block> blocks = BlockOrder.of(function).blocks();
            assertThat(blocks).containsExactlyInAnyOrderElementsOf(reached(function.entry(), _ -> true));
            for (Block first : blocks) {
                Set<Block> bypassing = reached(function.entry(), block -> block != first);
                for (Block second : blocks) {
                    assertThat(dominators.dominates(first, second)).isEqualTo(!bypassing.contains(second));
                    Block deepest = blocks.stream()
                            .filter(block -> dominators.dominates(block, first) && dominators.dominates(block, second))
                            .max(Comparator.comparingInt(dominators::depth))
                            .orElseThrow();
                    assertThat(dominators.commonDominator(first, second)).isSameAs(deepest);
                }
            }
        });
    }

    @Test
    void aPostDominatorCutsItsBlocksOffFromTheExits() {
        randomGraphs().forEach(function -> {
            List<Block> blocks = BlockOrder.of(function).blocks();
            if (!blocks.stream().allMatch(block -> reachesExit(block, _ -> true))) {
                assertThat(blocks).allMatch(block -> PostDominators.of(function).postDominates(block, block));
                return;
            }
            for (Block first : blocks) {
                for (Block second : blocks) {
                    assertThat(PostDominators.of(function).postDominates(first, second))
                            .isEqualTo(!reachesExit(second, block -> block != first));
                }
            }
        });
    }

    private static boolean reachesExit(Block start, java.util.function.Predicate<Block> mayEnter) {
        return reached(start, mayEnter).stream().anyMatch(block -> block.successorCount() == 0);
    }

    @Test
    void loopsAreStronglyConnectedAndHoldEveryCycle() {
        randomGraphs().forEach(function -> {
            Loops loops = Loops.of(function);
            for (Loop loop : loops.all()) {
                for (Block block : loop.blocks()) {
                    assertThat(reached(block, loop::contains)).containsExactlyInAnyOrderElementsOf(loop.blocks());
                }
                assertThat(loop.isReducible())
                        .isEqualTo(loop.blocks().stream()
                                .allMatch(block -> Dominators.of(function).dominates(loop.header(), block)));
            }
            for (Block block : loops.blocks()) {
                assertThat(BlockFrequency.of(function).frequency(block)).isPositive();
                for (int index = 0; index < block.successorCount(); index++) {
                    Block successor = block.successor(index);
                    if (loops.indexOf(successor) <= loops.indexOf(block)) {
                        assertThat(loops.isHeader(successor)
                                        && loops.loopOf(successor).contains(block))
                                .isTrue();
                    }
                }
            }
        });
    }

    @Test
    void frequenciesMultiplyInANest() {
        MachineFunction function =
                graph(new int[] {1}, new int[] {2}, new int[] {2, 3}, new int[] {1, 1, 1, 4}, new int[] {});
        List<Float> expected = List.of(1f, 4f, 8f, 4f, 1f);
        for (Block block : function.blocks()) {
            assertThat(BlockFrequency.of(function).frequency(block)).isCloseTo(expected.get(block.id()), within(1e-4f));
        }
    }

    @Test
    void aLongChainNeedsNoDeepStack() {
        int[][] successors = new int[100_000][];
        Arrays.setAll(successors, index -> new int[] {index + 1 < successors.length ? index + 1 : 1});
        MachineFunction function = graph(successors);
        assertThat(Dominators.of(function).depth(function.blocks().getLast())).isEqualTo(successors.length - 1);
        assertThat(Loops.of(function).all().getFirst().blocks()).hasSize(successors.length - 1);
    }
}
