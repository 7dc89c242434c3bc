package dev.lathe.builder;

import dev.lathe.ir.Constants;
import dev.lathe.ir.IrValues;
import dev.lathe.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds SSA for {@link Variable}s.
 *
 * <p>A read in a block that has not written the variable makes a phi there. Once all edges are known, each such phi
 * reads the variable at the end of every predecessor, which may make more. Then the phis that merge only one value go.
 */
final class VariablePhis {
    private record Pending(Phi phi, Variable variable, Block block) {}

    private final BodyWriter body;
    private final List<Pending> pending = new ArrayList<>();
    /** What each stand-in of a phi has become. */
    private final IdentityHashMap<Value, Value> replacements = new IdentityHashMap<>();

    VariablePhis(BodyWriter body) {
        this.body = body;
    }

    Value read(Variable variable, Block block) {
        Value known = block.variables.get(variable);
        if (known != null) {
            return known;
        }
        Phi phi = new Phi(variable.type, body);
        pending.add(new Pending(phi, variable, block));
        block.variables.put(variable, phi.ir);
        return phi.ir;
    }

    /** Adds the phis that are needed to their blocks. */
    void complete() {
        IdentityHashMap<Value, List<Phi>> users = new IdentityHashMap<>();
        Deque<Phi> candidates = new ArrayDeque<>();
        for (int index = 0; index < pending.size(); index++) {
            Pending next = pending.get(index);
            for (Block predecessor : next.block().predecessors) {
                Value input = read(next.variable(), predecessor);
                next.phi().values.add(input);
                next.phi().sources.add(predecessor);
                users.computeIfAbsent(input, _ -> new ArrayList<>()).add(next.phi());
            }
            candidates.add(next.phi());
        }
        while (!candidates.isEmpty()) {
            removeIfNeedless(candidates.remove(), users, candidates);
        }
        for (Pending next : pending) {
            if (!replacements.containsKey(next.phi().ir)) {
                next.block().phis.add(next.phi());
                next.variable().notePhi(next.block(), next.phi());
            }
        }
    }

    private void removeIfNeedless(Phi phi, IdentityHashMap<Value, List<Phi>> users, Deque<Phi> candidates) {
        Value only = replacements.containsKey(phi.ir) ? null : onlyInput(phi);
        if (only != null) {
            replace(phi.ir, only);
            List<Phi> affected = Objects.requireNonNullElse(users.remove(phi.ir), List.of());
            candidates.addAll(affected);
            users.computeIfAbsent(only, _ -> new ArrayList<>()).addAll(affected);
        }
    }

    /** Poison where the variable was never set, and null if the phi does merge two values. */
    private @Nullable Value onlyInput(Phi phi) {
        Value only = null;
        for (Value input : phi.values) {
            Value value = resolve(input);
            if (!IrValues.areSame(value, phi.ir)) {
                if (only != null && !IrValues.areSame(only, value)) {
                    return null;
                }
                only = value;
            }
        }
        return only != null ? only : Constants.undefined(phi.ir.type(), true);
    }

    void replace(Value standIn, Value value) {
        replacements.put(standIn, value);
    }

    Value resolve(Value value) {
        Value result = value;
        for (Value next = replacements.get(result); next != null; next = replacements.get(result)) {
            result = next;
        }
        if (replacements.containsKey(value)) {
            replacements.put(value, result);
        }
        return result;
    }
}
