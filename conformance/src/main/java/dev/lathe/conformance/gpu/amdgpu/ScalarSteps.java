package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.device.ElementType.U32;

import dev.lathe.conformance.gpu.device.ElementType;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;

/** The scalar unit's arithmetic, comparisons and jumps. */
final class ScalarSteps {
    /** Gives the result, and may set the condition code. */
    @FunctionalInterface
    private interface Formula {
        long of(Wavefront wave, long a, long b);
    }

    private static final Set<String> WITH_NARROW_SECOND_SOURCE =
            Set.of("lshl", "lshr", "ashr", "bfe", "bfm", "bitcmp0", "bitcmp1");

    private ScalarSteps() {}

    static Consumer<Wavefront> decodeBinary(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        WaveOperand a = operands.source(operands.field(0, 8), name.stem().equals("bfm") ? U32 : name.type());
        return step(
                operands.destination(operands.field(16, 7), name.resultType()),
                a,
                second(operands),
                binary(operands, name.stem()));
    }

    private static WaveOperand second(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        return operands.source(
                operands.field(8, 8), WITH_NARROW_SECOND_SOURCE.contains(name.stem()) ? U32 : name.type());
    }

    private static Consumer<Wavefront> step(WaveOperand result, WaveOperand a, WaveOperand b, Formula formula) {
        return wave -> result.write(wave, 0, formula.of(wave, a.read(wave, 0), b.read(wave, 0)));
    }

    private static Formula binary(OperandDecoder operands, String stem) {
        ElementType type = operands.instruction.name.type();
        int distanceMask = type.bits() - 1;
        return switch (stem) {
            case "add" -> (wave, a, b) -> checked(wave, type, type.extend(a) + type.extend(b));
            case "sub" -> (wave, a, b) -> checked(wave, type, type.extend(a) - type.extend(b));
            case "addc" -> (wave, a, b) -> checked(wave, type, a + b + (wave.scc ? 1 : 0));
            case "subb" -> (wave, a, b) -> checked(wave, type, a - b - (wave.scc ? 1 : 0));
            case "lshl1_add", "lshl2_add", "lshl3_add", "lshl4_add" ->
                (wave, a, b) -> checked(wave, type, (a << (stem.charAt(4) - '0')) + b);
            case "min" -> (wave, a, b) -> first(wave, type.compare(a, b) < 0, a, b);
            case "max" -> (wave, a, b) -> first(wave, type.compare(a, b) > 0, a, b);
            case "cselect" -> (wave, a, b) -> wave.scc ? a : b;
            case "mul" -> (_, a, b) -> a * b;
            case "mul_hi" -> (_, a, b) -> type.multiplyHigh(a, b);
            case "bfm" -> (_, a, b) -> ((1L << (a & distanceMask)) - 1) << (b & distanceMask);
            case "pack_ll" -> (_, a, b) -> (a & 0xffff) | (b << 16);
            case "pack_lh" -> (_, a, b) -> (a & 0xffff) | (b & ~0xffff);
            case "pack_hh" -> (_, a, b) -> (a >>> 16) | (b & ~0xffff);
            case "lshl" -> testing(type, (a, b) -> a << (b & distanceMask));
            case "lshr" -> testing(type, (a, b) -> a >>> (b & distanceMask));
            case "ashr" -> testing(type, (a, b) -> type.extend(a) >> (b & distanceMask));
            case "bfe" -> testing(type, (a, b) -> type.extractField(a, (int) b & distanceMask, (int) (b >> 16) & 127));
            default -> testing(type, logic(operands, stem));
        };
    }

    private static LongBinaryOperator logic(OperandDecoder operands, String stem) {
        return switch (stem) {
            case "and" -> (a, b) -> a & b;
            case "or" -> (a, b) -> a | b;
            case "xor" -> (a, b) -> a ^ b;
            case "nand" -> (a, b) -> ~(a & b);
            case "nor" -> (a, b) -> ~(a | b);
            case "xnor" -> (a, b) -> ~(a ^ b);
            case "and_not0" -> (a, b) -> ~a & b;
            case "or_not0" -> (a, b) -> ~a | b;
            case "and_not1" -> (a, b) -> a & ~b;
            case "or_not1" -> (a, b) -> a | ~b;
            default -> throw operands.instruction.unknown();
        };
    }

    /** The condition code tells whether the exact result fits: that is a carry, a borrow or an overflow. */
    private static long checked(Wavefront wave, ElementType type, long exact) {
        wave.scc = type.extend(exact) != exact;
        return exact;
    }

