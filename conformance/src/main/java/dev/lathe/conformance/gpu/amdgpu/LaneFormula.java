package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.TernaryFunction;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * What a vector operation computes in one lane. Its function gets each source extended as its type says, and gives an
 * integer result exactly where it can, so that clamping sees an overflow.
 */
record LaneFormula(ElementType result, List<ElementType> sources, TernaryFunction function) {
    /** A formula whose sources and result have one type. */
    static LaneFormula uniform(ElementType type, int sourceCount, TernaryFunction function) {
        return new LaneFormula(type, Collections.nCopies(sourceCount, type), function);
    }

    /** The formula's value in each lane, given a way to make the source with an index and a type. */
    WaveOperand applied(BiFunction<Integer, ElementType, WaveOperand> source) {
        WaveOperand[] inputs = new WaveOperand[3];
        Arrays.setAll(
                inputs,
                index -> index < sources.size() ? source.apply(index, sources.get(index)) : new WaveOperand.Null());
        return (wave, lane) ->
                function.of(inputs[0].read(wave, lane), inputs[1].read(wave, lane), inputs[2].read(wave, lane));
    }
}
