package dev.lathe.ir.text;

import dev.lathe.ir.Flags;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Predicate;
import org.jspecify.annotations.Nullable;

/** All that a bare word can mean. The place in the grammar decides which meaning holds. */
final class Word {
    final String spelling;
    Keyword keyword = Keyword.OTHER;

    @Nullable
    IrOpcode opcode;

    @Nullable
    IrType type;

    @Nullable
    Predicate integerPredicate;

    @Nullable
    Predicate floatPredicate;
    /** The bits of {@link Flags} that the word sets. */
    int flags;

    boolean isAttribute;
    boolean isConvention;
    /** The feature that the word belongs to, if Lathe does not have it. */
    @Nullable
    String unsupportedFeature;

    Word(String spelling) {
        this.spelling = spelling;
    }
}
