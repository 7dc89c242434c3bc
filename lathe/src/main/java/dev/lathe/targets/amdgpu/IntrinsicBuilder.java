package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;

import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Scope;
import dev.lathe.simt.IntrinsicCalls;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.PortableIntrinsic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds calls of AMD's intrinsics, and out of them the portable ones and the casts between address spaces. */
final class IntrinsicBuilder {
    /** Offsets among the arguments that the runtime adds. Each has an entry for every axis. */
    static final int GROUP_COUNTS = 0;

    static final int GROUP_SIZES = 12;

    /** The null pointer of shared and of private memory, where 0 is a real address. */
    private static final long NARROW_NULL = -1;

    private static final int HALF_WAVE = 32;

    private final AmdgpuTarget target;
    private final Builder builder;

    IntrinsicBuilder(AmdgpuTarget target, Builder builder) {
        this.target = target;
        this.builder = builder;
    }

    /** An access to memory that the runtime has filled before the launch. */
    static MemoryAccess constantAccess(MachineType type, long alignment) {
        return new MemoryAccess(type.bytes(), alignment, AddressSpace.CONSTANT, false, Ordering.NOT_ATOMIC, "", true);
    }

    /** The value at a byte address, given the aligned word that it lies in. */
    static int partOfWord(Builder builder, int word, long address, MachineType type) {
        int shifted = builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, word, address % Banks.WORD_BYTES * Byte.SIZE);
        return builder.bitcast(type, builder.resize(Operation.ZERO_EXTEND, MachineType.integer(type.bits()), shifted));
    }

    /** The name lacks {@code llvm.amdgcn.}. */
    int call(String name, @Nullable MachineType type, int... arguments) {
        return IntrinsicCalls.emit(target, builder, AmdgpuIntrinsics.PREFIX + name, type, arguments);
    }

    int input(WaveInput input) {
        return IntrinsicCalls.emit(target, builder, input.intrinsic(), input.type());
    }

    /** Calls one of {@link AmdgpuIntrinsics#BY_WORDS} on each word of its first argument. */
    int byWords(String name, int... arguments) {
        MachineType type = builder.type(arguments[0]);
        int count = Math.ceilDiv(type.bits(), Banks.WORD_BITS);
        MachineType bits = MachineType.integer(type.bits());
        MachineType padded = MachineType.integer(count * Banks.WORD_BITS);
        int whole = builder.resize(Operation.ZERO_EXTEND, padded, builder.bitcast(bits, arguments[0]));
        int result = builder.constant(padded, 0);
        for (int word = 0; word < count; word++) {
            long position = (long) word * Banks.WORD_BITS;
            int[] own = arguments.clone();
            own[0] = builder.resize(
                    Operation.ZERO_EXTEND, I32, builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, whole, position));
            int part = builder.resize(Operation.ZERO_EXTEND, padded, call(name + I32, I32, own));
            result = builder.binary(Operation.OR, result, builder.binaryWith(Operation.SHIFT_LEFT, part, position));
        }
        return builder.bitcast(type, builder.resize(Operation.ZERO_EXTEND, bits, result));
    }

    int portable(PortableIntrinsic intrinsic, int[] arguments) {
        return switch (intrinsic) {
            case THREAD_ID_X, THREAD_ID_Y, THREAD_ID_Z ->
                input(List.of(WaveInput.THREAD_X, WaveInput.THREAD_Y, WaveInput.THREAD_Z)
                        .get(intrinsic.axis()));
            case GROUP_ID_X, GROUP_ID_Y, GROUP_ID_Z ->
                input(List.of(WaveInput.GROUP_X, WaveInput.GROUP_Y, WaveInput.GROUP_Z)
                        .get(intrinsic.axis()));
            case GROUP_SIZE_X, GROUP_SIZE_Y, GROUP_SIZE_Z -> hidden(I16, GROUP_SIZES, intrinsic.axis());
            case GROUP_COUNT_X, GROUP_COUNT_Y, GROUP_COUNT_Z -> hidden(I32, GROUP_COUNTS, intrinsic.axis());
            case LANE_ID -> laneId();
            case WAVE_SIZE -> builder.constant(I32, target.chip().waveSize());
            case BARRIER -> barrier();
            case SHUFFLE -> shuffle(arguments[0], arguments[1]);
            case BALLOT -> call("ballot.i64", I64, arguments);
        };
    }

    private int hidden(MachineType type, int offset, int axis) {
        int address = builder.offset(input(WaveInput.HIDDEN_POINTER), offset + (long) axis * type.bytes());
        return builder.resize(
                Operation.ZERO_EXTEND, I32, builder.load(type, address, constantAccess(type, type.bytes())));
    }

    private int laneId() {
        int all = builder.constant(I32, -1);
        int low = call("mbcnt.lo", I32, all, builder.constant(I32, 0));
        return target.chip().isWave32() ? low : call("mbcnt.hi", I32, all, low);
    }

    private int barrier() {
        fence(Ordering.RELEASE);
        call("s.barrier", null);
        fence(Ordering.ACQUIRE);
        return Operand.NO_REGISTER;
    }

    private void fence(Ordering ordering) {
        builder.emit(Operation.FENCE, Operand.immediate(ordering.ordinal()), Operand.immediate(Scope.GROUP.ordinal()));
    }

    /** gfx11 permutes within each half of a wave of 64, so a value of the other half is fetched from a swapped copy. */
    private int shuffle(int value, int lane) {
        int address = builder.binaryWith(Operation.SHIFT_LEFT, lane, 2);
        int near = call("ds.bpermute", I32, address, value);
        if (!target.chip().isGfx11() || target.chip().isWave32()) {
            return near;
        }
        int far = call("ds.bpermute", I32, address, call("permlane64.i32", I32, value));
        int crosses = builder.binaryWith(Operation.AND, builder.binary(Operation.XOR, lane, laneId()), HALF_WAVE);
        return builder.select(builder.compare(Predicate.EQ, crosses, builder.constant(I32, 0)), near, far);
    }

    /** A generic address of shared or private memory is its own 32 bits within a window. */
    int castAddress(int pointer, MachineType type) {
        MachineType source = builder.type(pointer);
        if (source.bits() == type.bits()) {
            return builder.bitcast(type, pointer);
        }
        int bits = builder.bitcast(source.asInteger(), pointer);
        int converted = builder.resize(Operation.ZERO_EXTEND, type.asInteger(), bits);
        boolean narrows = type.bits() < source.bits();
        if (!narrows) {
            converted = builder.binary(Operation.OR, converted, window(source.addressSpace()));
        }
        if (!pointsIntoObject(pointer)) {
            int isNull = builder.compare(
                    Predicate.EQ, bits, builder.constant(source.asInteger(), narrows ? 0 : NARROW_NULL));
            converted =
                    builder.select(isNull, builder.constant(type.asInteger(), narrows ? NARROW_NULL : 0), converted);
        }
        return builder.bitcast(type, converted);
    }

    private boolean pointsIntoObject(int pointer) {
        Operation origin = builder.function().registers().definition(pointer).operation();
        return origin == Operation.FRAME_ADDRESS || origin == Operation.SYMBOL_ADDRESS;
    }

    /** The generic address at which an address space begins. The low word of its register is not valid. */
    private int window(int space) {
        int register = call(space == AddressSpace.SHARED ? "shared.window" : "private.window", I64);
        return builder.binaryWith(Operation.AND, register, -1L << Banks.WORD_BITS);
    }

    int isInWindow(int pointer, int space) {
        int high = builder.binaryWith(Operation.AND, builder.bitcast(I64, pointer), -1L << Banks.WORD_BITS);
        return builder.compare(Predicate.EQ, high, window(space));
    }
}
