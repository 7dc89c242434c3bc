package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.TernaryFunction;
import java.util.function.Consumer;

/** Arithmetic and logic on integers and predicates. */
final class PtxIntegerSteps {
    private PtxIntegerSteps() {}

    static Consumer<PtxThread> decode(PtxStatement statement) {
        ElementType type = statement.takeType();
        return switch (statement.opcode) {
            case "add", "addc", "sub", "subc", "mad", "madc" -> sum(statement, type);
            case "bfi" -> insertField(statement, type);
            case "lop3" -> lookUpLogic(statement);
            default -> statement.computing(formula(statement, type));
        };
    }

    private static TernaryFunction formula(PtxStatement statement, ElementType type) {
        int bits = type.bits();
        return switch (statement.opcode) {
            case "mul" -> product(statement, type);
            case "div" -> (a, b, _) -> quotient(type, a, b);
            case "rem" -> (a, b, _) -> a - quotient(type, a, b) * b;
            case "neg" -> (a, _, _) -> -a;
            case "abs" -> (a, _, _) -> Math.abs(type.extend(a));
            case "min" -> (a, b, _) -> type.min(a, b);
            case "max" -> (a, b, _) -> type.max(a, b);
            case "and" -> (a, b, _) -> a & b;
            case "or" -> (a, b, _) -> a | b;
            case "xor" -> (a, b, _) -> a ^ b;
            case "not" -> (a, _, _) -> ~a;
            case "shl" -> (a, b, _) -> ElementType.U32.truncate(b) >= bits ? 0 : a << b;
            case "shr" -> (a, b, _) -> type.shiftRight(a, ElementType.U32.truncate(b));
            case "shf" -> funnelShift(statement);
            case "popc" -> (a, _, _) -> Long.bitCount(type.truncate(a));
            case "clz" -> (a, _, _) -> Long.numberOfLeadingZeros(type.truncate(a)) - (64 - bits);
            case "brev" -> (a, _, _) -> Long.reverse(a) >>> (64 - bits);
            case "bfe" -> (a, b, c) -> type.extractField(a, (int) b & 255, (int) c & 255);
            case "prmt" -> PtxIntegerSteps::permute;
            default -> throw statement.unknown();
        };
    }

    private static TernaryFunction product(PtxStatement statement, ElementType type) {
        return switch (statement.takeOneOf("lo", "hi", "wide")) {
            case "lo" -> (a, b, _) -> a * b;
            case "hi" -> (a, b, _) -> type.multiplyHigh(a, b);
            case "wide" -> (a, b, _) -> type.extend(a) * type.extend(b);
            default -> throw statement.unknown();
        };
    }

    /** A sum or a difference, which may take the thread's carry in and may leave one there. */
    private static Consumer<PtxThread> sum(PtxStatement statement, ElementType type) {
        boolean isProduct = statement.opcode.startsWith("mad");
        boolean subtracts = statement.opcode.startsWith("sub");
        boolean takesCarry = statement.opcode.endsWith("c");
        boolean givesCarry = statement.take("cc");
        TernaryFunction first = isProduct ? product(statement, type) : (a, _, _) -> a;
        PtxTerm a = statement.operand(1);
        PtxTerm b = statement.operand(2);
        PtxTerm second = statement.operand(isProduct ? 3 : 2);
        PtxTerm result = statement.operand(0);
        return thread -> {
            long left = first.of(a.read(thread), b.read(thread), 0);
            long right = second.read(thread);
            long carry = takesCarry && thread.carry ? 1 : 0;
            long total = subtracts ? left - right - carry : left + right + carry;
            if (givesCarry) {
                int order = Long.compareUnsigned(type.truncate(total), type.truncate(left));
                thread.carry = (subtracts ? order > 0 : order < 0) || (order == 0 && carry == 1);
            }
            result.write(thread, total);
        };
    }

    /** A division by zero gives some value, and no fault. */
    private static long quotient(ElementType type, long a, long b) {
        if (type.truncate(b) == 0) {
            return -1;
        }
        return type.isSigned() ? type.extend(a) / type.extend(b) : Long.divideUnsigned(type.extend(a), type.extend(b));
    }

    private static TernaryFunction funnelShift(PtxStatement statement) {
        boolean isLeft = statement.takeOneOf("l", "r").equals("l");
        boolean wraps = statement.takeOneOf("wrap", "clamp").equals("wrap");
        return (low, high, amount) -> {
            long distance = wraps ? amount & 31 : Math.min(ElementType.U32.truncate(amount), 32);
            long pair = (high << 32) | ElementType.U32.truncate(low);
            return isLeft ? (pair << distance) >>> 32 : pair >>> distance;
        };
    }

    private static Consumer<PtxThread> insertField(PtxStatement statement, ElementType type) {
        return thread -> {
            long position = statement.operand(3).read(thread) & 255;
            long length = statement.operand(4).read(thread) & 255;
            long mask = position >= type.bits() ? 0 : (length >= 64 ? -1 : (1L << length) - 1) << position;
            long field = statement.operand(1).read(thread) << position;
            statement
                    .operand(0)
                    .write(thread, (field & mask) | (statement.operand(2).read(thread) & ~mask));
        };
    }

    private static Consumer<PtxThread> lookUpLogic(PtxStatement statement) {
        return thread -> {
            long table = statement.operand(4).read(thread);
            long result = 0;
            for (int row = 0; row < 8; row++) {
                long matching = -((table >> row) & 1);
                for (int input = 0; input < 3; input++) {
                    long value = statement.operand(3 - input).read(thread);
                    matching &= ((row >> input) & 1) != 0 ? value : ~value;
                }
                result |= matching;
            }
            statement.operand(0).write(thread, result);
        };
    }

    private static long permute(long low, long high, long selectors) {
        long pair = (high << 32) | ElementType.U32.truncate(low);
        long result = 0;
        for (int i = 0; i < 4; i++) {
            long selector = selectors >> (4 * i);
            byte chosen = (byte) (pair >> (8 * (selector & 7)));
            result |= (((selector & 8) != 0 ? chosen >> 7 : chosen) & 255L) << (8 * i);
        }
        return result;
    }
}
