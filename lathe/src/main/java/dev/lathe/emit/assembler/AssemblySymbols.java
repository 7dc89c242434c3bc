package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names in one text: its symbols, the constants that it has set, and its numbered labels such as {@code 1:}. */
final class AssemblySymbols {
    /** A position takes as long to find as the text before it is, so only a mistake asks for it. */
    private record Forward(Symbol label, Supplier<Position> use) {}

    private final Output output;
    private final Set<String> defined = new HashSet<>();
    private final Map<String, Long> constants = new LinkedHashMap<>();
    private final Map<String, Symbol> passed = new HashMap<>();
    private final Map<String, Forward> awaited = new LinkedHashMap<>();

    AssemblySymbols(Output output) {
        this.output = output;
    }

    static Symbol named(String name) {
        return Symbol.external(name);
    }

    /** What a name stands for in an expression. */
    Expression value(String name) {
        if (name.equals(".")) {
            return Expression.of(output.labelHere());
        }
        Long constant = constants.get(name);
        return constant != null ? Expression.of(constant) : Expression.of(named(name));
    }

    boolean isDefined(String name) {
        return defined.contains(name);
    }

    void define(String name) {
        defined.add(name);
        output.define(named(name));
    }

    /** A constant may be set again and again, so the output only learns its last value. */
    void assign(String name, Expression value) {
        defined.add(name);
        if (value.isConstant()) {
            constants.put(name, value.addend());
        } else {
            constants.remove(name);
            output.assign(named(name), value);
        }
    }

    void defineNumbered(String number) {
        Forward forward = awaited.remove(number);
        Symbol label = forward != null ? forward.label() : output.newLabel();
        output.define(label);
        passed.put(number, label);
    }

    @Nullable
    Symbol previous(String number) {
        return passed.get(number);
    }

    Symbol next(String number, Supplier<Position> use) {
        return awaited.computeIfAbsent(number, _ -> new Forward(output.newLabel(), use))
                .label();
    }

    void finish() {
        for (Map.Entry<String, Forward> entry : awaited.entrySet()) {
            throw new InvalidInputException(entry.getValue().use().get(), "no label " + entry.getKey() + " follows");
        }
        constants.forEach((name, value) -> output.assign(named(name), Expression.of(value)));
    }
}
