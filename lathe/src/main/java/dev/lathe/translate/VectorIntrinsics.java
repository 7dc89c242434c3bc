package dev.lathe.translate;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Reductions, and the intrinsics that rearrange or count the lanes of vectors. */
final class VectorIntrinsics {
    private static final String MISFIT = "has vectors of the wrong lengths";

    private final IntrinsicCall call;
    private final Translation translation;
    private final Builder builder;

    VectorIntrinsics(IntrinsicCall call) {
        this.call = call;
        translation = call.translation;
        builder = call.builder;
    }

    void translate() {
        if (call.name().startsWith("vector.deinterleave")) {
            deinterleave(call.argument(0));
        } else if (call.name().startsWith("vector.interleave")) {
            call.setResult(interleave(call.arguments()));
        } else if (call.name().startsWith("vector.reduce.")) {
            call.setResult(reduce(call.argument(call.argumentCount() - 1)));
        } else {
            call.setResult(compute(call.type()));
        }
    }

    private int compute(MachineType type) {
        int lanes = type.lanes();
        return switch (call.name()) {
            case "stepvector" -> steps(type);
            case "vector.reverse" -> pick(call.argument(0), lanes, lane -> lanes - 1 - lane);
            case "vector.extract" -> slice(call.argument(0), call.immediate(1, 0, lanesOf(0) - lanes), lanes);
            case "vector.insert" ->
                insert(call.argument(0), call.argument(1), call.immediate(2, 0, lanes - lanesOf(1)));
            case "vector.splice" -> splice(Math.floorMod(call.immediate(2, -lanes, lanes - 1), lanes));
            case "vector.splice.left" -> splice(call.immediate(2, 0, lanes));
            case "vector.splice.right" -> splice(lanes - call.immediate(2, 0, lanes));
            case "vector.partial.reduce.add", "vector.partial.reduce.fadd" -> reducePartly(lanes);
            case "get.active.lane.mask" -> activeLanes(call.argument(0), call.argument(1));
            case "loop.dependence.war.mask" -> independentLanes(false);
            case "loop.dependence.raw.mask" -> independentLanes(true);
            case "experimental.cttz.elts" -> leadingZeroLanes(call.argument(0));
            case "experimental.get.vector.length" -> vectorLength(call.argument(0));
            case "experimental.vector.extract.last.active" -> lastActive(call.argument(0), call.argument(1));
            case "experimental.vector.compress" -> compress(call.argument(0), call.argument(1));
            case "experimental.vector.match" -> match(call.argument(0), call.argument(1));
            case "matrix.transpose" -> transpose(call.immediate(1, 1, lanes), call.immediate(2, 1, lanes));
            default -> multiplyMatrices(call.immediate(2, 1, lanes), call.immediate(4, 1, lanes));
        };
    }

    private int lanesOf(int argument) {
        return builder.type(call.argument(argument)).lanes();
    }

    /** A float sum or product starts from a value, and keeps the order of the lanes unless it may reassociate. */
    private int reduce(int vector) {
        call.require(builder.type(vector).isVector(), "needs a vector");
        Operation operation = call.intrinsic.operation();
        MachineType type = call.type();
        if (call.argumentCount() == 2 && (call.flags() & Flags.ALLOW_REASSOCIATION) == 0) {
            int total = call.argument(0);
            for (int lane = 0; lane < builder.type(vector).lanes(); lane++) {
                total = call.apply(operation, type, total, translation.lanes.get(vector, lane));
            }
            return total;
        }
        int total = builder.value(Operation.REDUCE, type, call.flags(), use(vector), immediate(operation.ordinal()));
        return call.argumentCount() == 2 ? call.apply(operation, type, call.argument(0), total) : total;
    }

    private int reducePartly(int lanes) {
        call.require(lanesOf(1) % lanes == 0, MISFIT);
        int total = call.argument(0);
        for (int start = 0; start < lanesOf(1); start += lanes) {
            total = call.apply(call.intrinsic.operation(), call.type(), total, slice(call.argument(1), start, lanes));
        }
        return total;
    }

    private int pick(int vector, int count, IntUnaryOperator source) {
        return pick(vector, builder.undefined(builder.type(vector)), count, source);
    }

    private int pick(int first, int second, int count, IntUnaryOperator source) {
        int[] lanes = new int[count];
        Arrays.setAll(lanes, source);
        return translation.lanes.shuffle(first, second, lanes);
    }

    private int slice(int vector, int start, int count) {
        return pick(vector, count, lane -> start + lane);
    }

    private int splice(int start) {
        return pick(call.argument(0), call.argument(1), lanesOf(0), lane -> start + lane);
    }

    private int insert(int whole, int part, int start) {
        int lanes = builder.type(whole).lanes();
        int count = builder.type(part).lanes();
        int padded = pick(part, lanes, lane -> lane < count ? lane : -1);
        return pick(whole, padded, lanes, lane -> lane >= start && lane < start + count ? lanes + lane - start : lane);
    }

    private int interleave(int[] parts) {
        int count = builder.type(parts[0]).lanes();
        call.require(call.type().lanes() == count * parts.length, MISFIT);
        int joined = builder.undefined(call.type());
        for (int index = 0; index < parts.length; index++) {
            joined = insert(joined, parts[index], index * count);
        }
        return pick(joined, call.type().lanes(), lane -> lane % parts.length * count + lane / parts.length);
    }

