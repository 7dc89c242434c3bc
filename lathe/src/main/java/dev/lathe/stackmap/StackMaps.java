package dev.lathe.stackmap;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The contents of a {@code .llvm_stackmaps} section in version 3 of LLVM's format: for certain places in compiled code,
 * where their live values are. It is immutable, and so is everything that it hands out.
 *
 * <p>A collector finds the references of a frame like this:
 *
 * <pre>{@code
 * StackMaps maps = StackMaps.parse(section);
 * StackMaps.Site site = maps.atReturnAddress(returnAddress).orElseThrow();
 * for (StackMaps.Reference reference : site.asStatepoint().references()) {
 *     var base = (StackMaps.Location.Indirect) reference.base();
 *     ...
 * }
 * }</pre>
 *
 * <p>Registers are given by their DWARF numbers, and sizes in bytes.
 */
public final class StackMaps {
    private final List<CompiledFunction> functions;
    private final List<Site> sites;
    private final Map<Long, List<Site>> byId = new HashMap<>();
    private final Map<Long, Site> byAddress = new HashMap<>();

    private StackMaps(List<CompiledFunction> functions) {
        this.functions = List.copyOf(functions);
        sites = functions.stream()
                .flatMap(function -> function.sites().stream())
                .toList();
        for (Site site : sites) {
            byId.computeIfAbsent(site.id(), _ -> new ArrayList<>()).add(site);
            // What shares its address with a statepoint starts where the call returns, and so comes later.
            byAddress.putIfAbsent(site.address(), site);
        }
    }

    /**
     * Reads a section. In a linked program it holds the maps of several objects, one after another; all are read.
     * Addresses are only meaningful once the section has been relocated, as it is in a running program.
     *
     * @param section the bytes from its position to its limit. They are read as little-endian whatever the buffer's
     *     order, and the buffer is neither changed nor kept
     * @return what the section says; empty if there are no bytes
     * @throws IllegalArgumentException if the bytes are malformed, or of another version
     */
    public static StackMaps parse(ByteBuffer section) {
        return new StackMaps(new StackMapParser(section).parse());
    }

    /** {@return the functions that have sites, in the order of the section} */
    public List<CompiledFunction> functions() {
        return functions;
    }

    /** {@return the sites of all functions, in the order of the section} */
    public List<Site> sites() {
        return sites;
    }

    /**
     * {@return the sites with an id, in the order of the section} Ids need not be unique.
     *
     * @param id as the IR gave it
     */
    public List<Site> withId(long id) {
        return List.copyOf(byId.getOrDefault(id, List.of()));
    }

    /**
     * {@return the statepoint whose call returns to an address} The format does not tell the kinds of site apart, so
     * where no statepoint returns, this finds a stack map or a patchpoint that starts there.
     *
     * @param address in the running program
     */
    public Optional<Site> atReturnAddress(long address) {
        return Optional.ofNullable(byAddress.get(address));
    }

    /**
     * A function that has sites.
     *
     * @param address of its first instruction
     * @param stackSize as {@link Site#stackSize}
     * @param sites in the order of the code
     */
    public record CompiledFunction(long address, OptionalLong stackSize, List<Site> sites) {
        /** Copies the list. */
        public CompiledFunction {
            sites = List.copyOf(sites);
        }
    }

    /**
     * One record of the section: a stack map, a patchpoint or a statepoint.
     *
     * @param id as the IR gave it
     * @param address where the shadow or the patchable bytes start; for a statepoint, where its call returns to
     * @param stackSize how far the stack pointer lies below where it was on entry to the function; empty if that
     *     varies
     * @param locations one for each recorded value, and for each field of an aggregate. Under {@code anyregcc} the
     *     result and then the arguments come first
     * @param liveOuts the registers that are live after a patchpoint, by ascending number; empty for other sites
     */
    public record Site(
            long id, long address, OptionalLong stackSize, List<Location> locations, List<LiveOut> liveOuts) {
        private static final int STATEPOINT_HEADER = 3;

        /** Copies the lists. */
        public Site {
            locations = List.copyOf(locations);
            liveOuts = List.copyOf(liveOuts);
        }

        /**
         * {@return the locations, read as those of a statepoint}
         *
         * @throws IllegalStateException if they do not have that shape
         */
        public Statepoint asStatepoint() {
            if (locations.size() < STATEPOINT_HEADER
                    || !(locations.get(0) instanceof Location.Constant convention)
                    || !(locations.get(1) instanceof Location.Constant flags)
                    || !(locations.get(2) instanceof Location.Constant count)
                    || count.value() < 0
                    || count.value() > locations.size() - STATEPOINT_HEADER
                    || (locations.size() - STATEPOINT_HEADER - count.value()) % 2 != 0) {
                throw new IllegalStateException("the site with the id " + id + " is not a statepoint");
            }
            int firstPair = STATEPOINT_HEADER + (int) count.value();
            List<Reference> references = new ArrayList<>();
            for (int index = firstPair; index < locations.size(); index += 2) {
                references.add(new Reference(locations.get(index), locations.get(index + 1)));
            }
            return new Statepoint(
                    (int) convention.value(),
                    flags.value(),
                    locations.subList(STATEPOINT_HEADER, firstPair),
                    references);
        }
    }

    /**
     * What a statepoint records.
     *
     * @param callingConvention of the call, by LLVM's number: 0 for C
     * @param flags as the IR gave them
     * @param deoptValues those of the {@code deopt} bundle
     * @param references those that a collector must update if it moves their objects
     */
    public record Statepoint(
            int callingConvention, long flags, List<Location> deoptValues, List<Reference> references) {
        /** Copies the lists. */
        public Statepoint {
            deoptValues = List.copyOf(deoptValues);
            references = List.copyOf(references);
        }
    }

    /**
     * A pointer that is live across a statepoint. A collector moves it by as much as the object at {@code base}. Several
     * references may share a location, so it must read them all before it writes any.
     *
     * @param base where the pointer to the object's start is
     * @param derived where the pointer itself is; equal to {@code base} if it points to the start
     */
    public record Reference(Location base, Location derived) {}

    /**
     * A register that is live after a patchpoint, and that a patch must therefore preserve.
     *
     * @param register its number
     * @param size how much of it may matter
     */
    public record LiveOut(int register, int size) {}

    /** Where a value is. */
    public sealed interface Location {
        /**
         * The value is in a register.
         *
         * @param register its number
         * @param size how many of its low bytes the value takes
         */
        record Register(int register, int size) implements Location {}

        /**
         * The value is the address {@code register + offset}, that of a stack object.
         *
         * @param register its number
         * @param offset from its value
         */
        record Direct(int register, int offset) implements Location {}

        /**
         * The value is in memory at {@code register + offset}.
         *
         * @param register its number
         * @param offset from its value
         * @param size of the value
         */
        record Indirect(int register, int offset, int size) implements Location {}

        /**
         * The value is known.
         *
         * @param value its bits, sign-extended
         */
        record Constant(long value) implements Location {}
    }
}
