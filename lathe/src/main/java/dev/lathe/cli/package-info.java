/**
 * The command line, which takes llc's flags. {@link dev.lathe.cli.CommandLine} parses them for one of two commands:
 * {@link dev.lathe.cli.CompileCommand} writes files, and {@link dev.lathe.cli.RunCommand} runs a module's {@code main}.
 * Nothing below this package prints or exits.
 */
@NullMarked
package dev.lathe.cli;

import org.jspecify.annotations.NullMarked;
