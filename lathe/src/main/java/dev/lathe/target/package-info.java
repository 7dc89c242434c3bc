/**
 * What a stage may ask of a machine. Each stage has an interface of its own here, and {@link dev.lathe.target.Target} hands
 * them out. Beside them are the tables and base classes from which several machines build their answers.
 */
@NullMarked
package dev.lathe.target;

import org.jspecify.annotations.NullMarked;
