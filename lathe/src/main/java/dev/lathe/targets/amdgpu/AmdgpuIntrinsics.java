package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;

import dev.lathe.mir.MachineType;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget.Divergence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types and the nature of the intrinsics of AMD's that Lathe has. The rules in {@code select.desc} select them. */
final class AmdgpuIntrinsics {
    static final String PREFIX = "llvm.amdgcn.";

    /** These take a value of any type, and become one for each of its words. */
    static final List<String> BY_WORDS = List.of("readfirstlane.", "readlane.", "permlane64.");

    /** A pure one only computes within its own thread. */
    record Entry(List<MachineType> results, List<MachineType> parameters, boolean isPure, Divergence divergence) {}

    private static final Map<String, Entry> ENTRIES = entries();

    private AmdgpuIntrinsics() {}

    private static Map<String, Entry> entries() {
        Map<String, Entry> all = new HashMap<>();
        for (MachineType type : List.of(F32, F64)) {
            for (String name : List.of("rcp.", "rsq.", "sqrt.")) {
                all.put(name + type, computing(type, type));
            }
            all.put("ldexp." + type, computing(type, type, I32));
            all.put("class." + type, computing(I1, type, I32));
            all.put("div.fmas." + type, computing(type, type, type, type, I1));
            all.put("div.fixup." + type, computing(type, type, type, type));
            all.put(
                    "div.scale." + type,
                    new Entry(List.of(type, I1), List.of(type, type, I1), true, Divergence.LIKE_OPERANDS));
        }
        for (String name : List.of("exp2.f32", "log.f32", "sin.f32", "cos.f32", "fract.f32")) {
            all.put(name, computing(F32, F32));
        }
        for (String name : List.of("ubfe.i32", "sbfe.i32", "perm")) {
            all.put(name, computing(I32, I32, I32, I32));
        }
        all.put("mul.u24.i32", computing(I32, I32, I32));
        all.put("wavefrontsize", computing(I32));
        for (String space : List.of("shared", "private")) {
            all.put("is." + space, computing(I1, MachineType.pointer(AddressSpace.GENERIC, Long.SIZE)));
            all.put(space + ".window", new Entry(List.of(I64), List.of(), true, Divergence.NEVER));
        }
        addThoseOfWaves(all);
        return Map.copyOf(all);
    }

    private static void addThoseOfWaves(Map<String, Entry> all) {
        for (String name : List.of("mbcnt.lo", "mbcnt.hi")) {
            all.put(name, new Entry(List.of(I32), List.of(I32, I32), true, Divergence.ALWAYS));
        }
        for (MachineType type : List.of(I32, I64)) {
            all.put("ballot." + type, new Entry(List.of(type), List.of(I1), false, Divergence.NEVER));
        }
        all.put("readfirstlane.i32", new Entry(List.of(I32), List.of(I32), false, Divergence.NEVER));
        all.put("readlane.i32", new Entry(List.of(I32), List.of(I32, I32), false, Divergence.NEVER));
        all.put("permlane64.i32", new Entry(List.of(I32), List.of(I32), false, Divergence.ALWAYS));
        all.put("ds.bpermute", new Entry(List.of(I32), List.of(I32, I32), false, Divergence.ALWAYS));
        for (String name : List.of("s.barrier", "wave.barrier")) {
            all.put(name, new Entry(List.of(), List.of(), false, Divergence.NEVER));
        }
        all.put("stack.pointer", new Entry(List.of(I32), List.of(), false, Divergence.NEVER));
        for (String name : List.of("s.sleep", "s.waitcnt", "sched.barrier", "set.stack.pointer")) {
            all.put(name, new Entry(List.of(), List.of(I32), false, Divergence.NEVER));
        }
    }

    private static Entry computing(MachineType result, MachineType... parameters) {
        return new Entry(List.of(result), List.of(parameters), true, Divergence.LIKE_OPERANDS);
    }

    static @Nullable Entry find(String name) {
        WaveInput input = WaveInput.named(name);
        if (input != null) {
            return new Entry(
                    List.of(input.type()), List.of(), true, input.isThreadId() ? Divergence.ALWAYS : Divergence.NEVER);
        }
        return name.startsWith(PREFIX) ? ENTRIES.get(name.substring(PREFIX.length())) : null;
    }

    static boolean isPure(String name) {
        Entry entry = find(name);
        return entry != null && entry.isPure;
    }

    static Divergence divergenceOf(String name) {
        Entry entry = find(name);
        return entry == null ? Divergence.ALWAYS : entry.divergence;
    }
}
