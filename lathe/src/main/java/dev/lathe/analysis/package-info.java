/**
 * Facts about a function in machine IR. Nothing here changes it.
 *
 * <p>An analysis with a static {@code of(function)} depends only on blocks and edges: the function keeps it until one
 * of them changes, so asking again is free. An instance that is held across such a change describes the old graph, and
 * treats blocks that it has never seen as unreachable.
 */
@NullMarked
package dev.lathe.analysis;

import org.jspecify.annotations.NullMarked;
