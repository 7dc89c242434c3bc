package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.FIRST_VECTOR;
import static dev.lathe.conformance.gpu.device.ElementType.U32;

import dev.lathe.conformance.gpu.device.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The vector unit's instructions: how they read and write lanes and masks. {@link LaneFormulas} has the arithmetic. */
final class VectorSteps {
    /** A value for each lane, and where it goes. */
    private record LaneWork(WaveOperand value, VectorFields.Writer writer) {}

    private VectorSteps() {}

    static Consumer<Wavefront> decode(VectorFields fields) {
        if (fields.isComparison()) {
            return comparison(fields);
        }
        if (fields.isWideMultiplyAdd()) {
            return wideMultiplyAdd(fields);
        }
        return switch (fields.name.stem()) {
            case "nop" -> _ -> {};
            case "add_co", "sub_co", "subrev_co", "add_co_ci", "sub_co_ci", "subrev_co_ci" -> withCarry(fields);
            case "div_scale" -> divisionScale(fields);
            case "readlane", "readfirstlane" -> readLane(fields);
            case "writelane" -> writeLane(fields);
            case "swap" -> swap(fields);
            case "permlane64" -> exchangeHalves(fields);
            case "accvgpr_mov" ->
                PackedSteps.move(
                        fields.operands,
                        WaveRegisters.FIRST_ACCUMULATION + fields.result,
                        FIRST_VECTOR + fields.sources[0]);
            default -> {
                LaneWork work = laneWork(fields);
                yield wave -> wave.forActiveLanes(lane -> work.writer.write(wave, lane, work.value.read(wave, lane)));
            }
        };
    }

    /** Two operations in one instruction, which both read before either writes. */
    static Consumer<Wavefront> decodeDual(OperandDecoder operands) {
        int firstResult = operands.field(56, 8);
        int secondResult = (operands.field(49, 7) << 1) | (~firstResult & 1);
        LaneWork first = half(operands, operands.instruction.name, 0, firstResult);
        LaneWork second =
                half(operands, OpcodeTable.find(operands.family, "VOPD", operands.field(17, 5)), 32, secondResult);
        return together(first, second);
    }

    private static Consumer<Wavefront> together(LaneWork first, LaneWork second) {
        return wave -> wave.forActiveLanes(lane -> {
            long value = first.value.read(wave, lane);
            second.writer.write(wave, lane, second.value.read(wave, lane));
            first.writer.write(wave, lane, value);
        });
    }

    private static LaneWork half(OperandDecoder operands, OpcodeName name, int firstBit, int result) {
        VectorFields fields = new VectorFields(operands, name);
        fields.sources[0] = operands.field(firstBit, 9);
        fields.sources[1] = FIRST_VECTOR + operands.field(firstBit + 9, 8);
        fields.result = result;
        return laneWork(fields);
    }

    private static LaneWork laneWork(VectorFields fields) {
        ElementType type = fields.name.type();
        return switch (fields.name.stem()) {
            case "cndmask" -> {
                WaveOperand whenClear = fields.source(0, type);
                WaveOperand whenSet = fields.source(1, type);
                WaveOperand condition = maskBit(fields, fields.sources[2]);
                yield new LaneWork(
                        (wave, lane) -> (condition.read(wave, lane) != 0 ? whenSet : whenClear).read(wave, lane),
                        fields.writer(type));
            }
            case "mbcnt_lo", "mbcnt_hi" -> countLowerLanes(fields);
            case "div_fmas" -> {
                WaveOperand isScaled = maskBit(fields, WaveRegisters.VCC);
                WaveOperand scaled = LaneFormula.uniform(type, 3, DivisionHelpers.of(type)::scaledMultiplyAdd)
                        .applied(fields::source);
                WaveOperand plain =
                        LaneFormula.uniform(type, 3, type::fusedMultiplyAdd).applied(fields::source);
                yield new LaneWork(
                        (wave, lane) -> (isScaled.read(wave, lane) != 0 ? scaled : plain).read(wave, lane),
                        fields.writer(type));
            }
            default -> arithmetic(fields);
        };
    }

    private static LaneWork arithmetic(VectorFields fields) {
        switch (fields.name.stem()) {
            case "fmac" -> fields.accumulate();
            case "fmaak" -> fields.sources[2] = OperandDecoder.LITERAL;
            case "fmamk" -> {
                fields.sources[2] = fields.sources[1];
                fields.sources[1] = OperandDecoder.LITERAL;
            }
            default -> {}
        }
        LaneFormula formula = LaneFormulas.of(fields.name, fields.operands.instruction);
        return new LaneWork(formula.applied(fields::source), fields.writer(formula.result()));
    }

    /** Each lane's own bit of a mask. */
    private static WaveOperand maskBit(VectorFields fields, int code) {
        WaveOperand mask = fields.operands.maskSource(code);
        return (wave, lane) -> (mask.read(wave, lane) >>> lane) & 1;
    }

    private static LaneWork countLowerLanes(VectorFields fields) {
        int firstLane = fields.name.stem().endsWith("hi") ? 32 : 0;
        WaveOperand mask = fields.source(0, U32);
        WaveOperand addend = fields.source(1, U32);
        return new LaneWork(
                (wave, lane) -> Long.bitCount((mask.read(wave, lane) << firstLane) & ((1L << lane) - 1))
                        + addend.read(wave, lane),
                fields.writer(U32));
    }

