package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.ir.Ordering;
import dev.lathe.legalize.calls.LibraryCalls;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Stage;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Leaves only the types and operations that the target's {@link Legality} lists, and no pointers.
 *
 * <p>It needs the calling convention to be applied and switches to be gone. It may leave dead instructions behind.
 *
 * <pre>
 * %s:i128 = add %a, %b          %s0:i64, %c:i8 = uadd_overflow %a0, %b0
 * %z:i1 = icmp %s, 0, eq   =>   %s1:i64, %d:i8 = add_carry %a1, %b1, %c
 *                               %o:i64 = or %s0, %s1
 *                               %z0:i8 = icmp %o, 0, eq
 * </pre>
 */
public final class Legalizer {
    /** What a rewrite gives when its instruction stays, changed or not. */
    static final int KEPT = -1;

    private final MachineFunction function;
    private final Legality legality;
    private final LegalBuilder code;
    private final Pointers pointers;
    private final IllegalPhis phis;

    private Legalizer(PassContext context, RuntimeLibrary library) {
        function = context.function();
        legality = context.target().legality();
        pointers = new Pointers(function.registers());
        code = new LegalBuilder(context, this, library);
        phis = new IllegalPhis(code);
    }

    public static void run(PassContext context) {
        run(context, LibraryCalls::emit);
    }

    static void run(PassContext context, RuntimeLibrary library) {
        new Legalizer(context, library).legalizeFunction();
    }

    private void legalizeFunction() {
        pointers.makeIntegers();
        BlockOrder order = BlockOrder.of(function);
        List<Block> unreachable = order.blocks().size() < function.blocks().size() ? omittedBy(order) : List.of();
        legalizeBlocks(order.blocks());
        if (!unreachable.isEmpty()) {
            code.values().enterUnreachableCode();
            legalizeBlocks(unreachable);
        }
        phis.connectInputs();
        function.setStage(Stage.LEGAL);
    }

    private List<Block> omittedBy(BlockOrder order) {
        List<Block> omitted = new ArrayList<>();
        for (Block block : function.blocks()) {
            if (!order.isReachable(block)) {
                omitted.add(block);
            }
        }
        return omitted;
    }

    private void legalizeBlocks(List<Block> blocks) {
        for (int index = 0; index < blocks.size(); index++) {
            Instruction instruction = blocks.get(index).first();
            while (instruction != null) {
                // A rewrite that makes a loop moves the rest of the block, and the walk follows it there.
                Instruction next = instruction.next();
                legalize(instruction);
                instruction = next;
            }
        }
    }

    Pointers pointers() {
        return pointers;
    }

    /** Legalizes an instruction whose operands have been. It may move the builder. */
    void legalize(Instruction instruction) {
        if (instruction.operation() == Operation.TARGET) {
            return;
        }
        if (instruction.operation() == Operation.POINTER_ADD) {
            Pointers.makeAddition(instruction);
        }
        Legality.Rule rule = Rules.of(instruction, legality);
        if (rule.action() == Legality.Action.LEGAL && hasLegalTypes(instruction)) {
            return;
        }
        code.moveBefore(instruction);
        int replacement = rewrite(instruction, rule);
        if (replacement != KEPT) {
            if (replacement != NO_REGISTER) {
                code.replace(instruction.result(), replacement);
            }
            instruction.erase();
        }
    }

    private boolean hasLegalTypes(Instruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index)) && !legality.isLegal(instruction.type(index))) {
                return false;
            }
        }
        return true;
    }

    private int rewrite(Instruction instruction, Legality.Rule rule) {
        if (instruction.isPhi()) {
            phis.split(instruction);
            return KEPT;
        }
        if (instruction.operation() == Operation.UNDEFINED) {
            return code.undefined(instruction.type(0));
        }
        if (instruction.isCopy() && isBetweenEqualTypes(instruction)) {
            return instruction.register(1);
        }
        if (rule.action() == Legality.Action.LEGAL) {
            Carriers.substitute(code, instruction);
            return KEPT;
        }
        CustomLowering lowering = rule.lowering();
        return lowering != null ? lowerByTarget(instruction, lowering) : derive(instruction, rule.action());
    }

    private static boolean isBetweenEqualTypes(Instruction copy) {
        return Operand.isVirtual(copy.operand(0)) && Operand.isVirtual(copy.operand(1)) && copy.type(0) == copy.type(1);
    }

    private int lowerByTarget(Instruction instruction, CustomLowering lowering) {
        Carriers.substituteUnlisted(code, instruction);
        CustomLowering.Outcome outcome = lowering.lower(instruction, code.rawBuilder());
        code.settleForeign();
        if (outcome == CustomLowering.Outcome.LEGAL) {
            return KEPT;
        }
        if (outcome == CustomLowering.Outcome.DERIVE) {
            return derive(instruction, Legality.Action.DERIVE);
        }
        int[] results = outcome.results();
        for (int index = 0; index < results.length; index++) {
            code.replace(instruction.register(index), code.values().current(results[index]));
        }
        return NO_REGISTER;
    }

    private int derive(Instruction instruction, Legality.Action action) {
        return switch (instruction.operation()) {
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE ->
                instruction.access().ordering() == Ordering.NOT_ATOMIC
                        ? new MemoryAccesses(code).rewrite(instruction)
                        : new Atomics(code, instruction).rewrite();
            case ATOMIC_UPDATE, COMPARE_EXCHANGE -> new Atomics(code, instruction).rewrite();
            case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET -> new BlockMoves(code, instruction, pointers).rewrite();
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND -> new IntegerResizing(code).rewrite(instruction);
            case BITCAST -> new Bitcasts(code).rewrite(instruction.type(0), instruction.register(1));
            case FLOAT_TRUNCATE,
                    FLOAT_EXTEND,
                    FLOAT_TO_SIGNED,
                    FLOAT_TO_UNSIGNED,
                    FLOAT_TO_SIGNED_SATURATING,
                    FLOAT_TO_UNSIGNED_SATURATING,
                    SIGNED_TO_FLOAT,
                    UNSIGNED_TO_FLOAT -> new FloatConversions(code, instruction).rewrite(action);
            case BUILD_VECTOR, SPLAT -> new VectorBuilding(code).rewrite(instruction);
            case EXTRACT_LANE, INSERT_LANE -> new LaneAccesses(code).rewrite(instruction);
            case SHUFFLE -> new Shuffles(code).rewrite(instruction);
            case REDUCE -> new Reductions(code, instruction).rewrite();
            case CONVERT_LOW, PACK, SIGN_BITS -> new VectorConversions(code).expand(instruction);
            case SELECT, FREEZE -> new Choices(code, instruction).rewrite();
            default -> new Arithmetic(code, instruction).rewrite(action);
        };
    }
}
