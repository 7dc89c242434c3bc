package dev.lathe.target;

import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.object.Architecture;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import org.jspecify.annotations.Nullable;

/**
 * Writes a machine's instructions to the output stream, as bytes or as text. It is shared by all workers.
 *
 * <p>The shared stage orders the blocks, makes their labels, and writes jump tables, literals and unwind information.
 * Of the generic opcodes it passes on only copies and inline assembly.
 */
public interface InstructionEmitter extends Architecture {
    /** Encodes any instruction but a conditional branch. Operands past those of its opcode are ignored. */
    void encode(Instruction instruction, ObjectOutput output);

    /** Prints what {@link #encode} encodes. */
    void print(Instruction instruction, TextOutput output);

    /** Whether a terminator goes to its first successor if a condition holds, and otherwise to its second. */
    boolean isConditionalBranch(Instruction terminator);

    /** Goes to {@code target} if the branch's condition holds or, if inverted, fails; otherwise falls through. */
    void branch(Instruction branch, boolean inverted, Symbol target, Output output);

    void jump(Symbol target, Output output);

    void trap(Output output);

    /** The emitter for a function's text, which differs if the assembler would not lengthen jumps as far as it needs. */
    default InstructionEmitter printerOf(MachineFunction function) {
        return this;
    }

    /** Assembles a module's own assembly text. */
    void assemble(String text, ObjectOutput output);

    /** Prints what must precede the first instruction of an assembly file, such as the choice of syntax. */
    void startText(TextOutput output);

    /** Writes what the machine's ABI wants an object to say about itself. */
    void describeModule(IrModule module, Output output);

    /** Null on a machine that unwinds by DWARF's call frame information. */
    default @Nullable UnwindIndex unwindIndex() {
        return null;
    }

    /** In bytes: where a function must start. */
    default int entryAlignment(MachineFunction function) {
        return frameConvention().codeUnit();
    }

    /** In bytes: where functions and hot loops are best started. */
    default int preferredCodeAlignment() {
        return 16;
    }
}
