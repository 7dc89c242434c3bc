package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.legalize.LegalBuilder.Pair;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.Legality;
import org.jspecify.annotations.Nullable;

/**
 * Reduces atomic accesses to the machine's compare-and-exchange, on the same size or on the word around it, and those
 * that are too large or misaligned to libatomic's routines for any size.
 */
final class Atomics {
    /** How often a compare-and-exchange is expected to lose a race. */
    private static final float RETRY_PROBABILITY = 0.1f;

    private final LegalBuilder code;
    private final Instruction instruction;
    private final Operation operation;
    private final MemoryAccess access;
    private final MachineType type;
    /** The integer that fills the access. */
    private final MachineType stored;

    private final int address;

    Atomics(LegalBuilder code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.operation = instruction.operation();
        this.access = instruction.access();
        this.type = instruction.type(0);
        this.stored = MachineType.integer(access.size() * Byte.SIZE);
        this.address = instruction.register(operation == Operation.COMPARE_EXCHANGE ? 2 : 1);
    }

    /** Whether the machine can do an access without the library. */
    static boolean isNative(MemoryAccess access, Legality legality) {
        return Bits.isPowerOfTwo(access.size())
                && access.size() <= legality.atomicBytes()
                && access.alignment() >= access.size();
    }

    private boolean isNative() {
        return isNative(access, code.legality());
    }

    int rewrite() {
        return switch (operation) {
            case STORE -> store(toStored(instruction.register(0)));
            case ATOMIC_UPDATE -> update(AtomicUpdate.values()[(int) instruction.immediate(3)]);
            case COMPARE_EXCHANGE -> {
                Pair outcome = compareExchange(toStored(instruction.register(3)), toStored(instruction.register(4)));
                yield code.both(instruction, fromStored(outcome.first()), outcome.second());
            }
            default -> load();
        };
    }

    private boolean isScalarInteger() {
        return type.isInteger() && !type.isVector();
    }

    private int toStored(int value) {
        return code.zeroExtend(stored, code.bitcast(MachineType.integer(type.bits()), value));
    }

    private int fromStored(int value) {
        return code.bitcast(type, code.extend(Fill.of(operation), MachineType.integer(type.bits()), value));
    }

    /** The register type at which the machine has an operation on this access, if it is not the one that was tried. */
    private @Nullable MachineType registerFor(Operation wanted) {
        Layout layout = code.layout(stored);
        MachineType register = layout.kind() == Layout.Kind.WIDENED ? layout.part() : stored;
        boolean wasTried = wanted == operation && register == type;
        return isNative() && !wasTried && code.legality().has(wanted, register, stored) ? register : null;
    }

    private int load() {
        if (!isNative()) {
            int result = temporary();
            callLibrary("__atomic_load", null, result);
            return fromStored(code.load(stored, result, temporaryAccess()));
        }
        Layout layout = code.layout(stored);
        if (layout.kind() == Layout.Kind.WORDS && registerFor(Operation.LOAD) == null) {
            int zero = code.constant(stored, 0);
            return fromStored(compareExchange(zero, zero).first());
        }
        if (isScalarInteger() && code.isLegal(type) && type != stored) {
            return new MemoryAccesses(code).loadAndExtend(operation, type, address, access);
        }
        if (layout.kind() == Layout.Kind.WIDENED) {
            int loaded = code.load(Operation.ZERO_EXTENDING_LOAD, layout.part(), address, access);
            return fromStored(code.truncate(stored, loaded, Fill.ZEROS));
        }
        return fromStored(code.load(stored, address, access));
    }

    private int store(int value) {
        if (!isNative()) {
            callLibrary("__atomic_store", null, inMemory(value));
        } else if (code.kind(stored) != Layout.Kind.WORDS) {
            new MemoryAccesses(code)
                    .truncateAndStore(code.anyExtend(code.layout(stored).part(), value), address, access);
        } else if (registerFor(Operation.STORE) != null) {
            code.store(value, address, access);
        } else {
            updateInLoop(AtomicUpdate.XCHG, value);
        }
        return NO_REGISTER;
    }

