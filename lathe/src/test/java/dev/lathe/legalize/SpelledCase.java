package dev.lathe.legalize;

import dev.lathe.mir.MachineType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operation at one kind of type, as a function of IR that takes a buffer, with samples to run it on. */
public final class SpelledCase {
    private final String name;
    private final String text;
    private final OperationCase operation;
    private final int sampleCount;
    private @Nullable List<OperationCase.Sample> samples;

    private SpelledCase(String name, OperationCase operation, int sampleCount) {
        this.name = name;
        this.text = CaseText.of(operation, name);
        this.operation = operation;
        this.sampleCount = sampleCount;
    }

    /** Each function is named by its place among them. */
    public static List<SpelledCase> all(int sampleCount) {
        List<SpelledCase> all = new ArrayList<>();
        for (OperationCase operation : OperationCases.all(MachineType.I64)) {
            if (CaseText.canSpell(operation)) {
                all.add(new SpelledCase("case" + all.size(), operation, sampleCount));
            }
        }
        return all;
    }

    public static String summary(List<String> faults) {
        return OperationCases.summary(faults);
    }

    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    private synchronized List<OperationCase.Sample> samples() {
        if (samples == null) {
            samples = operation.samples(sampleCount);
        }
        return samples;
    }

    /** What each sample's buffer holds before the function runs. They have one size, a multiple of 32. */
    public List<byte[]> buffers() {
        return samples().stream().map(sample -> sample.buffer).toList();
    }

    /** Reads what the buffers hold afterwards, one after the other, and describes the first that is wrong. */
    public @Nullable String fault(ByteBuffer results) {
        String first = null;
        for (OperationCase.Sample sample : samples()) {
            byte[] after = new byte[sample.buffer.length];
            results.get(after);
            first = first != null ? first : operation.fault(sample, after);
        }
        return first;
    }

    @Override
    public String toString() {
        return operation.toString();
    }
}