    private static long first(Wavefront wave, boolean isFirst, long a, long b) {
        wave.scc = isFirst;
        return isFirst ? a : b;
    }

    /** The condition code tells whether the result has any bit set. */
    private static Formula testing(ElementType type, LongBinaryOperator operator) {
        return (wave, a, b) -> {
            long result = operator.applyAsLong(a, b);
            wave.scc = type.truncate(result) != 0;
            return result;
        };
    }

    static Consumer<Wavefront> decodeUnary(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        WaveOperand none = new WaveOperand.Null();
        int destination = operands.field(16, 7);
        boolean setsBit = name.stem().startsWith("bitset");
        WaveOperand result = name.stem().equals("setpc") ? none : operands.destination(destination, name.resultType());
        WaveOperand a =
                name.stem().equals("getpc") ? none : operands.source(operands.field(0, 8), setsBit ? U32 : name.type());
        return step(result, a, setsBit ? operands.source(destination, name.type()) : none, unary(operands));
    }

    private static Formula unary(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        ElementType type = name.type();
        return switch (name.stem()) {
            case "mov", "sext" -> (_, a, _) -> type.extend(a);
            case "not" -> testing(type, (a, _) -> ~a);
            case "abs" -> testing(type, (a, _) -> Math.abs(type.extend(a)));
            case "bcnt1" -> testing(type, (a, _) -> Long.bitCount(a));
            case "brev" -> (_, a, _) -> Long.reverse(a) >>> (64 - type.bits());
            case "ctz", "clz", "cls" -> (_, a, _) -> LaneFormulas.findBit(name, a);
            case "bitset0" -> (_, bit, old) -> old & ~(1L << (bit & (type.bits() - 1)));
            case "bitset1" -> (_, bit, old) -> old | (1L << (bit & (type.bits() - 1)));
            case "getpc" -> (wave, _, _) -> wave.next;
            case "setpc", "swappc" ->
                (wave, target, _) -> {
                    long following = wave.next;
                    wave.next = target;
                    return following;
                };
            default -> saveExec(operands, type);
        };
    }

    private static Formula saveExec(OperandDecoder operands, ElementType type) {
        Formula update =
                testing(type, logic(operands, operands.instruction.name.stem().replace("_saveexec", "")));
        WaveOperand exec = operands.destination(WaveRegisters.EXEC, type);
        return (wave, a, _) -> {
            long saved = exec.read(wave, 0);
            exec.write(wave, 0, update.of(wave, a, saved));
            return saved;
        };
    }

    static Consumer<Wavefront> decodeComparison(OperandDecoder operands) {
        return compare(
                operands, operands.source(operands.field(0, 8), operands.instruction.name.type()), second(operands));
    }

    private static Consumer<Wavefront> compare(OperandDecoder operands, WaveOperand a, WaveOperand b) {
        OpcodeName name = operands.instruction.name;
        if (name.stem().startsWith("bitcmp")) {
            int wanted = name.stem().endsWith("1") ? 1 : 0;
            return wave -> wave.scc =
                    ((a.read(wave, 0) >>> (b.read(wave, 0) & (name.type().bits() - 1))) & 1) == wanted;
        }
        int holdsFor = OpcodeTable.FLOAT_CONDITIONS.indexOf(
                name.stem().substring(name.stem().indexOf('_') + 1));
        return wave -> wave.scc = (name.type().outcome(a.read(wave, 0), b.read(wave, 0)) & holdsFor) != 0;
    }

    static Consumer<Wavefront> decodeWithImmediate(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        int register = operands.field(16, 7);
        long value = U32.truncate(name.type().isSigned() ? operands.signedField(0, 16) : operands.field(0, 16));
        WaveOperand immediate = (_, _) -> value;
        return switch (name.stem()) {
            case "movk" -> step(operands.destination(register, U32), immediate, immediate, (_, a, _) -> a);
            case "addk", "mulk" ->
                step(
                        operands.destination(register, U32),
                        operands.source(register, U32),
                        immediate,
                        binary(operands, name.stem().substring(0, 3)));
            case "waitcnt_vscnt" -> {
                if (register != OperandDecoder.NULL) {
                    throw operands.instruction.unknown();
                }
                yield wave -> wave.waits.waitFor(WaitTracker.Counter.VECTOR_STORES, (int) value);
            }
            default -> compare(operands, operands.source(register, U32), immediate);
        };
    }
}
