package dev.lathe.generator.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.constant.ModuleDesc;
import java.lang.constant.PackageDesc;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class InlinerTest {
    public static class Cell {
        private int value;

        public Cell(int value) {
            this.value = value;
        }

        public final int value() {
            return value;
        }

        public final int next() {
            return value++;
        }

        public final boolean isSmall() {
            return value < 2;
        }

        public int overridable() {
            return 1;
        }

        public static long difference(long left, int right) {
            return left - right;
        }

        public static int reversed(int left, int right) {
            return right - left;
        }

        public static int twice(int value) {
            return value + value;
        }

        public static int bumped(int value) {
            value++;
            return value;
        }

        public static int recursive(int depth) {
            return depth <= 0 ? 0 : recursive(depth - 1);
        }

        public static int looping(int count) {
            while (count > 3) {
                count--;
            }
            return count;
        }
    }

    public static final class Derived extends Cell {
        public Derived() {
            super(0);
        }

        @Override
        public int overridable() {
            return 2;
        }
    }

    /** Calls in every position where the place of an argument or a result could be confused. */
    public static final class Caller implements IntFunction<String> {
        @Override
        public String apply(int input) {
            Cell cell = input == 4 ? new Derived() : new Cell(input);
            int counter = input;
            List<Object> results = List.of(
                    Cell.difference(1L << 40, input),
                    Cell.reversed(cell.next(), cell.next()),
                    Cell.reversed(counter, counter++),
                    Cell.reversed(Cell.bumped(counter), Cell.bumped(input)),
                    Cell.twice(cell.next()),
                    Cell.twice(input > 0 ? input : counter),
                    Cell.bumped(counter) + counter,
                    cell.isSmall() || input == 3 ? "yes" : "no",
                    !cell.isSmall() && input != 3,
                    cell.value(),
                    cell.overridable(),
                    Cell.recursive(input),
                    Cell.looping(input));
            try {
                return Objects.requireNonNull(input == 0 ? null : results).toString();
            } catch (NullPointerException e) {
                return "null";
            }
        }
    }

    private static final class Loader extends ClassLoader {
        private final Map<Path, byte[]> files;

        Loader(Map<Path, byte[]> files) {
            super(getPlatformClassLoader());
            this.files = files;
        }

        @Override
        protected Class<?> findClass(String name) {
            byte[] bytes = files.get(pathOf(name));
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private static Path pathOf(String className) {
        return Path.of(className.replace('.', '/') + ".class");
    }

    private static Map<Path, byte[]> compiled() throws IOException {
        Map<Path, byte[]> files = new HashMap<>();
        for (Class<?> type : List.of(Cell.class, Derived.class, Caller.class)) {
            try (InputStream stream = type.getResourceAsStream("/" + pathOf(type.getName()))) {
                files.put(pathOf(type.getName()), stream.readAllBytes());
            }
        }
        return files;
    }

    private static List<String> callsOfCell(Map<Path, byte[]> files) {
        return ClassFile.of().parse(files.get(pathOf(Caller.class.getName()))).methods().stream()
                .flatMap(method -> method.code().orElseThrow().elementStream())
                .filter(InvokeInstruction.class::isInstance)
                .map(InvokeInstruction.class::cast)
                .filter(call -> call.owner().asInternalName().endsWith("$Cell"))
                .map(call -> call.name().stringValue())
                .distinct()
                .toList();
    }

    @Test
    void inlinedCodeComputesTheSame() throws Exception {
        Object optimized = new Loader(ClassOptimizer.optimize(compiled()))
                .loadClass(Caller.class.getName())
                .getConstructor()
                .newInstance();

        for (int input = -5; input <= 5; input++) {
            assertThat(((IntFunction<?>) optimized).apply(input)).isEqualTo(new Caller().apply(input));
        }
    }

    @Test
    void onlyCallsThatCannotBeInlinedRemain() throws IOException {
        assertThat(callsOfCell(ClassOptimizer.optimize(compiled())))
                .containsExactlyInAnyOrder("<init>", "overridable", "recursive", "looping");
    }

    @Test
    void noMethodKeepsTheNamesOfItsVariables() throws IOException {
        assertThat(namedVariables(compiled())).isPositive();
        assertThat(namedVariables(ClassOptimizer.optimize(compiled()))).isZero();
    }

    private static long namedVariables(Map<Path, byte[]> files) {
        return files.values().stream()
                .flatMap(bytes -> ClassFile.of().parse(bytes).methods().stream())
                .flatMap(method -> method.code().orElseThrow().elementStream())
                .filter(LocalVariable.class::isInstance)
                .count();
    }

    @Test
    void anExportedPackageKeepsWhatIsPrivate() throws Exception {
        Map<Path, byte[]> files = compiled();
        ModuleAttribute module = ModuleAttribute.of(
                ModuleDesc.of("sample"), builder -> builder.exports(PackageDesc.of(Cell.class.getPackageName()), 0));
        files.put(pathOf("module-info"), ClassFile.of().buildModule(module));
        Map<Path, byte[]> optimized = ClassOptimizer.optimize(files);

        Class<?> cell = new Loader(optimized).loadClass(Cell.class.getName());
        assertThat(Modifier.isPrivate(cell.getDeclaredField("value").getModifiers()))
                .isTrue();
        assertThat(callsOfCell(optimized)).contains("value").doesNotContain("twice");
    }
}
