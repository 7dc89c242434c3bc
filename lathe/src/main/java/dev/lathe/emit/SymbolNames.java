package dev.lathe.emit;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.mir.Block;
import dev.lathe.object.Symbol;

/** The symbols by which a module's code knows its globals and blocks. Any thread may ask. */
public interface SymbolNames {
    Symbol symbolOf(Global global);

    /** The {@link Block#label} of the block whose address this is. */
    Symbol labelOf(Constant.BlockAddress address);
}
