/** What a stage may ask of a machine. Each stage has an interface of its own here, and each machine implements all. */
@NullMarked
package dev.lathe.target;

import org.jspecify.annotations.NullMarked;
