package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kernel or a device function. The parser fills it in. */
final class PtxFunction {
    /** One instruction, ready to run. It does nothing in a thread whose guard is false. */
    record Step(int line, @Nullable PtxTerm guard, Consumer<PtxThread> action) {}

    final String name;
    final List<Step> steps = new ArrayList<>();
    List<PtxTerm> results = List.of();
    List<PtxTerm> parameters = List.of();
    boolean isKernel;
    int registerCount;
    int frameSize;
    int frameAlignment = 1;
    int kernelParameterSize;
    long maxThreads = 1024;

    PtxFunction(String name) {
        this.name = name;
    }

    PtxTerm.Variable addToFrame(PtxSpace space, int size, int alignment) {
        int offset = (int) MemoryRegion.alignUp(frameSize, alignment);
        frameSize = offset + size;
        frameAlignment = Math.max(frameAlignment, alignment);
        return new PtxTerm.Variable(space, offset, size, true);
    }

    PtxTerm.Variable addKernelParameter(int size, int alignment) {
        int offset = (int) MemoryRegion.alignUp(kernelParameterSize, alignment);
        kernelParameterSize = offset + size;
        return new PtxTerm.Variable(PtxSpace.PARAM, PtxSpace.PARAM.start + offset, size, false);
    }
}
