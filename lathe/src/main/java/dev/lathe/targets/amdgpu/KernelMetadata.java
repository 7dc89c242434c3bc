package dev.lathe.targets.amdgpu;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.Metadata;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.TextOutput;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The note from which the runtime learns each kernel's arguments and needs. Assembly text has it as YAML. */
final class KernelMetadata {
    private static final String OWNER = "AMDGPU\0";
    private static final int NOTE_TYPE = 32;

    /** The version of the metadata in code objects 5 and 6. */
    private static final List<Integer> VERSION = List.of(1, 2);

    private static final Map<Integer, String> SPACE_NAMES = Map.of(
            AddressSpace.GENERIC, "generic",
            AddressSpace.GLOBAL, "global",
            AddressSpace.SHARED, "local",
            AddressSpace.CONSTANT, "constant",
            AddressSpace.PRIVATE, "private");

    /**
     * An argument that the runtime adds.
     *
     * @param waiver the attribute by which a kernel says that it does not need it; empty for one that is always there
     */
    private record Hidden(String kind, int offset, int size, String waiver) {}

    private static final List<Hidden> SERVICES = List.of(
            new Hidden("hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr"),
            new Hidden("multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg"),
            new Hidden("heap_v1", 96, 8, "amdgpu-no-heap-ptr"),
            new Hidden("default_queue", 104, 8, "amdgpu-no-default-queue"),
            new Hidden("completion_action", 112, 8, "amdgpu-no-completion-action"),
            new Hidden("queue_ptr", 200, 8, "amdgpu-no-queue-ptr"));

    private KernelMetadata() {}

    static void write(List<KernelDescriptor> kernels, Chip chip, Output output) {
        Map<String, Object> document = new TreeMap<>();
        document.put(
                "amdhsa.kernels",
                kernels.stream().map(kernel -> describe(kernel, chip)).toList());
        document.put("amdhsa.target", chip.targetId());
        document.put("amdhsa.version", VERSION);
        if (output instanceof TextOutput text) {
            text.text()
                    .append("\t.amdgpu_metadata\n---\n")
                    .append(Documents.toYaml(document))
                    .append("...\n\t.end_amdgpu_metadata\n");
            return;
        }
        String packed = Documents.toMessagePack(document);
        output.switchTo(Section.of(".note", Section.Type.NOTE, Section.ALLOCATE));
        output.align(Integer.BYTES);
        output.integer(OWNER.length(), Integer.BYTES);
        output.integer(packed.length(), Integer.BYTES);
        output.integer(NOTE_TYPE, Integer.BYTES);
        for (String part : List.of(OWNER, packed)) {
            output.bytes(part);
            output.fill(-part.length() & (Integer.BYTES - 1), 0);
        }
    }

    private static Map<String, Object> describe(KernelDescriptor kernel, Chip chip) {
        KernelInputs inputs = kernel.use.inputs();
        Map<String, Object> fields = new TreeMap<>();
        fields.put(".name", kernel.name);
        fields.put(".symbol", kernel.name + KernelDescriptor.SUFFIX);
        fields.put(".args", argumentsOf(kernel));
        fields.put(".kernarg_segment_size", kernel.arguments.segmentSize(inputs));
        fields.put(".kernarg_segment_align", kernel.arguments.segmentAlignment(inputs));
        fields.put(".group_segment_fixed_size", kernel.sharedBytes);
        fields.put(".private_segment_fixed_size", kernel.use.stackBytes());
        fields.put(".uses_dynamic_stack", kernel.use.hasOpenStack());
        fields.put(".wavefront_size", chip.waveSize());
        fields.put(".sgpr_count", kernel.allScalars());
        fields.put(".vgpr_count", kernel.use.vectors());
        fields.put(".sgpr_spill_count", kernel.use.spills().scalars());
        fields.put(".vgpr_spill_count", kernel.use.spills().vectors());
        Attributes attributes = kernel.kernel.signature().attributes();
        fields.put(".max_flat_workgroup_size", RegisterBudget.largestGroup(attributes));
        if (attributes.value("uniform-work-group-size").equals("true")) {
            fields.put(".uniform_work_group_size", 1);
        }
        for (IrInstruction.MetadataAttachment attachment : kernel.kernel.metadata()) {
            List<Long> sizes =
                    attachment.kind().equals("reqd_work_group_size") ? numbersOf(attachment.node()) : List.of();
            if (sizes.size() == 3) {
                fields.put(".reqd_workgroup_size", sizes);
            }
        }
        return fields;
    }