    private int update(AtomicUpdate update) {
        int operand = instruction.register(2);
        boolean isOnBits = isScalarInteger() || update == AtomicUpdate.XCHG;
        MachineType register = isOnBits ? registerFor(Operation.ATOMIC_UPDATE) : null;
        if (register == null) {
            return fromStored(updateInLoop(update, isOnBits ? toStored(operand) : operand));
        }
        int fill = update == AtomicUpdate.MIN || update == AtomicUpdate.MAX ? Fill.SIGN : Fill.ZEROS;
        int old = code.registers().create(register);
        int extended = code.extend(fill, register, toStored(operand));
        code.place(instruction.copyWith(define(old), use(address), use(extended), instruction.operand(3)));
        return fromStored(code.truncate(stored, code.values().current(old), Fill.ANY));
    }

    /** The first guess may be torn or stale: the exchange then fails, and tells the truth. */
    private int updateInLoop(AtomicUpdate update, int operand) {
        int guess = firstGuess(stored, address, access);
        InlineLoop loop = new InlineLoop(code, RETRY_PROBABILITY);
        Instruction old = loop.variable(guess);
        int current = code.bitcast(code.type(operand), old.result());
        Pair outcome = compareExchange(old.result(), code.bitcast(stored, apply(update, current, operand)));
        loop.advance(old, outcome.first());
        loop.repeatWhile(code.not(outcome.second()));
        return outcome.first();
    }

    private int firstGuess(MachineType guessed, int at, MemoryAccess model) {
        MemoryAccess racing =
                MemoryAccess.of(guessed.bytes(), model.alignment()).asVolatile();
        return code.load(guessed, at, racing.inSpace(model.addressSpace()));
    }

    private int apply(AtomicUpdate update, int old, int operand) {
        return switch (update) {
            case XCHG -> operand;
            case ADD -> code.add(old, operand);
            case SUB -> code.subtract(old, operand);
            case AND -> code.and(old, operand);
            case NAND -> code.not(code.and(old, operand));
            case OR -> code.or(old, operand);
            case XOR -> code.xor(old, operand);
            case MAX -> code.binary(Operation.SIGNED_MAXIMUM, old, operand);
            case MIN -> code.binary(Operation.SIGNED_MINIMUM, old, operand);
            case UMAX -> code.binary(Operation.UNSIGNED_MAXIMUM, old, operand);
            case UMIN -> code.binary(Operation.UNSIGNED_MINIMUM, old, operand);
            case FADD -> code.binary(Operation.FLOAT_ADD, old, operand);
            case FSUB -> code.binary(Operation.FLOAT_SUBTRACT, old, operand);
            case FMAX -> code.binary(Operation.MAX_NUMBER, old, operand);
            case FMIN -> code.binary(Operation.MIN_NUMBER, old, operand);
            case FMAXIMUM -> code.binary(Operation.MAXIMUM, old, operand);
            case FMINIMUM -> code.binary(Operation.MINIMUM, old, operand);
            case USUB_SAT -> code.binary(Operation.UNSIGNED_SUBTRACT_SATURATING, old, operand);
            case USUB_COND -> code.select(code.compare(Predicate.UGE, old, operand), code.subtract(old, operand), old);
            case UINC_WRAP ->
                code.select(
                        code.compare(Predicate.UGE, old, operand),
                        code.constant(stored, 0),
                        code.with(Operation.ADD, old, 1));
            case UDEC_WRAP -> {
                int lower = code.with(Operation.ADD, old, -1);
                yield code.select(code.compare(Predicate.UGE, lower, operand), operand, lower);
            }
        };
    }

    private Pair compareExchange(int expected, int desired) {
        if (!isNative()) {
            int found = inMemory(expected);
            int answer = callLibrary("__atomic_compare_exchange", MachineType.I8, found, inMemory(desired));
            return new Pair(
                    code.load(stored, found, temporaryAccess()), code.truncate(MachineType.I1, answer, Fill.ANY));
        }
        MachineType register = registerFor(Operation.COMPARE_EXCHANGE);
        if (register != null) {
            Pair outcome =
                    exchange(address, access, code.zeroExtend(register, expected), code.anyExtend(register, desired));
            return new Pair(code.truncate(stored, outcome.first(), Fill.ANY), outcome.second());
        }
        if (stored.bits() >= Integer.SIZE) {
            throw Arithmetic.lacking(instruction, stored);
        }
        return compareExchangeWithinWord(expected, desired);
    }

