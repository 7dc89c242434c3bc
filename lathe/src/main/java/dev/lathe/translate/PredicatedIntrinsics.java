package dev.lathe.translate;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * The {@code llvm.vp} intrinsics in which it matters that a lane is off, by its mask or by lying past the explicit
 * length. In all others such a lane is poison, so they are their plain namesakes.
 */
final class PredicatedIntrinsics {
    private final IntrinsicCall call;
    private final Translation translation;
    private final Builder builder;
    private final int length;

    PredicatedIntrinsics(IntrinsicCall call) {
        this.call = call;
        translation = call.translation;
        builder = call.builder;
        length = call.argument(call.argumentCount() - 1);
    }

    void translate() {
        switch (call.name()) {
            case "vp.load", "vp.gather", "experimental.vp.strided.load" ->
                call.setResult(new MaskedMemory(call)
                        .load(addresses(0, call.type()), active(), builder.undefined(call.type())));
            case "vp.store", "vp.scatter", "experimental.vp.strided.store" ->
                new MaskedMemory(call).store(call.argument(0), addresses(1, builder.type(call.argument(0))), active());
            default -> call.setResult(compute(call.argument(0), call.type()));
        }
    }

    private int compute(int first, MachineType type) {
        return switch (call.name()) {
            case "vp.select", "vp.merge" -> builder.select(withinLength(first), call.argument(1), call.argument(2));
            case "vp.icmp", "vp.fcmp" ->
                builder.compare(call.predicate(2, builder.type(first).isFloat()), first, call.argument(1));
            case "vp.trunc", "vp.ptrtoint" -> builder.resize(Operation.ZERO_EXTEND, type, translation.asInteger(first));
            case "vp.inttoptr" -> builder.bitcast(type, builder.resize(Operation.ZERO_EXTEND, type.asInteger(), first));
            case "vp.sdiv", "vp.udiv", "vp.srem", "vp.urem" ->
                builder.binary(
                        call.intrinsic.operation(),
                        first,
                        builder.select(active(), call.argument(1), builder.constant(type, 1)));
            case "vp.cttz.elts" -> firstNonzeroLane(first);
            case "experimental.vp.reverse" -> reverse(first);
            case "experimental.vp.splice" -> splice(first, call.argument(1), call.argument(4));
            default -> reduce(first, call.argument(1));
        };
    }

    private int active() {
        return withinLength(call.argument(call.argumentCount() - 2));
    }

    private int withinLength(int mask) {
        call.require(builder.type(mask).isVector(), "needs a vector");
        MachineType numbers = builder.type(mask).withScalar(MachineType.I32);
        int within = builder.compare(
                Predicate.ULT, translation.lanes.numbers(numbers), translation.lanes.spread(length, numbers));
        return builder.binary(Operation.AND, mask, within);
    }

    private IntUnaryOperator addresses(int argument, MachineType type) {
        int pointer = call.argument(argument);
        if (builder.type(pointer).isVector()) {
            return lane -> translation.lanes.get(pointer, lane);
        }
        MachineType integer = builder.type(pointer).asInteger();
        int stride = call.name().contains("strided")
                ? builder.resize(Operation.SIGN_EXTEND, integer, call.argument(argument + 1))
                : builder.constant(integer, MaskedMemory.laneSize(type));
        return lane ->
                builder.binary(Operation.POINTER_ADD, pointer, builder.binaryWith(Operation.MULTIPLY, stride, lane));
    }

    private int reduce(int start, int vector) {
        int mask = active();
        int total = start;
        for (int lane = 0; lane < builder.type(vector).lanes(); lane++) {
            int combined =
                    call.apply(call.intrinsic.operation(), call.type(), total, translation.lanes.get(vector, lane));
            total = builder.select(translation.lanes.get(mask, lane), combined, total);
        }
        return total;
    }

    private int firstNonzeroLane(int vector) {
        int nonzero = builder.compare(Predicate.NE, vector, builder.constant(builder.type(vector), 0));
        int found = builder.binary(Operation.AND, nonzero, active());
        int result = builder.resize(Operation.ZERO_EXTEND, call.type(), length);
        for (int lane = builder.type(vector).lanes() - 1; lane >= 0; lane--) {
            result = builder.select(translation.lanes.get(found, lane), builder.constant(call.type(), lane), result);
        }
        return result;
    }

    private int reverse(int vector) {
        int[] lanes = new int[call.type().lanes()];
        Arrays.setAll(lanes, lane -> laneAt(vector, builder.binaryWith(Operation.ADD, length, -1L - lane)));
        return translation.lanes.join(lanes);
    }

    /** A negative offset counts back from the end of the first vector's active lanes. */
    private int splice(int first, int second, int firstLength) {
        long offset = call.immediate(2);
        int[] lanes = new int[call.type().lanes()];
        int start = offset < 0 ? firstLength : builder.constant(MachineType.I32, 0);
        for (int lane = 0; lane < lanes.length; lane++) {
            int index = builder.binaryWith(Operation.ADD, start, offset + lane);
            lanes[lane] = builder.select(
                    builder.compare(Predicate.ULT, index, firstLength),
                    laneAt(first, index),
                    laneAt(second, builder.binary(Operation.SUBTRACT, index, firstLength)));
        }
        return translation.lanes.join(lanes);
    }

    private int laneAt(int vector, int index) {
        return translation.lanes.extract(vector, translation.asWord(index));
    }
}
