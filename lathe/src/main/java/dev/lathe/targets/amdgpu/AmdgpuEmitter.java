package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.object.DynamicRelocations;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.FrameConvention;
import dev.lathe.object.LocalBranch;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.InstructionEmitter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes AMDGPU code, as bytes or as text, and what the runtime must know about the kernels. */
record AmdgpuEmitter(Chip chip, ModulePlan plan) implements InstructionEmitter, DynamicRelocations {
    private static final int ELF_MACHINE = 224;
    private static final int HSA_SYSTEM = 64;

    /** The version of ELF's ABI is that of the code object less this. */
    private static final int FIRST_VERSION = 2;

    private static final int KERNEL_ALIGNMENT = 256;
    private static final FrameConvention FRAME_CONVENTION =
            new FrameConvention(64, 16, 0, Integer.BYTES, Integer.BYTES);

    private static final FixupKind ABSOLUTE_64 = new FixupKind(8, false, 3);
    private static final FixupKind RELATIVE_32 = new FixupKind(4, true, 4);
    private static final FixupKind RELATIVE_64 = new FixupKind(8, true, 5);
    private static final FixupKind ABSOLUTE_32 = new FixupKind(4, false, 6);

    /** The relocations of the low words of distances. Those of the high words follow them. */
    private static final int TO_GOT_LOW = 8;

    private static final int RELATIVE_LOW = 10;
    private static final int FROM_BASE = 13;

    /** {@code s_code_end} of gfx11. */
    private static final int END_OF_CODE = 0xbf9f0000;

    /** How many words after the last instruction the prefetcher may read. */
    private static final int GFX9_PREFETCH = 256;

    private static final int GFX11_PREFETCH = 96;

    private record Jump(Opcode opcode, Chip chip) implements LocalBranch {
        @Override
        public int sizeFor(long distance) {
            return Integer.BYTES;
        }

        @Override
        public void write(ByteList code, int size, long distance) {
            long words = (distance - size) / Integer.BYTES;
            if (!Bits.fitsSigned(words, Short.SIZE)) {
                throw new IllegalStateException("a branch does not reach " + distance + " bytes");
            }
            code.add(AmdgpuEncoder.control(opcode, chip, words), size);
        }
    }

    @Override
    public void encode(Instruction instruction, ObjectOutput output) {
        emit(instruction, output);
    }

    @Override
    public void print(Instruction instruction, TextOutput output) {
        emit(instruction, output);
    }

    private void emit(Instruction instruction, Output output) {
        if (instruction.opcode() == SYMBOL_ADDRESS) {
            symbolAddress(instruction, output);
        } else if (!TABLE.has(instruction.opcode(), NO_CODE)) {
            write(instruction, output);
        }
    }

    private void write(Instruction instruction, Output output) {
        if (output instanceof ObjectOutput object) {
            AmdgpuEncoder.encode(instruction, chip, object.code());
        } else {
            AmdgpuPrinter.print(instruction, chip, ((TextOutput) output).text());
        }
    }

    /** The program counter is that of the first addition, whose literal lies 4 bytes on, and the second's 12. */
    private void symbolAddress(Instruction address, Output output) {
        MachineFunction function = address.function();
        boolean isInTable = Operand.modifier(address.operand(1)) == SymbolModifier.GOT;
        write(function.newInstruction(S_GETPC_B64, address.operand(0)), output);
        for (int half = 0; half < 2; half++) {
            int word = Banks.word(address.register(0), half);
            Opcode addition = half == 0 ? S_ADD_U32 : S_ADDC_U32;
            long addend = Operand.offset(address.operand(1)) + Integer.BYTES + (long) half * Long.BYTES;
            if (output instanceof ObjectOutput object) {
                long anyLiteral = Operand.immediate(Integer.MAX_VALUE);
                ByteList whole = new ByteList();
                AmdgpuEncoder.encode(
                        function.newInstruction(addition, Operand.physical(word), Operand.physical(word), anyLiteral),
                        chip,
                        whole);
                object.code().add(whole, 0, Integer.BYTES);
                FixupKind kind = FixupKind.inInstruction(Integer.BYTES, (isInTable ? TO_GOT_LOW : RELATIVE_LOW) + half);
                object.fixup(kind, Expression.of(address.symbol(1)).plus(addend));
            } else {
                TextOutput text = (TextOutput) output;
                String name = AmdgpuPrinter.nameOf(word);
                text.text()
                        .append('\t')
                        .append(mnemonicOf(addition))
                        .append(' ')
                        .append(name)
                        .append(", ")
                        .append(name)
                        .append(", ");
                text.print(address.symbol(1));
                text.text().append(isInTable ? "@gotpcrel32" : "@rel32").append(half == 0 ? "@lo" : "@hi");
                text.text().append(addend < 0 ? "" : "+").append(addend).append('\n');
            }
        }
    }

    private String mnemonicOf(Opcode opcode) {
        String template = AmdgpuPrinter.templateOf(opcode, chip);
        return template.substring(0, template.indexOf(' '));
    }

