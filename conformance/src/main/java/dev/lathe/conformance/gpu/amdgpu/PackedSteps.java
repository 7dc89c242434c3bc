package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.FIRST_ACCUMULATION;
import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.FIRST_VECTOR;
import static dev.lathe.conformance.gpu.device.ElementType.F16;
import static dev.lathe.conformance.gpu.device.ElementType.F32;
import static dev.lathe.conformance.gpu.device.ElementType.U32;
import static dev.lathe.conformance.gpu.device.ElementType.U64;

import dev.lathe.conformance.gpu.device.ElementType;
import java.util.function.Consumer;

/** The format VOP3P: two operations in each lane, mixed precision, and moves of accumulation registers. */
final class PackedSteps {
    private PackedSteps() {}

    static Consumer<Wavefront> decode(OperandDecoder operands) {
        int result = operands.field(0, 8);
        return switch (operands.instruction.name.stem()) {
            case "accvgpr_read" -> move(operands, FIRST_VECTOR + result, FIRST_VECTOR + sourceCode(operands, 0));
            case "accvgpr_write" -> move(operands, FIRST_ACCUMULATION + result, sourceCode(operands, 0));
            case "fma_mix", "fma_mixlo", "fma_mixhi" -> mixed(operands);
            default -> pair(operands);
        };
    }

    static Consumer<Wavefront> move(OperandDecoder operands, int to, int from) {
        return eachLane(operands.destination(to, U32), operands.source(from, U32));
    }

    private static Consumer<Wavefront> eachLane(WaveOperand result, WaveOperand value) {
        return wave -> wave.forActiveLanes(lane -> result.write(wave, lane, value.read(wave, lane)));
    }

    private static int sourceCode(OperandDecoder operands, int index) {
        return operands.field(32 + 9 * index, 9);
    }

    /** The bit of {@code op_sel}, or of {@code op_sel_hi} for the upper result, that belongs to a source. */
    private static boolean selectsHigh(OperandDecoder operands, int index, boolean forUpper) {
        return operands.flag(!forUpper ? 11 + index : index == 2 ? 14 : 59 + index);
    }

    private static Consumer<Wavefront> pair(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        ElementType type = name.type();
        WaveOperand lower;
        WaveOperand upper;
        if (name.stem().equals("pk_mov")) {
            lower = element(operands, 0, false, type);
            upper = element(operands, 1, false, type);
        } else {
            OpcodeName single = new OpcodeName(name.shown(), name.stem().substring("pk_".length()), name.types());
            LaneFormula formula = LaneFormulas.of(single, operands.instruction);
            lower = clamped(
                    operands, type, formula.applied((index, source) -> element(operands, index, false, source)));
            upper = clamped(operands, type, formula.applied((index, source) -> element(operands, index, true, source)));
        }
        return eachLane(
                operands.destination(FIRST_VECTOR + operands.field(0, 8), type.bits() == 32 ? U64 : U32),
                (wave, lane) -> type.truncate(lower.read(wave, lane)) | (upper.read(wave, lane) << type.bits()));
    }

    private static WaveOperand element(OperandDecoder operands, int index, boolean forUpper, ElementType type) {
        int code = sourceCode(operands, index);
        boolean isConstant = code >= WaveRegisters.SCALAR_COUNT && code < FIRST_VECTOR;
        WaveOperand both = operands.source(code, type.bits() == 32 && !isConstant ? U64 : type);
        long flipped = operands.flag(forUpper ? 8 + index : 61 + index) ? type.signBit() : 0;
        return both.part(selectsHigh(operands, index, forUpper) ? type.bits() : 0, type)
                .mapped(value -> value ^ flipped);
    }

    private static WaveOperand clamped(OperandDecoder operands, ElementType type, WaveOperand value) {
        return operands.flag(15) ? value.mapped(type.isFloat() ? type::clampToUnit : type::saturate) : value;
    }

    /** Here {@code op_sel_hi} says that a source is a half, and {@code neg_hi} takes its absolute value. */
    private static Consumer<Wavefront> mixed(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        WaveOperand sum = LaneFormula.uniform(F32, 3, F32::fusedMultiplyAdd).applied((index, _) -> {
            ElementType type = selectsHigh(operands, index, true) ? F16 : F32;
            int shift = type == F16 && selectsHigh(operands, index, false) ? 16 : 0;
            long cleared = operands.field(8 + index, 1) * F32.signBit();
            long flipped = operands.field(61 + index, 1) * F32.signBit();
            return operands.source(sourceCode(operands, index), type)
                    .mapped(value -> (F32.fromDouble(type.toDouble(value >>> shift)) & ~cleared) ^ flipped);
        });
        operands.instruction.shiftsResult = name.stem().endsWith("hi");
        WaveOperand result = operands.destination(FIRST_VECTOR + operands.field(0, 8), U32)
                .part(operands.instruction.shiftsResult ? 16 : 0, name.type());
        return eachLane(
                result,
                clamped(operands, name.type(), sum.mapped(value -> name.type().fromDouble(F32.toDouble(value)))));
    }
}
