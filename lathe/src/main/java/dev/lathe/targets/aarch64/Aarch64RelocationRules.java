package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64FrameLowering.SCRATCH;
import static dev.lathe.targets.aarch64.Aarch64Reference.ABSOLUTE_64;
import static dev.lathe.targets.aarch64.Aarch64Reference.ACCESS_LOW;
import static dev.lathe.targets.aarch64.Aarch64Reference.ADD_LOW;
import static dev.lathe.targets.aarch64.Aarch64Reference.CALL;
import static dev.lathe.targets.aarch64.Aarch64Reference.CONDITIONAL_BRANCH;
import static dev.lathe.targets.aarch64.Aarch64Reference.GOT_LOW;
import static dev.lathe.targets.aarch64.Aarch64Reference.GOT_PAGE;
import static dev.lathe.targets.aarch64.Aarch64Reference.JUMP;
import static dev.lathe.targets.aarch64.Aarch64Reference.NEAR_ADDRESS;
import static dev.lathe.targets.aarch64.Aarch64Reference.PAGE;
import static dev.lathe.targets.aarch64.Aarch64Reference.PLT_32;
import static dev.lathe.targets.aarch64.Aarch64Reference.RELATIVE_32;
import static dev.lathe.targets.aarch64.Aarch64Reference.RELATIVE_64;
import static dev.lathe.targets.aarch64.Aarch64Reference.TEST_BRANCH;
import static dev.lathe.targets.aarch64.Aarch64Reference.TLS_PAIR_LOW;
import static dev.lathe.targets.aarch64.Aarch64Reference.TLS_PAIR_PAGE;

import dev.lathe.object.RelocationRules;
import dev.lathe.support.Bits;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Applies the relocations that position-independent code for AArch64 has. A call reaches 128 MiB, so a callee outside
 * the image is called through a stub, which loads its whole address.
 */
final class Aarch64RelocationRules implements RelocationRules {
    private static final int PAGE_BITS = 12;
    private static final int STUB_BYTES = 4 * Aarch64Code.BYTES;

    @Override
    public @Nullable Route routeOf(int type) {
        return switch (type) {
            case ABSOLUTE_64, RELATIVE_64, RELATIVE_32, NEAR_ADDRESS, PAGE, ADD_LOW, TEST_BRANCH, CONDITIONAL_BRANCH ->
                Route.ADDRESS;
            case JUMP, CALL, PLT_32 -> Route.CALL;
            case GOT_PAGE, GOT_LOW -> Route.SLOT;
            case TLS_PAIR_PAGE, TLS_PAIR_LOW -> Route.THREAD_LOCAL_PAIR;
            default -> ACCESS_LOW.contains(type) ? Route.ADDRESS : null;
        };
    }

    @Override
    public boolean apply(ByteBuffer memory, int offset, int type, long place, long value) {
        long distance = value - place;
        return switch (type) {
            case ABSOLUTE_64, RELATIVE_64 -> {
                memory.putLong(offset, type == ABSOLUTE_64 ? value : distance);
                yield true;
            }
            case RELATIVE_32, PLT_32 -> {
                memory.putInt(offset, (int) distance);
                yield Bits.fitsSigned(distance, Integer.SIZE);
            }
            case JUMP, CALL -> putBranch(memory, offset, distance, 26, 0);
            case CONDITIONAL_BRANCH -> putBranch(memory, offset, distance, 19, 5);
            case TEST_BRANCH -> putBranch(memory, offset, distance, 14, 5);
            case NEAR_ADDRESS -> putAddress(memory, offset, distance);
            case PAGE, GOT_PAGE, TLS_PAIR_PAGE ->
                putAddress(memory, offset, (value >> PAGE_BITS) - (place >> PAGE_BITS));
            case ADD_LOW, TLS_PAIR_LOW -> putLow(memory, offset, value, 0);
            case GOT_LOW -> putLow(memory, offset, value, 3);
            default -> putLow(memory, offset, value, ACCESS_LOW.indexOf(type));
        };
    }

    private static boolean putBranch(ByteBuffer memory, int offset, long distance, int bits, int shift) {
        put(memory, offset, distance / Aarch64Code.BYTES, bits, shift);
        return distance % Aarch64Code.BYTES == 0 && Bits.fitsSigned(distance / Aarch64Code.BYTES, bits);
    }

    /** {@code adr} and {@code adrp} keep their two lowest bits apart from the others. */
    private static boolean putAddress(ByteBuffer memory, int offset, long distance) {
        put(memory, offset, distance, 2, 29);
        put(memory, offset, distance >> 2, 19, 5);
        return Bits.fitsSigned(distance, 21);
    }

    private static boolean putLow(ByteBuffer memory, int offset, long address, int scale) {
        put(memory, offset, Bits.zeroExtend(address, PAGE_BITS) >> scale, PAGE_BITS, 10);
        return Bits.zeroExtend(address, scale) == 0;
    }

    private static void put(ByteBuffer memory, int offset, long field, int bits, int shift) {
        memory.putInt(offset, memory.getInt(offset) | (int) Bits.zeroExtend(field, bits) << shift);
    }

    @Override
    public int stubSize() {
        return STUB_BYTES;
    }

    @Override
    public void writeStub(ByteBuffer memory, int offset, long place, long slot) {
        memory.putInt(offset, Aarch64Code.encode(Aarch64Opcodes.ADRP, SCRATCH));
        memory.putInt(offset + Aarch64Code.BYTES, Aarch64Code.encode(Aarch64Opcodes.LDRX, SCRATCH, SCRATCH));
        memory.putInt(offset + 2 * Aarch64Code.BYTES, Aarch64Code.encode(Aarch64Opcodes.BR, SCRATCH));
        apply(memory, offset, GOT_PAGE, place, slot);
        apply(memory, offset + Aarch64Code.BYTES, GOT_LOW, place + Aarch64Code.BYTES, slot);
    }
}