    @Override
    public boolean isConditionalBranch(Instruction terminator) {
        return terminator.opcode() == BRANCH_ON_FLAG || terminator.opcode() == BRANCH_ON_LANES;
    }

    @Override
    public void branch(Instruction branch, boolean inverted, Symbol target, Output output) {
        if (branch.opcode() == BRANCH_ON_FLAG) {
            jump(inverted ? S_CBRANCH_SCC0 : S_CBRANCH_SCC1, target, output);
        } else {
            jump(inverted ? S_CBRANCH_EXECZ : S_CBRANCH_EXECNZ, target, output);
        }
    }

    @Override
    public void jump(Symbol target, Output output) {
        jump(S_BRANCH, target, output);
    }

    private void jump(Opcode opcode, Symbol target, Output output) {
        if (output instanceof ObjectOutput object) {
            object.branch(new Jump(opcode, chip), target);
        } else {
            TextOutput text = (TextOutput) output;
            text.text().append('\t').append(mnemonicOf(opcode)).append(' ');
            text.print(target);
            text.text().append('\n');
        }
    }

    @Override
    public void trap(Output output) {
        output.integer(AmdgpuEncoder.control(S_TRAP, chip, 2), Integer.BYTES);
    }

    @Override
    public void assemble(String text, ObjectOutput output) {
        throw new UnsupportedInputException(null, "module-level assembly needs -filetype=asm on AMDGPU");
    }

    @Override
    public void startText(TextOutput output) {
        output.text().append("\t.amdgcn_target \"").append(chip.targetId()).append("\"\n");
        output.text()
                .append("\t.amdhsa_code_object_version ")
                .append(plan.codeObjectVersion())
                .append('\n');
    }

    @Override
    public void describeModule(IrModule module, Output output) {
        padCode(output);
        List<KernelDescriptor> kernels = new ArrayList<>();
        for (Global global : module.globals()) {
            if (global instanceof IrFunction function
                    && GpuTarget.isKernel(function.signature().convention())
                    && plan.resources().containsKey(GlobalSymbols.nameOf(function))) {
                kernels.add(new KernelDescriptor(function, chip, plan));
            }
        }
        kernels.forEach(kernel -> kernel.write(output));
        KernelMetadata.write(kernels, chip, output);
    }

    private void padCode(Output output) {
        output.switchTo(Section.TEXT);
        output.align(chip.isGfx11() ? 128 : 64);
        int count = chip.isGfx11() ? GFX11_PREFETCH : GFX9_PREFETCH;
        int filler = chip.isGfx11() ? END_OF_CODE : AmdgpuEncoder.control(S_NOP, chip, 0);
        if (output instanceof TextOutput text) {
            text.text()
                    .append("\t.fill\t")
                    .append(count)
                    .append(", 4, 0x")
                    .append(Integer.toHexString(filler))
                    .append('\n');
            return;
        }
        for (int word = 0; word < count; word++) {
            output.integer(filler, Integer.BYTES);
        }
    }

    @Override
    public int entryAlignment(MachineFunction function) {
        return GpuTarget.isKernel(function) ? KERNEL_ALIGNMENT : Integer.BYTES;
    }

    @Override
    public int preferredCodeAlignment() {
        return Integer.BYTES;
    }

    @Override
    public int elfMachine() {
        return ELF_MACHINE;
    }

    @Override
    public int elfFlags() {
        return chip.elfFlags();
    }

    @Override
    public int elfSystem() {
        return HSA_SYSTEM | (plan.codeObjectVersion() - FIRST_VERSION) << Byte.SIZE;
    }

    @Override
    public int pointerSize() {
        return Long.BYTES;
    }

    @Override
    public FrameConvention frameConvention() {
        return FRAME_CONVENTION;
    }

    @Override
    public @Nullable FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative) {
        if (modifier != SymbolModifier.NONE || size < Integer.BYTES) {
            return null;
        }
        return size == Long.BYTES ? (relative ? RELATIVE_64 : ABSOLUTE_64) : relative ? RELATIVE_32 : ABSOLUTE_32;
    }

    @Override
    public Field fieldOf(int type) {
        for (FixupKind kind : List.of(ABSOLUTE_64, RELATIVE_32, RELATIVE_64, ABSOLUTE_32)) {
            if (kind.relocation() == type) {
                return new Field(kind.size(), kind.relative(), false, 0);
            }
        }
        return new Field(Integer.BYTES, true, type < RELATIVE_LOW, (type - TO_GOT_LOW) % 2 * Integer.SIZE);
    }

    @Override
    public int baseRelocation() {
        return FROM_BASE;
    }

    @Override
    public int symbolRelocation() {
        return ABSOLUTE_64.relocation();
    }

    @Override
    public String suffix(SymbolModifier modifier) {
        return "";
    }

    @Override
    public void addNops(ByteList code, int count) {
        code.addRepeated(0, count % Integer.BYTES);
        for (int left = count / Integer.BYTES; left > 0; left--) {
            code.add(AmdgpuEncoder.control(S_NOP, chip, 0), Integer.BYTES);
        }
    }
}
