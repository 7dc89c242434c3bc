package dev.lathe.object;

import dev.lathe.support.ByteList;
import org.jspecify.annotations.Nullable;

/** What object files and assembly text must know about a machine. */
public interface Architecture {
    /** Its number in an ELF header. */
    int elfMachine();

    /** The flags of an ELF header, which name the variant of its ABI. */
    default int elfFlags() {
        return 0;
    }

    /** In bytes. */
    int pointerSize();

    FrameConvention frameConvention();

    /** The kind of a data field of 1, 2, 4 or 8 bytes, or null if no relocation fills such a field. */
    @Nullable
    FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative);

    /** What follows a symbol in a data directive, such as {@code @PLT}; empty for {@link SymbolModifier#NONE}. */
    String suffix(SymbolModifier modifier);

    /** Adds {@code count} bytes of instructions that do nothing. */
    void addNops(ByteList code, int count);
}
