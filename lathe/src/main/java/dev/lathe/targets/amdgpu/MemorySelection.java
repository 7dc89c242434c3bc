package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Scope;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import dev.lathe.transform.RuleSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Selects loads, stores and atomic operations, by their address space. */
final class MemorySelection {
    /** How far the rows of an update lie from its first, as {@code memory.desc} orders them. */
    private static final int TO_WITHOUT_RESULT = 3;

    private static final int TO_WIDE = 6;

    /** The last offset, in its own units, of an access to two values in shared memory. */
    static final int LAST_OF_TWO_OFFSETS = 255;

    private final AmdgpuSelector selector;
    private final RegisterTable registers;
    private final AddressModes modes;
    private final MemoryOrdering ordering;

    MemorySelection(AmdgpuSelector selector) {
        this.selector = selector;
        registers = selector.registers();
        modes = new AddressModes(selector);
        ordering = new MemoryOrdering(selector.builder(), selector.chip);
    }

    /** The row for a generic address and one word, if the machine has the update. */
    static @Nullable Opcode updateOf(Instruction update) {
        return switch (AtomicUpdate.values()[(int) update.immediate(3)]) {
            case XCHG -> FLAT_SWAP_B32;
            case ADD -> FLAT_ADD_RTN_U32;
            case SUB -> FLAT_SUB_RTN_U32;
            case AND -> FLAT_AND_RTN_B32;
            case OR -> FLAT_OR_RTN_B32;
            case XOR -> FLAT_XOR_RTN_B32;
            case MIN -> FLAT_MIN_RTN_I32;
            case MAX -> FLAT_MAX_RTN_I32;
            case UMIN -> FLAT_MIN_RTN_U32;
            case UMAX -> FLAT_MAX_RTN_U32;
            case UINC_WRAP -> FLAT_INC_RTN_U32;
            case UDEC_WRAP -> FLAT_DEC_RTN_U32;
            default -> null;
        };
    }

    void fence(Instruction fence) {
        ordering.fence(Ordering.values()[(int) fence.immediate(0)], Scope.ofFence(fence));
    }

    void select(Instruction access) {
        ordering.before(access);
        switch (access.operation()) {
            case STORE -> store(access);
            case ATOMIC_UPDATE -> update(access);
            case COMPARE_EXCHANGE -> compareExchange(access);
            default -> load(access);
        }
        ordering.after(access);
    }

    /** Call lowering reaches stack arguments by addresses of one word, which name no address space. */
    private static int spaceOf(Instruction access, int addressIndex) {
        int space = access.access().addressSpace();
        if (space != AddressSpace.GENERIC && !AddressSpace.isSpecific(space)) {
            throw access.unsupported("the address space " + space + " is not supported on AMDGPU");
        }
        return space == AddressSpace.GENERIC && access.type(addressIndex) == I32 ? AddressSpace.PRIVATE : space;
    }

    private void load(Instruction load) {
        int size = load.access().size();
        boolean isSigned = load.operation() == Operation.SIGN_EXTENDING_LOAD;
        if (!selector.isVector(load.result())) {
            loadScalars(load, isSigned);
        } else if (takesTwoHalves(load)) {
            Opcode opcode = size == Long.BYTES ? DS_LOAD_TWO_B32 : DS_LOAD_TWO_B64;
            AddressModes.Parts address = addressOfHalves(load);
            emit(load, opcode, define(load.result()), address.lane(), offsetsOfHalves(address, size));
        } else {
            Opcode opcode = switch (size) {
                case 1 -> isSigned ? FLAT_LOAD_I8 : FLAT_LOAD_U8;
                case 2 -> isSigned ? FLAT_LOAD_I16 : FLAT_LOAD_U16;
                case 4 -> FLAT_LOAD_B32;
                case 8 -> FLAT_LOAD_B64;
                default -> FLAT_LOAD_B128;
            };
            access(load, opcode, 1, load.result(), Operand.NO_REGISTER);
        }
    }

    private void loadScalars(Instruction load, boolean isSigned) {
        int size = load.access().size();
        AddressModes.Parts address = modes.scalar(load.register(1));
        boolean isExtending = load.operation() != Operation.LOAD;
        int loaded = isExtending ? registers.createLike(load.result()) : load.result();
        Opcode opcode = size <= Banks.WORD_BYTES ? S_LOAD_B32 : size == Long.BYTES ? S_LOAD_B64 : S_LOAD_B128;
        emit(load, opcode, define(loaded), address.base(), immediate(address.offset()));
        if (isSigned) {
            selector.targetForRoot(size == 1 ? S_SEXT_I8 : S_SEXT_I16, use(loaded));
        } else if (isExtending) {
            selector.targetForRoot(S_AND_B32, use(loaded), immediate(Bits.mask(size * Byte.SIZE)));
        }
    }

