package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.ir.Ordering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.ShuffleMask;
import org.jspecify.annotations.Nullable;

/** Selects the moves between lanes, scalars and memory. A float is lane 0 of its register already. */
final class Aarch64Lanes {
    private static final long FIRST = immediate(0);

    private final Aarch64Selector selector;
    private final Builder builder;
    private final RegisterTable registers;

    Aarch64Lanes(Aarch64Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        registers = builder.function().registers();
    }

    private static long full(MachineType vector) {
        return immediate(Aarch64Shapes.full(vector));
    }

    /** The root's result: a lane of a register whose lanes are those of {@code vector}. */
    int extract(int source, MachineType vector, long lane) {
        MachineType type = selector.root().type(0);
        if (type.isFloat()) {
            return lane == 0
                    ? selector.lowBitsOf(source)
                    : selector.target(MOV_LANE, type, use(source), immediate(lane), full(vector));
        }
        boolean isDouble = vector.scalarBits() == Long.SIZE;
        return lane == 0 && vector.scalarBits() >= Integer.SIZE
                ? selector.target(isDouble ? FMOVXD : FMOVWS, type, use(source))
                : selector.target(isDouble ? UMOVX : UMOVW, type, use(source), immediate(lane), full(vector));
    }

    int insert(int vector, int value, long lane) {
        MachineType type = registers.type(vector);
        Instruction source = registers.definition(value);
        boolean starts = lane == 0 && registers.definition(vector).operation() == Operation.UNDEFINED;
        if (isLaneLoad(value, type) && starts) {
            int result = registers.create(type);
            selector.addresses.emit(Aarch64Addresses.simdLoad(source.access().size()), define(result), source);
            return result;
        } else if (isLaneLoad(value, type)) {
            return loading(source, LD1_LANE, type, use(vector), immediate(lane), pointer(source), full(type));
        } else if (isLaneOf(source, type)) {
            return selector.target(
                    VINS_LANE, type, use(vector), immediate(lane), use(source.register(1)), laneOf(source), full(type));
        } else if (type.isFloat()) {
            return starts
                    ? selector.lowBitsOf(value)
                    : selector.target(VINS_LANE, type, use(vector), immediate(lane), use(value), FIRST, full(type));
        }
        boolean isDouble = type.scalarBits() == Long.SIZE;
        return starts
                ? selector.target(isDouble ? FMOVDX : FMOVSW, type, use(value))
                : selector.target(isDouble ? VINSX : VINSW, type, use(vector), immediate(lane), use(value), full(type));
    }

    int splat(MachineType type, int value) {
        Instruction source = registers.definition(value);
        long shape = immediate(Aarch64Shapes.of(type));
        if (isLaneLoad(value, type)) {
            return loading(source, LD1R, type, pointer(source), shape);
        } else if (isLaneOf(source, type)) {
            return selector.target(VDUP_LANE, type, use(source.register(1)), laneOf(source), shape);
        }
        Opcode ofInteger = type.scalarBits() == Long.SIZE ? VDUPX : VDUPW;
        return selector.target(type.isFloat() ? VDUP_LANE : ofInteger, type, use(value), FIRST, shape);
    }

    /** The lane of its first operand that a splat or a shuffle of floats puts in every lane; -1 for any other value. */
    int repeatedLane(int vector) {
        Instruction definition = registers.definition(vector);
        if (definition.operation() == Operation.SPLAT) {
            return 0;
        }
        if (definition.operation() != Operation.SHUFFLE) {
            return -1;
        }
        ShuffleMask mask = ShuffleMask.of(definition);
        int lane = mask.firstDefined() < 0 ? -1 : mask.at(mask.firstDefined());
        boolean isInFirst = lane < Math.min(mask.length(), definition.type(1).lanes());
        return isInFirst && mask.matches(_ -> lane) ? lane : -1;
    }

