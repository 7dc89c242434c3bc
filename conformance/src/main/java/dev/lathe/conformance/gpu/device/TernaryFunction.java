package dev.lathe.conformance.gpu.device;

/** What an instruction computes from the bits of up to three operands. */
@FunctionalInterface
public interface TernaryFunction {
    long of(long a, long b, long c);
}
