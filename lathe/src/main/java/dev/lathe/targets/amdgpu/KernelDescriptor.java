package dev.lathe.targets.amdgpu;

import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.target.GlobalSymbols;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The 64 bytes from which the hardware launches a kernel, or the directives from which an assembler makes them. */
final class KernelDescriptor {
    static final String SUFFIX = ".kd";

    private static final int SIZE = 64;
    private static final int RESERVED_AFTER_ENTRY = 20;

    /** On gfx942, VCC and two other pairs count among the scalar registers. */
    private static final int GFX9_EXTRA_SCALARS = 6;

    /** Subnormal floats of every size, clamping of NaNs, and IEEE's handling of signalling ones. */
    private static final int FLOAT_MODES = 0xf << 16 | 1 << 21 | 1 << 23;

    /** A group may span both halves of a processor, memory answers in order, and every wave makes progress. */
    private static final int GFX11_MODES = 7 << 29;

    private static final List<WaveInput> USER_INPUTS = List.of(
            WaveInput.DISPATCH_POINTER, WaveInput.QUEUE_POINTER, WaveInput.ARGUMENT_POINTER, WaveInput.DISPATCH_ID);
    private static final List<String> USER_INPUT_NAMES =
            List.of("dispatch_ptr", "queue_ptr", "kernarg_segment_ptr", "dispatch_id");
    private static final List<WaveInput> GROUP_IDS = List.of(WaveInput.GROUP_X, WaveInput.GROUP_Y, WaveInput.GROUP_Z);

    final IrFunction kernel;
    final String name;
    final ResourceUse use;
    final ArgumentLayout arguments;
    final long sharedBytes;
    final boolean hasDynamicSharedMemory;
    private final Chip chip;
    private final KernelInputs inputs;

    KernelDescriptor(IrFunction kernel, Chip chip, ModulePlan plan) {
        this.kernel = kernel;
        this.chip = chip;
        name = GlobalSymbols.nameOf(kernel);
        use = ResourceUse.withCallees(name, plan.resources());
        inputs = use.inputs();
        arguments = plan.argumentsOf(kernel);
        sharedBytes = plan.sharedMemory().bytesFor(kernel);
        hasDynamicSharedMemory = plan.sharedMemory().hasDynamicVariable(kernel);
    }

    private int namedScalars() {
        return Math.max(use.scalars(), inputs.allScalars(chip));
    }

    int allScalars() {
        return namedScalars() + (!chip.isGfx11() ? GFX9_EXTRA_SCALARS : use.usesVcc() ? 2 : 0);
    }

    private boolean hasStack() {
        return use.stackBytes() > 0 || use.hasOpenStack();
    }

    /** Where gfx942's accumulator registers would begin. */
    private int accumulatorOffset() {
        return (int) Bits.alignUp(use.vectors(), 4);
    }

    void write(Output output) {
        output.switchTo(Section.named(".rodata"));
        output.align(SIZE, 0, SIZE);
        if (output instanceof TextOutput text) {
            print(text);
            return;
        }
        Symbol code = Symbol.external(name);
        Symbol descriptor = Symbol.external(name + SUFFIX);
        describe(code, descriptor, output);
        output.define(descriptor);
        output.integer(sharedBytes, Integer.BYTES);
        output.integer(use.stackBytes(), Integer.BYTES);
        output.integer(arguments.segmentSize(inputs), Long.BYTES);
        output.value(Expression.difference(code, descriptor), Long.BYTES);
        output.fill(RESERVED_AFTER_ENTRY, 0);
        output.integer(chip.isGfx11() ? 0 : accumulatorOffset() / 4 - 1, Integer.BYTES);
        output.integer(firstResourceWord(), Integer.BYTES);
        output.integer(secondResourceWord(), Integer.BYTES);
        output.integer(
                bitsOf(USER_INPUTS) << 1 | (chip.isWave32() ? 1 << 10 : 0) | (use.hasOpenStack() ? 1 << 11 : 0),
                Long.BYTES);
    }

    /** The distance to the code must not depend on the loader, so no other object may replace the kernel. */
    private void describe(Symbol code, Symbol descriptor, Output output) {
        output.describe(descriptor, SymbolAttribute.OBJECT);
        output.setSize(descriptor, Expression.of(SIZE));
        Global.Placement placement = kernel.placement();
        if (placement.linkage().isLocal()) {
            return;
        }
        output.describe(
                descriptor,
                placement.linkage() == Global.Linkage.EXTERNAL ? SymbolAttribute.GLOBAL : SymbolAttribute.WEAK);
        switch (placement.visibility()) {
            case DEFAULT -> output.describe(code, SymbolAttribute.PROTECTED);
            case PROTECTED -> output.describe(descriptor, SymbolAttribute.PROTECTED);
            case HIDDEN -> output.describe(descriptor, SymbolAttribute.HIDDEN);
        }
    }

    private int firstResourceWord() {
        int vectorBlocks = Math.ceilDiv(use.vectors(), chip.isGfx11() && !chip.isWave32() ? 4 : 8) - 1;
        int scalarBlocks = Math.ceilDiv(allScalars(), 8) - 1;
        return FLOAT_MODES | (chip.isGfx11() ? GFX11_MODES : scalarBlocks << 6) | vectorBlocks;
    }

    private int secondResourceWord() {
        return inputs.lastThreadAxis() << 11
                | bitsOf(GROUP_IDS) << 7
                | inputs.userScalars(chip) << 1
                | (hasStack() ? 1 : 0);
    }

    private int bitsOf(List<WaveInput> some) {
        int bits = 0;
        for (int index = 0; index < some.size(); index++) {
            bits |= inputs.has(some.get(index)) ? 1 << index : 0;
        }
        return bits;
    }

    private void print(TextOutput output) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("group_segment_fixed_size", sharedBytes);
        fields.put("private_segment_fixed_size", use.stackBytes());
        fields.put("kernarg_size", arguments.segmentSize(inputs));
        fields.put("user_sgpr_count", inputs.userScalars(chip));
        for (int index = 0; index < USER_INPUTS.size(); index++) {
            fields.put("user_sgpr_" + USER_INPUT_NAMES.get(index), bitsOf(USER_INPUTS) >> index & 1);
        }
        fields.put("uses_dynamic_stack", use.hasOpenStack() ? 1 : 0);
        fields.put("enable_private_segment", hasStack() ? 1 : 0);
        for (WaveInput id : GROUP_IDS) {
            fields.put("system_sgpr_workgroup_id_" + "xyz".charAt(id.axis()), inputs.has(id) ? 1 : 0);
        }
        fields.put("system_vgpr_workitem_id", inputs.lastThreadAxis());
        fields.put("next_free_vgpr", use.vectors());
        fields.put("next_free_sgpr", namedScalars());
        fields.put("reserve_vcc", use.usesVcc() ? 1 : 0);
        fields.put("float_denorm_mode_32", 3);
        fields.put("float_denorm_mode_16_64", 3);
        if (chip.isGfx11()) {
            fields.put("wavefront_size32", chip.isWave32() ? 1 : 0);
            List.of("workgroup_processor_mode", "memory_ordered", "forward_progress")
                    .forEach(mode -> fields.put(mode, 1));
        } else {
            fields.put("accum_offset", accumulatorOffset());
        }
        StringBuilder text = output.text().append("\t.amdhsa_kernel ");
        output.print(Symbol.external(name));
        fields.forEach((field, value) ->
                text.append("\n\t\t.amdhsa_").append(field).append(' ').append(value));
        text.append("\n\t.end_amdhsa_kernel\n");
    }
}
