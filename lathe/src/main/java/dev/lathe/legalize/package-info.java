/**
 * Turns generic instructions at any type into those that a machine can select.
 *
 * <p>The {@link dev.lathe.legalize.Legalizer} visits each instruction once, definitions before uses. Three ideas keep
 * the rest short:
 *
 * <ul>
 *   <li><b>A value of an illegal type is its parts.</b> Its register loses its definition and becomes a key to a list
 *       of other registers, as its {@link dev.lathe.legalize.Layout} says. No instruction joins or splits values, so
 *       none has to be cleaned up.
 *   <li><b>Rewrites take one step.</b> They make generic instructions at whatever type is convenient, through the {@link
 *       dev.lathe.legalize.LegalBuilder}, which legalizes each before it returns. An {@code i65} is thus widened to
 *       {@code i128} by one rule and cut into words by another.
 *   <li><b>Every step goes downhill:</b> to a type nearer to a register, to an operation that the table has, or to
 *       simpler operations. So each ends in the core that every machine must have.
 * </ul>
 *
 * <p>A rewrite gives the register that replaces its instruction's first result. It replaces a second result itself.
 */
@NullMarked
package dev.lathe.legalize;

import org.jspecify.annotations.NullMarked;
