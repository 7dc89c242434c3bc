package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.object.FixupKind;
import dev.lathe.object.FrameConvention;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.support.ByteList;
import dev.lathe.target.CpuEmitter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes AArch64 code, as bytes or as text. */
final class Aarch64Emitter extends CpuEmitter {
    private static final int ELF_MACHINE = 183;
    private static final FrameConvention FRAME_CONVENTION = new FrameConvention(31, 30, 0, 1, -8);

    /** The immediate of the {@code brk} that other compilers use for a trap. */
    static final int TRAP = 1;

    Aarch64Emitter() {
        super(ELF_MACHINE, Long.BYTES, FRAME_CONVENTION);
    }

    @Override
    protected void writeSelected(Instruction instruction, Output output) {
        Opcode row = instruction.opcode();
        if (Aarch64Sequences.isPseudo(row)) {
            Aarch64Sequences.expand(instruction, output);
            return;
        }
        int count = row.operands().size();
        boolean refers = count > 0 && Operand.isSymbol(instruction.operand(count - 1));
        long[] operands = values(instruction, refers ? count - 1 : count);
        if (refers) {
            Aarch64Code.write(output, expression(instruction, count - 1), row, operands);
            return;
        }
        Opcode unscaled = TABLE.twin(row, UNSCALED);
        boolean needsUnscaled = unscaled != null && !Aarch64Immediates.fitsLast(row, operands[count - 1]);
        Aarch64Code.write(output, needsUnscaled ? Objects.requireNonNull(unscaled) : row, operands);
    }

    @Override
    protected void writeCopy(int destination, int source, Output output) {
        Opcode move = Aarch64AllocationSupport.move(destination, source, MachineType.I128.bytes());
        if (move == VMOV) {
            Aarch64Code.write(output, move, destination, source, Aarch64Shapes.SIXTEEN_BYTES);
        } else {
            Aarch64Code.write(output, move, destination, source);
        }
    }

    @Override
    protected void writeInlineAssembly(Instruction statement, Output output) {
        new Aarch64InlineAssembly(statement, this, output).emit();
    }

    @Override
    public boolean isConditionalBranch(Instruction terminator) {
        return Aarch64Branch.isConditional(terminator);
    }

    @Override
    public void branch(Instruction branch, boolean inverted, Symbol target, Output output) {
        Aarch64Branch.of(branch, inverted).to(target, output);
    }

    @Override
    public void jump(Symbol target, Output output) {
        Aarch64Branch.JUMP.to(target, output);
    }

    @Override
    public void trap(Output output) {
        Aarch64Code.write(output, BRK, TRAP);
    }

    @Override
    public void assemble(String text, ObjectOutput output) {
        Assembler.assemble(
                new AssemblyScanner(() -> "<module asm>", text, Aarch64Syntax.COMMENT),
                this,
                output,
                Aarch64Parser::new);
    }

    /** Any function may ask for these extensions, so the assembler is told to accept them. */
    @Override
    public void startText(TextOutput output) {
        for (String extension : Aarch64Features.EXTENSIONS) {
            output.text().append("\t.arch_extension ").append(extension).append('\n');
        }
    }

    @Override
    public void describeModule(IrModule module, Output output) {
        Aarch64BranchProtection.describe(module, output);
    }

    @Override
    public String codeMark() {
        return "$x";
    }

    @Override
    public int preferredCodeAlignment() {
        return Aarch64Code.BYTES;
    }

    @Override
    public @Nullable FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative) {
        return Aarch64Reference.inData(size, modifier, relative);
    }

    /** In an instruction, an operator before the symbol says what is taken from it. */
    @Override
    public String suffix(SymbolModifier modifier) {
        return modifier == SymbolModifier.PLT ? "@PLT" : "";
    }

    @Override
    public void addNops(ByteList code, int count) {
        addRepeated(code, count, Aarch64Code.encode(NOP), Aarch64Code.BYTES);
    }
}
