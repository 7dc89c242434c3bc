package dev.lathe.generator.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordMethodsTest {
    public record Sample(boolean flag, int small, long large, float single, double twice, String text) {}

    private static final List<Object[]> DISTINCT = List.of(
            new Object[] {false, 0, 0L, 0f, 0d, null},
            new Object[] {true, 0, 0L, 0f, 0d, null},
            new Object[] {false, 1, 0L, 0f, 0d, null},
            new Object[] {false, 0, 1L << 40, 0f, 0d, null},
            new Object[] {false, 0, 0L, -0f, 0d, null},
            new Object[] {false, 0, 0L, Float.NaN, 0d, null},
            new Object[] {false, 0, 0L, 0f, Double.NaN, null},
            new Object[] {false, 0, 0L, 0f, 0d, "text"});

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    @Test
    void rewrittenMethodsTellEveryComponentApart() throws Exception {
        byte[] compiled;
        try (InputStream stream = Sample.class.getResourceAsStream("RecordMethodsTest$Sample.class")) {
            compiled = stream.readAllBytes();
        }
        byte[] rewritten = RecordMethods.rewrite(compiled);
        assertThat(rewritten).isNotEqualTo(compiled);
        Constructor<?> sample = new Loader().define(rewritten).getConstructors()[0];

        for (int one = 0; one < DISTINCT.size(); one++) {
            Object left = sample.newInstance(DISTINCT.get(one));
            assertThat(left.hashCode())
                    .isEqualTo(sample.newInstance(DISTINCT.get(one)).hashCode());
            assertThat(left.equals("text")).isFalse();
            for (int other = 0; other < DISTINCT.size(); other++) {
                assertThat(left.equals(sample.newInstance(DISTINCT.get(other)))).isEqualTo(one == other);
            }
        }
    }
}
