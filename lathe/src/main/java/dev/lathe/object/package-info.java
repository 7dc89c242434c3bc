/**
 * The model that goes out: sections of bytes, symbols, and the fixups between them.
 *
 * <p>Everything is written to an {@link dev.lathe.object.Output}, whose methods are an assembler's directives. It
 * becomes either text or bytes, in three steps:
 *
 * <ol>
 *   <li>Each function or variable has a stream of its own, on any thread. The stream keeps a <i>piece</i> for each
 *       section that it touches: fixed bytes, with <i>spans</i> between them for whatever may change its size.
 *   <li>{@code finish} settles the spans, fills the fields that only need the stream's own labels, and gives a {@link
 *       dev.lathe.object.Fragment}. Nothing later changes the size of a piece.
 *   <li>{@link dev.lathe.object.Image#join} puts the fragments' pieces one after another, and turns the remaining
 *       fields into relocations. A file format, or a linker, takes the image from there.
 * </ol>
 *
 * <p>Names and strings hold one byte in each {@code char}.
 */
@NullMarked
package dev.lathe.object;

import org.jspecify.annotations.NullMarked;
