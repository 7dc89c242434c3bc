package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import java.util.function.LongUnaryOperator;

/** A source or a destination. A scalar one has the same value in every lane. */
interface WaveOperand {
    long read(Wavefront wave, int lane);

    default void write(Wavefront wave, int lane, long value) {
        throw new DeviceFault("the destination is no register");
    }

    /** Some bits of a register. A write keeps the others. */
    default WaveOperand part(int shift, ElementType type) {
        return new Part(this, shift, type);
    }

    default WaveOperand mapped(LongUnaryOperator function) {
        return (wave, lane) -> function.applyAsLong(read(wave, lane));
    }

    /** One register or two. */
    record Registers(int first, boolean isPair) implements WaveOperand {
        @Override
        public long read(Wavefront wave, int lane) {
            long low = Integer.toUnsignedLong(word(wave, first, lane));
            return isPair ? low | ((long) word(wave, first + 1, lane) << 32) : low;
        }

        private static int word(Wavefront wave, int register, int lane) {
            return WaveRegisters.isScalar(register) ? wave.scalars[register] : wave.lanes(register)[lane];
        }

        @Override
        public void write(Wavefront wave, int lane, long value) {
            for (int i = 0; i < (isPair ? 2 : 1); i++) {
                if (WaveRegisters.isScalar(first)) {
                    wave.scalars[first + i] = (int) (value >> (32 * i));
                } else {
                    wave.lanes(first + i)[lane] = (int) (value >> (32 * i));
                }
            }
        }
    }

    record Part(WaveOperand whole, int shift, ElementType type) implements WaveOperand {
        @Override
        public long read(Wavefront wave, int lane) {
            return type.extend(whole.read(wave, lane) >>> shift);
        }

        @Override
        public void write(Wavefront wave, int lane, long value) {
            long others = whole.read(wave, lane) & ~(type.truncate(-1) << shift);
            whole.write(wave, lane, others | (type.truncate(value) << shift));
        }
    }

    /** The register that reads as zero and drops what is written. */
    record Null() implements WaveOperand {
        @Override
        public long read(Wavefront wave, int lane) {
            return 0;
        }

        @Override
        public void write(Wavefront wave, int lane, long value) {}
    }
}
