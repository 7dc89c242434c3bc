package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.support.Bits;

/** The directives that write data or padding. */
final class DataDirectives {
    private static final int LARGEST_ALIGNMENT_EXPONENT = 21;
    private static final long MOST_ZEROS = 1L << 40;

    private final Assembler assembler;

    DataDirectives(Assembler assembler) {
        this.assembler = assembler;
    }

    boolean read(String name) {
        ExpressionParser expressions = assembler.expressions();
        switch (name) {
            case ".byte" -> list(() -> integer(1));
            case ".short", ".word", ".hword", ".value", ".2byte" -> list(() -> integer(2));
            case ".long", ".int", ".4byte" -> list(() -> integer(4));
            case ".quad", ".8byte" -> list(() -> integer(8));
            case ".float", ".single" -> list(() -> floating(4));
            case ".double" -> list(() -> floating(8));
            case ".uleb128", ".sleb128" ->
                list(() -> assembler.output().leb128(expressions.expression(), name.equals(".sleb128")));
            case ".ascii" -> list(() -> string(""));
            case ".asciz", ".string" -> list(() -> string("\0"));
            case ".zero", ".skip", ".space" -> repeat(expressions.constant(0, MOST_ZEROS), 1, optional(0));
            case ".fill" -> fill();
            case ".p2align" -> align(1L << expressions.constant(0, LARGEST_ALIGNMENT_EXPONENT));
            case ".align", ".balign" -> align(Math.max(1, expressions.constant(0, 1 << LARGEST_ALIGNMENT_EXPONENT)));
            default -> {
                return false;
            }
        }
        return true;
    }

    private void list(Runnable item) {
        if (!assembler.scanner().atStatementEnd()) {
            do {
                item.run();
            } while (assembler.scanner().accept(','));
        }
    }

    private void integer(int size) {
        int start = assembler.scanner().mark();
        Expression value = assembler.expressions().expression();
        int bits = size * Byte.SIZE;
        if (!value.isConstant()) {
            assembler.output().value(value, size);
        } else if (Bits.fitsSigned(value.addend(), bits) || Bits.fitsUnsigned(value.addend(), bits)) {
            assembler.output().integer(value.addend(), size);
        } else {
            throw assembler.scanner().errorAt(start, "this value does not fit " + bits + " bits");
        }
    }

    private void floating(int size) {
        int start = assembler.scanner().mark();
        String text =
                assembler.scanner().rawUntil(",").replace("inf", "Infinity").replace("nan", "NaN");
        try {
            long bits = size == Float.BYTES
                    ? Float.floatToRawIntBits(Float.parseFloat(text))
                    : Double.doubleToRawLongBits(Double.parseDouble(text));
            assembler.output().integer(bits, size);
        } catch (NumberFormatException _) {
            throw assembler.scanner().errorAt(start, "expected a floating-point number");
        }
    }

    private void string(String terminator) {
        do {
            assembler.output().bytes(assembler.scanner().string() + terminator);
        } while (assembler.scanner().peek() == '"');
    }

    private long optional(long absent) {
        AssemblyScanner scanner = assembler.scanner();
        return scanner.accept(',') && scanner.peek() != ','
                ? assembler.expressions().constant()
                : absent;
    }

    /** Only the low four bytes of the value count, as in GNU as. */
    private void fill() {
        long count = assembler.expressions().constant(0, MOST_ZEROS);
        int size =
                assembler.scanner().accept(',') ? (int) assembler.expressions().constant(1, Long.BYTES) : 1;
        repeat(count, size, Bits.zeroExtend(optional(0), Integer.SIZE));
    }

    private void repeat(long count, int size, long value) {
        if (value == 0) {
            assembler.output().fill(count * size, 0);
            return;
        }
        assembler.charge(count * size);
        for (long done = 0; done < count; done++) {
            assembler.output().code().add(value, size);
        }
    }

    private void align(long alignment) {
        if (!Bits.isPowerOfTwo(alignment)) {
            throw new InvalidInputException(null, "an alignment must be a power of two");
        }
        long fill = optional(Long.MIN_VALUE);
        long limit = optional(0);
        assembler.charge(alignment);
        assembler
                .output()
                .align(
                        alignment,
                        fill == Long.MIN_VALUE ? Output.DEFAULT_FILL : (int) fill & 0xFF,
                        limit > 0 ? limit : alignment);
    }
}
