package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;

/** A stretch of a {@link Piece} that is not kept as bytes, because its size may change or it is long and empty. */
abstract sealed class Span extends Place {
    /** In bytes, as last laid out. */
    long size;

    /** Its size if it starts at the given offset. */
    long sizeAt(long offset) {
        return size;
    }

    /** Grows if the present layout demands it, or as far as it can; tells whether it did. */
    boolean relax(boolean toTheFull) {
        return false;
    }

    /** Adds its bytes to the final contents of its piece. */
    abstract void write(Architecture architecture);

    static final class Zeros extends Span {
        Zeros(long count) {
            size = count;
        }

        @Override
        void write(Architecture architecture) {
            piece().addZeros(size);
        }
    }

    static final class Padding extends Span {
        private final long alignment;
        private final int fill;
        private final long limit;

        Padding(long alignment, int fill, long limit) {
            this.alignment = alignment;
            this.fill = fill;
            this.limit = limit;
        }

        @Override
        long sizeAt(long offset) {
            long needed = Bits.alignUp(offset, alignment) - offset;
            return needed <= limit ? needed : 0;
        }

        @Override
        void write(Architecture architecture) {
            if (fill == Output.DEFAULT_FILL && piece().section.has(Section.EXECUTE)) {
                architecture.addNops(piece().contents, Math.toIntExact(size));
            } else if (fill > 0) {
                piece().contents.addRepeated(fill, Math.toIntExact(size));
            } else {
                piece().addZeros(size);
            }
        }
    }

    static final class Branch extends Span {
        private final Term target;
        private BranchForm form;

        Branch(BranchForm form, Term target) {
            this.form = form;
            this.target = target;
            size = form.size();
        }

        @Override
        boolean relax(boolean toTheFull) {
            BranchForm longer = form.longer();
            if (longer == null || (!toTheFull && reaches())) {
                return false;
            }
            form = longer;
            size = form.size();
            return true;
        }

        private boolean reaches() {
            return target.pointsInto(piece()) && form.distance().holds(distance());
        }

        private long distance() {
            return target.value() - offset() - size;
        }

        @Override
        void write(Architecture architecture) {
            ByteList contents = piece().contents;
            FixupKind kind = form.distance();
            contents.add(form.opcode(), form.opcodeSize());
            if (reaches()) {
                contents.add(distance(), kind.size());
                return;
            }
            Fixup fixup = new Fixup(kind, target.plus(-kind.size()));
            fixup.piece = piece;
            fixup.position = position + form.opcodeSize();
            fixup.spansBefore = spansBefore;
            fixup.index = contents.size();
            piece().unresolved.add(fixup);
            contents.add(0, kind.size());
        }
    }

    static final class Local extends Span {
        private final LocalBranch encoding;
        private final Term target;

        Local(LocalBranch encoding, Term target) {
            this.encoding = encoding;
            this.target = target;
            size = encoding.sizeFor(0);
        }

        @Override
        boolean relax(boolean toTheFull) {
            if (!target.pointsInto(piece())) {
                throw new InvalidInputException(null, "a branch must lead to a local label of its own section");
            }
            long before = size;
            size = Math.max(size, encoding.sizeFor(toTheFull ? Integer.MAX_VALUE : target.value() - offset()));
            return size != before;
        }

        @Override
        void write(Architecture architecture) {
            encoding.write(piece().contents, (int) size, target.value() - offset());
        }
    }

    static final class Leb128 extends Span {
        private static final int LONGEST = 10;

        private final Term value;
        private final boolean signed;

        Leb128(Term value, boolean signed) {
            this.value = value;
            this.signed = signed;
            size = 1;
        }

        @Override
        boolean relax(boolean toTheFull) {
            if (!value.isKnown()) {
                throw new InvalidInputException(null, "a LEB128 value must be a number or a distance between labels");
            }
            long before = size;
            size = toTheFull ? LONGEST : Math.max(size, ByteList.lebWidth(value.value(), signed));
            return size != before;
        }

        @Override
        void write(Architecture architecture) {
            piece().contents.addLeb(value.value(), signed, (int) size);
        }
    }
}
