package dev.lathe.targets.riscv;

import static dev.lathe.targets.riscv.RiscvCode.write;
import static dev.lathe.targets.riscv.RiscvFrameLowering.SCRATCH;
import static dev.lathe.targets.riscv.RiscvRegisters.SP;
import static dev.lathe.targets.riscv.RiscvRegisters.ZERO;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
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
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.ModuleFlags;
import org.jspecify.annotations.Nullable;

/** Writes RISC-V code, as bytes or as text, and turns each pseudo-instruction into its sequence on the way. */
final class RiscvEmitter extends CpuEmitter {
    static final String ABI = "lp64d";

    private static final int ELF_MACHINE = 243;
    private static final int COMPRESSED_WITH_DOUBLE_FLOAT_ABI = 0x5;
    private static final FrameConvention FRAME_CONVENTION = new FrameConvention(2, 1, 0, 2, -8);
    private static final int JUMP_REACH = 1 << 20;
    private static final int LONGEST_SEQUENCE = 8 * Integer.BYTES;
    private static final int COMPRESSED_NOP = 0x0001;

    private final RiscvFeatures features;

    /** Whether text has every branch in its longest form. */
    private final boolean branchesFar;

    RiscvEmitter(RiscvFeatures features, boolean branchesFar) {
        super(ELF_MACHINE, Long.BYTES, FRAME_CONVENTION);
        this.features = features;
        this.branchesFar = branchesFar;
    }

    /** An assembler lengthens a branch to a jump, but no jump beyond that. */
    @Override
    public InstructionEmitter printerOf(MachineFunction function) {
        return mayOutreach(function, JUMP_REACH, RiscvEmitter::mostBytes) ? new RiscvEmitter(features, true) : this;
    }

    private static int mostBytes(Opcode opcode) {
        return opcode.id() >= 0 && RiscvOpcodes.TABLE.encoding(opcode) != 0 ? 2 * Integer.BYTES : LONGEST_SEQUENCE;
    }

    @Override
    protected void writeInlineAssembly(Instruction statement, Output output) {
        new RiscvInlineAssembly(statement, this, output).emitText();
    }

    @Override
    protected void writeSelected(Instruction instruction, Output output) {
        Opcode opcode = instruction.opcode();
        if (RiscvOpcodes.TABLE.encoding(opcode) == 0) {
            expand(instruction, output);
            return;
        }
        if (RiscvOpcodes.TABLE.addressIndex(opcode) > 0 && Operand.isSymbol(instruction.operand(2))) {
            RiscvReferences.access(opcode, instruction.register(0), expression(instruction, 2), output);
            return;
        }
        write(output, opcode, values(instruction, opcode.operands().size()));
    }

    private void expand(Instruction pseudo, Output output) {
        Opcode opcode = pseudo.opcode();
        if (opcode == RiscvOpcodes.LI) {
            RiscvConstants.write(
                    pseudo.register(0), pseudo.immediate(1), (step, operands) -> write(output, step, operands));
        } else if (opcode == RiscvOpcodes.CALL || opcode == RiscvOpcodes.TAIL) {
            RiscvReferences.call(expression(pseudo, 0), opcode == RiscvOpcodes.TAIL, output);
        } else if (opcode == RiscvOpcodes.ADDRESS) {
            RiscvReferences.address(pseudo.register(0), expression(pseudo, 1), output);
        } else if (opcode == RiscvOpcodes.LOAD_LITERAL || opcode == RiscvOpcodes.LOAD_FLOAT_LITERAL) {
            Opcode load = opcode == RiscvOpcodes.LOAD_LITERAL ? RiscvOpcodes.LD : RiscvOpcodes.FLD;
            RiscvReferences.access(load, pseudo.register(0), expression(pseudo, 1), output);
        } else if (opcode == RiscvOpcodes.MOVE_IF || opcode == RiscvOpcodes.FLOAT_MOVE_IF) {
            Symbol after = output.newLabel();
            branchOf(pseudo, 3, true).to(after, output);
            writeCopy(pseudo.register(0), pseudo.register(2), output);
            output.define(after);
        } else if (opcode == RiscvOpcodes.COMPARE_EXCHANGE_W) {
            compareExchange(pseudo, RiscvOpcodes.LR_W, RiscvOpcodes.SC_W_RELEASE, output);
        } else if (opcode == RiscvOpcodes.COMPARE_EXCHANGE_D) {
            compareExchange(pseudo, RiscvOpcodes.LR_D, RiscvOpcodes.SC_D_RELEASE, output);
        } else if (opcode == RiscvOpcodes.PROBE_LOOP) {
            probeLoop(pseudo.register(0), pseudo.register(1), output);
        } else if (opcode != RiscvOpcodes.COMPILER_BARRIER) {
            throw new IllegalStateException(pseudo + " has no expansion");
        }
    }