    private Pair exchange(int at, MemoryAccess atomic, int expected, int desired) {
        int old = code.registers().create(code.type(expected));
        int succeeded = code.registers().create(MachineType.I1);
        Instruction exchange = instruction
                .function()
                .newInstruction(
                        Operation.COMPARE_EXCHANGE.opcode(),
                        define(old),
                        define(succeeded),
                        use(at),
                        use(expected),
                        use(desired));
        exchange.setAttachment(atomic);
        code.place(exchange);
        return new Pair(code.values().current(old), code.values().current(succeeded));
    }

    /** Exchanges the aligned 32 bits around the value, again and again while only its neighbours differ. */
    private Pair compareExchangeWithinWord(int expected, int desired) {
        MachineType word = MachineType.I32;
        MemoryAccess whole = new MemoryAccess(
                word.bytes(),
                word.bytes(),
                access.addressSpace(),
                access.isVolatile(),
                access.ordering(),
                access.scope(),
                false);
        int aligned = code.with(Operation.AND, address, -word.bytes());
        int byteOffset = code.with(Operation.AND, code.anyExtend(word, address), word.bytes() - 1);
        int shift = code.with(Operation.MULTIPLY, byteOffset, Byte.SIZE);
        int others = code.not(code.binary(Operation.SHIFT_LEFT, code.lowBits(word, stored.bits()), shift));
        int placedExpected = code.binary(Operation.SHIFT_LEFT, code.zeroExtend(word, expected), shift);
        int placedDesired = code.binary(Operation.SHIFT_LEFT, code.zeroExtend(word, desired), shift);
        int guess = code.and(firstGuess(word, aligned, whole), others);

        InlineLoop loop = new InlineLoop(code, RETRY_PROBABILITY);
        Instruction neighbours = loop.variable(guess);
        Pair outcome = exchange(
                aligned,
                whole,
                code.or(neighbours.result(), placedExpected),
                code.or(neighbours.result(), placedDesired));
        int found = code.and(outcome.first(), others);
        loop.advance(neighbours, found);
        loop.repeatWhile(code.compare(Predicate.NE, found, neighbours.result()));
        int old = code.binary(Operation.LOGICAL_SHIFT_RIGHT, outcome.first(), shift);
        return new Pair(code.truncate(stored, old, Fill.ANY), outcome.second());
    }

    // The library.

    private MemoryAccess temporaryAccess() {
        return MemoryAccess.of(
                access.size(), Math.min(Integer.highestOneBit(access.size()), LaneAccesses.STACK_ALIGNMENT));
    }

    private int temporary() {
        return code.temporary(access.size(), temporaryAccess().alignment());
    }

    private int inMemory(int value) {
        int slot = temporary();
        code.store(value, slot, temporaryAccess());
        return slot;
    }

    /** The routines take the size, the address, their buffers, and C's memory order: on success and on failure. */
    private int callLibrary(String name, @Nullable MachineType result, int... buffers) {
        IntList arguments = new IntList();
        arguments.add(code.constant(code.legality().addressType(), access.size()));
        arguments.add(address);
        for (int buffer : buffers) {
            arguments.add(buffer);
        }
        Ordering ordering = access.ordering();
        arguments.add(memoryOrder(ordering));
        if (buffers.length > 1) {
            arguments.add(memoryOrder(
                    switch (ordering) {
                        case RELEASE -> Ordering.MONOTONIC;
                        case ACQ_REL -> Ordering.ACQUIRE;
                        default -> ordering;
                    }));
        }
        return code.call(name, result, arguments.toArray());
    }

    private int memoryOrder(Ordering ordering) {
        int order = switch (ordering) {
            case NOT_ATOMIC, UNORDERED, MONOTONIC -> 0;
            case ACQUIRE -> 2;
            case RELEASE -> 3;
            case ACQ_REL -> 4;
            case SEQ_CST -> 5;
        };
        return code.constant(MachineType.I32, order);
    }
}
