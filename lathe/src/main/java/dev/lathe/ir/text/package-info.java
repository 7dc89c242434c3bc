/**
 * Reads and prints LLVM IR as text.
 *
 * <p>Reading has a small serial part and a large parallel one. {@link dev.lathe.ir.text.Outline} skims the file for the
 * places where top-level entities start, jumping over everything in brackets. Types and the headers of globals are
 * parsed next; they fill the {@link dev.lathe.ir.text.ModuleScope}, which is read-only from then on. A function's body
 * and a metadata node are parsed by whichever thread first asks for them, each with a lexer of its own.
 *
 * <p>The lexer works on bytes and makes a string only when asked for one. The parsers check syntax and resolve names;
 * every other rule belongs to {@code ir.verify}, which bitcode shares. Code that cannot know a position throws without
 * one, and the parser of the enclosing instruction or entity supplies it.
 */
@NullMarked
package dev.lathe.ir.text;

import org.jspecify.annotations.NullMarked;
