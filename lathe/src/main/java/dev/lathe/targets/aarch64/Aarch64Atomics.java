package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.legalize.calls.LibraryCalls;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import java.util.Locale;
import java.util.Objects;

/**
 * Selects atomic accesses. An update or an exchange is one instruction with LSE; else a call of libgcc, if atomics are
 * outlined; else a loop.
 */
final class Aarch64Atomics {
    private final Aarch64Selector selector;
    private final PassContext context;
    private final Builder builder;

    Aarch64Atomics(Aarch64Selector selector, PassContext context, Builder builder) {
        this.selector = selector;
        this.context = context;
        this.builder = builder;
    }

    static Opcode bySize(int bytes, Opcode ofByte, Opcode ofHalf, Opcode ofWord, Opcode ofDouble) {
        return switch (bytes) {
            case Byte.BYTES -> ofByte;
            case Short.BYTES -> ofHalf;
            case Integer.BYTES -> ofWord;
            default -> ofDouble;
        };
    }

    private static boolean acquires(Ordering ordering) {
        return ordering.compareTo(Ordering.MONOTONIC) > 0 && ordering != Ordering.RELEASE;
    }

    private static boolean releases(Ordering ordering) {
        return ordering.compareTo(Ordering.MONOTONIC) > 0 && ordering != Ordering.ACQUIRE;
    }

    /** The form of a row that keeps as much of an ordering as it can. */
    static Opcode ordered(Opcode relaxed, Ordering ordering) {
        Opcode row = acquires(ordering) ? Objects.requireNonNullElse(TABLE.twin(relaxed, ACQUIRE), relaxed) : relaxed;
        return releases(ordering) ? Objects.requireNonNullElse(TABLE.twin(row, RELEASE), row) : row;
    }

    static AtomicUpdate kindOf(Instruction update) {
        return AtomicUpdate.values()[(int) update.immediate(3)];
    }

    int acquiringLoad(Instruction load) {
        int bytes = load.access().size();
        MachineType type = load.type(0);
        int value = selector.target(bySize(bytes, LDARB, LDARH, LDARW, LDARX), type, use(load.register(1)));
        return load.operation() == Operation.SIGN_EXTENDING_LOAD && bytes < type.bytes()
                ? selector.target(
                        type == I64 ? SBFXX : SBFXW, type, use(value), Operand.immediate((long) bytes * Byte.SIZE))
                : value;
    }

    void releasingStore(Instruction store) {
        selector.targetEffect(
                bySize(store.access().size(), STLRB, STLRH, STLRW, STLRX),
                use(store.register(0)),
                use(store.register(1)));
    }

    /** No shared library exports the routines, so code for this process cannot call them. */
    private boolean outlines() {
        return selector.features.has("outline-atomics") && !context.options().inProcess();
    }

    int update(Instruction update) {
        AtomicUpdate kind = kindOf(update);
        MachineType type = update.type(0);
        int address = update.register(1);
        int value = update.register(2);
        boolean hasLse = selector.features.has("lse");
        if (!hasLse && !outlines()) {
            return selector.target(UPDATE_LOOP, type, use(value), use(address), update.operand(3));
        }
        int operand = switch (kind) {
            case SUB -> builder.negate(value);
            case AND -> builder.not(value);
            default -> value;
        };
        return hasLse
                ? selector.target(
                        ordered(
                                rowOf(kind, update.access().size()),
                                update.access().ordering()),
                        type,
                        use(operand),
                        use(address))
                : callOutlined(update, rowOf(kind, Byte.BYTES), operand, address);
    }

    private static Opcode rowOf(AtomicUpdate kind, int bytes) {
        return switch (kind) {
            case ADD, SUB -> bySize(bytes, LDADDB, LDADDH, LDADDW, LDADDX);
            case AND -> bySize(bytes, LDCLRB, LDCLRH, LDCLRW, LDCLRX);
            case OR -> bySize(bytes, LDSETB, LDSETH, LDSETW, LDSETX);
            case XOR -> bySize(bytes, LDEORB, LDEORH, LDEORW, LDEORX);
            case MIN -> bySize(bytes, LDSMINB, LDSMINH, LDSMINW, LDSMINX);
            case MAX -> bySize(bytes, LDSMAXB, LDSMAXH, LDSMAXW, LDSMAXX);
            case UMIN -> bySize(bytes, LDUMINB, LDUMINH, LDUMINW, LDUMINX);
            case UMAX -> bySize(bytes, LDUMAXB, LDUMAXH, LDUMAXW, LDUMAXX);
            default -> bySize(bytes, SWPB, SWPH, SWPW, SWPX);
        };
    }

    /** Gives the old value. */
    int exchange(Instruction exchange) {
        MachineType type = exchange.type(0);
        int bytes = exchange.access().size();
        int address = exchange.register(2);
        int expected = exchange.register(3);
        int desired = exchange.register(4);
        int old;
        if (selector.features.has("lse")) {
            Opcode row = ordered(
                    bySize(bytes, CASB, CASH, CASW, CASX), exchange.access().ordering());
            old = selector.target(row, type, use(expected), use(desired), use(address));
        } else if (outlines()) {
            old = builder.binaryWith(
                    Operation.AND,
                    callOutlined(exchange, CASB, expected, desired, address),
                    Bits.mask(bytes * Byte.SIZE));
        } else {
            old = selector.target(EXCHANGE_LOOP, type, use(expected), use(desired), use(address));
        }
        return old;
    }

    /** A routine is named for the instruction that it stands for, as in {@code __aarch64_ldadd4_acq_rel}. */
    private int callOutlined(Instruction atomic, Opcode ofBytes, int... arguments) {
        Ordering ordering = atomic.access().ordering();
        String mnemonic =
                ofBytes.name().substring(0, ofBytes.name().length() - 1).toLowerCase(Locale.ROOT);
        String model =
                acquires(ordering) ? releases(ordering) ? "acq_rel" : "acq" : releases(ordering) ? "rel" : "relax";
        String name = "__aarch64_" + mnemonic + atomic.access().size() + "_" + model;
        return LibraryCalls.emit(context, builder, name, atomic.type(0), arguments);
    }
}
