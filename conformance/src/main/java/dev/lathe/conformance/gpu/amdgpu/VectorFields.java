package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.FIRST_VECTOR;
import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.VCC;

import dev.lathe.conformance.gpu.device.ElementType;
import java.util.Arrays;
import java.util.Set;

/** The operands and modifiers of a vector operation, from whichever encoding it came in. */
final class VectorFields {
    private static final Set<String> WITH_SCALAR_RESULT_TOO =
            Set.of("add_co", "sub_co", "subrev_co", "add_co_ci", "sub_co_ci", "subrev_co_ci", "div_scale");
    private static final int WHOLE = 6;
    private static final int RESULT = 3;

    final OperandDecoder operands;
    final OpcodeName name;

    /** The codes of the sources. A short encoding's third source, if it has one, is the mask in {@code vcc}. */
    final int[] sources = {0, 0, VCC};

    /** The number of the register for the result, without its kind. */
    int result;

    int maskResult = VCC;
    boolean clamps;

    private int absolute;
    private int negated;
    private int highHalves;
    private int outputScale;

    /** On RDNA 3 a short encoding names the upper half of a register by the top bit of its number. */
    private boolean namesHalves;

    private boolean keepsOtherHalf;

    /** The byte or half that SDWA selects of each source and of the result. */
    private final int[] parts = {WHOLE, WHOLE, WHOLE, WHOLE};

    private int signedParts;
    private int unusedBitsRule;

    VectorFields(OperandDecoder operands, OpcodeName name) {
        this.operands = operands;
        this.name = name;
        keepsOtherHalf = operands.family == IsaFamily.RDNA3;
    }

    static VectorFields ofShort(OperandDecoder operands) {
        VectorFields fields = new VectorFields(operands, operands.instruction.name);
        fields.sources[0] = operands.field(0, 9);
        fields.sources[1] = FIRST_VECTOR + operands.field(9, 8);
        fields.result = operands.field(17, 8);
        fields.namesHalves = operands.family == IsaFamily.RDNA3;
        return fields;
    }

    static VectorFields ofSdwa(OperandDecoder operands) {
        VectorFields fields = ofShort(operands);
        fields.sources[0] = FIRST_VECTOR + operands.field(32, 8);
        for (int i = 0; i < 2; i++) {
            int first = 48 + 8 * i;
            fields.parts[i] = operands.field(first, 3);
            fields.signedParts |= operands.field(first + 3, 1) << i;
            fields.negated |= operands.field(first + 4, 1) << i;
            fields.absolute |= operands.field(first + 5, 1) << i;
            fields.sources[i] -= operands.flag(first + 7) ? FIRST_VECTOR : 0;
        }
        if (fields.isComparison()) {
            fields.maskResult = operands.flag(47) ? operands.field(40, 7) : VCC;
        } else {
            fields.parts[RESULT] = operands.field(40, 3);
            fields.unusedBitsRule = operands.field(43, 2);
            fields.clamps = operands.flag(45);
            fields.outputScale = operands.field(46, 2);
        }
        return fields;
    }

    /** Reads VOP3. On CDNA 3 the 16-bit operations that have no shorter form are those that keep the other half. */
    static VectorFields ofLong(OperandDecoder operands, boolean hasNoShortForm) {
        VectorFields fields = new VectorFields(operands, operands.instruction.name);
        Arrays.setAll(fields.sources, index -> operands.field(32 + 9 * index, 9));
        fields.result = operands.field(0, 8);
        fields.clamps = operands.flag(15);
        fields.outputScale = operands.field(59, 2);
        fields.negated = operands.field(61, 3);
        fields.keepsOtherHalf |= hasNoShortForm && !fields.name.stem().endsWith("legacy");
        if (WITH_SCALAR_RESULT_TOO.contains(fields.name.stem()) || fields.isWideMultiplyAdd()) {
            fields.maskResult = operands.field(8, 7);
        } else {
            fields.maskResult = fields.result;
            fields.absolute = operands.field(8, 3);
            fields.highHalves = operands.field(11, 4);
        }
        return fields;
    }

    boolean isComparison() {
        return name.stem().startsWith("cmp");
    }

    boolean isWideMultiplyAdd() {
        return name.stem().equals("mad") && name.resultType().bits() == 64;
    }

    WaveOperand source(int index, ElementType type) {
        int code = sources[index];
        boolean isHigh = ((highHalves >> index) & 1) != 0;
        if (namesHalves && type.bits() == 16 && code >= FIRST_VECTOR + 128) {
            code -= 128;
            isHigh = true;
        }
        WaveOperand operand = operands.source(code, type);
        if (parts[index] != WHOLE) {
            operand = part(operand, parts[index], ((signedParts >> index) & 1) != 0);
        }
        if (isHigh && type.bits() != 16) {
            throw operands.instruction.unknown();
        }
        int shift = isHigh ? 16 : 0;
        long cleared = ((absolute >> index) & 1) * type.signBit();
        long flipped = ((negated >> index) & 1) * type.signBit();
        return operand.mapped(value -> type.extend(((value >>> shift) & ~cleared) ^ flipped));
    }

    private static WaveOperand part(WaveOperand whole, int part, boolean isSigned) {
        return part < 4
                ? whole.part(8 * part, isSigned ? ElementType.I8 : ElementType.U8)
                : whole.part(16 * (part - 4), isSigned ? ElementType.I16 : ElementType.U16);
    }

    /** Makes the register for the result the third source as well. */
    void accumulate() {
        sources[2] = FIRST_VECTOR + result;
        highHalves = (highHalves & ~4) | ((highHalves >> 1) & 4);
    }

    /** Writes a result, with the output modifiers. */
    @FunctionalInterface
    interface Writer {
        void write(Wavefront wave, int lane, long value);
    }

    Writer writer(ElementType type) {
        if (outputScale != 0) {
            // The hardware ignores the scale in the only floating-point mode that is simulated.
            throw operands.instruction.unknown();
        }
        Writer plain = parts[RESULT] == WHOLE ? wholeOrHalf(type) : selectedPart(type);
        if (!clamps) {
            return plain;
        }
        return (wave, lane, value) ->
                plain.write(wave, lane, type.isFloat() ? type.clampToUnit(value) : type.saturate(value));
    }

    private Writer wholeOrHalf(ElementType type) {
        boolean isHighByNumber = namesHalves && type.bits() == 16 && result >= 128;
        WaveOperand register = operands.destination(FIRST_VECTOR + result - (isHighByNumber ? 128 : 0), type);
        if (type.bits() != 16 || !keepsOtherHalf) {
            return (wave, lane, value) -> register.write(wave, lane, type.truncate(value));
        }
        operands.instruction.shiftsResult = isHighByNumber || (highHalves & 8) != 0;
        return register.part(operands.instruction.shiftsResult ? 16 : 0, type)::write;
    }

    private Writer selectedPart(ElementType type) {
        WaveOperand register = operands.destination(FIRST_VECTOR + result, type);
        WaveOperand part = part(register, parts[RESULT], false);
        operands.instruction.shiftsResult = true;
        return switch (unusedBitsRule) {
            case 0 ->
                (wave, lane, value) -> {
                    register.write(wave, lane, 0);
                    part.write(wave, lane, value);
                };
            case 2 -> part::write;
            default -> throw operands.instruction.unknown();
        };
    }
}