    private void deinterleave(int vector) {
        List<Types.Field> fields = translation.types.fieldsOf(call.instruction.type());
        int count = fields.getFirst().type().lanes();
        call.require(builder.type(vector).lanes() == count * fields.size(), MISFIT);
        int[] parts = new int[fields.size()];
        Arrays.setAll(parts, index -> pick(vector, count, lane -> lane * parts.length + index));
        call.setResults(parts);
    }

    private int steps(MachineType type) {
        call.require(type.isVector(), "needs a vector");
        return translation.lanes.numbers(type);
    }

    /** Sets the lanes whose number is below {@code count}. */
    private int firstLanes(int count) {
        call.require(call.type().scalar() == MachineType.I1, "must give a mask");
        MachineType counts = call.type()
                .withScalar(MachineType.integer(Math.max(builder.type(count).bits(), Integer.SIZE)));
        int limit = builder.convert(Operation.ZERO_EXTEND, counts.scalar(), count);
        return builder.compare(Predicate.ULT, steps(counts), translation.lanes.spread(limit, counts));
    }

    private int activeLanes(int base, int limit) {
        call.require(builder.type(base) == builder.type(limit), "has the wrong type");
        return firstLanes(builder.binary(Operation.UNSIGNED_SUBTRACT_SATURATING, limit, base));
    }

    /** The lanes that fit into the distance between two pointers; all of them if the accesses cannot conflict. */
    private int independentLanes(boolean eitherDirection) {
        int first = translation.asWord(translation.asInteger(call.argument(0)));
        int second = translation.asWord(translation.asInteger(call.argument(1)));
        int distance = builder.binary(Operation.SUBTRACT, second, first);
        distance = eitherDirection ? builder.unary(Operation.ABSOLUTE, distance) : distance;
        int count = builder.binaryWith(Operation.SIGNED_DIVIDE, distance, call.immediate(2, 1, Integer.MAX_VALUE));
        int unrelated = builder.compare(Predicate.SLE, count, translation.word(0));
        return firstLanes(builder.select(unrelated, translation.word(-1), count));
    }

    private int leadingZeroLanes(int vector) {
        MachineType type = builder.type(vector);
        call.require(type.isVector(), "needs a vector");
        int nonzero = builder.compare(Predicate.NE, vector, builder.constant(type, 0));
        int bits = builder.bitcast(MachineType.integer(type.lanes()), nonzero);
        return builder.resize(Operation.ZERO_EXTEND, call.type(), builder.unary(Operation.COUNT_TRAILING_ZEROS, bits));
    }

    private int vectorLength(int remaining) {
        if (call.isSet(2)) {
            throw new UnsupportedInputException(null, "scalable vectors are not supported");
        }
        MachineType wide = MachineType.integer(Math.max(builder.type(remaining).bits(), Integer.SIZE));
        int length = builder.binaryWith(
                Operation.UNSIGNED_MINIMUM,
                builder.convert(Operation.ZERO_EXTEND, wide, remaining),
                call.immediate(1, 1, Integer.MAX_VALUE));
        return builder.convert(Operation.TRUNCATE, call.type(), length);
    }

    private int lastActive(int vector, int mask) {
        int result = call.argument(2);
        for (int lane = 0; lane < builder.type(vector).lanes(); lane++) {
            result = builder.select(translation.lanes.get(mask, lane), translation.lanes.get(vector, lane), result);
        }
        return result;
    }

    private int compress(int vector, int mask) {
        int result = call.argument(2);
        int count = translation.word(0);
        for (int lane = 0; lane < builder.type(vector).lanes(); lane++) {
            int active = translation.lanes.get(mask, lane);
            result = builder.select(
                    active, translation.lanes.insert(result, translation.lanes.get(vector, lane), count), result);
            count = builder.binary(Operation.ADD, count, translation.asWord(active));
        }
        return result;
    }

    private int match(int vector, int needles) {
        int found = builder.truth(call.type(), false);
        for (int lane = 0; lane < builder.type(needles).lanes(); lane++) {
            int needle = translation.lanes.spread(translation.lanes.get(needles, lane), builder.type(vector));
            found = builder.binary(Operation.OR, found, builder.compare(Predicate.EQ, vector, needle));
        }
        return builder.binary(Operation.AND, found, call.argument(2));
    }

    /** A matrix is its columns, one after the other. */
    private int transpose(int rows, int columns) {
        call.require((long) rows * columns == lanesOf(0), MISFIT);
        return pick(call.argument(0), rows * columns, lane -> lane % columns * rows + lane / columns);
    }

    /** Sums the outer products of the left matrix's columns and the right one's rows. */
    private int multiplyMatrices(int rows, int columns) {
        MachineType type = call.type();
        int inner = call.immediate(3, 1, lanesOf(0));
        call.require(
                (long) rows * columns == type.lanes()
                        && (long) rows * inner == lanesOf(0)
                        && (long) inner * columns == lanesOf(1)
                        && !type.isPointer(),
                MISFIT);
        int total = Operand.NO_REGISTER;
        for (int index = 0; index < inner; index++) {
            int step = index;
            int left = pick(call.argument(0), type.lanes(), lane -> step * rows + lane % rows);
            int right = pick(call.argument(1), type.lanes(), lane -> lane / rows * inner + step);
            int product = call.apply(type.isFloat() ? Operation.FLOAT_MULTIPLY : Operation.MULTIPLY, type, left, right);
            Operation sum = type.isFloat() ? Operation.FLOAT_ADD : Operation.ADD;
            total = index == 0 ? product : call.apply(sum, type, total, product);
        }
        return total;
    }
}
