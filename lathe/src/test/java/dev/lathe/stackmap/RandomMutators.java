package dev.lathe.stackmap;

import java.util.Random;

/**
 * Writes a program for {@code collector.cpp} as a naive front end would: every variable is an alloca, and there are no
 * statepoints. Each function runs once while objects stay put and once while they move, and must give the same sum.
 */
@SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
final class RandomMutators {
    private static final String REFERENCE = "ptr addrspace(1)";
    private static final String HEADING = "gc \"statepoint-example\" personality ptr @__gxx_personality_v0";

    /** Variables {@code r} hold objects, and variables {@code d} the address of one of an object's numbers. */
    private static final int VARIABLES = 4;

    private static final int FIRST_LINK = 1;
    private static final int FIRST_NUMBER = 3;

    private final Random random;
    private final StringBuilder code = new StringBuilder();
    private int names;

    private RandomMutators(long seed) {
        random = new Random(seed);
    }

    static String program(long seed, int functions) {
        RandomMutators mutators = new RandomMutators(seed);
        for (int index = 0; index < functions; index++) {
            mutators.function(index);
        }
        return mutators.finish(functions);
    }

    private void line(String format, Object... arguments) {
        code.append(String.format(format, arguments).replace("REF", REFERENCE)).append('\n');
    }

    private String value(String format, Object... arguments) {
        String name = "%t" + names++;
        line("  %s = %s", name, String.format(format, arguments));
        return name;
    }

    private void function(int index) {
        line("define i64 @f%d() noinline %s {", index, HEADING);
        line("  %%sum = alloca i64\n  store i64 %d, ptr %%sum\n  %%record = alloca { i64, [2 x REF] }", index);
        for (int variable = 0; variable < VARIABLES; variable++) {
            line("  %%r%1$d = alloca REF\n  %%d%1$d = alloca REF\n  %%i%1$d = alloca i64", variable);
        }
        for (int variable = 0; variable < VARIABLES; variable++) {
            String object = value("call REF @allocate(i64 %d)", variable * 100);
            line("  store REF %s, ptr %%r%d", object, variable);
            line("  store REF %s, ptr %%d%d", field(object, FIRST_NUMBER), variable);
            line("  store REF %s, ptr %s", object, inRecord(Integer.toString(variable % 2)));
        }
        statements(12, 0);
        for (int variable = 0; variable < VARIABLES; variable += 1 + random.nextInt(2)) {
            mix(value("load REF, ptr %%d%d", variable));
        }
        line("  ret i64 %s\n}", sum());
    }

    private void statements(int count, int depth) {
        for (int left = count; left > 0; left--) {
            switch (random.nextInt(depth < 3 ? 14 : 11)) {
                case 0, 1 -> line("  store REF %s, ptr %s", object(), place());
                case 2 -> line("  store REF %s, ptr %s", cursor(), variable("d"));
                case 3 -> line("  store REF %s, REF %s", object(), field(object(), FIRST_LINK + random.nextInt(2)));
                case 4 -> line("  store i64 %2$s, REF %1$s", cursor(), sum());
                case 5, 6 -> mix(cursor());
                case 7 -> line("  call i64 @collect()");
                case 8 -> line("  call void @renew(ptr %s)", random.nextBoolean() ? "%r0" : inRecord("1"));
                case 9 -> line("  call void @bump(REF %s)", object());
                case 10 -> add(value("zext i1 %s to i64", value("icmp eq REF %s, %s", cursor(), cursor())));
                case 11 -> choice(depth);
                case 12 -> loop(depth);
                default -> attempt(depth);
            }
        }
    }

    private String variable(String kind) {
        return "%" + kind + random.nextInt(VARIABLES);
    }

    private String place() {
        return random.nextInt(4) == 0 ? inRecord(value("and i64 %s, 1", sum())) : variable("r");
    }

    private String inRecord(String index) {
        return value("getelementptr { i64, [2 x REF] }, ptr %%record, i64 0, i32 1, i64 %s", index);
    }

    private String field(String object, int word) {
        return value("getelementptr i64, REF %s, i64 %d", object, word);
    }

    private String object() {
        return switch (random.nextInt(7)) {
            case 0 -> value("call REF @allocate(i64 %s)", sum());
            case 1 -> value("load REF, REF %s", field(object(), FIRST_LINK + random.nextInt(2)));
            case 2 -> value("call REF @pair(REF %s, REF %s)", object(), object());
            default -> value("load REF, ptr %s", place());
        };
    }

    private String cursor() {
        return switch (random.nextInt(5)) {
            case 0, 1 -> field(object(), FIRST_NUMBER + random.nextInt(4));
            case 2 -> value("select i1 %s, REF %s, REF %s", condition(), cursor(), cursor());
            default -> value("load REF, ptr %s", variable("d"));
        };
    }

    private String sum() {
        return value("load i64, ptr %%sum");
    }

    private String condition() {
        return value("trunc i64 %s to i1", value("lshr i64 %s, %d", sum(), random.nextInt(8)));
    }

