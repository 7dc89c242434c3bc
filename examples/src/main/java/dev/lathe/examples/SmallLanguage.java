package dev.lathe.examples;

import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Callee;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.builder.Variable;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadedModule;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A one-pass compiler for a language of 64-bit integers with functions, variables, {@code if} and {@code while}. */
public final class SmallLanguage {
    private static final String PROGRAM = """
            fun fibonacci(n) {
              if n < 2 { return n }
              return fibonacci(n - 1) + fibonacci(n - 2)
            }
            fun steps(n) {
              count = 0
              while 1 < n {
                if n % 2 { n = 3 * n + 1 } else { n = n / 2 }
                count = count + 1
              }
              return count
            }
            fun main() {
              shown = print(fibonacci(30))
              shown = print(steps(27))
            }
            """;

    private final Deque<String> tokens = new ArrayDeque<>();
    private final ModuleBuilder module = new ModuleBuilder("small");
    private final Map<String, Callee> functions = new HashMap<>();

    private SmallLanguage(String source) {
        Pattern.compile("\\w+|\\S").matcher(source).results().forEach(token -> tokens.add(token.group()));
        functions.put("print", module.declare("print", Signature.of(Type.I64, Type.I64)));
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandle print = MethodHandles.lookup()
                .findStatic(SmallLanguage.class, "print", MethodType.methodType(long.class, long.class));
        try (LoadedModule code = Jit.create().withFunction("print", print).load(new SmallLanguage(PROGRAM).compile())) {
            code.function("main").invoke();
        }
    }

    static long print(long value) {
        System.out.println(value);
        return value;
    }

    private BuiltModule compile() {
        while (accept("fun")) {
            String name = tokens.remove();
            expect("(");
            List<String> parameters = list(tokens::remove);
            FunctionBuilder builder = module.define(
                    name,
                    Signature.of(
                            Type.I64,
                            Collections.nCopies(parameters.size(), Type.I64).toArray(Type[]::new)));
            functions.put(name, builder);
            new FunctionCompiler(builder, parameters).compile();
        }
        return module.build();
    }

    private boolean accept(String token) {
        return token.equals(tokens.peek()) && tokens.remove(token);
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw new IllegalArgumentException("expected " + token + ", not " + tokens.peek());
        }
    }

    /** Items between commas, up to a closing bracket. */
    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        while (!accept(")")) {
            items.add(item.get());
            accept(",");
        }
        return items;
    }

    private final class FunctionCompiler {
        private final FunctionBuilder f;
        private final Map<String, Variable> variables = new HashMap<>();

        FunctionCompiler(FunctionBuilder f, List<String> parameters) {
            this.f = f;
            for (int index = 0; index < parameters.size(); index++) {
                variables.put(parameters.get(index), f.variable(f.parameter(index)));
            }
        }

        void compile() {
            block();
            if (f.isOpen()) {
                f.returnValue(Value.i64(0));
            }
        }

        private void block() {
            expect("{");
            while (!accept("}")) {
                statement();
            }
        }

        private void statement() {
            if (accept("if")) {
                f.ifThenElse(condition(), this::block, this::elseBlock);
            } else if (accept("while")) {
                f.whileLoop(this::condition, this::block);
            } else if (accept("return")) {
                f.returnValue(sum());
            } else {
                String name = tokens.remove();
                expect("=");
                Value value = sum();
                variables.computeIfAbsent(name, _ -> f.variable(value)).set(value);
            }
        }

        private void elseBlock() {
            if (accept("else")) {
                block();
            }
        }

        private Value condition() {
            Value left = sum();
            return accept("<")
                    ? f.compare(Comparison.LESS, left, sum())
                    : f.compare(Comparison.NOT_EQUAL, left, Value.i64(0));
        }

        private Value sum() {
            Value value = product();
            while ("+".equals(tokens.peek()) || "-".equals(tokens.peek())) {
                value = tokens.remove().equals("+") ? f.add(value, product()) : f.subtract(value, product());
            }
            return value;
        }

        private Value product() {
            Value value = operand();
            while (true) {
                if (accept("*")) {
                    value = f.multiply(value, operand());
                } else if (accept("/")) {
                    value = f.divide(value, operand());
                } else if (accept("%")) {
                    value = f.remainder(value, operand());
                } else {
                    return value;
                }
            }
        }

        private Value operand() {
            String token = tokens.remove();
            if (Character.isDigit(token.charAt(0))) {
                return Value.i64(Long.parseLong(token));
            } else if (accept("(")) {
                return f.call(
                        Objects.requireNonNull(functions.get(token), token),
                        list(this::sum).toArray(Value[]::new));
            }
            return Objects.requireNonNull(variables.get(token), token).get();
        }
    }
}
