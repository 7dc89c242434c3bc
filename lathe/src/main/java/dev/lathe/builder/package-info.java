/**
 * Writes LLVM IR from Java. Start with a {@link dev.lathe.builder.ModuleBuilder}.
 *
 * <p>Instructions mean what the LLVM language reference says. Each is checked as it is added: a wrong argument throws
 * {@link java.lang.IllegalArgumentException}, and a call at the wrong time {@link java.lang.IllegalStateException}.
 * Either leaves the builder as it was. A builder is for one thread; types, constants and built modules may be shared.
 */
@NullMarked
package dev.lathe.builder;

import org.jspecify.annotations.NullMarked;
