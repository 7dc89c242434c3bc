package dev.lathe.analysis;

import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.support.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells which object a pointer points into, and whether anything else may know that object's address.
 *
 * <p>Objects are numbered: a stack object, a symbol, or the register of a pointer whose origin is hidden, such as a
 * parameter or a loaded value. Answers are found on demand and kept.
 */
final class MemoryObjects {
    /** The object of a pointer that may point anywhere. */
    static final int ANY = -1;

    private static final int KIND_BITS = 2;
    private static final int POINTER = 1;
    private static final int STACK = 2;
    private static final int SYMBOL = 3;
    private static final int MOST_STEPS = 24;
    private static final byte PRIVATE = 1;
    private static final byte ESCAPES = 2;

    private final MachineFunction function;
    private final RegisterTable registers;

    private final Map<Symbol, Integer> symbols = new HashMap<>();
    private final boolean sharesParameters;
    private final IntList web = new IntList();
    private int[] objects = {};
    private boolean @Nullable [] escapingStackObjects;
    private byte[] parameterStates = {};

    MemoryObjects(MachineFunction function) {
        this.function = function;
        this.registers = function.registers();
        this.sharesParameters = function.attributes().has(AliasAnalysis.SHARED_PARAMETERS);
    }

    static int of(FrameObject object) {
        return object.id() << KIND_BITS | STACK;
    }

    private static int kindOf(int object) {
        return object == ANY ? 0 : object & ((1 << KIND_BITS) - 1);
    }

    /** Null for whatever is not a local variable. */
    @Nullable
    FrameObject localOf(int object) {
        FrameObject found = kindOf(object) == STACK ? function.frame().objects().get(object >> KIND_BITS) : null;
        return found != null && found.kind() == FrameObject.Kind.LOCAL ? found : null;
    }

    int objectOf(int pointer) {
        if (pointer >= objects.length) {
            objects = Arrays.copyOf(objects, registers.limit() + 16);
        }
        if (objects[pointer] == 0) {
            objects[pointer] = search(pointer);
        }
        return objects[pointer];
    }

    /** Follows offsets, phis and selects back to where they all start. */
    private int search(int pointer) {
        int found = 0;
        web.clear();
        web.add(pointer);
        for (int next = 0; next < web.size() && found != ANY; next++) {
            int register = web.get(next);
            Instruction definition = registers.definition(register);
            int origin = register < objects.length && objects[register] != 0
                    ? objects[register]
                    : visit(definition, register);
            found = origin == 0 || origin == found ? found : found == 0 ? origin : ANY;
            found = web.size() > MOST_STEPS ? ANY : found;
        }
        return found == 0 ? ANY : found;
    }

    /** Gives the object that a definition names, or else 0, and then adds what it derives from to the web. */
    private int visit(Instruction definition, int register) {
        switch (definition.operation()) {
            case POINTER_ADD, ADDRESS_SPACE_CAST -> follow(definition, 1, 2);
            case SELECT -> follow(definition, 2, 4);
            case PHI -> follow(definition, 1, definition.operandCount());
            case FRAME_ADDRESS -> {
                return of(definition.frameObject(1));
            }
            case SYMBOL_ADDRESS -> {
                return symbols.computeIfAbsent(definition.symbol(1), _ -> symbols.size()) << KIND_BITS | SYMBOL;
            }
            default -> {
                return registers.type(register).isPointer() ? register << KIND_BITS | POINTER : ANY;
            }
        }
        return 0;
    }

    private void follow(Instruction definition, int from, int to) {
        for (int index = from; index < to && web.size() <= MOST_STEPS; index++) {
            if (!web.contains(definition.register(index))) {
                web.add(definition.register(index));
            }
        }
    }

    /** Whether pointers into two differently numbered objects may still reach the same bytes. */
    boolean mayOverlap(int first, int second) {
        if (isConfined(first) || isConfined(second)) {
            return false;
        }
        if (kindOf(first) == SYMBOL && kindOf(second) == SYMBOL) {
            return !function.attributes().has(AliasAnalysis.DISTINCT_SYMBOLS);
        }
        return !excludes(first, second) && !excludes(second, first);
    }

