package dev.lathe.emit;

import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.support.Bits;
import dev.lathe.target.GlobalSymbols;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Writes a constant as it lies in memory. Runs of zeros, padding included, become one directive. */
final class ConstantWriter {
    private final DataLayout layout;
    private final ConstantEvaluator evaluator;
    private final ConstantSink output;
    private long pendingZeros;

    ConstantWriter(DataLayout layout, GlobalSymbols symbols, Output output) {
        this(layout, symbols, ConstantSink.of(output));
    }

    ConstantWriter(DataLayout layout, GlobalSymbols symbols, ConstantSink output) {
        this.layout = layout;
        this.evaluator = new ConstantEvaluator(layout, symbols);
        this.output = output;
    }

    void write(Constant value) {
        write(value, layout.allocationSize(value.type()));
        flush();
    }

    /** Writes the value, and pads it to {@code room} bytes. */
    private void write(Constant value, long room) {
        long written = writeUnpadded(value);
        pendingZeros += room - written;
    }

    /** Gives the number of bytes written. */
    private long writeUnpadded(Constant value) {
        if (value instanceof Constant.Zero || value instanceof Constant.Undefined) {
            return 0;
        } else if (value instanceof Constant.Bytes bytes) {
            return writeString(bytes.bytes());
        } else if (value instanceof Constant.Aggregate aggregate && value.type().isAggregate()) {
            return writeElements(aggregate);
        } else if (value instanceof Constant.Expression cast
                && cast.instruction().opcode() == IrOpcode.BITCAST) {
            return writeUnpadded((Constant) cast.instruction().operand(0));
        } else if (value.type() instanceof VectorType vector) {
            return writeLanes(value, vector);
        }
        return writeScalar(value, 0, (int) layout.sizeInBits(value.type()));
    }

    private long writeString(String bytes) {
        int end = bytes.length();
        while (end > 0 && bytes.charAt(end - 1) == 0) {
            end--;
        }
        if (end == 0) {
            return 0;
        }
        String text = bytes.substring(0, Math.min(end + 1, bytes.length()));
        flush();
        output.bytes(text);
        return text.length();
    }

    private long writeElements(Constant.Aggregate aggregate) {
        List<Constant> elements = aggregate.elements();
        if (aggregate.type() instanceof ArrayType array) {
            long stride = layout.allocationSize(array.element());
            for (int index = 0; index < elements.size(); index++) {
                write(elements.get(index), stride);
            }
            return stride * elements.size();
        }
        StructType struct = (StructType) aggregate.type();
        long written = 0;
        for (int index = 0; index < elements.size(); index++) {
            long offset = layout.fieldOffset(struct, index);
            pendingZeros += offset - written;
            written = offset + writeUnpadded(elements.get(index));
        }
        return written;
    }

    /** The lanes of a vector follow each other without a bit between them. */
    private long writeLanes(Constant value, VectorType type) {
        int bits = (int) layout.sizeInBits(type.element());
        if (bits % Byte.SIZE == 0) {
            long written = 0;
            for (int lane = 0; lane < type.lanes(); lane++) {
                written += writeScalar(value, lane, bits);
            }
            return written;
        }
        BitSet packed = new BitSet();
        for (int lane = 0; lane < type.lanes(); lane++) {
            BigInteger number = evaluator.number(value, lane);
            for (int bit = 0; bit < bits; bit++) {
                packed.set(lane * bits + bit, number.testBit(bit));
            }
        }
        return writeBytes(packed.toByteArray());
    }

    private long writeScalar(Constant value, int lane, int bits) {
        int size = Math.ceilDiv(bits, Byte.SIZE);
        if (size > Long.BYTES || !Bits.isPowerOfTwo(size)) {
            return writeOddScalar(value, lane, bits, size);
        }
        if (value instanceof Constant.Scalar scalar) {
            writeNumber(Bits.zeroExtend(scalar.bits(), bits), size);
            return size;
        }
        Expression result = evaluator.evaluate(value, lane);
        if (result.isConstant()) {
            writeNumber(Bits.zeroExtend(result.addend(), bits), size);
        } else if (bits == size * Byte.SIZE) {
            flush();
            output.address(result, size, ConstantEvaluator.laneOf(value, lane));
        } else {
            throw ConstantEvaluator.inexpressible();
        }
        return size;
    }

    private long writeOddScalar(Constant value, int lane, int bits, int size) {
        if (value instanceof Constant.Expression cast
                && cast.instruction().opcode() == IrOpcode.PTRTOINT
                && cast.instruction().operand(0) instanceof Constant pointer
                && layout.sizeInBits(pointer.type().scalar()) < bits) {
            long written = writeScalar(
                    pointer, lane, (int) layout.sizeInBits(pointer.type().scalar()));
            pendingZeros += size - written;
            return size;
        }
        BigInteger mask = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
        byte[] highestFirst = evaluator.number(value, lane).and(mask).toByteArray();
        byte[] bytes = new byte[size];
        for (int index = 0; index < Math.min(size, highestFirst.length); index++) {
            bytes[index] = highestFirst[highestFirst.length - 1 - index];
        }
        return writeBytes(bytes);
    }

    private long writeBytes(byte[] bytes) {
        if (Arrays.equals(bytes, new byte[bytes.length])) {
            pendingZeros += bytes.length;
        } else {
            flush();
            SharedData.writeWords(bytes, output);
        }
        return bytes.length;
    }

    private void writeNumber(long number, int size) {
        if (number == 0) {
            pendingZeros += size;
        } else {
            flush();
            output.integer(number, size);
        }
    }

    private void flush() {
        output.zeros(pendingZeros);
        pendingZeros = 0;
    }
}
