package dev.lathe.object;

import dev.lathe.diagnostic.InvalidInputException;

/**
 * The stream that everything is emitted to, in the terms of an assembler's directives. It has two consumers, {@link
 * ObjectOutput} and {@link TextOutput}, so bytes and text agree. One thread owns a stream, and makes one {@link
 * Fragment} of it.
 *
 * <p>Misuse that the input can cause, such as a symbol defined twice, is an {@link InvalidInputException} without a
 * position.
 */
public sealed interface Output permits ObjectOutput, TextOutput {
    /** As the fill of {@link #align}: no-operations in code, and zeros elsewhere. */
    int DEFAULT_FILL = -1;

    /** The current section; at first {@link Section#TEXT}. */
    Section section();

    void switchTo(Section section);

    /** A fresh label, which only this fragment may name. */
    Symbol newLabel();

    /** A fresh label at the current address. */
    default Symbol labelHere() {
        Symbol label = newLabel();
        define(label);
        return label;
    }

    /** Gives a symbol the current address. */
    void define(Symbol symbol);

    /** The current address, for debug information. */
    Mark mark();

    /** Gives a symbol the value of an expression. It may be given several numbers, if nothing refers to it. */
    void assign(Symbol symbol, Expression value);

    void describe(Symbol symbol, SymbolAttribute attribute);

    void setSize(Symbol symbol, Expression size);

    /** Asks the linker for zeroed room, which all objects that ask under this name share. */
    void common(Symbol symbol, long size, long alignment);

    /** Counts a symbol among the fragment's {@link Fragment#references}, though nothing in it holds the address. */
    void keep(Symbol symbol);

    /** Writes a string that has one byte in each {@code char}. */
    void bytes(String bytes);

    /** Writes the part of an array from one index up to another. */
    void bytes(byte[] bytes, int from, int to);

    default void bytes(byte[] bytes) {
        bytes(bytes, 0, bytes.length);
    }

    /** Writes the low 1, 2, 4 or 8 bytes of a number. */
    void integer(long value, int size);

    /** Writes the value of an expression in 1, 2, 4 or 8 bytes. */
    void value(Expression value, int size);

    /** Writes, in LEB128, a number or the distance between two labels of this fragment. */
    void leb128(Expression value, boolean signed);

    /** Repeats one byte. Zeros take no memory. */
    void fill(long count, int value);

    /** Pads with the byte {@code fill} to a multiple of a power of two, unless that takes more than {@code limit}. */
    void align(long alignment, int fill, long limit);

    default void align(long alignment) {
        align(alignment, DEFAULT_FILL, alignment);
    }

    /** Names a tool that had a part in making the code. */
    void identify(String producer);

    /** Opens the call frame information of a routine that starts here, in the state of {@link FrameConvention}. */
    void startFrame();

    /** Names the open frame's personality routine; the encoding is a {@link PointerEncoding}. */
    void personality(int encoding, Symbol routine);

    /** Names the open frame's language-specific data; the encoding is a {@link PointerEncoding}. */
    void exceptionTable(int encoding, Symbol table);

    /** Changes how the open frame is unwound from here on. */
    void frameStep(FrameStep step);

    void endFrame();

    /** Ends the stream. */
    Fragment finish();
}
