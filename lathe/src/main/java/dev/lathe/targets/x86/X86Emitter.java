package dev.lathe.targets.x86;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.FrameConvention;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.support.ByteList;
import dev.lathe.target.BranchMarks;
import dev.lathe.target.CpuEmitter;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Writes x86-64 code, as bytes through {@link X86Encoder} or as text through {@link X86Printer}. */
final class X86Emitter extends CpuEmitter {
    private static final int ELF_MACHINE = 62;
    private static final int FEATURES_PROPERTY = 0xc000_0002;
    private static final FrameConvention FRAME_CONVENTION = new FrameConvention(7, 16, 8, 1, -8);

    /** The no-operations of 1 to 10 bytes that processors decode fastest. */
    private static final String[] NOPS = {
        "90",
        "6690",
        "0f1f00",
        "0f1f4000",
        "0f1f440000",
        "660f1f440000",
        "0f1f8000000000",
        "0f1f840000000000",
        "660f1f840000000000",
        "662e0f1f840000000000"
    };

    private static final byte[][] NOP_BYTES = new byte[NOPS.length][];

    static {
        for (int index = 0; index < NOPS.length; index++) {
            NOP_BYTES[index] = HexFormat.of().parseHex(NOPS[index]);
        }
    }

    private final X86Features features;
    /** The opcodes that the processor is known to have. Workers may race to set an entry, which does no harm. */
    private final boolean[] available = new boolean[X86Opcodes.TABLE.size()];

    X86Emitter(X86Features features) {
        super(ELF_MACHINE, Long.BYTES, FRAME_CONVENTION);
        this.features = features;
    }

    @Override
    protected void writeInlineAssembly(Instruction statement, Output output) {
        new X86InlineAssembly(statement, this, output).emit();
    }

    @Override
    protected void writeSelected(Instruction instruction, Output output) {
        int id = instruction.opcode().id();
        if (!available[id]) {
            checkFeatures(instruction);
            available[id] = true;
        }
        write(X86Code.of(instruction), output);
    }

    private void checkFeatures(Instruction instruction) {
        for (String name : X86Opcodes.TABLE.features(instruction.opcode())) {
            if (!features.has(X86Feature.valueOf(name))) {
                throw instruction.unsupported(instruction.opcode() + " needs the processor feature " + name);
            }
        }
    }

    @Override
    protected void writeCopy(int destination, int source, Output output) {
        boolean toVector = X86Registers.XMM.contains(destination);
        boolean fromVector = X86Registers.XMM.contains(source);
        boolean avx = features.has(X86Feature.AVX);
        Opcode opcode;
        if (toVector && fromVector) {
            opcode = avx ? X86Opcodes.VMOVAPSYrr : X86Opcodes.MOVAPSrr;
        } else if (toVector) {
            opcode = avx ? X86Opcodes.VMOVQxr : X86Opcodes.MOVQxr;
        } else if (fromVector) {
            opcode = avx ? X86Opcodes.VMOVQrx : X86Opcodes.MOVQrx;
        } else {
            opcode = X86Opcodes.MOV64rr;
        }
        write(new X86Code(opcode, X86Registers.encoding(destination), X86Registers.encoding(source)), output);
    }

    @Override
    public boolean isConditionalBranch(Instruction terminator) {
        return terminator.opcode() == X86Opcodes.JCC;
    }

    @Override
    public void branch(Instruction branch, boolean inverted, Symbol target, Output output) {
        int stated = (int) branch.immediate(0);
        int condition = inverted ? X86Condition.inverse(stated) : stated;
        if (condition == X86Condition.NOT_EQUAL_OR_PARITY) {
            jumpIf(X86Condition.NOT_EQUAL, target, output);
            jumpIf(X86Condition.PARITY, target, output);
        } else if (condition == X86Condition.EQUAL_AND_NO_PARITY) {
            Symbol after = output.newLabel();
            jumpIf(X86Condition.NOT_EQUAL, after, output);
            jumpIf(X86Condition.NO_PARITY, target, output);
            output.define(after);
        } else {
            jumpIf(condition, target, output);
        }
    }

    private static void jumpIf(int condition, Symbol target, Output output) {
        X86Code code = new X86Code(X86Opcodes.JCCrel, 0, condition);
        code.immediate = Expression.of(target);
        write(code, output);
    }

    @Override
    public void jump(Symbol target, Output output) {
        X86Code code = new X86Code(X86Opcodes.JMPrel, 0);
        code.immediate = Expression.of(target);
        write(code, output);
    }

    @Override
    public void trap(Output output) {
        write(new X86Code(X86Opcodes.UD2), output);
    }

    static void write(X86Code code, Output output) {
        if (output instanceof ObjectOutput bytes) {
            X86Encoder.encode(code, bytes);
        } else {
            X86Printer.print(code, (TextOutput) output);
        }
    }

    @Override
    public void assemble(String text, ObjectOutput output) {
        AssemblyScanner scanner = new AssemblyScanner(() -> "<module asm>", text, X86InstructionParser.COMMENT);
        Assembler.assemble(scanner, this, output, assembler -> new X86InstructionParser(assembler, false));
    }

    @Override
    public void describeModule(IrModule module, Output output) {
        BranchMarks.declare(module, output, FEATURES_PROPERTY, "cf-protection-branch", "cf-protection-return");
    }

    @Override
    public void startText(TextOutput output) {
        if (output.intelSyntax()) {
            output.text().append(X86Printer.syntaxDirective(true));
        }
    }

    @Override
    public @Nullable FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative) {
        return X86Relocations.kind(size, modifier, relative);
    }

    @Override
    public String suffix(SymbolModifier modifier) {
        return X86Relocations.suffix(modifier);
    }

    @Override
    public void addNops(ByteList code, int count) {
        for (int left = count; left > 0; left -= NOPS.length) {
            code.add(NOP_BYTES[Math.min(left, NOPS.length) - 1]);
        }
    }
}
