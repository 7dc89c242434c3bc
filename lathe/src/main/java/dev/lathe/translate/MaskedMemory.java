package dev.lathe.translate;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** The intrinsics that access memory lane by lane. A lane that is masked off is branched around, so it cannot fault. */
final class MaskedMemory {
    private final IntrinsicCall call;
    private final Translation translation;
    private final Builder builder;
    private long alignment = 1;
    private boolean isVolatile;

    MaskedMemory(IntrinsicCall call) {
        this.call = call;
        translation = call.translation;
        builder = call.builder;
    }

    void translate() {
        int last = call.argumentCount() - 1;
        switch (call.name()) {
            case "masked.load", "masked.gather", "masked.expandload" -> {
                int mask = call.argument(last - 1);
                call.setResult(load(addresses(0, call.type(), mask), mask, call.argument(last)));
            }
            case "masked.store", "masked.scatter", "masked.compressstore" -> {
                int value = call.argument(0);
                int mask = call.argument(last);
                store(value, addresses(1, builder.type(value), mask), mask);
            }
            case "matrix.column.major.load" ->
                call.setResult(
                        load(matrixAddresses(0, call.type()), allLanes(call.type()), builder.undefined(call.type())));
            case "matrix.column.major.store" -> {
                MachineType type = builder.type(call.argument(0));
                store(call.argument(0), matrixAddresses(1, type), allLanes(type));
            }
            default -> histogram(call.argument(0), call.argument(1), call.argument(2));
        }
    }

    private int allLanes(MachineType type) {
        return builder.truth(type.withScalar(MachineType.I1), true);
    }

    /** Gives the address of each lane, and notes how well all of them are aligned. */
    private IntUnaryOperator addresses(int argument, MachineType type, int mask) {
        int pointer = call.argument(argument);
        alignment = call.argumentCount() == 4 ? Math.max(call.immediate(argument + 1), 1) : call.alignment(argument);
        if (builder.type(pointer).isVector()) {
            return lane -> translation.lanes.get(pointer, lane);
        }
        int size = laneSize(type);
        alignment = Bits.alignmentAt(alignment, size);
        if (call.name().equals("masked.load") || call.name().equals("masked.store")) {
            return lane -> builder.offset(pointer, (long) lane * size);
        }
        int[] packed = new int[type.lanes()];
        packed[0] = pointer;
        for (int lane = 1; lane < packed.length; lane++) {
            packed[lane] = advance(packed[lane - 1], isActive(mask, lane - 1), size);
        }
        return lane -> packed[lane];
    }

    private IntUnaryOperator matrixAddresses(int argument, MachineType type) {
        int pointer = call.argument(argument);
        int stride = call.argument(argument + 1);
        int rows = call.immediate(argument + 3, 1, type.lanes());
        call.require(rows * call.immediate(argument + 4) == type.lanes(), "has a vector of the wrong length");
        long size = laneSize(type);
        isVolatile = call.isSet(argument + 2);
        return lane -> builder.offset(advance(pointer, stride, lane / rows * size), lane % rows * size);
    }

    private int advance(int pointer, int count, long size) {
        int wide = builder.resize(Operation.ZERO_EXTEND, builder.type(pointer).asInteger(), count);
        return builder.binary(Operation.POINTER_ADD, pointer, builder.binaryWith(Operation.MULTIPLY, wide, size));
    }

    static int laneSize(MachineType type) {
        if (type.scalarBits() % Byte.SIZE != 0) {
            throw new UnsupportedInputException(null, "a masked access to lanes of part of a byte is not supported");
        }
        return type.scalar().bytes();
    }

    /** Machines move a whole mask to an integer register faster than one lane of it. */
    private int isActive(int mask, int lane) {
        int lanes = builder.type(mask).lanes();
        if (translation.registers.isLeaf(mask) || lanes == 1 || lanes > Long.SIZE) {
            return translation.lanes.get(mask, lane);
        }
        int bits = translation.asWord(builder.bitcast(MachineType.integer(lanes), mask));
        return builder.compare(Predicate.NE, builder.binaryWith(Operation.AND, bits, 1L << lane), translation.word(0));
    }

    private int[] activeLanes(int mask) {
        int[] conditions = new int[builder.type(mask).lanes()];
        Arrays.setAll(conditions, lane -> isActive(mask, lane));
        return conditions;
    }

    int load(IntUnaryOperator addresses, int mask, int otherwise) {
        MachineType element = builder.type(otherwise).scalar();
        int[] conditions = activeLanes(mask);
        int result = otherwise;
        for (int index = 0; index < conditions.length; index++) {
            int lane = index;
            int before = result;
            result = new Detours(translation)
                    .computeIf(
                            conditions[lane],
                            () -> translation.lanes.insert(
                                    before, loadLane(element, addresses.applyAsInt(lane)), translation.word(lane)),
                            before);
        }
        return result;
    }

    void store(int value, IntUnaryOperator addresses, int mask) {
        forActiveLanes(mask, lane -> storeLane(translation.lanes.get(value, lane), addresses.applyAsInt(lane)));
    }

    private void histogram(int pointers, int amount, int mask) {
        call.require(builder.type(pointers).isVector(), "needs a vector");
        forActiveLanes(mask, lane -> {
            int address = translation.lanes.get(pointers, lane);
            int old = loadLane(builder.type(amount), address);
            storeLane(builder.binary(call.intrinsic.operation(), old, amount), address);
        });
    }

    private void forActiveLanes(int mask, IntConsumer action) {
        int[] conditions = activeLanes(mask);
        for (int index = 0; index < conditions.length; index++) {
            int lane = index;
            new Detours(translation).runIf(conditions[lane], () -> action.accept(lane));
        }
    }

    private int loadLane(MachineType type, int address) {
        return builder.load(type, address, accessOf(address, type));
    }

    private void storeLane(int value, int address) {
        builder.store(value, address, accessOf(address, builder.type(value)));
    }

    private MemoryAccess accessOf(int address, MachineType type) {
        return call.access(address, type.bytes(), alignment, isVolatile, Ordering.NOT_ATOMIC);
    }
}