    private static List<Long> numbersOf(Metadata.Node node) {
        List<Long> numbers = new ArrayList<>();
        for (Metadata operand : node.operands()) {
            if (operand instanceof Metadata.Wrapped wrapped
                    && wrapped.value() instanceof Constant.Scalar number
                    && number.bits() > 0) {
                numbers.add(number.bits());
            }
        }
        return numbers;
    }

    private static List<Map<String, Object>> argumentsOf(KernelDescriptor kernel) {
        List<Map<String, Object>> arguments = new ArrayList<>();
        kernel.arguments.slots().forEach(slot -> arguments.add(describe(slot)));
        if (kernel.use.inputs().has(WaveInput.HIDDEN_POINTER)) {
            for (Hidden hidden : hiddenArgumentsOf(kernel)) {
                arguments.add(argument(
                        "hidden_" + hidden.kind, kernel.arguments.hiddenOffset() + hidden.offset, hidden.size));
            }
        }
        return arguments;
    }

    private static Map<String, Object> describe(ArgumentLayout.Slot slot) {
        if (slot.isInPlace() || !(slot.type() instanceof PointerType pointer)) {
            return argument("by_value", slot.offset(), slot.size());
        }
        boolean isShared = pointer.addressSpace() == AddressSpace.SHARED;
        Map<String, Object> fields =
                argument(isShared ? "dynamic_shared_pointer" : "global_buffer", slot.offset(), slot.size());
        fields.put(".address_space", SPACE_NAMES.getOrDefault(pointer.addressSpace(), "generic"));
        if (isShared) {
            fields.put(
                    ".pointee_align",
                    slot.attributes().has("align")
                            ? Long.parseLong(slot.attributes().value("align"))
                            : 1);
        }
        return fields;
    }

    private static Map<String, Object> argument(String kind, long offset, long size) {
        return new TreeMap<>(Map.of(".value_kind", kind, ".offset", offset, ".size", size));
    }

    /** A portable kernel cannot name the runtime's services. */
    private static List<Hidden> hiddenArgumentsOf(KernelDescriptor kernel) {
        List<Hidden> hidden = new ArrayList<>(List.of(new Hidden("grid_dims", 64, 2, "")));
        for (int axis = 0; axis < 3; axis++) {
            String suffix = "_" + "xyz".charAt(axis);
            hidden.add(new Hidden("block_count" + suffix, IntrinsicBuilder.GROUP_COUNTS + 4 * axis, 4, ""));
            hidden.add(new Hidden("group_size" + suffix, IntrinsicBuilder.GROUP_SIZES + 2 * axis, 2, ""));
            hidden.add(new Hidden("remainder" + suffix, 18 + 2 * axis, 2, ""));
            hidden.add(new Hidden("global_offset" + suffix, 40 + 8 * axis, 8, ""));
        }
        if (kernel.hasDynamicSharedMemory) {
            hidden.add(new Hidden("dynamic_lds_size", 120, 4, ""));
        }
        if (!kernel.kernel.signature().convention().equals(GpuTarget.PORTABLE_KERNEL)) {
            hidden.addAll(SERVICES);
        }
        hidden.removeIf(argument -> kernel.kernel.signature().attributes().has(argument.waiver));
        hidden.sort(Comparator.comparingInt(Hidden::offset));
        return hidden;
    }
}
