package dev.lathe.emit;

import dev.lathe.ir.Constant;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;

/** Takes a constant piece by piece, as it lies in memory. */
interface ConstantSink {
    /** One byte in each {@code char}. */
    void bytes(String bytes);

    /** The low 1, 2, 4 or 8 bytes of a number. */
    void integer(long value, int size);

    void zeros(long count);

    /** A value that depends on an address, and the scalar constant that it was worked out from. */
    void address(Expression value, int size, Constant source);

    static ConstantSink of(Output output) {
        return new ConstantSink() {
            @Override
            public void bytes(String bytes) {
                output.bytes(bytes);
            }

            @Override
            public void integer(long value, int size) {
                output.integer(value, size);
            }

            @Override
            public void zeros(long count) {
                output.fill(count, 0);
            }

            @Override
            public void address(Expression value, int size, Constant source) {
                output.value(value, size);
            }
        };
    }
}
