package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.ElementType;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Moves, selections, comparisons and conversions, which exist for every type. */
final class PtxMoveSteps {
    /** Each comparison is at the index that is the set of outcomes for which it holds. */
    private static final List<String> COMPARISONS =
            List.of("", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu");

    private static final Map<String, String> UNSIGNED_NAMES = Map.of("lo", "lt", "ls", "le", "hi", "gt", "hs", "ge");

    private PtxMoveSteps() {}

    static Consumer<PtxThread> decode(PtxStatement statement) {
        ElementType type = statement.takeType();
        return switch (statement.opcode) {
            case "mov" ->
                move(statement.operand(0).members(), statement.operand(1).members(), type);
            case "selp" -> statement.computing((a, b, condition) -> condition != 0 ? a : b);
            case "setp" -> comparison(statement, type);
            default -> {
                LongUnaryOperator conversion = conversion(statement, type, statement.takeType());
                yield statement.computing((a, _, _) -> type.extend(conversion.applyAsLong(a)));
            }
        };
    }

    /** Either side may be a list of the value's parts, the lowest first. */
    private static Consumer<PtxThread> move(List<PtxTerm> results, List<PtxTerm> sources, ElementType type) {
        int sourceBits = type.bits() / sources.size();
        int resultBits = type.bits() / results.size();
        return thread -> {
            long value = 0;
            for (int i = 0; i < sources.size(); i++) {
                value |= (sources.get(i).read(thread) & (-1L >>> (64 - sourceBits))) << (i * sourceBits);
            }
            for (int i = 0; i < results.size(); i++) {
                results.get(i).write(thread, value >>> (i * resultBits));
            }
        };
    }

    private static Consumer<PtxThread> comparison(PtxStatement statement, ElementType type) {
        String name = statement.takeFirst(word -> COMPARISONS.contains(word) || UNSIGNED_NAMES.containsKey(word));
        int holdsFor = COMPARISONS.indexOf(UNSIGNED_NAMES.getOrDefault(name, name));
        if (holdsFor == 0) {
            throw statement.unknown();
        }
        LongUnaryOperator input = statement.take("ftz") ? type::flush : value -> value;
        LongBinaryOperator combination = switch (statement.takeOneOf("and", "or", "xor")) {
            case "and" -> (a, b) -> a & b;
            case "or" -> (a, b) -> a | b;
            default -> (a, b) -> a ^ b;
        };
        return statement.computing((a, b, other) -> {
            int outcome = type.outcome(input.applyAsLong(a), input.applyAsLong(b));
            return combination.applyAsLong((outcome & holdsFor) != 0 ? 1 : 0, other);
        });
    }

    private static LongUnaryOperator conversion(PtxStatement statement, ElementType to, ElementType from) {
        boolean saturates = statement.take("sat");
        if (!from.isFloat() && !to.isFloat()) {
            return value -> saturates ? to.saturate(from.extend(value)) : from.extend(value);
        }
        statement.take("rn");
        LongUnaryOperator plain =
                from.isFloat() ? fromFloat(statement, to, from) : value -> to.fromInteger(from, value);
        return saturates && to.isFloat() ? plain.andThen(to::clampToUnit) : plain;
    }

    private static LongUnaryOperator fromFloat(PtxStatement statement, ElementType to, ElementType from) {
        DoubleUnaryOperator rounding = switch (statement.takeOneOf("rni", "rzi", "rmi", "rpi")) {
            case "rni" -> Math::rint;
            case "rzi" -> value -> value < 0 ? Math.ceil(value) : Math.floor(value);
            case "rmi" -> Math::floor;
            case "rpi" -> Math::ceil;
            default -> value -> value;
        };
        boolean flushes = statement.take("ftz");
        return value -> {
            long source = flushes && from == ElementType.F32 ? from.flush(value) : value;
            long result = to.fromDouble(rounding.applyAsDouble(from.toDouble(source)));
            return flushes && to == ElementType.F32 ? to.flush(result) : result;
        };
    }
}
