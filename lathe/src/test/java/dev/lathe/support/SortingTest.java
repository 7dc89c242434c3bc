package dev.lathe.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SortingTest {
    @Test
    void agreesWithTheLibraryAtEveryLength() {
        Random random = new Random(1);
        for (int count = 0; count < 200; count++) {
            int[] values = random.ints(count + 2, -50, 50).toArray();
            int[] expected = values.clone();
            Arrays.sort(expected, 0, count);
            Sorting.sort(values, count);
            assertThat(values).isEqualTo(expected);
        }
    }
}
