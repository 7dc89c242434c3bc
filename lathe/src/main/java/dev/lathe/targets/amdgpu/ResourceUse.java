package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a function takes of the machine.
 *
 * @param vectors one more than the number of the last vector register that it names, and likewise {@code scalars}
 * @param stackBytes for each lane
 * @param hasOpenStack whether it may need any more stack than that
 * @param callees the names of those that it calls directly
 */
record ResourceUse(
        int vectors,
        int scalars,
        boolean usesVcc,
        long stackBytes,
        boolean hasOpenStack,
        boolean callsIndirectly,
        List<String> callees,
        KernelInputs inputs,
        Spills spills) {
    /** How many words of each bank the function's own code spills, counted at the instructions that do. */
    record Spills(int scalars, int vectors) {
        Spills plus(Instruction instruction) {
            Opcode opcode = instruction.opcode();
            if (opcode == AmdgpuOpcodes.V_WRITELANE_B32) {
                return new Spills(scalars + 1, vectors);
            }
            boolean storesSlot = Recipe.family(opcode) == AmdgpuFormats.SCRATCH
                    && opcode.has(Property.WRITES_MEMORY)
                    && instruction.attachment() == null;
            return storesSlot ? new Spills(scalars, vectors + Banks.wordCount(instruction.register(1))) : this;
        }
    }

    /** What a function of another object is assumed to take: all that its default budget allows. */
    private static final int UNKNOWN_VECTORS = 128;

    private static final int UNKNOWN_SCALARS = 102;

    /** Of a finished function by itself. */
    static ResourceUse of(MachineFunction function) {
        Set<String> callees = new LinkedHashSet<>();
        boolean callsIndirectly = false;
        KernelInputs inputs = new KernelInputs(0);
        Spills spills = new Spills(0, 0);
        for (Instruction instruction : AllInstructions.of(function)) {
            spills = spills.plus(instruction);
            if (instruction.attachment() instanceof KernelInputs own) {
                inputs = own;
            } else if (instruction.has(Property.CALLS) && Operand.isSymbol(instruction.operand(2))) {
                callees.add(instruction.symbol(2).name());
            } else {
                callsIndirectly |= instruction.has(Property.CALLS);
            }
        }
        BitSet used = Banks.usedWords(function);
        return new ResourceUse(
                Math.max(used.length() - Banks.FIRST_VECTOR, 1),
                used.previousSetBit(AmdgpuRegisters.SCALAR32.size() - 1) + 1,
                used.get(AmdgpuRegisters.encoding(AmdgpuRegisters.VCC_LO)),
                function.frame().outgoing().offset(),
                function.frame().needs(Frame.Need.DYNAMIC_SIZE),
                callsIndirectly,
                List.copyOf(callees),
                inputs,
                spills);
    }

    /** With all that a kernel calls: the most registers that any takes, and the deepest stack. */
    static ResourceUse withCallees(String kernel, Map<String, ResourceUse> all) {
        ResourceUse own = Objects.requireNonNull(all.get(kernel));
        List<String> order = new ArrayList<>();
        boolean isRecursive = sortCalleesFirst(kernel, all, order);
        List<ResourceUse> reached =
                order.stream().map(all::get).filter(Objects::nonNull).toList();
        boolean callsUnknown = reached.size() < order.size() || reached.stream().anyMatch(ResourceUse::callsIndirectly);
        List<ResourceUse> counted = callsUnknown ? List.copyOf(all.values()) : reached;
        Map<String, Long> depths = new HashMap<>();
        for (String name : order) {
            ResourceUse use = all.get(name);
            if (use != null) {
                long below = use.callees.stream()
                        .mapToLong(callee -> depths.getOrDefault(callee, 0L))
                        .max()
                        .orElse(0);
                depths.put(name, use.stackBytes + below);
            }
        }
        return new ResourceUse(
                counted.stream().mapToInt(ResourceUse::vectors).reduce(callsUnknown ? UNKNOWN_VECTORS : 0, Math::max),
                counted.stream().mapToInt(ResourceUse::scalars).reduce(callsUnknown ? UNKNOWN_SCALARS : 0, Math::max),
                callsUnknown || counted.stream().anyMatch(ResourceUse::usesVcc),
                depths.getOrDefault(kernel, 0L),
                callsUnknown || isRecursive || reached.stream().anyMatch(ResourceUse::hasOpenStack),
                own.callsIndirectly,
                own.callees,
                own.inputs,
                own.spills);
    }

    /** Tells whether the calls have a cycle. */
    private static boolean sortCalleesFirst(String root, Map<String, ResourceUse> all, List<String> order) {
        boolean hasCycle = false;
        Set<String> seen = new HashSet<>(List.of(root));
        LinkedHashMap<String, Iterator<String>> path = new LinkedHashMap<>(Map.of(root, calleesOf(root, all)));
        while (!path.isEmpty()) {
            Iterator<String> rest = path.lastEntry().getValue();
            if (!rest.hasNext()) {
                order.add(path.pollLastEntry().getKey());
                continue;
            }
            String callee = rest.next();
            hasCycle |= path.containsKey(callee);
            if (seen.add(callee)) {
                path.put(callee, calleesOf(callee, all));
            }
        }
        return hasCycle;
    }

    private static Iterator<String> calleesOf(String name, Map<String, ResourceUse> all) {
        ResourceUse use = all.get(name);
        return (use == null ? List.<String>of() : use.callees).iterator();
    }
}
