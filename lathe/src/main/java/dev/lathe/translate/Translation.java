package dev.lathe.translate;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.debug.SourcePoint;
import dev.lathe.object.Symbol;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The making of one machine function: what its own body and all the bodies inlined into it have in common. */
final class Translation {
    private static final int[] NOTHING = {};

    final ModuleTranslator module;
    final Outline root;
    final Target target;
    final int level;
    final MachineFunction function;
    final RegisterTable registers;
    final Builder builder;
    final DataLayout layout;
    final Types types;
    final Lanes lanes;
    final References references;
    final BranchEstimation branches = new BranchEstimation();
    final StackObjects stack;
    final Prototypes prototypes;
    final Inlining inlining;
    final StackMapCalls stackMaps;
    /** Null where an optimizer has already made what use it could of {@code !tbaa}. */
    final @Nullable AliasTypes aliasTypes;

    /** Null if the function has no debug information. */
    final @Nullable VariableFlow debugging;

    /** Whether ways that cannot be taken are left out. */
    final boolean prunes;
    /** Whether a block that was left out proved to be reachable, by a side entrance of an irreducible loop. */
    boolean prunedTooMuch;

    private final List<Block> order = new ArrayList<>();

    Translation(ModuleTranslator module, Outline root, MachineFunction function, Target target, boolean prunes) {
        this.module = module;
        this.root = root;
        this.target = target;
        this.level = module.levelOf(root.function());
        this.function = function;
        this.prunes = prunes;
        registers = function.registers();
        builder = new Builder(function).reusing(level > 0);
        debugging = VariableFlow.of(root.function(), builder, target);
        layout = module.layout();
        types = new Types(layout);
        lanes = new Lanes(builder, types.word());
        references = new References(this);
        stack = new StackObjects(this);
        prototypes = new Prototypes(types, layout);
        inlining = new Inlining(this);
        stackMaps = new StackMapCalls(this);
        aliasTypes = level > 0 && module.survey().isOptimizable(root.function()) ? new AliasTypes() : null;
    }

    /** The location for a place in the input that has no line of the source. */
    int locationAt(int offset) {
        return debugging == null ? offset : debugging.trail.add(new SourcePoint(offset, null, null, null, List.of()));
    }

    /** Gives a block its place in the layout. */
    void place(Block block) {
        order.add(block);
    }

    /** Places a block, and goes on building in it. */
    void begin(Block block) {
        place(block);
        builder.atEnd(block);
    }

    void finish() {

        function.setBlocks(order);
        if (debugging != null) {
            debugging.finish();
        }
        stack.markExposure();
        if (level > 0) {
            branches.estimate(function);
        }
        stackMaps.finish();
    }

    /** A constant of a pointer's width. */
    int word(long value) {
        return builder.constant(types.word(), value);
    }

    /** An unsigned integer at a pointer's width. */
    int asWord(int integer) {
        return builder.resize(Operation.ZERO_EXTEND, types.word(), integer);
    }

    int asInteger(int value) {
        return builder.bitcast(builder.type(value).asInteger(), value);
    }

    static long[] uses(int[] values) {
        long[] operands = new long[values.length];
        for (int index = 0; index < values.length; index++) {
            operands[index] = use(values[index]);
        }
        return operands;
    }

    int[] newRegisters(IrType type) {
        if (type == MarkerType.VOID) {
            return NOTHING;
        }
        if (Types.isSingle(type)) {
            return new int[] {registers.create(types.of(type))};
        }
        List<Types.Field> fields = types.fieldsOf(type);
        int[] created = new int[fields.size()];
        for (int index = 0; index < created.length; index++) {
            created[index] = registers.create(fields.get(index).type());
        }
        return created;
    }

    /** The operands of a call or an intrinsic: what is called, the results, the arguments. */
    static long[] callOperands(long callee, int[] results, int[] arguments) {
        long[] operands = new long[1 + results.length + arguments.length];
        operands[0] = callee;
        for (int index = 0; index < results.length; index++) {
            operands[1 + index] = define(results[index]);
        }
        for (int index = 0; index < arguments.length; index++) {
            operands[1 + results.length + index] = use(arguments[index]);
        }
        return operands;
    }

    /** Calls a routine of the runtime library that returns nothing. */
    void callRuntime(Symbol routine, int... arguments) {
        if (target instanceof GpuTarget) {
            throw new UnsupportedInputException(null, GpuTarget.lacksRoutine(routine.name()));
        }
        List<Passing> parameters = new ArrayList<>();
        for (int argument : arguments) {
            parameters.add(Passing.plain(builder.type(argument)));
        }
        Prototype prototype = new Prototype(List.of(), parameters, Prototype.NOT_VARIADIC);
        int callee = builder.symbolAddress(types.pointer(), routine, 0);
        builder.emit(Operation.CALL, callOperands(use(callee), NOTHING, arguments))
                .setAttachment(CallSite.of(Signature.C_CONVENTION, Attributes.NONE, prototype, CallSite.Tail.UNMARKED));
    }

    /** Leaves an intrinsic to the target. */
    Instruction targetIntrinsic(String name, int flags, int[] results, int... arguments) {
        long symbol = function.symbol(Symbol.external(name));
        Instruction intrinsic = builder.emit(Operation.INTRINSIC, callOperands(symbol, results, arguments));
        intrinsic.setFlags(flags);
        return intrinsic;
    }

    /** The value that is {@code inputs[i]} when a block is entered from its predecessor {@code i}. */
    int merge(Block block, int[] inputs) {
        boolean allEqual = true;
        for (int input : inputs) {
            allEqual &= input == inputs[0];
        }
        if (allEqual) {
            return inputs[0];
        }
        Instruction phi = builder.phi(block, builder.type(inputs[0]));
        for (int input : inputs) {
            phi.addOperand(use(input));
        }
        return phi.result();
    }
}
