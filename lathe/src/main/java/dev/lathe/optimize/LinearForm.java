package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.Loop;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An address in a loop as {@code pointer + counter * stride + invariants + constant}, where only the
 * counter changes from trip to trip.
 */
final class LinearForm {
    private static final int DEEPEST = 8;
    private static final int MOST_TERMS = 6;

    /** {@code register * factor * scale}. The factor is an invariant register, or none for 1. */
    record Term(int register, int factor, long scale) {}

    private final Loop loop;
    private final RegisterTable registers;
    private final List<Term> origin = new ArrayList<>();
    private int pointer;
    private @Nullable Induction counter;
    private @Nullable Term stride;
    private long constant;
    private int cost;

    private LinearForm(Loop loop) {
        this.loop = loop;
        this.registers = loop.header().function().registers();
    }

    /** Null unless the address is an invariant pointer plus a multiple of an integer counter plus invariants. */
    static @Nullable LinearForm of(int address, Loop loop) {
        LinearForm form = new LinearForm(loop);
        if (!form.add(address, NO_REGISTER, 1, 0) || form.counter == null || form.pointer == NO_REGISTER) {
            return null;
        }
        form.origin.sort((first, second) -> Integer.compare(first.register, second.register));
        form.origin.addFirst(new Term(form.pointer, NO_REGISTER, 1));
        return form;
    }

    Induction counter() {
        return Objects.requireNonNull(counter);
    }

    /** The counter's term. */
    Term stride() {
        return Objects.requireNonNull(stride);
    }

    /** The pointer, and then the other invariants. */
    List<Term> origin() {
        return origin;
    }

    long constant() {
        return constant;
    }

    /** About how many cycles the loop spends on it, if no addressing mode helps. Constants are free. */
    int cost() {
        return cost;
    }

    private boolean add(int value, int factor, long scale, int depth) {
        Instruction definition = registers.definition(value);
        if (Induction.isInvariant(definition, loop)) {
            return addInvariant(definition, value, factor, scale);
        }
        return depth < DEEPEST
                && switch (definition.operation()) {
                    case PHI -> addCounter(definition, factor, scale);
                    case ADD, POINTER_ADD -> addBoth(definition, factor, scale, scale, depth);
                    case OR -> definition.hasFlag(Flags.DISJOINT) && addBoth(definition, factor, scale, scale, depth);
                    case SUBTRACT -> addBoth(definition, factor, scale, -scale, depth);
                    case SHIFT_LEFT -> {
                        cost++;
                        int amount = Shifts.constantAmount(definition);
                        yield amount >= 0 && add(definition.register(1), factor, scale << amount, depth + 1);
                    }
                    case MULTIPLY -> addProduct(definition, factor, scale, depth);
                    default -> false;
                };
    }

    private boolean addBoth(Instruction sum, int factor, long leftScale, long rightScale, int depth) {
        cost += registers.isConstant(sum.register(2)) && factor == NO_REGISTER ? 0 : 1;
        return add(sum.register(1), factor, leftScale, depth + 1)
                && add(sum.register(2), factor, rightScale, depth + 1);
    }

    private boolean addProduct(Instruction product, int factor, long scale, int depth) {
        cost += 2;
        if (registers.isConstant(product.register(2))) {
            return add(product.register(1), factor, scale * registers.constantValue(product.register(2)), depth + 1);
        }
        int invariant = Induction.isInvariant(product.source(2), loop) ? 2 : 1;
        return factor == NO_REGISTER
                && Induction.isInvariant(product.source(invariant), loop)
                && add(product.register(3 - invariant), product.register(invariant), scale, depth + 1);
    }

    private boolean addCounter(Instruction phi, int factor, long scale) {
        if (counter != null || !phi.type(0).isInteger()) {
            return false;
        }
        counter = Induction.of(phi, loop);
        stride = new Term(phi.result(), factor, scale);
        return counter != null;
    }

    private boolean addInvariant(Instruction definition, int value, int factor, long scale) {
        if (registers.type(value).isPointer()) {
            pointer = value;
        } else if (definition.operation() != Operation.CONSTANT) {
            origin.add(new Term(value, factor, scale));
        } else if (factor != NO_REGISTER) {
            origin.add(new Term(factor, NO_REGISTER, scale * definition.immediate(1)));
        } else {
            constant += scale * definition.immediate(1);
        }
        return origin.size() <= MOST_TERMS;
    }
}
