package dev.lathe.target;

import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.object.Fragment;
import dev.lathe.object.Image;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Emits a module. Each definition becomes a {@link Fragment} of its own, on any thread and in any order; {@link #write}
 * then makes a file of those that are wanted. A fragment's references tell which other definitions it needs.
 */
public interface ModuleOutput {
    /** The module's own assembly text. It is the first fragment of the file. */
    Fragment moduleAssembly();

    /** A function that has been through all passes. */
    Fragment function(IrFunction function, PassContext context);

    /** A variable, an alias or an {@code ifunc} that the module defines, or one of the lists named {@code llvm.*}. */
    Fragment data(Global global);

    /** Writes the file of some fragments, in their order, with the literals and declarations that they need. */
    void write(List<Fragment> fragments, OutputStream stream) throws IOException;

    /** What {@link #write} would put into an object file. The output must not be one of text. */
    Image image(List<Fragment> fragments);
}
