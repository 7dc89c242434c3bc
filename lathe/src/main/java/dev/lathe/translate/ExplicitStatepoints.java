package dev.lathe.translate;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.support.IntList;
import dev.lathe.translate.gc.Homes;
import dev.lathe.translate.gc.MapDraft;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Translates {@code gc.statepoint}, {@code gc.result} and {@code gc.relocate} as a front end or {@code opt} wrote them.
 *
 * <p>A reference is stored in a slot before the statepoint, which records the slot, and is relocated by a load from it.
 * Only the relocations say which references matter and what their bases are, so each adds to its statepoint's record.
 */
final class ExplicitStatepoints {
    private static final String LIVE = "gc-live";
    private static final List<String> BUNDLES = List.of(MapArguments.DEOPT, LIVE, "gc-transition");
    private static final int FLAGS = 4;
    private static final int FIRST_PASSED = 5;

    private final Translation translation;
    private final StackMapCalls maps;

    /** Builds at places that the walk has left behind. */
    private final Builder builder;

    private final Homes homes;
    private final List<Statepoint> all = new ArrayList<>();

    /** By their tokens: the statepoint itself, and the landing pad of an invoke. */
    private final Map<Value, Statepoint> byToken = new HashMap<>();

    private final Set<Value> sharedPads = new HashSet<>();

    /** A call's slots are read right after it, so all calls share theirs. Those of an invoke are its own. */
    private final Map<MachineType, IntList> sharedHomes = new HashMap<>();

    ExplicitStatepoints(Translation translation, StackMapCalls maps) {
        this.translation = translation;
        this.maps = maps;
        builder = new Builder(translation.function);
        homes = new Homes(builder, translation.types.pointer());
    }

    /** Here {@code name} starts at {@code gc}. */
    void translate(String name, MapArguments arguments, @Nullable Unwinding unwinding) {
        if (name.startsWith("gc.statepoint")) {
            statepoint(arguments, unwinding);
            return;
        }
        Value token = arguments.get(0);
        arguments.require(token.type() == MarkerType.TOKEN, "needs a token as argument 1");
        if (token instanceof Constant) {
            // An optimizer leaves this where the statepoint has become unreachable.
            arguments.setResults(arguments
                    .walk()
                    .values
                    .fieldsOf(new Constant.Zero(arguments.call().type())));
            return;
        }
        Statepoint statepoint = byToken.get(token);
        if (statepoint == null || sharedPads.contains(token)) {
            throw arguments.invalid("needs the token of one statepoint");
        } else if (name.startsWith("gc.relocate")) {
            arguments.setResults(statepoint.relocate(arguments));
        } else {
            arguments.require(token == statepoint.source, "cannot take the token of a landing pad");
            arguments.require(
                    arguments.call().type().equals(statepoint.resultType), "must have the callee's result type");
            arguments.setResults(statepoint.results);
        }
    }

    private void statepoint(MapArguments arguments, @Nullable Unwinding unwinding) {
        IrInstruction source = arguments.call();
        MapArguments.checkBundles(arguments.detail(), BUNDLES);
        int passed = arguments.passedCount(FIRST_PASSED);
        for (int index = FIRST_PASSED + passed; index < arguments.detail().argumentCount(); index++) {
            arguments.require(arguments.number(index) == 0, "must have its deopt and live values in bundles");
        }
        Statepoint statepoint = new Statepoint(arguments, passed);
        all.add(statepoint);
        byToken.put(source, statepoint);
        if (unwinding != null) {
            unwinding.guard(statepoint.draft.instruction());
            for (IrInstruction pad : source.block(1).instructions()) {
                if (pad.opcode() == IrOpcode.LANDINGPAD && byToken.put(pad, statepoint) != null) {
                    sharedPads.add(pad);
                }
            }
        }
    }

    /** Completes the records, once all relocations have been seen. */
    void finish() {
        all.forEach(Statepoint::finish);
    }

    private final class Statepoint {
        final IrInstruction source;
        final IrType resultType;
        final int[] results;
        final MapDraft draft;

        /** The registers of the live bundle's values. */
        private final int[] live;

        private final Map<Integer, Integer> homeOf = new HashMap<>();
        private final Map<MachineType, Integer> homesTaken = new HashMap<>();
        private final Set<List<Integer>> pairs = new HashSet<>();

