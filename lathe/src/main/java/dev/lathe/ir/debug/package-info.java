/**
 * Debug information as IR states it.
 *
 * <p>Types, scopes and variables stay the lazily parsed metadata nodes that the readers make, with the field names of
 * the text; {@link dev.lathe.ir.debug.DebugFields} reads them. Nothing verifies them: a field that is missing or of the
 * wrong kind reads as absent, and whoever follows references allows for cycles.
 */
@NullMarked
package dev.lathe.ir.debug;

import org.jspecify.annotations.NullMarked;
