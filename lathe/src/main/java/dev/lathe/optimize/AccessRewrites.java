package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;

/** The part of the {@link Combiner} that changes loads, stores and block moves. All that come here are plain. */
final class AccessRewrites {
    private final Workbench bench;
    private final RegisterTable registers;
    private final Builder builder;
    private final DemandedBits demandedBits;

    AccessRewrites(Workbench bench) {
        this.bench = bench;
        this.registers = bench.registers;
        this.builder = bench.builder;
        this.demandedBits = new DemandedBits(bench);
    }

    void simplify(Instruction access) {
        switch (access.operation()) {
            case STORE -> store(access);
            case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET -> blockMove(access);
            default -> {}
        }
    }

    private void store(Instruction store) {
        Instruction value = store.source(0);
        int storedBits = store.access().size() * Byte.SIZE;
        if (value.operation() == Operation.UNDEFINED) {
            bench.erase(store);
        } else if (value.operation() == Operation.BITCAST
                && isInterchangeable(value)
                && storedBits == value.type(0).bits()) {
            bench.setOperand(store, 0, value.register(1));
        } else if (storedBits < store.type(0).bits() && !store.type(0).isVector()) {
            demandedBits.simplifyOperand(store, 0, Bits.mask(storedBits));
        } else if (copiesPiecemeal(value, store)) {
            long size = Operand.use(builder.constant(
                    bench.legality.addressType(), store.access().size()));
            builder.emit(
                    Operation.MEMORY_MOVE,
                    store.operand(1),
                    value.operand(1),
                    size,
                    Operand.immediate(store.access().alignment()),
                    Operand.immediate(value.access().alignment()));
            bench.erase(store);
        }
    }

    /** Whether a word would be put together from small loads, only to be taken apart again for small stores. */
    private boolean copiesPiecemeal(Instruction load, Instruction store) {
        MachineType type = store.type(0);
        return bench.isEarly()
                && load.next() == store
                && isWholeLoad(load)
                && type.bits() <= bench.legality.wordType().bits()
                && needsPieces(
                        type, Math.max(load.access().alignment(), store.access().alignment()))
                && registers.hasOneUse(load.result())
                && (load.access().addressSpace() | store.access().addressSpace()) == 0;
    }

    private boolean needsPieces(MachineType type, long alignment) {
        return !bench.legality.allowsAccess(type, alignment);
    }

    /** Whether memory can be accessed as either type of a bitcast alike. */
    private boolean isInterchangeable(Instruction bitcast) {
        return bench.isEarly() && isWholeBytes(bitcast.type(0)) && isWholeBytes(bitcast.type(1));
    }

    private boolean isWholeBytes(MachineType type) {
        return bench.legality.isLegal(type)
                && type.scalarBits() >= Byte.SIZE
                && type.scalarBits() <= Long.SIZE
                && bench.legality.allowsAccess(type, 1);
    }

    /** A block that one register holds becomes a load and a store, which the other passes understand better. */
    private void blockMove(Instruction move) {
        if (!bench.isEarly() || !registers.isConstant(move.register(2))) {
            return;
        }
        long size = registers.constantValue(move.register(2));
        boolean fills = move.operation() == Operation.MEMORY_SET;
        if (size == 0) {
            bench.erase(move);
            return;
        }
        if (!Bits.isPowerOfTwo(size)
                || size > bench.legality.wordType().bytes()
                || size < 0
                || (fills && !registers.isConstant(move.register(1)))) {
            return;
        }
        MachineType type = MachineType.integer((int) size * Byte.SIZE);
        if (move.type(0).addressSpace() != 0 || (!fills && move.type(1).addressSpace() != 0)) {
            return;
        }
        if (!fills && needsPieces(type, Math.max(move.immediate(3), move.immediate(4)))) {
            return;
        }
        int value = fills
                ? builder.constant(type, repeated(registers.constantValue(move.register(1))))
                : builder.load(type, move.register(1), MemoryAccess.of((int) size, move.immediate(4)));
        builder.store(value, move.register(0), MemoryAccess.of((int) size, move.immediate(3)));
        bench.erase(move);
    }

    /** A byte in every byte of a word. */
    private static long repeated(long value) {
        return (value & 0xff) * 0x0101010101010101L;
    }

    /** A load that gives the instruction's value directly, or {@link Operand#NO_REGISTER}. */
    int absorbLoads(Instruction instruction) {
        return switch (instruction.operation()) {
            case OR -> bench.isEarly() ? ByteGathering.combine(instruction, bench) : NO_REGISTER;
            case BITCAST -> {
                boolean retypes = isWholeLoad(instruction.source(1))
                        && registers.hasOneUse(instruction.register(1))
                        && isInterchangeable(instruction);
                yield retypes ? reload(instruction.source(1), Operation.LOAD, instruction.type(0)) : NO_REGISTER;
            }
            case ZERO_EXTEND -> extendingLoad(instruction, Operation.ZERO_EXTENDING_LOAD);
            case SIGN_EXTEND -> extendingLoad(instruction, Operation.SIGN_EXTENDING_LOAD);
            default -> NO_REGISTER;
        };
    }

    private static boolean isWholeLoad(Instruction load) {
        return load.operation() == Operation.LOAD
                && !load.hasSideEffects()
                && load.access().size() * Byte.SIZE == load.type(0).bits();
    }

    /** The load's other users get the low part of the wider value. */
    private int extendingLoad(Instruction extension, Operation kind) {
        Instruction load = extension.source(1);
        MachineType wide = extension.type(0);
        MachineType narrow = extension.type(1);
        boolean extendsAlready = load.operation() == kind && !load.hasSideEffects();
        if (bench.isEarly()
                || !(extendsAlready || isWholeLoad(load))
                || !bench.legality.isLegal(
                        kind, wide, MachineType.integer(load.access().size() * Byte.SIZE))
                || !bench.canMake(Operation.TRUNCATE, narrow, wide)) {
            return NO_REGISTER;
        }
        int value = reload(load, kind, wide);
        if (!registers.hasOneUse(load.result())) {
            bench.replace(load, builder.convert(Operation.TRUNCATE, narrow, value));
        }
        return value;
    }

    private int reload(Instruction load, Operation kind, MachineType type) {
        return builder.before(load).load(kind, type, load.register(1), load.access());
    }
}