    private boolean isConfined(int object) {
        return (sharesParameters && isParameter(object)) ? isConfinedParameter(object) : isPrivate(object);
    }

    /** A local variable, or what a {@code noalias} parameter points to, is nothing that came from outside. */
    private boolean excludes(int object, int other) {
        return (localOf(object) != null || isUnaliased(object))
                && (kindOf(other) == SYMBOL || localOf(other) != null || isParameter(other));
    }

    private boolean isParameter(int object) {
        return kindOf(object) == POINTER
                && registers.isDefined(object >> KIND_BITS)
                && registers.definition(object >> KIND_BITS).operation() == Operation.PARAMETERS;
    }

    private boolean isUnaliased(int object) {
        if (!isParameter(object)) {
            return false;
        }
        Instruction parameters = registers.definition(object >> KIND_BITS);
        // Parameters are numbered in order unless a pass has renamed them.
        int index = (object >> KIND_BITS) - parameters.register(0);
        return parameters.attachment() instanceof Prototype prototype
                && index >= 0
                && index < prototype.parameters().size()
                && parameters.register(index) == object >> KIND_BITS
                && prototype.parameters().get(index).unaliased();
    }

    /** Whether only accesses that are known to go to this object can touch it: no call does, nor any other pointer. */
    boolean isPrivate(int object) {
        FrameObject local = localOf(object);
        if (local != null) {
            boolean[] escaping = escapingStackObjects == null ? findEscapingStackObjects() : escapingStackObjects;
            return local.id() < escaping.length && !escaping[local.id()];
        }
        return !sharesParameters && isConfinedParameter(object);
    }

    boolean isConfinedParameter(int object) {
        if (!isUnaliased(object)) {
            return false;
        }
        int register = object >> KIND_BITS;
        parameterStates =
                register < parameterStates.length ? parameterStates : Arrays.copyOf(parameterStates, register * 2);
        if (parameterStates[register] == 0) {
            parameterStates[register] = escapes(register, object, new BitSet()) ? ESCAPES : PRIVATE;
        }
        return parameterStates[register] == PRIVATE;
    }

    private boolean[] findEscapingStackObjects() {
        boolean[] escaping = new boolean[function.frame().objects().size()];
        BitSet seen = new BitSet();
        for (Instruction leaf : function.leaves()) {
            if (leaf.operation() == Operation.FRAME_ADDRESS
                    && !escaping[leaf.frameObject(1).id()]) {
                escaping[leaf.frameObject(1).id()] = escapes(leaf.result(), of(leaf.frameObject(1)), seen);
            }
        }
        // After a second return from setjmp, control arrives by a way that the graph does not show.
        if (function.frame().needs(Frame.Need.RETURNS_TWICE)) {
            Arrays.fill(escaping, true);
        }
        escapingStackObjects = escaping;
        return escaping;
    }

    private boolean escapes(int start, int object, BitSet seen) {
        IntList pending = new IntList();
        pending.add(start);
        while (!pending.isEmpty()) {
            int pointer = pending.removeLast();
            for (int use = 0; use < registers.useCount(pointer); use++) {
                Instruction user = registers.user(pointer, use);
                if (derivesPointer(user) && objectOf(user.result()) == object) {
                    if (!seen.get(user.result())) {
                        seen.set(user.result());
                        pending.add(user.result());
                    }
                } else if (!onlyLooksThrough(user, registers.useOperandIndex(pointer, use))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean derivesPointer(Instruction user) {
        return switch (user.operation()) {
            case POINTER_ADD, ADDRESS_SPACE_CAST, PHI, SELECT -> true;
            default -> false;
        };
    }

    private static boolean onlyLooksThrough(Instruction user, int operandIndex) {
        return switch (user.operation()) {
            case LOAD, STORE -> operandIndex == 1 && user.access().isPlain();
            case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET -> !user.hasSideEffects();
            case COMPARE, PREFETCH -> true;
            default -> false;
        };
    }
}
