package dev.lathe.targets.amdgpu;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the variables of shared memory their addresses. A variable has one for all kernels, so that a device function
 * can name it as a constant, and two variables overlap only if no function can reach both.
 */
final class SharedMemoryLayout {
    private static final long LIMIT = 64 * 1024;

    private final DataLayout layout;
    private final Map<Global, List<Global>> variablesByFunction = new LinkedHashMap<>();
    private final IdentityHashMap<Global, Long> addresses = new IdentityHashMap<>();

    SharedMemoryLayout(List<Global> globals, DataLayout layout, ModuleReferences references) {
        this.layout = layout;
        List<Global> variables = new ArrayList<>(
                globals.stream().filter(SharedMemoryLayout::isShared).toList());
        for (Global global : variables.isEmpty() ? List.<Global>of() : globals) {
            if (global instanceof IrFunction && !global.isDeclaration()) {
                variablesByFunction.put(
                        global,
                        references.reachableFrom(global).stream()
                                .filter(SharedMemoryLayout::isShared)
                                .toList());
            } else if (references.namedBy(global).stream().anyMatch(SharedMemoryLayout::isShared)) {
                throw new UnsupportedInputException(
                        global.position(), "'" + global.name() + "' cannot start as the address of a shared variable");
            }
        }
        variables.sort(Comparator.comparing(this::isDynamic).thenComparingLong(variable -> -alignmentOf(variable)));
        long dynamicAlignment = variables.stream()
                .filter(this::isDynamic)
                .mapToLong(this::alignmentOf)
                .max()
                .orElse(1);
        long dynamicStart = 0;
        for (Global variable : variables) {
            requireNoInitializer(variable);
            long start = firstFreeAddress(variable);
            dynamicStart = isDynamic(variable) ? Math.max(dynamicStart, Bits.alignUp(start, dynamicAlignment)) : 0;
            addresses.put(variable, Bits.alignUp(start, alignmentOf(variable)));
        }
        for (Global variable : variables) {
            if (isDynamic(variable)) {
                addresses.put(variable, dynamicStart);
            }
        }
    }

    private static boolean isShared(Global global) {
        return global instanceof GlobalVariable && global.type().addressSpace() == AddressSpace.SHARED;
    }

    private static void requireNoInitializer(Global variable) {
        Constant initializer = ((GlobalVariable) variable).initializer();
        if (initializer != null && !(initializer instanceof Constant.Undefined)) {
            throw new UnsupportedInputException(
                    variable.position(), "the shared variable '" + variable.name() + "' cannot have an initial value");
        }
    }

    /** One whose size the launch gives. All of them name the same bytes, behind the other variables. */
    private boolean isDynamic(Global variable) {
        return variable.isDeclaration() && sizeOf(variable) == 0;
    }

    private long sizeOf(Global variable) {
        return layout.allocationSize(variable.valueType());
    }

    private long alignmentOf(Global variable) {
        return Math.max(variable.placement().alignment(), layout.alignment(variable.valueType()));
    }

    private long firstFreeAddress(Global variable) {
        long start = 0;
        for (List<Global> together : variablesByFunction.values()) {
            if (together.contains(variable)) {
                start = Math.max(start, endOf(together));
            }
        }
        return start;
    }

    private long endOf(List<Global> variables) {
        long end = 0;
        for (Global variable : variables) {
            Long address = addresses.get(variable);
            end = address == null ? end : Math.max(end, address + sizeOf(variable));
        }
        return end;
    }

    @Nullable
    Long addressOf(Global variable) {
        return addresses.get(variable);
    }

    /** The bytes that a kernel needs before any that the launch adds. */
    long bytesFor(Global kernel) {
        long bytes = endOf(variablesByFunction.getOrDefault(kernel, List.of()));
        if (bytes > LIMIT) {
            throw new UnsupportedInputException(
                    kernel.position(),
                    "the kernel '" + kernel.name() + "' needs " + bytes + " bytes of shared memory, and a group has "
                            + LIMIT);
        }
        return bytes;
    }

    boolean hasDynamicVariable(Global kernel) {
        return variablesByFunction.getOrDefault(kernel, List.of()).stream().anyMatch(this::isDynamic);
    }
}
