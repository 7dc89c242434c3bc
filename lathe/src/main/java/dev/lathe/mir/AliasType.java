package dev.lathe.mir;

import org.jspecify.annotations.Nullable;

/**
 * What the front end's type-based alias information says about an access: the aggregate that it goes into, then the
 * field at that offset, and so on through ever more general types to the root of the type system.
 *
 * @param type tells the types of one module apart; its value means nothing
 * @param offset of the access within that type
 */
public record AliasType(int type, long offset, @Nullable AliasType next) {
    /** Accesses may overlap if one goes through the other's type at the same offset, or their roots differ. */
    public boolean mayOverlap(AliasType other) {
        AliasType mine = findOrRoot(other.type);
        if (mine.type == other.type) {
            return mine.offset == other.offset || other.isScalar();
        }
        AliasType theirs = other.findOrRoot(type);
        return theirs.type == type ? theirs.offset == offset || isScalar() : mine.type != theirs.type;
    }

    /** The root and the type below it, which stands for bytes, have no fields for offsets to tell apart. */
    private boolean isScalar() {
        return next == null || next.next == null;
    }

    private AliasType findOrRoot(int wanted) {
        AliasType step = this;
        while (step.type != wanted && step.next != null) {
            step = step.next;
        }
        return step;
    }
}