        /** Those among the deopt values that are in no pair yet. */
        private final Set<Integer> deoptReferences = new LinkedHashSet<>();

        Statepoint(MapArguments arguments, int passed) {
            source = arguments.call();
            Values values = arguments.walk().values;
            Detail.Bundle bundle = MapArguments.bundle(source, LIVE);
            live = new int[bundle.operandCount()];
            for (int index = 0; index < live.length; index++) {
                Value value = source.operand(bundle.firstOperand() + index);
                boolean isPointer = Types.isSingle(value.type())
                        && translation.types.of(value.type()).isPointer();
                arguments.require(isPointer, "can only have pointers in its gc-live bundle");
                live[index] = values.of(value);
            }
            int[] deoptValues = MapArguments.bundleFields(values, source, MapArguments.DEOPT);
            FunctionType type = arguments.statedType();
            resultType = type.result();
            results = translation.newRegisters(resultType);
            Instruction call = arguments.emitCall(type, FIRST_PASSED, passed, results);
            int firstDeopt = call.operandCount();
            draft = maps.statepoint(call, arguments.id(), arguments.byteCount(), arguments.number(FLAGS), deoptValues);
            addDeoptReferences(deoptValues, firstDeopt);
            addAllocas();
        }

        /** These are read from their slots, so that they are current whenever the runtime looks. */
        private void addDeoptReferences(int[] deoptValues, int firstOperand) {
            for (int index = 0; index < deoptValues.length; index++) {
                int value = deoptValues[index];
                if (Homes.isReference(builder.type(value)) && !translation.registers.isLeaf(value)) {
                    draft.findInMemory(firstOperand + index, homeOf(value));
                    deoptReferences.add(value);
                }
            }
        }

        /** An alloca in the bundle holds a reference, which is updated in place. */
        private void addAllocas() {
            MachineType type = translation.types.of(IrTypes.pointer(Homes.HEAP_SPACE));
            for (int value : live) {
                if (isAlloca(value) && pairs.add(List.of(value, value))) {
                    draft.addPair(type, value, value);
                }
            }
        }

        private boolean isAlloca(int value) {
            return translation.registers.definition(value).operation() == Operation.FRAME_ADDRESS;
        }

        int relocate(MapArguments arguments) {
            int base = liveValue(arguments, 1);
            int derived = liveValue(arguments, 2);
            MachineType type = builder.type(derived);
            arguments.require(
                    builder.type(base) == type
                            && translation.types.of(arguments.call().type()) == type,
                    "must have the type of its base and its derived pointer");
            if (translation.registers.isLeaf(base) || translation.registers.isLeaf(derived)) {
                return derived;
            }
            addPair(base, derived);
            int home = homeOf(derived);
            if (source.opcode() == IrOpcode.INVOKE) {
                builder.atEnd(translation.builder.block());
            } else {
                builder.after(draft.instruction());
            }
            return homes.load(type, home);
        }

        private void addPair(int base, int derived) {
            deoptReferences.remove(derived);
            if (pairs.add(List.of(base, derived))) {
                draft.addPair(builder.type(derived), homeOf(base), homeOf(derived));
            }
        }

        /** A deopt value that no relocation has given a base is one itself. */
        void finish() {
            for (int value : List.copyOf(deoptReferences)) {
                addPair(value, value);
            }
        }

        private int liveValue(MapArguments arguments, int argument) {
            long index = arguments.number(argument);
            arguments.require(index >= 0 && index < live.length, "names no value of the gc-live bundle");
            return live[(int) index];
        }

        private int homeOf(int value) {
            return homeOf.computeIfAbsent(value, _ -> {
                MachineType type = builder.type(value);
                int home = source.opcode() == IrOpcode.INVOKE ? homes.create(type) : nextSharedHome(type);
                builder.before(draft.instruction());
                homes.store(value, home);
                return home;
            });
        }

        private int nextSharedHome(MachineType type) {
            IntList ofType = sharedHomes.computeIfAbsent(type, _ -> new IntList());
            int taken = homesTaken.merge(type, 1, Integer::sum);
            if (taken > ofType.size()) {
                ofType.add(homes.create(type));
            }
            return ofType.get(taken - 1);
        }
    }
}
