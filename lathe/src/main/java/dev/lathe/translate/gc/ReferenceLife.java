package dev.lathe.translate.gc;

import dev.lathe.mir.Block;
import dev.lathe.support.IntList;
import java.util.List;

/**
 * Where one reference is live.
 *
 * @param statepoints those that it is live across or recorded by, as ascending indices
 * @param arrivals the blocks that it enters from a call which may have moved it: landing pads, and where invokes return
 * @param first the least position at which it is live
 * @param last the greatest
 */
record ReferenceLife(int value, IntList statepoints, List<Block> arrivals, int first, int last) {}
