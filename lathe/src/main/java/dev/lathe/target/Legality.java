package dev.lathe.target;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which types and operations a machine has. It lists only those: whatever it does not mention, the legalizer derives.
 *
 * <pre>{@code
 * Legality.Table table = new Legality.Table(I64, List.of(I32, I64, F64));
 * table.legal(ADD, SUBTRACT).at(List.of(I32, I64));
 * table.legal(SIGNED_TO_FLOAT).between(List.of(F64), List.of(I32, I64));
 * table.custom(lowering, COUNT_ONES).at(List.of(I32));
 * }</pre>
 *
 * <p>Most operations are listed {@link Row#at at} the type of the values that they work on: a comparison at its
 * operands' type, a lane access or reduction at its vector's. These are listed {@link Row#between between} two types:
 *
 * <ul>
 *   <li>a conversion, a bitcast, {@code PACK} and {@code SIGN_BITS}: result, source. An entry for two vectors whose
 *       numbers of lanes differ makes {@code CONVERT_LOW} of that conversion legal. A bitcast between scalars of two
 *       sizes moves the low bits.
 *   <li>a load that extends or a store that truncates: the register's type, the integer type in memory.
 *   <li>a shuffle that takes an aligned slice of one vector or joins two: result, source.
 *   <li>a select of vectors by one scalar boolean: vector, boolean.
 * </ul>
 *
 * <p>Leaves, phis, copies, freezes, and whole loads and stores are legal at every register type. A legal lane access
 * has a constant index. Where a lane's type has no register, its scalar has the type that the lane is widened to.
 */
public final class Legality {
    /** What becomes of an operation at a type. */
    public enum Action {
        /** The legalizer chooses among its expansions, a wider type, a library call and going lane by lane. */
        DERIVE,
        /** The selector takes it. */
        LEGAL,
        /** A {@link CustomLowering} is asked. It may be listed at a type that has no register. */
        CUSTOM,
        /** It is done at the next wider type, though the legalizer would have chosen otherwise. */
        WIDEN,
        /** It is a call of the runtime library, though the legalizer would have expanded it. */
        LIBRARY
    }

    /** An entry of the table. Only a {@link Action#CUSTOM} one has a lowering. */
    public record Rule(Action action, @Nullable CustomLowering lowering) {}

    private static final Rule DERIVED = new Rule(Action.DERIVE, null);
    private static final int OPERATION_COUNT = Operation.values().length;

    private final MachineType addressType;
    private final List<MachineType> registerTypes;
    private final boolean[] hasRegisters = new boolean[MachineType.INDEX_LIMIT];
    /** By operation, first type and second type. Rows are made when they get their first entry. */
    private final @Nullable Rule[] @Nullable [] @Nullable [] rules = new Rule[OPERATION_COUNT][][];

    private final MachineType booleanType;
    private final MachineType wordType;
    private MachineType longDoubleType = MachineType.F128;
    private int atomicBytes;
    private List<MachineType> alignedOnly = List.of();

    private Legality(MachineType addressType, List<MachineType> registerTypes) {
        this.addressType = addressType;
        this.registerTypes = List.copyOf(registerTypes);
        MachineType narrowest = addressType;
        MachineType widest = addressType;
        for (MachineType type : registerTypes) {
            hasRegisters[type.index()] = true;
            if (type.isInteger() && !type.isVector()) {
                narrowest = type.bits() < narrowest.bits() ? type : narrowest;
                widest = type.bits() > widest.bits() ? type : widest;
            }
        }
        this.booleanType = narrowest;
        this.wordType = widest;
    }

    /** The integer type of an address in the default address space, and of a lane index. */
    public MachineType addressType() {
        return addressType;
    }

    /** The narrowest integer type that has registers. */
    public MachineType booleanType() {
        return booleanType;
    }

    /** The widest integer type that has registers. */
    public MachineType wordType() {
        return wordType;
    }

    public List<MachineType> registerTypes() {
        return registerTypes;
    }

    /** The type that the maths functions ending in {@code l} take. */
    public MachineType longDoubleType() {
        return longDoubleType;
    }

    /** The size of the largest atomic access that needs no library call. */
    public int atomicBytes() {
        return atomicBytes;
    }

    /** Whether one access can move a value of this type at an address with this alignment. */
    public boolean allowsAccess(MachineType type, long alignment) {
        return alignment >= type.bytes() || !alignedOnly.contains(type);
    }

    /** Whether the machine has registers for a type. Pointers count as the integers that they become. */
    public boolean isLegal(MachineType type) {
        return hasRegisters[indexOf(type)];
    }

    /** Whether the selector takes the operation as it is. */
    public boolean isLegal(Operation operation, MachineType type) {
        return isLegal(operation, type, type);
    }

    public boolean isLegal(Operation operation, MachineType first, MachineType second) {
        return rule(operation, first, second).action() == Action.LEGAL;
    }

    /** Whether the machine has a good way to do the operation: it is legal or has a custom lowering. */
    public boolean has(Operation operation, MachineType type) {
        return has(operation, type, type);
    }

    public boolean has(Operation operation, MachineType first, MachineType second) {
        Action action = rule(operation, first, second).action();
        return action == Action.LEGAL || action == Action.CUSTOM;
    }

    public Rule rule(Operation operation, MachineType first, MachineType second) {
        @Nullable Rule[] @Nullable [] byFirst = rules[operation.ordinal()];
        @Nullable Rule[] bySecond = byFirst == null ? null : byFirst[indexOf(first)];
        Rule rule = bySecond == null ? null : bySecond[indexOf(second)];
        return rule == null ? DERIVED : rule;
    }

    private static int indexOf(MachineType type) {
        return type.isPointer() ? type.asInteger().index() : type.index();
    }

    private void enter(Operation operation, MachineType first, MachineType second, Rule rule) {
        boolean secondIsInMemory = operation.opcode().has(Property.READS_MEMORY | Property.WRITES_MEMORY);
        boolean hasTypes = isLegal(first) && (secondIsInMemory || isLegal(second));
        if (first.index() == 0 || second.index() == 0 || (rule.action() == Action.LEGAL && !hasTypes)) {
            throw new IllegalArgumentException(
                    "the machine cannot have " + operation + " at " + first + " and " + second);
        }
        @Nullable Rule[] @Nullable [] byFirst = rules[operation.ordinal()];
        if (byFirst == null) {
            byFirst = new Rule[MachineType.INDEX_LIMIT][];
            rules[operation.ordinal()] = byFirst;
        }
        @Nullable Rule[] bySecond = byFirst[first.index()];
        if (bySecond == null) {
            bySecond = new Rule[MachineType.INDEX_LIMIT];
            byFirst[first.index()] = bySecond;
        }
        bySecond[second.index()] = rule;
    }

    /** Fills a {@link Legality}. A later entry replaces an earlier one. */
    public static final class Table {
        private final Legality legality;

        public Table(MachineType addressType, List<MachineType> registerTypes) {
            legality = new Legality(addressType, registerTypes);
            legal(Operation.FREEZE).at(registerTypes);
            for (MachineType type : registerTypes) {
                if (type.scalarBits() > 1) {
                    legal(Operation.LOAD, Operation.STORE).between(type, type);
                }
            }
        }

        public Row legal(Operation... operations) {
            return new Row(legality, operations, new Rule(Action.LEGAL, null));
        }

        public Row custom(CustomLowering lowering, Operation... operations) {
            return new Row(legality, operations, new Rule(Action.CUSTOM, lowering));
        }

        public Row widened(Operation... operations) {
            return new Row(legality, operations, new Rule(Action.WIDEN, null));
        }

        public Row library(Operation... operations) {
            return new Row(legality, operations, new Rule(Action.LIBRARY, null));
        }

        /** C's {@code long double}, if it is not {@code f128}. */
        public void longDouble(MachineType type) {
            legality.longDoubleType = type;
        }

        /** See {@link Legality#atomicBytes}. */
        public void atomicsUpTo(int bytes) {
            legality.atomicBytes = bytes;
        }

        /** The types that cannot be loaded or stored at an address that is not a multiple of their size. */
        public void alignedOnly(List<MachineType> types) {
            legality.alignedOnly = List.copyOf(types);
        }

        /** The result. The table must not be used again. */
        public Legality finish() {
            return legality;
        }
    }

    /** Some operations and their rule, which wait for their types. */
    public static final class Row {
        private final Legality legality;
        private final Operation[] operations;
        private final Rule rule;

        private Row(Legality legality, Operation[] operations, Rule rule) {
            this.legality = legality;
            this.operations = operations;
            this.rule = rule;
        }

        public Row at(List<MachineType> types) {
            for (MachineType type : types) {
                between(type, type);
            }
            return this;
        }

        public Row between(MachineType first, MachineType second) {
            for (Operation operation : operations) {
                legality.enter(operation, first, second, rule);
            }
            return this;
        }

        /** Enters every pair of a first and a second type. */
        public Row between(List<MachineType> firsts, List<MachineType> seconds) {
            for (MachineType first : firsts) {
                for (MachineType second : seconds) {
                    between(first, second);
                }
            }
            return this;
        }
    }
}
