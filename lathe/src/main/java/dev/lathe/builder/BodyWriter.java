package dev.lathe.builder;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.Argument;
import dev.lathe.ir.Body;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.verify.BodyVerifier;
import dev.lathe.ir.verify.InstructionVerifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of a function that is being built: its blocks, the position in them, and the checks on what is added. */
final class BodyWriter {
    private final ModuleBuilder module;
    private final IrFunction function;
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Block> created = new ArrayList<>();
    private final List<Block> begun = new ArrayList<>();
    /** They go first in the entry block, where they are part of the frame. */
    private final List<IrInstruction> slots = new ArrayList<>();

    private final VariablePhis variables = new VariablePhis(this);
    private @Nullable FunctionSource source;
    private @Nullable Block current;
    private boolean finished;

    BodyWriter(ModuleBuilder module, IrFunction function) {
        this.module = module;
        this.function = function;
        for (IrType type : function.signature().type().parameters()) {
            arguments.add(new Argument(type));
        }
        begin(newBlock("entry"));
    }

    ModuleBuilder module() {
        return module;
    }

    IrFunction function() {
        return function;
    }

    VariablePhis variables() {
        return variables;
    }

    void moveTo(String file, int line, int column) {
        requireUnfinished();
        Misuse.require(!file.isEmpty() && line >= 0 && column >= 0, "a position needs a file, and no negative number");
        if (source == null) {
            source = new FunctionSource(module.sourceUnit(file), function, file, line);
        }
        source.moveTo(file, line, column);
    }

    FunctionSource source() {
        if (source == null) {
            throw new IllegalStateException("'" + function.name() + "' needs a position before it can name a variable");
        }
        return source;
    }

    Value parameter(int index) {
        Misuse.require(index >= 0 && index < arguments.size(), "'{}' has no parameter {}", function.name(), index);
        return new Value(arguments.get(index), this);
    }

    Block newBlock(String name) {
        requireUnfinished();
        Block block = new Block(Misuse.bytesOf(name) + "." + created.size(), this);
        created.add(block);
        return block;
    }

    boolean isOpen() {
        return current != null;
    }

    Block current() {
        requireUnfinished();
        if (current == null) {
            throw new IllegalStateException("block '" + begun.getLast() + "' has its terminator: begin another");
        }
        return current;
    }

    void begin(Block block) {
        requireUnfinished();
        if (current != null) {
            throw new IllegalStateException("block '" + current + "' is still open: it needs a terminator");
        }
        Misuse.require(!own(block).begun, "block '{}' has been filled already", block);
        block.begun = true;
        begun.add(block);
        current = block;
    }

    void requireUnfinished() {
        if (finished) {
            throw new IllegalStateException("'" + function.name() + "' has been built");
        }
    }

    Block own(Block block) {
        Misuse.require(block.body.equals(this), "block '{}' belongs to another function", block);
        return block;
    }

    dev.lathe.ir.Value operand(Value value) {
        if (value.owner instanceof BodyWriter other && !other.equals(this)) {
            throw new IllegalArgumentException(
                    "a value of '" + other.function.name() + "' is used in '" + function.name() + "'");
        }
        Misuse.require(value.ir.type() != MarkerType.VOID, "a call without a result has no value");
        return value.owner instanceof BodyWriter ? value.ir : module.constantOf(value);
    }

    IrInstruction make(IrOpcode opcode, IrType type, int flags, @Nullable Detail detail, Value... values) {
        dev.lathe.ir.Value[] operands = new dev.lathe.ir.Value[values.length];
        for (int index = 0; index < values.length; index++) {
            operands[index] = operand(values[index]);
        }
        return new IrInstruction(opcode, type, operands, flags, detail);
    }

    Value add(IrOpcode opcode, IrType type, int flags, @Nullable Detail detail, Value... values) {
        return add(make(opcode, type, flags, detail, values));
    }

    Value add(IrInstruction instruction) {
        Value result = addTo(current().instructions, instruction);
        if (source != null) {
            source.describe(instruction);
        }
        return result;
    }

    Value addSlot(IrInstruction alloca) {
        requireUnfinished();
        return addTo(slots, alloca);
    }

    private Value addTo(List<IrInstruction> list, IrInstruction instruction) {
        Misuse.check(() -> InstructionVerifier.check(function, instruction, module.layout()));
        list.add(instruction);
        return new Value(instruction, this);
    }

    /** Ends the current block. */
    Value terminate(IrInstruction terminator, List<Block> successors) {
        Block block = current();
        IrBlock[] targets = new IrBlock[successors.size()];
        for (int index = 0; index < targets.length; index++) {
            targets[index] = own(successors.get(index)).ir;
            Misuse.require(!successors.get(index).equals(begun.getFirst()), "nothing may jump to the entry block");
        }
        terminator.setBlocks(targets);
        Value result = add(terminator);
        successors.forEach(successor -> successor.predecessors.add(block));
        current = null;
        return result;
    }

    /** Throws unless the function is complete. */
    void requireComplete() {
        if (current != null) {
            throw new IllegalStateException(
                    "block '" + current + "' of '" + function.name() + "' is still open: it needs a terminator");
        }
        for (Block block : created) {
            if (!block.begun && (!block.predecessors.isEmpty() || block.ir.isAddressTaken())) {
                throw new IllegalStateException(
                        "block '" + block + "' of '" + function.name() + "' is jumped to, but was never begun");
            }
        }
    }

    /** Gives the function its body, and checks what only the whole can show: dominance, phis and landing pads. */
    void finish() {
        finished = true;
        variables.complete();
        List<IrBlock> blocks = new ArrayList<>(begun.size());
        for (Block block : begun) {
            List<IrInstruction> instructions = new ArrayList<>(blocks.isEmpty() ? slots : List.of());
            block.phis.forEach(phi -> instructions.add(materialize(phi)));
            instructions.addAll(block.instructions);
            block.ir.setInstructions(instructions);
            blocks.add(block.ir);
        }
        blocks.forEach(block -> block.instructions().forEach(this::resolveOperands));
        if (source != null) {
            begun.forEach(block -> source().finish(block, variables));
        }
        Body body = new Body(arguments, blocks);
        try {
            BodyVerifier.verify(function, body, module.layout());
        } catch (CompileException diagnostic) {
            throw new IllegalStateException("in '" + function.name() + "': " + diagnostic.reason(), diagnostic);
        }
        function.define(() -> body, body.valueCount());
    }

    private IrInstruction materialize(Phi phi) {
        IrInstruction instruction =
                new IrInstruction(IrOpcode.PHI, phi.ir.type(), phi.values.toArray(dev.lathe.ir.Value[]::new), 0, null);
        IrBlock[] sources = new IrBlock[phi.sources.size()];
        for (int index = 0; index < sources.length; index++) {
            if (!phi.sources.get(index).begun) {
                throw new IllegalStateException(
                        "a phi of '" + function.name() + "' names a block that was never begun");
            }
            sources[index] = phi.sources.get(index).ir;
        }
        instruction.setBlocks(sources);
        variables.replace(phi.ir, instruction);
        return instruction;
    }

    private void resolveOperands(IrInstruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (instruction.operand(index) instanceof Argument possibleStandIn) {
                instruction.setOperand(index, variables.resolve(possibleStandIn));
            }
        }
    }
}