    private void store(Instruction store) {
        int size = store.access().size();
        int value = store.register(0);
        if (takesTwoHalves(store)) {
            TupleWords words = selector.words;
            boolean ofWords = size == Long.BYTES;
            long first = use(ofWords ? words.word(value, 0) : words.pair(value, 0));
            long second = use(ofWords ? words.word(value, 1) : words.pair(value, 1));
            AddressModes.Parts address = addressOfHalves(store);
            emit(
                    store,
                    ofWords ? DS_STORE_TWO_B32 : DS_STORE_TWO_B64,
                    address.lane(),
                    first,
                    second,
                    offsetsOfHalves(address, size));
            return;
        }
        Opcode opcode = switch (size) {
            case 1 -> FLAT_STORE_B8;
            case 2 -> FLAT_STORE_B16;
            case 4 -> FLAT_STORE_B32;
            case 8 -> FLAT_STORE_B64;
            default -> FLAT_STORE_B128;
        };
        access(store, opcode, 1, Operand.NO_REGISTER, value);
    }

    /** Shared memory is slow at an address that is not aligned to the whole access. */
    private static boolean takesTwoHalves(Instruction instruction) {
        MemoryAccess access = instruction.access();
        return access.addressSpace() == AddressSpace.SHARED
                && access.size() >= Long.BYTES
                && 2 * access.alignment() == access.size();
    }

    private AddressModes.Parts addressOfHalves(Instruction access) {
        int half = access.access().size() / 2;
        return modes.shared(access.register(1), (LAST_OF_TWO_OFFSETS - 1) * half, half);
    }

    private static long offsetsOfHalves(AddressModes.Parts address, int size) {
        long first = address.offset() / (size / 2);
        return immediate(first | (first + 1) << Byte.SIZE);
    }

    private void update(Instruction update) {
        Opcode first = Objects.requireNonNull(updateOf(update));
        boolean isWide = update.type(0).bits() == Long.SIZE;
        if (first == FLAT_SWAP_B32) {
            access(update, isWide ? FLAT_SWAP_B64 : first, 1, update.result(), update.register(2));
            return;
        }
        boolean isUsed = registers.useCount(update.result()) > 0;
        Opcode opcode = TABLE.opcode(first.id() + (isWide ? TO_WIDE : 0) + (isUsed ? 0 : TO_WITHOUT_RESULT));
        access(update, opcode, 1, isUsed ? update.result() : Operand.NO_REGISTER, update.register(2));
    }

    private void compareExchange(Instruction exchange) {
        boolean isWide = exchange.type(0).bits() == Long.SIZE;
        int expected = exchange.register(3);
        int replacement = exchange.register(4);
        if (spaceOf(exchange, 2) == AddressSpace.SHARED) {
            AddressModes.Parts address = modes.shared(exchange.register(2));
            long first = use(selector.chip.isGfx11() ? replacement : expected);
            long second = use(selector.chip.isGfx11() ? expected : replacement);
            Opcode opcode = isWide ? DS_CMPSWAP_B64 : DS_CMPSWAP_B32;
            emit(
                    exchange,
                    opcode,
                    define(exchange.result()),
                    address.lane(),
                    first,
                    second,
                    immediate(address.offset()));
        } else {
            int both = selector.words.vectorTuple(exchange.type(0).withLanes(2), replacement, expected);
            access(exchange, isWide ? FLAT_CMPSWAP_B64 : FLAT_CMPSWAP_B32, 2, exchange.result(), both);
        }
        if (registers.useCount(exchange.register(1)) > 0) {
            int succeeded = selector.conditions.mask(exchange.result(), expected, Predicate.EQ.ordinal(), false);
            registers.replaceUses(exchange.register(1), succeeded);
        }
    }

    /** Makes the twin of a row for generic addresses that the access's address space needs. */
    private void access(Instruction access, Opcode flat, int addressIndex, int result, int data) {
        int space = spaceOf(access, addressIndex);
        int pointer = access.register(addressIndex);
        Opcode opcode = switch (space) {
            case AddressSpace.GENERIC -> flat;
            case AddressSpace.SHARED -> TABLE.twin(flat, IN_SHARED);
            case AddressSpace.PRIVATE -> TABLE.twin(flat, IN_SCRATCH);
            default -> TABLE.twin(flat, IN_GLOBAL);
        };

        AddressModes.Parts address = switch (space) {
            case AddressSpace.GENERIC -> modes.flat(pointer);
            case AddressSpace.SHARED -> modes.shared(pointer);
            case AddressSpace.PRIVATE -> modes.scratch(pointer);
            default -> modes.global(pointer);
        };
        long cache = immediate(ordering.cacheBits(access, result != Operand.NO_REGISTER));
        long[] operands = RuleSet.joined(
                result == Operand.NO_REGISTER ? new long[0] : new long[] {define(result)},
                data == Operand.NO_REGISTER ? new long[] {address.lane()} : new long[] {address.lane(), use(data)},
                new long[] {address.base(), immediate(address.offset()), cache});
        emit(access, Objects.requireNonNull(opcode), operands);
    }

    private void emit(Instruction access, Opcode opcode, long... operands) {
        selector.targetEffect(opcode, operands).setAttachment(access.access());
    }
}
