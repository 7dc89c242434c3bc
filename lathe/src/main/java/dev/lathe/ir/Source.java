package dev.lathe.ir;

import dev.lathe.diagnostic.Position;

/** One input, which can turn offsets into positions. Globals share a source exactly if they came from one file. */
@FunctionalInterface
public interface Source {
    Position position(int offset);
}