    private void mix(String cursor) {
        add(value("load i64, REF %s", cursor));
    }

    private void add(String number) {
        line("  store i64 %s, ptr %%sum", value("add i64 %s, %s", value("mul i64 %s, 31", sum()), number));
    }

    private void choice(int depth) {
        int label = names++;
        line("  br i1 %2$s, label %%then%1$d, label %%else%1$d\nthen%1$d:", label, condition());
        statements(random.nextInt(4), depth + 1);
        line("  br label %%end%1$d\nelse%1$d:", label);
        statements(random.nextInt(3), depth + 1);
        line("  br label %%end%1$d\nend%1$d:", label);
    }

    /** It indexes an object by its counter, which invites strength reduction. */
    private void loop(int depth) {
        int label = names++;
        String numbers = field(object(), FIRST_NUMBER);
        line("  store i64 0, ptr %%i%2$d\n  br label %%test%1$d\ntest%1$d:", label, depth);
        String counter = value("load i64, ptr %%i%d", depth);
        String goesOn = value("icmp slt i64 %s, %s", counter, value("and i64 %s, 3", value("or i64 %s, 2", sum())));
        line("  br i1 %2$s, label %%body%1$d, label %%end%1$d\nbody%1$d:", label, goesOn);
        mix(value("getelementptr i64, REF %s, i64 %s", numbers, counter));
        statements(random.nextInt(4), depth + 1);
        line("  store i64 %s, ptr %%i%d", value("add i64 %s, 1", counter), depth);
        line("  br label %%test%1$d\nend%1$d:", label);
    }

    private void attempt(int depth) {
        int label = names++;
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int next = names++;
            String throwing = value("zext i1 %s to i32", condition());
            String ends = "to label %next" + next + " unwind label %pad" + label + "\nnext" + next + ":";
            if (random.nextBoolean()) {
                line("  invoke void @collectAndThrow(i32 %s) %s", throwing, ends);
            } else {
                String result = value("invoke REF @newOrThrow(i32 %s) %s", throwing, ends);
                line("  store REF %s, ptr %s", result, variable("r"));
            }
            statements(random.nextInt(3), depth + 1);
        }
        line("  br label %%end%1$d\npad%1$d:", label);
        String exception = value("extractvalue { ptr, i32 } %s, 0", value("landingpad { ptr, i32 } catch ptr null"));
        line("  call ptr @__cxa_begin_catch(ptr %s)\n  call void @__cxa_end_catch()", exception);
        statements(random.nextInt(3), depth + 1);
        line("  br label %%end%1$d\nend%1$d:", label);
    }

    private String finish(int functions) {
        line("define i32 @main() {\n  call void @start(ptr @__LLVM_StackMaps)");
        String status = "0";
        for (int index = 0; index < functions; index++) {
            line("  call void @reset(i32 0)");
            String expected = value("call i64 @f%d()", index);
            line("  call void @reset(i32 1)");
            String same = value("icmp eq i64 %s, %s", expected, value("call i64 @f%d()", index));
            status = value("select i1 %s, i32 %s, i32 %d", same, status, index + 1);
        }
        line("  ret i32 %s\n}", status);
        return code + """
                @__LLVM_StackMaps = external global i8
                declare void @start(ptr)
                declare void @reset(i32)
                declare i64 @collect()
                declare REF @allocate(i64)
                declare void @collectAndThrow(i32)
                declare i32 @__gxx_personality_v0(...)
                declare ptr @__cxa_begin_catch(ptr) "gc-leaf-function"
                declare void @__cxa_end_catch() "gc-leaf-function"
                define REF @pair(REF %left, REF %right) HEADING {
                  %held = alloca [1 x REF]
                  call void @llvm.lifetime.start.p0(ptr %held)
                  store REF %right, ptr %held
                  %new = call REF @allocate(i64 5)
                  %first = getelementptr i64, REF %new, i64 1
                  store REF %left, REF %first
                  %second = getelementptr i64, REF %new, i64 2
                  %again = load REF, ptr %held
                  store REF %again, REF %second
                  call void @llvm.lifetime.end.p0(ptr %held)
                  ret REF %new
                }
                define void @renew(ptr %place) noinline HEADING {
                  %old = load REF, ptr %place
                  %new = call REF @pair(REF %old, REF %old)
                  store REF %new, ptr %place
                  ret void
                }
                define void @bump(REF %object) HEADING {
                  %field = getelementptr i64, REF %object, i64 3
                  %old = load i64, REF %field
                  call i64 @collect()
                  %new = add i64 %old, 1
                  store i64 %new, REF %field
                  ret void
                }
                define REF @newOrThrow(i32 %throws) HEADING {
                  %new = call REF @allocate(i64 77)
                  call void @collectAndThrow(i32 %throws)
                  ret REF %new
                }
                """.replace("REF", REFERENCE).replace("HEADING", HEADING);
    }
}
