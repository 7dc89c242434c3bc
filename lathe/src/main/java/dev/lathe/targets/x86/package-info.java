/** x86-64 with the System V ABI. Its instructions and selection rules are in the {@code .desc} files of this folder. */
@NullMarked
package dev.lathe.targets.x86;

import org.jspecify.annotations.NullMarked;
