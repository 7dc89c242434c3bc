/** Links an image for a given address, in plain bytes. Nothing here touches the running process. */
@NullMarked
package dev.lathe.object.memory;

import org.jspecify.annotations.NullMarked;
