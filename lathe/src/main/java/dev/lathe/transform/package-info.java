/** Rewrites that several stages share: edits of the control-flow graph, repair of SSA, and the base of rule sets. */
@NullMarked
package dev.lathe.transform;

import org.jspecify.annotations.NullMarked;
