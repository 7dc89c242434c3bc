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

    /** The system's ABI in an ELF header, with its version in the second byte; 0 for System V. */
    default int elfSystem() {
        return 0;
    }

    /** In bytes. */
    int pointerSize();

    /** Whether a relocation's addend lies in the field that it fills, as in ELF's REL sections, and not beside it. */
    default boolean keepsAddendsInFields() {
        return false;
    }

    /** The instruction that holds an addend in a field which only the linker fills, and which is zero so far. */
    default long withAddend(long instruction, FixupKind kind, long addend) {
        throw new IllegalStateException("this machine keeps addends beside their fields");
    }

    /** The name of the symbols that tell disassemblers where instructions start, such as {@code $a}; may be empty. */
    default String codeMark() {
        return "";
    }

    /** What precedes the type of a symbol or a section in assembly text. */
    default char typePrefix() {
        return '@';
    }

    FrameConvention frameConvention();

    /** The kind of a data field of 1, 2, 4 or 8 bytes, or null if no relocation fills such a field. */
    @Nullable
    FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative);

    /** What follows a symbol in a data directive, such as {@code @PLT}; empty for {@link SymbolModifier#NONE}. */
    String suffix(SymbolModifier modifier);

    /** Adds {@code count} bytes of instructions that do nothing. */
    void addNops(ByteList code, int count);
}
