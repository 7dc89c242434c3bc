/**
 * Turns descriptions, the {@code .desc} files beside the product's Java, into Java. It runs only at build time. {@code
 * docs/description-language.md} is the language's manual.
 */
@NullMarked
package dev.lathe.generator;

import org.jspecify.annotations.NullMarked;