    /** Whether a store takes exactly one lane of a vector. */
    boolean storesLane(Instruction store) {
        Instruction source = store.source(0);
        return source.operation() == Operation.EXTRACT_LANE
                && store.access().ordering() == Ordering.NOT_ATOMIC
                && store.access().size() == source.type(1).scalar().bytes()
                && selector.canAbsorb(source);
    }

    void storeLane(Instruction store) {
        Instruction source = store.source(0);
        if (laneOf(source) == FIRST) {
            selector.addresses.emit(Aarch64Addresses.simdStore(store.access().size()), use(source.register(1)), store);
        } else {
            selector.targetEffect(
                    ST1_LANE, use(source.register(1)), laneOf(source), pointer(store), full(source.type(1)));
        }
    }

    private boolean isLaneLoad(int value, MachineType vector) {
        return (selector.absorbs(value, Operation.LOAD) || selector.absorbs(value, Operation.ZERO_EXTENDING_LOAD))
                && registers.definition(value).access().size()
                        == vector.scalar().bytes();
    }

    private static boolean isLaneOf(Instruction source, MachineType vector) {
        return source.operation() == Operation.EXTRACT_LANE && source.type(1).scalarBits() == vector.scalarBits();
    }

    private long laneOf(Instruction extraction) {
        return immediate(registers.constantValue(extraction.register(2)));
    }

    private long pointer(Instruction access) {
        return use(selector.addresses.pointerOf(access));
    }

    private int loading(Instruction load, Opcode row, MachineType type, long... sources) {
        int result = selector.target(row, type, sources);
        registers.definition(result).setAttachment(load.access());
        return result;
    }

    /** The root's result: all lanes combined, by one instruction if there is one for so many, and else pair by pair. */
    int reduce(int vector, @Nullable Opcode acrossLanes, Opcode pairwise) {
        MachineType type = registers.type(vector);
        long shape = immediate(Aarch64Shapes.of(type));
        int combined = vector;
        if (acrossLanes != null && type.lanes() > 2) {
            combined = selector.target(acrossLanes, type, use(vector), shape);
        } else {
            for (int count = type.lanes(); count > 1; count /= 2) {
                combined = selector.target(pairwise, type, use(combined), use(combined), shape);
            }
        }
        return extract(combined, type, 0);
    }

    /** Each negative lane keeps the bit that stands for it, and the lanes are added. Sixteen bytes are added in pairs. */
    int signBits(int vector) {
        MachineType type = registers.type(vector);
        long[] weights = new long[type.lanes()];
        for (int lane = 0; lane < weights.length; lane++) {
            weights[lane] = 1L << (lane % Byte.SIZE);
        }
        boolean isMask = registers.definition(vector).operation() == Operation.COMPARE;
        int mask = isMask ? vector : selector.target(VCMLTz, type, use(vector), immediate(Aarch64Shapes.of(type)));
        int bits = builder.binary(Operation.AND, mask, builder.vectorConstant(type, weights));
        if (type.lanes() > Byte.SIZE) {
            long bytes = immediate(Aarch64Shapes.SIXTEEN_BYTES);
            int upper = selector.target(VEXT, type, use(bits), use(bits), immediate(Long.BYTES), bytes);
            bits = selector.target(VZIP1, I16.withLanes(Byte.SIZE), use(bits), use(upper), bytes);
        }
        return reduce(bits, VADDV, VADDP);
    }

    /** Counts the ones of each byte, and adds neighbours until the lanes are as wide as they were. */
    int countOnes(int vector) {
        MachineType type = registers.type(vector);
        int counts = selector.target(VCNT, type, use(vector), immediate(Aarch64Shapes.inBytes(type)));
        for (int laneBytes = 1; laneBytes < type.scalar().bytes(); laneBytes *= 2) {
            counts = selector.target(VUADDLP, type, use(counts), immediate(Aarch64Shapes.of(laneBytes, type.bytes())));
        }
        return counts;
    }
}
