/** The one list of passes, the registry of targets, and the pool of workers that runs them. */
@NullMarked
package dev.lathe.pipeline;

import org.jspecify.annotations.NullMarked;
