package dev.lathe.object;

import dev.lathe.support.ByteList;

/** The encodings of one branch, on a machine that scatters the distance over the bits of its instructions. */
public interface LocalBranch {
    /** The bytes of the shortest encoding that reaches so far from the branch's own start. */
    int sizeFor(long distance);

    /** Adds the encoding of this size, which is one that reaches. */
    void write(ByteList code, int size, long distance);
}
