package dev.lathe.targets.arm;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.object.FixupKind;
import dev.lathe.object.FrameConvention;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.TextOutput;
import dev.lathe.support.ByteList;
import dev.lathe.target.CpuEmitter;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.UnwindIndex;
import org.jspecify.annotations.Nullable;

/** Writes ARM code, as bytes or as text, and turns each pseudo-instruction into its sequence on the way. */
final class ArmEmitter extends CpuEmitter {
    /** What other compilers put in the undefined instruction of a trap. */
    static final int TRAP_CODE = 0xFDEE;

    private static final int ELF_MACHINE = 40;
    private static final int EABI_VERSION_5 = 0x0500_0000;
    private static final FrameConvention FRAME_CONVENTION = new FrameConvention(13, 14, 0, 4, -4);
    private static final UnwindIndex UNWINDING = new ArmUnwinding();

    private final boolean hardFloat;

    private final boolean printsFarBranches;

    ArmEmitter(boolean hardFloat) {
        this(hardFloat, false);
    }

    private ArmEmitter(boolean hardFloat, boolean printsFarBranches) {
        super(ELF_MACHINE, ArmCode.WORD, FRAME_CONVENTION);
        this.hardFloat = hardFloat;
        this.printsFarBranches = printsFarBranches;
    }

    @Override
    public InstructionEmitter printerOf(MachineFunction function) {
        return ArmIslands.mayOutreachBranches(function) ? new ArmEmitter(hardFloat, true) : this;
    }

    @Override
    protected void writeSelected(Instruction instruction, Output output) {
        Opcode opcode = instruction.opcode();
        ArmCode code = new ArmCode(output, ArmPredication.conditionOf(instruction));
        if (ArmOpcodes.TABLE.encoding(opcode) == 0) {
            expand(instruction, code);
        } else if (opcode == ArmOpcodes.BL || opcode == ArmOpcodes.B || opcode == ArmOpcodes.TAIL) {
            ArmReferences.branch(opcode == ArmOpcodes.BL, expression(instruction, 0), code);
        } else {
            code.write(opcode, values(instruction, opcode.operands().size()));
        }
    }

    private static void expand(Instruction pseudo, ArmCode code) {
        Opcode opcode = pseudo.opcode();
        if (opcode == ArmOpcodes.CONSTANT) {
            code.loadConstant(pseudo.register(0), (int) pseudo.immediate(1));
        } else if (opcode == ArmOpcodes.ADD_OFFSET) {
            code.addOffset(pseudo.register(0), pseudo.register(1), (int) pseudo.immediate(2));
        } else if (opcode == ArmOpcodes.ADDRESS) {
            ArmIslands.writeLoad(pseudo, ArmOpcodes.LDR, code);
        } else if (opcode == ArmOpcodes.ABSOLUTE_ADDRESS) {
            ArmReferences.half(false, pseudo.register(0), expression(pseudo, 1), code);
            ArmReferences.half(true, pseudo.register(0), expression(pseudo, 1), code);
        } else if (opcode == ArmOpcodes.LITERALS || opcode == ArmOpcodes.LITERALD) {
            ArmIslands.writeLoad(pseudo, opcode == ArmOpcodes.LITERALS ? ArmOpcodes.VLDRS : ArmOpcodes.VLDRD, code);
        } else if (opcode == ArmOpcodes.ISLAND) {
            ArmIslands.write(pseudo, code.output());
        } else if (opcode != ArmOpcodes.IF && opcode != ArmOpcodes.COMPILER_BARRIER) {
            expandRare(pseudo, code);
        }
    }

    private static void expandRare(Instruction pseudo, ArmCode code) {
        Opcode opcode = pseudo.opcode();
        if (opcode == ArmOpcodes.EQUATE_UNORDERED) {
            code.when(FlagCondition.OVERFLOW).compare(ArmRegisters.R0, ArmRegisters.R0);
        } else if (opcode == ArmOpcodes.ATOMIC_UPDATE) {
            ArmSequences.update(pseudo, code);
        } else if (opcode == ArmOpcodes.COMPARE_EXCHANGE) {
            ArmSequences.compareExchange(pseudo, code);
        } else if (opcode == ArmOpcodes.COMPARE_EXCHANGE_PAIR) {
            ArmSequences.compareExchangePair(pseudo, code);
        } else if (opcode == ArmOpcodes.LOAD_PAIR) {
            code.write(ArmOpcodes.LDREXD, pseudo.register(0), pseudo.register(1), pseudo.register(2));
        } else if (opcode == ArmOpcodes.PROBE_LOOP) {
            ArmSequences.probeLoop(pseudo.register(0), (int) pseudo.immediate(1), code);
        } else {
            throw new IllegalStateException(pseudo + " has no expansion");
        }
    }

    @Override
    protected void writeCopy(int destination, int source, Output output) {
        if (ArmRegisters.GPR.contains(destination) && ArmRegisters.GPR.contains(source)) {
            ArmCode.of(output).move(destination, source);
        } else {
            ArmCode.of(output).write(ArmAllocationSupport.floatMove(destination, source), destination, source);
        }
    }

    @Override
    protected void writeInlineAssembly(Instruction statement, Output output) {
        new ArmInlineAssembly(statement, this, output).emitText();
    }

    @Override
    public boolean isConditionalBranch(Instruction terminator) {
        return terminator.opcode() == ArmOpcodes.BRANCH;
    }

    @Override
    public void branch(Instruction branch, boolean inverted, Symbol target, Output output) {
        int condition = (int) branch.immediate(0);
        branch(target, new ArmCode(output, inverted ? FlagCondition.inverse(condition) : condition));
    }

    @Override
    public void jump(Symbol target, Output output) {
        branch(target, ArmCode.of(output));
    }

    private void branch(Symbol target, ArmCode code) {
        if (printsFarBranches) {
            ArmBranch.printFar(target, code);
        } else {
            ArmBranch.to(target, code);
        }
    }

    @Override
    public void trap(Output output) {
        ArmCode.of(output).write(ArmOpcodes.UDF, TRAP_CODE);
    }

    @Override
    public void assemble(String text, ObjectOutput output) {
        AssemblyScanner scanner = new AssemblyScanner(() -> "<module asm>", text, ArmInstructionParser.COMMENT);
        Assembler.assemble(scanner, this, output, ArmInstructionParser::new);
    }

    @Override
    public void startText(TextOutput output) {
        ArmAttributes.startText(output);
    }

    @Override
    public void describeModule(IrModule module, Output output) {
        ArmAttributes.write(hardFloat, output);
    }

    @Override
    public UnwindIndex unwindIndex() {
        return UNWINDING;
    }

    @Override
    public int preferredCodeAlignment() {
        return ArmCode.WORD;
    }

    @Override
    public int elfFlags() {
        return EABI_VERSION_5;
    }

    @Override
    public boolean keepsAddendsInFields() {
        return true;
    }

    @Override
    public long withAddend(long instruction, FixupKind kind, long addend) {
        return ArmReferences.withAddend(instruction, kind, addend);
    }

    @Override
    public String codeMark() {
        return "$a";
    }

    @Override
    public char typePrefix() {
        return '%';
    }

    @Override
    public @Nullable FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative) {
        return ArmReferences.inData(size, modifier, relative);
    }

    @Override
    public String suffix(SymbolModifier modifier) {
        return ArmReferences.suffix(modifier);
    }

    @Override
    public void addNops(ByteList code, int count) {
        addRepeated(code, count, ArmCode.encode(ArmOpcodes.NOP, FlagCondition.ALWAYS), ArmCode.WORD);
    }
}
