package dev.lathe.stackmap;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Writes a program for {@code inspector.cpp}. Its functions load many values from the cells of {@code in}, record some
 * at sites of every kind, and store the survivors in {@code out}.
 *
 * <p>Each site has a table of what its locations must hold: a part of a cell, or one of the special cells below.
 */
@SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
final class RandomFrames {
    /** The offset is the constant. */
    private static final int KNOWN = -1;
    /** The inspector supplies it, from the cell that the offset names. */
    private static final int RESULT = -2;
    /** An address in the function's alloca. */
    private static final int ADDRESS = -3;

    private static final int CELL_BYTES = 64;

    /** Here {@code fields} has the offset and the size of each. */
    private record Shape(String type, List<List<Integer>> fields) {
        static Shape of(String type, int size) {
            return new Shape(type, List.of(List.of(0, size)));
        }
    }

    private static final List<Shape> SMALL =
            List.of(Shape.of("i32", 4), Shape.of("i8", 1), Shape.of("double", 8), Shape.of("float", 4));
    private static final List<Shape> OTHERS = List.of(
            Shape.of("i64", 8),
            Shape.of("i16", 2),
            Shape.of("i24", 3),
            Shape.of("i128", 16),
            Shape.of("i256", 32),
            Shape.of("half", 2),
            Shape.of("fp128", 16),
            Shape.of("<4 x i32>", 16),
            Shape.of("<3 x i16>", 6),
            Shape.of("<16 x i1>", 2),
            Shape.of("<8 x double>", 64),
            new Shape(
                    "{ i32, [2 x i64], float }",
                    List.of(List.of(0, 4), List.of(8, 8), List.of(16, 8), List.of(24, 4))));

    private final Random random;
    private final StringBuilder code = new StringBuilder();
    private final StringBuilder main = new StringBuilder();
    private final List<List<String>> tables = new ArrayList<>();
    private final BitSet patchpoints = new BitSet();

    /** Of the function at hand, by cell. */
    private final List<Shape> values = new ArrayList<>();

    /** The widest integer that fits a register, and all shapes that do. */
    private final Shape word;

    private final List<Shape> inRegisters;

    private RandomFrames(long seed, int wordBytes) {
        word = Shape.of("i" + wordBytes * Byte.SIZE, wordBytes);
        inRegisters = Stream.concat(Stream.of(word), SMALL.stream()).toList();
        random = new Random(seed);
    }

    static String program(long seed, int functions, int wordBytes) {
        RandomFrames frames = new RandomFrames(seed, wordBytes);
        for (int index = 0; index < functions; index++) {
            frames.function("f" + index, index == 0 ? 300 : 4 + frames.random.nextInt(50));
        }
        return frames.finish();
    }

    private void line(String format, Object... arguments) {
        code.append(String.format(format, arguments)).append('\n');
    }

