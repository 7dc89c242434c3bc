package dev.lathe.conformance.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes a random kernel as IR, with its variables in stack slots. It nests conditions, switches and loops with several
 * exits and latches; jumps forward to anywhere, also into a loop, which makes the flow irreducible; and keeps booleans
 * in variables across all of that. Each seed has its own share of uniform conditions.
 *
 * <p>Every kernel ends: each backward edge counts against its loop's limit, and only the code before the loop resets the
 * count. Each thread stores only to words of its own, so the results do not depend on the schedule.
 */
final class RandomKernel {
    static final int INPUT_WORDS = 128;
    static final int OUTPUT_WORDS = 4;
    static final String PARAMETERS = "(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %a, i32 %b)";

    private static final int MAX_DEPTH = 4;
    private static final List<String> UNIFORM = List.of("%u0", "%u1");
    private static final List<String> DIVERGENT = List.of("%d0", "%d1", "%d2");
    private static final List<String> BOOLEANS = List.of("%p0", "%p1", "%p2", "%p3");

    private record OpenLoop(String header, String exit, String counter, int limit) {}

    private final SplittableRandom random;
    private final int uniformPercent;
    private final boolean jumpsAnywhere;
    private final StringBuilder entry = new StringBuilder();
    private final StringBuilder body = new StringBuilder();
    private final List<OpenLoop> loops = new ArrayList<>();
    private final List<String> counters = new ArrayList<>();
    private final List<String> unplacedLabels = new ArrayList<>();
    private int statementsLeft;
    private int names;

    private RandomKernel(int seed) {
        random = new SplittableRandom(seed);
        uniformPercent = pick(List.of(0, 25, 50, 85));
        jumpsAnywhere = chance(40);
        statementsLeft = random.nextInt(4, 24);
    }

    static String name(int seed) {
        return "random_" + seed;
    }

    static String generate(int seed) {
        RandomKernel kernel = new RandomKernel(seed);
        kernel.whole();
        return "define void @" + name(seed) + PARAMETERS + " {\nentry:\n" + kernel.entry + kernel.body + "}\n";
    }

    private void whole() {
        line("%thread = call i32 @host_thread_x()");
        line("%own = getelementptr [" + OUTPUT_WORDS + " x i32], ptr addrspace(1) %out, i32 %thread");
        variable("%trace", "i32", "0");
        variable("%u0", "i32", "%a");
        variable("%u1", "i32", "%b");
        variable("%d0", "i32", "%thread");
        variable("%d1", "i32", input("%thread"));
        variable("%d2", "i32", value("mul i32 %thread, %a"));
        for (String name : BOOLEANS) {
            variable(name, "i1", chance(50) ? literal() : comparison(chance(uniformPercent)));
        }
        while (statementsLeft > 0) {
            statement(0);
        }
        while (!unplacedLabels.isEmpty()) {
            fallInto(unplacedLabels.removeLast());
            assignment();
        }
        finish();
    }

    /** Stores what the thread has computed, and returns. */
    private void finish() {
        String digest = load("i32", "%trace");
        for (String name : List.of(pick(UNIFORM), pick(DIVERGENT), counters.isEmpty() ? "%d1" : pick(counters))) {
            digest = value("add i32 " + value("mul i32 " + digest + ", 33") + ", " + load("i32", name));
        }
        output(0, digest);
        String bits = "0";
        for (String name : BOOLEANS) {
            String bit = value("zext i1 " + load("i1", name) + " to i32");
            bits = value("or i32 " + value("shl i32 " + bits + ", 1") + ", " + bit);
        }
        output(1, bits);
        line("ret void");
    }

