/** The command line, which takes llc's flags. Nothing below this package prints, exits or touches a file. */
@NullMarked
package dev.lathe.cli;

import org.jspecify.annotations.NullMarked;
