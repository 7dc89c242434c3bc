package dev.lathe.ir;

import dev.lathe.diagnostic.Position;

/** An input that can turn offsets into positions. */
@FunctionalInterface
public interface Source {
    Position position(int offset);
}