    private void statements(int depth) {
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            statement(depth);
        }
    }

    private void statement(int depth) {
        if (!unplacedLabels.isEmpty() && chance(25)) {
            fallInto(unplacedLabels.remove(random.nextInt(unplacedLabels.size())));
        }
        int choice = statementsLeft-- > 0 && depth < MAX_DEPTH ? random.nextInt(100) : 100;
        if (choice < 25) {
            conditional(depth + 1);
        } else if (choice < 48) {
            loop(depth + 1);
        } else if (choice < 53) {
            multiway(depth + 1);
        } else if (choice < 58) {
            partlyDefinedBoolean();
        } else {
            assignment();
        }
        if (chance(loops.isEmpty() ? 20 : 45)) {
            jump();
        }
    }

    private void conditional(int depth) {
        String then = label();
        String join = label();
        String otherwise = chance(50) ? label() : join;
        branch(condition(), then, otherwise);
        arm(then, join, depth);
        if (!otherwise.equals(join)) {
            arm(otherwise, join, depth);
        }
        begin(join);
    }

    private void arm(String label, String next, int depth) {
        begin(label);
        statements(depth);
        line("br label %" + next);
    }

    private void multiway(int depth) {
        List<String> arms = List.of(label(), label(), label(), label());
        String selector = value("and i32 " + operand(chance(uniformPercent)) + ", 7");
        line("switch i32 %s, label %%%s [ i32 0, label %%%s i32 1, label %%%s i32 2, label %%%s i32 5, label %%%s ]"
                .formatted(selector, pick(arms), arms.get(0), arms.get(1), arms.get(2), pick(arms)));
        for (int i = 0; i < 3; i++) {
            arm(arms.get(i), chance(25) ? arms.get(i + 1) : arms.getLast(), depth);
        }
        begin(arms.getLast());
    }

    private void loop(int depth) {
        OpenLoop loop = new OpenLoop(label(), label(), "%count" + names++, random.nextInt(2, 6));
        // A jump may enter the loop without passing its start.
        entry.append("  ")
                .append(loop.counter)
                .append(" = alloca i32\n  store i32 0, ptr ")
                .append(loop.counter)
                .append('\n');
        store("i32", "0", loop.counter);
        counters.add(loop.counter);
        fallInto(loop.header);
        loops.add(loop);
        statements(depth);
        if (chance(60)) {
            store("i1", comparison(chance(uniformPercent)), pick(BOOLEANS));
        }
        repeat(loop, loop.exit);
        loops.removeLast();
        begin(loop.exit);
    }

    private void repeat(OpenLoop loop, String otherwise) {
        String count = value("add i32 " + load("i32", loop.counter) + ", 1");
        store("i32", count, loop.counter);
        String mayRepeat = value("icmp ult i32 " + count + ", " + loop.limit);
        boolean isCounted = otherwise.equals(loop.exit) && chance(35);
        branch(isCounted ? mayRepeat : value("and i1 " + mayRepeat + ", " + condition()), loop.header, otherwise);
    }

    /** Under a condition, leaves or repeats any of the loops around, jumps forward, or returns. */
    private void jump() {
        String next = label();
        if (jumpsAnywhere && chance(50)) {
            unplacedLabels.add(label());
            branch(condition(), unplacedLabels.getLast(), next);
        } else if (loops.isEmpty() || chance(10)) {
            String leaving = label();
            branch(value("and i1 " + condition() + ", " + comparison(chance(uniformPercent))), leaving, next);
            begin(leaving);
            finish();
        } else if (chance(70)) {
            branch(condition(), pick(loops).exit, next);
        } else {
            repeat(pick(loops), next);
        }
        begin(next);
    }

    /** Makes a phi with an undefined input, and uses it only in the lanes that took the other. */
    private void partlyDefinedBoolean() {
        String partial = "%partial" + names++;
        entry.append("  ").append(partial).append(" = alloca i1\n");
        String condition = condition();
        String then = label();
        String join = label();
        store("i1", "undef", partial);
        branch(condition, then, join);
        begin(then);
        store("i1", comparison(chance(uniformPercent)), partial);
        fallInto(join);
        String name = pick(BOOLEANS);
        store("i1", select(condition, "i1", load("i1", partial), load("i1", name)), name);
    }

    private void assignment() {
        boolean isUniform = chance(uniformPercent);
        switch (random.nextInt(7)) {
            case 0, 1 -> store("i1", condition(), pick(BOOLEANS));
            case 2 -> store("i1", literal(), pick(BOOLEANS));
            case 3 -> output(random.nextInt(2, OUTPUT_WORDS), expression(isUniform));
            default -> store("i32", expression(isUniform), pick(isUniform ? UNIFORM : DIVERGENT));
        }
        // The trace makes the path that a thread took part of its result.
        String step = chance(30) ? expression(isUniform) : constant();
        store("i32", value("add i32 " + value("mul i32 " + load("i32", "%trace") + ", 31") + ", " + step), "%trace");
    }

    private String expression(boolean isUniform) {
        String left = operand(isUniform);
        return switch (random.nextInt(6)) {
            case 0 -> input(left);
            case 1 -> select(load("i1", pick(BOOLEANS)), "i32", left, constant());
            case 2 ->
                value("add i32 " + left + ", "
                        + value(pick(List.of("zext", "sext")) + " i1 " + load("i1", pick(BOOLEANS)) + " to i32"));
            case 3 ->
                value("xor i32 " + constant() + ", "
                        + value(pick(List.of("lshr", "ashr", "shl")) + " i32 " + left + ", " + random.nextInt(1, 8)));
            default ->
                value(pick(List.of("add", "sub", "xor")) + " i32 " + left + ", " + operand(isUniform || chance(50)));
        };
    }

    private String condition() {
        String fresh = chance(65) ? comparison(chance(uniformPercent)) : load("i1", pick(BOOLEANS));
        return switch (random.nextInt(10)) {
            case 0, 1 -> value(pick(List.of("and", "or", "xor")) + " i1 " + fresh + ", " + load("i1", pick(BOOLEANS)));
            case 2 -> value("xor i1 " + fresh + ", true");
            case 3 -> select(fresh, "i1", load("i1", pick(BOOLEANS)), comparison(chance(uniformPercent)));
            default -> fresh;
        };
    }

    /** Mixes in the count of the innermost loop, so that the outcome changes from one iteration to the next. */
    private String comparison(boolean isUniform) {
        String subject = operand(isUniform);
        if (!loops.isEmpty()) {
            subject = value("add i32 " + subject + ", " + load("i32", loops.getLast().counter));
        }
        String scrambled = value("mul i32 " + subject + ", " + (random.nextInt() | 1));
        return switch (random.nextInt(4)) {
            case 0 ->
                value("icmp " + pick(List.of("eq", "ne")) + " i32 " + value("and i32 " + subject + ", 3") + ", 1");
            case 1 -> value("trunc i32 " + value("lshr i32 " + scrambled + ", 9") + " to i1");
            default ->
                value("icmp " + pick(List.of("ult", "uge", "slt", "sgt")) + " i32 " + scrambled + ", "
                        + random.nextInt());
        };
    }

    private String operand(boolean isUniform) {
        if (!counters.isEmpty() && chance(15)) {
            return load("i32", pick(counters));
        }
        return isUniform && chance(50) ? pick(List.of("%a", "%b")) : load("i32", pick(isUniform ? UNIFORM : DIVERGENT));
    }

    private String constant() {
        return Integer.toString(chance(50) ? random.nextInt(-16, 65) : random.nextInt());
    }

    private String literal() {
        return Boolean.toString(chance(50));
    }

    private String input(String index) {
        String inRange = value("and i32 " + index + ", " + (INPUT_WORDS - 1));
        return value("load i32, ptr addrspace(1) " + value("getelementptr i32, ptr addrspace(1) %in, i32 " + inRange));
    }

    private void output(int word, String value) {
        line("store i32 " + value + ", ptr addrspace(1) "
                + value("getelementptr i32, ptr addrspace(1) %own, i32 " + word));
    }

    private void variable(String name, String type, String initial) {
        entry.append("  ").append(name).append(" = alloca ").append(type).append('\n');
        store(type, initial, name);
    }

    private String load(String type, String variable) {
        return value("load " + type + ", ptr " + variable);
    }

    private void store(String type, String value, String variable) {
        line("store " + type + " " + value + ", ptr " + variable);
    }

    private String select(String condition, String type, String whenTrue, String whenFalse) {
        return value("select i1 %s, %s %s, %s %s".formatted(condition, type, whenTrue, type, whenFalse));
    }

    /** Either successor may be the one for a true condition. */
    private void branch(String condition, String whenTrue, String whenFalse) {
        if (chance(30)) {
            branch(value("xor i1 " + condition + ", true"), whenFalse, whenTrue);
        } else {
            line("br i1 " + condition + ", label %" + whenTrue + ", label %" + whenFalse);
        }
    }

    private String label() {
        return "block" + names++;
    }

    private void fallInto(String label) {
        line("br label %" + label);
        begin(label);
    }

    private void begin(String label) {
        body.append(label).append(":\n");
    }

    private String value(String instruction) {
        String name = "%v" + names++;
        line(name + " = " + instruction);
        return name;
    }

    private void line(String text) {
        body.append("  ").append(text).append('\n');
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
