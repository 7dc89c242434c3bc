package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.support.ByteList;

/** A field that waits for its value. */
final class Fixup extends Place {
    final FixupKind kind;
    final Term value;

    /** Where the field lies in its piece's final contents. */
    int index;

    Fixup(FixupKind kind, Term value) {
        this.kind = kind;
        this.value = value;
    }

    /** Leaves the addend of a relocation in the field, for the linker to find. */
    void keepAddend(long addend, Architecture architecture) {
        if (!kind.linkerOnly()) {
            fill(addend);
        } else if (addend != 0) {
            ByteList contents = piece().contents;
            contents.set(index, architecture.withAddend(contents.get(index, kind.size()), kind, addend), kind.size());
        }
    }

    void fill(long result) {
        if (!kind.holds(result)) {
            throw new InvalidInputException(null, "the value " + result + " does not fit in " + kind.size() + " bytes");
        }
        piece().contents.set(index, result, kind.size());
    }
}
