package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;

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

    void fill(long result) {
        if (!kind.holds(result)) {
            throw new InvalidInputException(null, "the value " + result + " does not fit in " + kind.size() + " bytes");
        }
        piece().contents.set(index, result, kind.size());
    }
}
