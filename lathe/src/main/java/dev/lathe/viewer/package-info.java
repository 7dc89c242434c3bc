/**
 * Makes the page of {@code -print-html}, which follows functions from their IR through every pass to assembly.
 *
 * <p>A {@link dev.lathe.viewer.Journal} notes one function's states as JSON, and {@link dev.lathe.viewer.HtmlPage} puts
 * the journals into one file with the scripts among this package's resources, which draw them. Text from the input
 * reaches the page only as JSON strings, and the scripts show it only as text nodes, so no name can become markup.
 */
@NullMarked
package dev.lathe.viewer;

import org.jspecify.annotations.NullMarked;