    @Override
    protected void writeCopy(int destination, int source, Output output) {
        boolean fromFloat = RiscvAllocationSupport.isFloat(source);
        if (!RiscvAllocationSupport.isFloat(destination)) {
            write(output, fromFloat ? RiscvOpcodes.FMV_X_D : RiscvOpcodes.MV, destination, source);
        } else if (fromFloat) {
            write(output, RiscvOpcodes.FSGNJ_D, destination, source, source);
        } else {
            write(output, RiscvOpcodes.FMV_D_X, destination, source);
        }
    }

    private static void compareExchange(Instruction exchange, Opcode reserve, Opcode store, Output output) {
        Symbol again = output.newLabel();
        Symbol done = output.newLabel();
        output.define(again);
        write(output, reserve, exchange.register(0), exchange.register(1));
        new RiscvBranch(RiscvFormats.NOT_EQUAL, exchange.register(0), exchange.register(2)).to(done, output);
        write(output, store, SCRATCH, exchange.register(1), exchange.register(3));
        new RiscvBranch(RiscvFormats.NOT_EQUAL, SCRATCH, ZERO).to(again, output);
        output.define(done);
    }

    private static void probeLoop(int limit, int step, Output output) {
        Symbol again = output.newLabel();
        Symbol test = output.newLabel();
        RiscvBranch.JUMP.to(test, output);
        output.define(again);
        write(output, RiscvOpcodes.SD, ZERO, SP, 0);
        output.define(test);
        write(output, RiscvOpcodes.SUB, SP, SP, step);
        new RiscvBranch(RiscvFormats.BELOW, limit, SP).to(again, output);
        write(output, RiscvOpcodes.MV, SP, limit);
        write(output, RiscvOpcodes.LD, ZERO, SP, 0);
    }

    /** The branch whose condition and registers an instruction has from operand {@code first} on. */
    private static RiscvBranch branchOf(Instruction instruction, int first, boolean inverted) {
        int condition = (int) instruction.immediate(first);
        return new RiscvBranch(
                inverted ? RiscvBranch.inverse(condition) : condition,
                instruction.register(first + 1),
                instruction.register(first + 2));
    }

    @Override
    public boolean isConditionalBranch(Instruction terminator) {
        return terminator.opcode() == RiscvOpcodes.BRANCH;
    }

    @Override
    public void branch(Instruction branch, boolean inverted, Symbol target, Output output) {
        if (!branchesFar) {
            branchOf(branch, 0, inverted).to(target, output);
            return;
        }
        Symbol after = output.newLabel();
        branchOf(branch, 0, !inverted).to(after, output);
        jump(target, output);
        output.define(after);
    }

    @Override
    public void jump(Symbol target, Output output) {
        if (branchesFar) {
            RiscvReferences.printFarJump(target, output);
        } else {
            RiscvBranch.JUMP.to(target, output);
        }
    }

    @Override
    public void trap(Output output) {
        write(output, RiscvOpcodes.UNIMP);
    }

    @Override
    public void assemble(String text, ObjectOutput output) {
        AssemblyScanner scanner = new AssemblyScanner(() -> "<module asm>", text, RiscvInstructionParser.COMMENT);
        Assembler.assemble(scanner, this, output, RiscvInstructionParser::new);
    }

    /** Any function may ask for Zba and Zbb, so the assembler is told to accept them. */
    @Override
    public void startText(TextOutput output) {
        output.text().append("\t.option\tnorelax\n\t.option\tarch, +m, +a, +f, +d, +c, +zba, +zbb\n");
    }

    @Override
    public void describeModule(IrModule module, Output output) {
        String abi = ModuleFlags.text(module, "target-abi");
        if (!abi.isEmpty() && !abi.equals(ABI)) {
            throw unsupportedAbi(abi);
        }
        if (output instanceof ObjectOutput) {
            RiscvAttributes.write(module, features, output);
        }
    }

    static UnsupportedInputException unsupportedAbi(String abi) {
        return new UnsupportedInputException(null, "the ABI '" + abi + "' is not supported; Lathe has " + ABI);
    }

    @Override
    public int preferredCodeAlignment() {
        return Short.BYTES;
    }

    @Override
    public int elfFlags() {
        return COMPRESSED_WITH_DOUBLE_FLOAT_ABI;
    }

    @Override
    public @Nullable FixupKind dataFixup(int size, SymbolModifier modifier, boolean relative) {
        return RiscvReferences.inData(size, modifier, relative);
    }

    /** The instruction or its operator says what a reference takes from its symbol. */
    @Override
    public String suffix(SymbolModifier modifier) {
        return "";
    }

    @Override
    public void addNops(ByteList code, int count) {
        addRepeated(code, count, COMPRESSED_NOP, Short.BYTES);
    }
}
