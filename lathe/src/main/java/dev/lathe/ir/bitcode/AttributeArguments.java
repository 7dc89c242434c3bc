package dev.lathe.ir.bitcode;

import dev.lathe.ir.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Spells the arguments of attributes that bitcode packs into one number. */
final class AttributeArguments {
    private static final List<String> ACCESSES = List.of("none", "read", "write", "readwrite");
    /** Two bits each. The empty name is all other memory. */
    private static final List<String> OLD_LOCATIONS = List.of("argmem", "inaccessiblemem", "");

    private static final List<String> LOCATIONS =
            List.of("argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1");
    private static final int VERSION_SHIFT = 56;
    private static final long SYNCHRONOUS_TABLES = 1;

    private record Mask(String name, int bits) {}

    private static final List<Mask> ALLOCATION_KINDS = List.of(
            new Mask("alloc", 1),
            new Mask("realloc", 2),
            new Mask("free", 4),
            new Mask("uninitialized", 8),
            new Mask("zeroed", 16),
            new Mask("aligned", 32));
    private static final List<Mask> CAPTURES = List.of(
            new Mask("address", 3),
            new Mask("address_is_null", 1),
            new Mask("provenance", 12),
            new Mask("read_provenance", 4));
    private static final List<Mask> FLOAT_CLASSES = List.of(
            new Mask("all", 0x3ff),
            new Mask("nan", 3),
            new Mask("snan", 1),
            new Mask("qnan", 2),
            new Mask("inf", 0x204),
            new Mask("ninf", 4),
            new Mask("pinf", 0x200),
            new Mask("zero", 0x60),
            new Mask("nzero", 0x20),
            new Mask("pzero", 0x40),
            new Mask("sub", 0x90),
            new Mask("nsub", 0x10),
            new Mask("psub", 0x80),
            new Mask("norm", 0x108),
            new Mask("nnorm", 8),
            new Mask("pnorm", 0x100));

    private AttributeArguments() {}

    static String spell(String name, long number) {
        long high = number >>> Integer.SIZE;
        int low = (int) number;
        return switch (name) {
            case "align", "alignstack" -> Long.toString(Limits.checkAlignment(number));
            case "memory" -> spellMemory(number);
            case "captures" -> spellCaptures(low >> 4 & 15, low & 15);
            case "uwtable" -> number == SYNCHRONOUS_TABLES ? "sync" : "";
            case "allocsize" -> low == -1 ? Long.toString(high) : high + "," + low;
            case "vscale_range" -> high + "," + low;
            case "allockind" -> '"' + spellMasks(ALLOCATION_KINDS, low, ",") + '"';
            case "nofpclass" -> spellMasks(FLOAT_CLASSES, low, " ");
            default -> Long.toString(number < 0 ? Long.MAX_VALUE : number);
        };
    }

    /** The access to other memory comes first, and then each location that differs from it. */
    private static String spellMemory(long number) {
        List<String> locations = number >>> VERSION_SHIFT == 0 ? OLD_LOCATIONS : LOCATIONS;
        String other = access(number, locations.indexOf(""));
        List<String> parts = new ArrayList<>();
        for (int index = 0; index < locations.size(); index++) {
            if (!access(number, index).equals(other)) {
                parts.add(locations.get(index) + ": " + access(number, index));
            }
        }
        if (parts.isEmpty() || !other.equals("none")) {
            parts.addFirst(other);
        }
        return String.join(", ", parts);
    }

    private static String access(long number, int location) {
        return ACCESSES.get((int) (number >> (2 * location)) & 3);
    }

    private static String spellCaptures(int otherwise, int throughResult) {
        String first = otherwise == 0 ? "none" : spellMasks(CAPTURES, otherwise, ", ");
        if (otherwise == throughResult) {
            return first;
        }
        String second = "ret: " + (throughResult == 0 ? "none" : spellMasks(CAPTURES, throughResult, ", "));
        return otherwise == 0 ? second : first + ", " + second;
    }

    private static String spellMasks(List<Mask> masks, int number, String separator) {
        StringJoiner names = new StringJoiner(separator);
        int left = number;
        for (Mask mask : masks) {
            if ((left & mask.bits()) == mask.bits()) {
                names.add(mask.name());
                left &= ~mask.bits();
            }
        }
        return names.toString();
    }
}
