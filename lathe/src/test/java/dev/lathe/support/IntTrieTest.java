package dev.lathe.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class IntTrieTest {
    @Test
    void behavesLikeArraysThatAreCopied() {
        int length = 700;
        Random random = new Random(1);
        List<IntTrie> tries = new ArrayList<>(List.of(IntTrie.ofZeros(length)));
        List<int[]> arrays = new ArrayList<>(List.of(new int[length]));
        for (int step = 0; step < 2000; step++) {
            int first = tries.size() - 1 - random.nextInt(Math.min(tries.size(), 3));
            int second = random.nextInt(tries.size());
            int[] own = arrays.get(first);
            int[] other = arrays.get(second);
            IntList differences = new IntList();
            tries.get(first).addDifferences(tries.get(second), differences);
            assertThat(differences.toArray())
                    .isEqualTo(IntStream.range(0, length)
                            .filter(index -> own[index] != other[index])
                            .toArray());

            int[] next = own.clone();
            if (step % 100 == 0) {
                Arrays.setAll(next, index -> own[index] == other[index] ? own[index] : 0);
                tries.add(tries.get(first).meet(tries.get(second)));
            } else {
                int index = random.nextInt(length);
                next[index] = random.nextInt(3);
                tries.add(tries.get(first).with(index, next[index]));
            }
            assertThat(IntStream.range(0, length).map(tries.getLast()::get).toArray())
                    .isEqualTo(next);
            assertThat(tries.getLast() == tries.get(first)).isEqualTo(Arrays.equals(next, own));
            arrays.add(next);
        }
    }
}
