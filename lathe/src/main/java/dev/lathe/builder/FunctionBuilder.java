package dev.lathe.builder;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Writes the body of one function. Instructions go to the end of the open block, which at first is the entry. A
 * terminator, such as {@link #returnValue} or {@link #jump}, closes it, and {@link #begin} opens the next.
 *
 * {@snippet :
 * FunctionBuilder f = module.define("triangle", Signature.of(Type.I64, Type.I64));
 * Variable sum = f.variable(Value.i64(0));
 * f.forRange(Value.i64(0), f.parameter(0), i -> sum.set(f.add(sum.get(), i)));
 * f.returnValue(sum.get());
 * }
 */
public final class FunctionBuilder extends MemoryBuilder implements Callee {
    private static final int WEIGHT_SCALE = 1 << 20;

    private record Loop(Block next, Block exit) {}

    private final GlobalValue address;
    private final Deque<Loop> loops = new ArrayDeque<>();

    FunctionBuilder(BodyWriter body, GlobalValue address) {
        super(body);
        this.address = address;
    }

    /** {@return the function's address, through which its linkage is set too} */
    public GlobalValue address() {
        return address;
    }

    /** {@return a parameter, counted from 0} */
    public Value parameter(int index) {
        return body.parameter(index);
    }

    /** {@return a new variable, which has the type of its first value} */
    public Variable variable(Value first) {
        Variable variable = new Variable(first.ir.type(), body, null);
        variable.set(first);
        return variable;
    }

    /**
     * {@return what this function can ask of the GPU that runs it} It need not be a kernel.
     *
     * @throws IllegalStateException unless the module is for a GPU
     */
    public GpuBuilder gpu() {
        body.module().requireGpu();
        return new GpuBuilder(this, body.module());
    }

    /** Names the function's garbage collector. With {@code statepoint-example}, its calls become statepoints. */
    public void collector(String name) {
        body.requireUnfinished();
        body.function().setCollector(name);
    }

    // What a debugger shows. None of it changes the code.

    /**
     * Says where in the source the instructions come from that are added from now on. The first position is also that of
     * the function itself; a function that is given none has no debug information.
     *
     * @param file a path, which a debugger opens to show the source
     * @param line from 1, or 0 for code that belongs to no line
     * @param column from 1, or 0 if it is not known
     */
    public void position(String file, int line, int column) {
        body.moveTo(file, line, column);
    }

    /**
     * {@return a new variable, which a debugger shows under a name throughout the function}
     *
     * @throws IllegalStateException if the function has no {@link #position} yet
     */
    public Variable variable(String name, SourceType type, Value first) {
        return namedVariable(name, type, first, 0);
    }

    /**
     * {@return a new variable that starts as a parameter, counted from 0, and that a debugger shows as that parameter}
     *
     * @throws IllegalStateException if the function has no {@link #position} yet
     */
    public Variable parameter(int index, String name, SourceType type) {
        return namedVariable(name, type, parameter(index), index + 1);
    }

    private Variable namedVariable(String name, SourceType type, Value first, int parameter) {
        Misuse.require(
                first.type().equals(type.type()), "'{}' has type '{}', not '{}'", name, type.type(), first.type());
        Variable variable = new Variable(first.ir.type(), body, body.source().declare(name, type, parameter));
        variable.set(first);
        return variable;
    }

    /**
     * {@return the address of room in the frame, which a debugger shows as a variable} A structure or an array must lie in
     * such a slot for a debugger to show it.
     *
     * @throws IllegalStateException if the function has no {@link #position} yet
     */
    public Value stackSlot(String name, SourceType type) {
        DebugRecord declaration = body.source().declare(name, type, 0);
        Value slot = stackSlot(type.type());
        body.source().putAt(declaration, slot.ir);
        return slot;
    }

    // Blocks.

    /** {@return a new block, to be filled later} The name only helps the reader of printed IR. */
    public Block newBlock(String name) {
        return body.newBlock(name);
    }

    /** Opens a block that has not been filled yet. The previous one must have its terminator. */
    public void begin(Block block) {
        body.begin(block);
    }

    /** {@return whether a block is open} None is after a terminator, or after an {@code if} whose arms all have one. */
    public boolean isOpen() {
        return body.isOpen();
    }

    /** {@return the open block} */
    public Block currentBlock() {
        return body.current();
    }

    /** {@return a phi at the start of the open block, which needs one incoming value for each edge into that} */
    public Phi phi(Type type) {
        Phi phi = new Phi(Misuse.checked(() -> IrTypes.requireSized(type.ir)), body);
        body.current().phis.add(phi);
        return phi;
    }

    /** {@return the constant address of a block, for {@link #jumpIndirect}} */
    public Value addressOf(Block block) {
        body.requireUnfinished();
        body.own(block).ir.markAddressTaken();
        return new Value(new Constant.BlockAddress(body.function(), block.ir.name()), body.module());
    }

    // Terminators.

    /** Returns a value. */
    public void returnValue(Value value) {
        terminate(IrOpcode.RET, List.of(), value);
    }

    /** Returns from a function without a result. */
    public void returnVoid() {
        terminate(IrOpcode.RET, List.of());
    }

    /** Goes to a block. */
    public void jump(Block target) {
        terminate(IrOpcode.BR, List.of(target));
    }

    /** Goes to one of two blocks, by an {@code i1}. */
    public void branch(Value condition, Block ifTrue, Block ifFalse) {
        terminate(IrOpcode.BR, List.of(ifTrue, ifFalse), condition);
    }

    /** Goes to one of two blocks, and says how likely the condition is, from 0 to 1, for the sake of the layout. */
    public void branch(Value condition, Block ifTrue, Block ifFalse, double probability) {
        Misuse.require(probability >= 0 && probability <= 1, "a probability lies between 0 and 1");
        int weight = (int) (probability * WEIGHT_SCALE);
        List<Metadata> weights = List.of(
                new Metadata.Text("branch_weights"),
                new Metadata.Wrapped(Value.i32(weight).ir),
                new Metadata.Wrapped(Value.i32(WEIGHT_SCALE - weight).ir));
        IrInstruction branch = terminate(IrOpcode.BR, List.of(ifTrue, ifFalse), condition);
        List<IrInstruction.MetadataAttachment> attachments = new ArrayList<>(branch.metadata());
        attachments.add(new IrInstruction.MetadataAttachment("prof", new Metadata.Tuple(weights)));
        branch.setMetadata(attachments);
    }

    /** Goes to the block of the case that an integer equals, or else to {@code otherwise}. */
    public void switchOn(Value value, Map<Long, Block> cases, Block otherwise) {
        List<Value> operands = new ArrayList<>(List.of(value));
        List<Block> targets = new ArrayList<>(List.of(otherwise));
        new TreeMap<>(cases).forEach((number, target) -> {
            operands.add(Value.integer(value.type(), number));
            targets.add(target);
        });
        terminate(IrOpcode.SWITCH, targets, operands.toArray(Value[]::new));
    }

    /** Goes to the block at an address from {@link #addressOf}, which must be one of those listed. */
    public void jumpIndirect(Value target, List<Block> possible) {
        terminate(IrOpcode.INDIRECTBR, possible, target);
    }

    /** Promises that control never gets here. */
    public void unreachable() {
        terminate(IrOpcode.UNREACHABLE, List.of());
    }

    private IrInstruction terminate(IrOpcode opcode, List<Block> successors, Value... operands) {
        IrInstruction terminator = body.make(opcode, MarkerType.VOID, 0, null, operands);
        body.terminate(terminator, successors);
        return terminator;
    }

    // Calls and exceptions.

    /** {@return the result of a call; for a function without one, a value that must not be used} */
    public Value call(Callee callee, Value... arguments) {
        return body.add(CallTarget.of(callee).instruction(body, IrOpcode.CALL, Detail.TailKind.NONE, arguments));
    }

    /** {@return the result of one of LLVM's intrinsics, such as {@code llvm.ctpop}} Its type suffix may be left out. */
    public Value intrinsic(String name, Type result, Value... arguments) {
        Type[] parameters = Arrays.stream(arguments).map(Value::type).toArray(Type[]::new);
        return call(body.module().intrinsic(name, Signature.of(result, parameters)), arguments);
    }

    /** Returns the result of a call that is guaranteed to reuse this function's stack. This is {@code musttail}. */
    public void tailCall(Callee callee, Value... arguments) {
        IrInstruction call =
                CallTarget.of(callee).instruction(body, IrOpcode.CALL, Detail.TailKind.MUSTTAIL, arguments);
        Misuse.require(
                call.type().equals(body.function().signature().type().result()),
                "a tail call must give the caller's result type");
        Value result = body.add(call);
        terminate(IrOpcode.RET, List.of(), call.type() == MarkerType.VOID ? new Value[0] : new Value[] {result});
    }

    /**
     * {@return the result of a call whose exceptions go to a block that starts with a {@link #landingPad}} The code that
     * follows goes into a new block, which is opened here.
     */
    public Value invoke(Callee callee, Block handler, Value... arguments) {
        Block normal = newBlock("returned");
        IrInstruction call = CallTarget.of(callee).instruction(body, IrOpcode.INVOKE, Detail.TailKind.NONE, arguments);
        Value result = body.terminate(call, List.of(normal, handler));
        begin(normal);
        return result;
    }

    /** Names the routine that interprets the function's landing pads, such as {@code __gxx_personality_v0}. */
    public void personality(GlobalValue routine) {
        body.requireUnfinished();
        body.function().setPersonality(body.module().constantOf(routine));
    }

    /**
     * {@return a structure of the exception's address and an {@code i32} that tells which clause took it} It must be the
     * first instruction of its block.
     *
     * @param cleanup whether every exception comes here, to be passed on by {@link #resume}
     * @param clauses the addresses of the type descriptions to catch, where null catches all; an array is a filter
     */
    public Value landingPad(boolean cleanup, Value... clauses) {
        if (!body.current().instructions.isEmpty()) {
            throw new IllegalStateException("a landing pad must be the first instruction of its block");
        }
        return body.add(
                IrOpcode.LANDINGPAD, Type.struct(Type.POINTER, Type.I32).ir, 0, new Detail.Clauses(cleanup), clauses);
    }

    /** Passes on the exception that a {@link #landingPad} gave. */
    public void resume(Value exception) {
        terminate(IrOpcode.RESUME, List.of(), exception);
    }

    // Structured control flow. An arm or a body may end in a terminator of its own.

    /** Builds {@code if (condition) then}. */
    public void ifThen(Value condition, Runnable then) {
        Block arm = newBlock("then");
        Block end = newBlock("end");
        branch(condition, arm, end);
        fill(arm, then, end);
        begin(end);
    }

    /** Builds {@code if (condition) then else otherwise}. */
    public void ifThenElse(Value condition, Runnable then, Runnable otherwise) {
        Block first = newBlock("then");
        Block second = newBlock("else");
        Block end = newBlock("end");
        branch(condition, first, second);
        fill(first, then, end);
        fill(second, otherwise, end);
        if (!end.predecessors.isEmpty()) {
            begin(end);
        }
    }

    /** Builds {@code while (condition) step}. */
    public void whileLoop(Supplier<Value> condition, Runnable step) {
        Block test = newBlock("while");
        Loop loop = new Loop(test, newBlock("done"));
        enter(loop, test, condition, step);
        begin(loop.exit());
    }

    /** Builds a loop over the signed integers from {@code start} up to but without {@code end}. */
    public void forRange(Value start, Value end, Consumer<Value> step) {
        Misuse.require(
                start.type().equals(end.type()) && start.ir.type() instanceof IntegerType,
                "the bounds must be integers of one type");
        Variable index = variable(start);
        Block test = newBlock("for");
        Loop loop = new Loop(newBlock("next"), newBlock("done"));
        enter(loop, test, () -> compare(Comparison.LESS, index.get(), end), () -> step.accept(index.get()));
        fill(loop.next(), () -> index.set(add(index.get(), Value.integer(start.type(), 1), Flag.NO_SIGNED_WRAP)), test);
        begin(loop.exit());
    }

    /** Leaves the innermost {@link #whileLoop} or {@link #forRange}. */
    public void breakLoop() {
        jump(innermostLoop().exit());
    }

    /** Goes on with the next iteration of the innermost {@link #whileLoop} or {@link #forRange}. */
    public void continueLoop() {
        jump(innermostLoop().next());
    }

    private void enter(Loop loop, Block test, Supplier<Value> condition, Runnable step) {
        Block inside = newBlock("body");
        jump(test);
        begin(test);
        branch(condition.get(), inside, loop.exit());
        loops.push(loop);
        try {
            fill(inside, step, loop.next());
        } finally {
            loops.pop();
        }
    }

    private void fill(Block block, Runnable contents, Block following) {
        begin(block);
        contents.run();
        if (isOpen()) {
            jump(following);
        }
    }

    private Loop innermostLoop() {
        if (loops.isEmpty()) {
            throw new IllegalStateException("this is not inside a loop");
        }
        return loops.element();
    }
}