    /** The mask of the active lanes where a value is not zero. */
    private static long gather(Wavefront wave, WaveOperand bit) {
        long[] mask = {0};
        wave.forActiveLanes(lane -> mask[0] |= bit.read(wave, lane) != 0 ? 1L << lane : 0);
        return mask[0];
    }

    private static Consumer<Wavefront> comparison(VectorFields fields) {
        WaveOperand holds = LaneFormulas.comparison(fields.name).applied(fields::source);
        boolean setsExec = fields.name.stem().startsWith("cmpx");
        WaveOperand none = new WaveOperand.Null();
        WaveOperand exec = setsExec ? fields.operands.maskDestination(WaveRegisters.EXEC) : none;
        WaveOperand result = setsExec && fields.operands.family == IsaFamily.RDNA3
                ? none
                : fields.operands.maskDestination(fields.maskResult);
        return wave -> {
            long mask = gather(wave, holds);
            result.write(wave, 0, mask);
            exec.write(wave, 0, mask);
        };
    }

    /** An operation that gives a value and a bit of a mask in each lane. */
    private static Consumer<Wavefront> withMaskResult(
            VectorFields fields, ElementType type, WaveOperand value, WaveOperand bit) {
        VectorFields.Writer writer = fields.writer(type);
        WaveOperand maskResult = fields.operands.maskDestination(fields.maskResult);
        return wave -> {
            long mask = gather(wave, bit);
            wave.forActiveLanes(lane -> writer.write(wave, lane, value.read(wave, lane)));
            maskResult.write(wave, 0, mask);
        };
    }

    private static Consumer<Wavefront> withCarry(VectorFields fields) {
        String stem = fields.name.stem();
        int first = stem.startsWith("subrev") ? 1 : 0;
        int sign = stem.startsWith("add") ? 1 : -1;
        WaveOperand a = fields.source(first, U32);
        WaveOperand b = fields.source(1 - first, U32);
        WaveOperand carry = stem.endsWith("ci") ? maskBit(fields, fields.sources[2]) : new WaveOperand.Null();
        WaveOperand exact = (wave, lane) -> a.read(wave, lane) + sign * (b.read(wave, lane) + carry.read(wave, lane));
        return withMaskResult(fields, U32, exact, exact.mapped(value -> value >> 32));
    }

    private static Consumer<Wavefront> wideMultiplyAdd(VectorFields fields) {
        ElementType wide = fields.name.resultType();
        List<ElementType> types = List.of(fields.name.type(), fields.name.type(), wide);
        WaveOperand sum = new LaneFormula(wide, types, (a, b, c) -> a * b + c).applied(fields::source);
        WaveOperand carry = new LaneFormula(wide, types, (a, b, c) -> Long.compareUnsigned(a * b + c, c) < 0 ? 1 : 0)
                .applied(fields::source);
        return withMaskResult(fields, wide, sum, carry);
    }

    private static Consumer<Wavefront> divisionScale(VectorFields fields) {
        ElementType type = fields.name.type();
        DivisionHelpers helpers = DivisionHelpers.of(type);
        return withMaskResult(
                fields,
                type,
                LaneFormula.uniform(type, 3, helpers::scale).applied(fields::source),
                LaneFormula.uniform(
                                type, 3, (_, divisor, dividend) -> helpers.scalesQuotient(divisor, dividend) ? 1 : 0)
                        .applied(fields::source));
    }

    private static WaveOperand laneSelector(VectorFields fields) {
        if (WaveRegisters.isScalar(fields.sources[1])) {
            fields.operands.instruction.laneSelector.set(fields.sources[1]);
        }
        WaveOperand selector = fields.source(1, U32);
        return (wave, _) -> selector.read(wave, 0) & (wave.size - 1);
    }

    private static Consumer<Wavefront> readLane(VectorFields fields) {
        WaveOperand source = fields.source(0, U32);
        WaveOperand lane = fields.name.stem().equals("readlane")
                ? laneSelector(fields)
                : (wave, _) -> Long.numberOfTrailingZeros(wave.mask(WaveRegisters.EXEC)) % 64;
        WaveOperand result = fields.operands.destination(fields.result, U32);
        return wave -> result.write(wave, 0, source.read(wave, (int) lane.read(wave, 0)));
    }

    private static Consumer<Wavefront> writeLane(VectorFields fields) {
        WaveOperand source = fields.source(0, U32);
        WaveOperand lane = laneSelector(fields);
        VectorFields.Writer writer = fields.writer(U32);
        return wave -> writer.write(wave, (int) lane.read(wave, 0), source.read(wave, 0));
    }

    /** Each active lane reads its counterpart in the other half of the wave. A wave of 32 has none, and does nothing. */
    private static Consumer<Wavefront> exchangeHalves(VectorFields fields) {
        WaveOperand source = fields.source(0, U32);
        VectorFields.Writer writer = fields.writer(U32);
        return wave -> {
            if (wave.size == 64) {
                long[] values = new long[wave.size];
                Arrays.setAll(values, lane -> source.read(wave, lane ^ 32));
                wave.forActiveLanes(lane -> writer.write(wave, lane, values[lane]));
            }
        };
    }

    private static Consumer<Wavefront> swap(VectorFields fields) {
        ElementType type = fields.name.type();
        LaneWork forth = new LaneWork(fields.source(0, type), fields.writer(type));
        int other = fields.sources[0] - FIRST_VECTOR;
        fields.sources[0] = FIRST_VECTOR + fields.result;
        fields.result = other;
        return together(forth, new LaneWork(fields.source(0, type), fields.writer(type)));
    }
}