    private void function(String name, int valueCount) {
        values.clear();
        line(
                "define void @%s(i32 %%one) noinline %s {",
                name, random.nextInt(4) == 0 ? "\"frame-pointer\"=\"all\"" : "");
        line("  %%object = alloca [4 x i64], align %d", random.nextInt(4) == 0 ? 64 : 8);
        line("  %%inside = getelementptr i8, ptr %%object, i64 8");
        line("  store volatile ptr %%object, ptr @published");
        if (random.nextInt(4) == 0) {
            line("  %%varying = alloca i8, i32 %%one\n  store volatile i8 0, ptr %%varying");
        }
        while (values.size() < valueCount) {
            for (int left = 1 + random.nextInt(valueCount); left > 0; left--) {
                List<Shape> shapes = random.nextInt(4) == 0 ? OTHERS : inRegisters;
                Shape shape = shapes.get(random.nextInt(shapes.size()));
                line("  %%v%d = load volatile %s, ptr %s", values.size(), shape.type(), cell("in", values.size()));
                values.add(shape);
            }
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                step();
            }
        }
        main.append("  call void @").append(name).append("(i32 1)\n");
        storeSurvivors();
        line("  ret void\n}");
    }

    private static String cell(String array, int cell) {
        return "getelementptr (i8, ptr @" + array + ", i64 " + cell * CELL_BYTES + ")";
    }

    private void step() {
        int id = tables.size();
        switch (random.nextInt(5)) {
            case 0 -> line("  call void @ordinary()");
            case 1 -> resultInAnyRegister();
            case 2 -> {
                line("  br label %%before%1$d\nbefore%1$d:\n  br label %%loop%1$d\nloop%1$d:", id);
                line("  %%count%1$d = phi i32 [ -2, %%before%1$d ], [ %%next%1$d, %%loop%1$d ]", id);
                site();
                line("  %%next%1$d = add i32 %%count%1$d, 1\n  %%more%1$d = icmp slt i32 %%next%1$d, %%one", id);
                line("  br i1 %%more%1$d, label %%loop%1$d, label %%after%1$d\nafter%1$d:", id);
            }
            default -> site();
        }
    }

    private void site() {
        int id = tables.size();
        List<String> table = new ArrayList<>();
        tables.add(table);
        String patchpoint = "void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void";
        int kind = random.nextInt(4);
        patchpoints.set(id, kind < 2);
        switch (kind) {
            case 0 -> line("  call %s(i64 %d, i32 16, ptr null, i32 1, i32 %%one%s)", patchpoint, id, record(table));
            case 1 ->
                line(
                        "  call anyregcc %s(i64 %d, i32 16, ptr null, %s%s)",
                        patchpoint, id, passed(table), record(table));
            case 2 ->
                line("  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 %d, i32 8%s)", id, record(table));
            default -> {
                String deopt = record(table).substring(2);
                table.addAll(0, List.of(entry(KNOWN, 0, 0), entry(KNOWN, 0, 0), entry(KNOWN, table.size(), 0)));
                line("  call void @ordinary() \"statepoint-id\"=\"%d\" [ \"deopt\"(%s) ]", id, deopt);
            }
        }
    }

    private void resultInAnyRegister() {
        int id = tables.size();
        List<String> table = new ArrayList<>(List.of(entry(RESULT, values.size(), 0)));
        tables.add(table);
        patchpoints.set(id);
        line(
                "  %%v%d = call anyregcc %s (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.%s(i64 %d, i32 16, ptr null, %s%s)",
                values.size(), word.type(), word.type(), id, passed(table), record(table));
        values.add(word);
    }

    /** The count and the arguments of a patchpoint under {@code anyregcc}. */
    private String passed(List<String> table) {
        StringBuilder arguments = new StringBuilder();
        int count = 0;
        for (int left = random.nextInt(9); left > 0; left--) {
            int cell = random.nextInt(values.size());
            if (inRegisters.contains(values.get(cell))) {
                arguments.append(mention(cell, table));
                count++;
            }
        }
        return "i32 " + count + arguments;
    }

    private String record(List<String> table) {
        long constant = random.nextLong() >> random.nextInt(Long.SIZE);
        StringBuilder arguments = new StringBuilder(", ptr %inside, i64 " + constant);
        table.add(entry(ADDRESS, 8, 0));
        table.add(entry(KNOWN, constant, 0));
        double share = random.nextDouble(1.3);
        for (int cell = 0; cell < values.size(); cell++) {
            if (random.nextDouble() < share) {
                arguments.append(mention(cell, table));
            }
        }
        return arguments.toString();
    }

    private String mention(int cell, List<String> table) {
        values.get(cell).fields().forEach(field -> table.add(entry(cell, field.get(0), field.get(1))));
        return ", " + values.get(cell).type() + " %v" + cell;
    }

    private static String entry(int cell, long offset, int size) {
        return "i64 " + cell + ", i64 " + offset + ", i64 " + size;
    }

    private void storeSurvivors() {
        for (int cell = 0; cell < values.size(); cell++) {
            if (random.nextBoolean()) {
                line("  store volatile %s %%v%d, ptr %s", values.get(cell).type(), cell, cell("out", cell));
                for (List<Integer> field : values.get(cell).fields()) {
                    main.append("  call void @survived(" + entry(cell, field.get(0), field.get(1)) + ")\n");
                }
            }
        }
    }

    private String finish() {
        List<String> names = new ArrayList<>();
        for (int id = 0; id < tables.size(); id++) {
            List<String> table = tables.get(id);
            names.add("ptr @table" + id);
            line(
                    "@table%d = constant [%d x i64] [i64 %d, i64 %d, %s]",
                    id, 2 + 3 * table.size(), patchpoints.get(id) ? 1 : 0, table.size(), String.join(", ", table));
        }
        line("@tables = constant [%d x ptr] [%s]", names.size(), String.join(", ", names));
        return code + """
                @in = external global i8
                @out = external global i8
                @published = external global ptr
                @__LLVM_StackMaps = external global i8
                declare void @arm(ptr, ptr)
                declare void @ordinary()
                declare void @survived(i64, i64, i64)
                declare i32 @missedSites()
                declare void @llvm.experimental.stackmap(i64, i32, ...)
                declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
                declare i32 @llvm.experimental.patchpoint.i32(i64, i32, ptr, i32, ...)
                declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
                define i32 @main() {
                  call void @arm(ptr @__LLVM_StackMaps, ptr @tables)
                """ + main + """
                  %missed = call i32 @missedSites()
                  ret i32 %missed
                }
                """;
    }
}
