package dev.lathe.targets.x86;

import dev.lathe.mir.Operand;

/** Spells the simple addresses that calls and frames need, as the operands of whole instructions. */
final class X86Places {
    static final int FS = 1 << 8;
    static final int GS = 2 << 8;

    /** How far behind an address's base its scale is, among the operands. It also holds the segment. */
    static final int SCALE = 2;

    /** How far behind an address's base its displacement is, among the operands. */
    static final int DISPLACEMENT = 3;

    private X86Places() {}

    /** The four operands of the address that lies {@code offset} bytes from a base. */
    static long[] at(long base, long offset) {
        return new long[] {base, Operand.NONE, Operand.immediate(1), Operand.immediate(offset)};
    }

    /** An address with a symbol's operand for its displacement. */
    static long[] atSymbol(long base, long symbol) {
        return new long[] {base, Operand.NONE, Operand.immediate(1), symbol};
    }

    static long[] inSegment(int segment, long offset) {
        return new long[] {Operand.NONE, Operand.NONE, Operand.immediate(1 | segment), Operand.immediate(offset)};
    }

    /** The operands of a load: a register, then an address. */
    static long[] from(long register, long[] address) {
        return new long[] {register, address[0], address[1], address[2], address[3]};
    }

    /** The operands of a store: an address, then a value. */
    static long[] to(long[] address, long value) {
        return new long[] {address[0], address[1], address[2], address[3], value};
    }
}
