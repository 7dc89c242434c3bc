package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A module: its functions, and the first contents of its variables. */
final class PtxProgram {
    private static final long FIRST_FUNCTION_ADDRESS = 0x7f00_0000_0000L;

    /** Shared memory of the launch's size begins here, after the most that a kernel can declare. */
    static final long DYNAMIC_SHARED_START = PtxSpace.SHARED.start + 0xc000;

    private final List<PtxFunction> functions = new ArrayList<>();
    private final Map<String, Integer> functionNumbers = new HashMap<>();
    private final Map<PtxSpace, byte[]> images = new EnumMap<>(PtxSpace.class);

    /** The function with a name, which is new if this is its first mention. */
    PtxFunction function(String name) {
        if (functionNumbers.putIfAbsent(name, functions.size()) == null) {
            functions.add(new PtxFunction(name));
        }
        return functionAt(addressOf(name));
    }

    long addressOf(String function) {
        return FIRST_FUNCTION_ADDRESS + Objects.requireNonNull(functionNumbers.get(function));
    }

    PtxFunction functionAt(long address) {
        long number = address - FIRST_FUNCTION_ADDRESS;
        if (number < 0 || number >= functions.size()) {
            throw new DeviceFault("%#x is the address of no function".formatted(address));
        }
        return functions.get((int) number);
    }

    PtxTerm.Variable addVariable(PtxSpace space, int size, int alignment) {
        byte[] image = image(space).bytes();
        long address = MemoryRegion.alignUp(space.start + image.length, alignment);
        images.put(space, Arrays.copyOf(image, (int) (address - space.start) + size));
        return new PtxTerm.Variable(space, address, size, false);
    }

    /** The variables of a space. */
    MemoryRegion image(PtxSpace space) {
        return new MemoryRegion("the " + space + " variables", space.start, images.getOrDefault(space, new byte[0]));
    }
}
