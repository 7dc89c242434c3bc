package dev.lathe.select;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import dev.lathe.target.PassContext;
import dev.lathe.target.Selector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces generic instructions by a target's, in one backward pass.
 *
 * <p>It needs a legal function without unreachable blocks. It guarantees that only opcodes that outlive selection
 * remain, that no leaf is used, and that every register has a class.
 *
 * <p>Blocks are visited in postorder and instructions from last to first, so a definition is seen after all its users
 * but phis. What they folded in is dead by then, and is dropped. A load that is still used once is offered to its user.
 *
 * <pre>
 * %a = add %p, 8
 * %v = load %a          =>   %s = ADD64rm %x, [%p + 8]
 * %s = add %x, %v
 * </pre>
 */
public final class InstructionSelection {
    private final PassContext context;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Selector selector;
    private final LeafPlacement leaves;

    private InstructionSelection(PassContext context) {
        this.context = context;
        function = context.function();
        registers = function.registers();
        selector = context.target().newSelector(context);
        leaves = new LeafPlacement(function, selector);
    }

    public static void run(PassContext context) {
        new InstructionSelection(context).selectFunction();
    }

    private void selectFunction() {
        leaves.splitEdgesForPhiInputs(context.optimizes());
        List<Block> order = BlockOrder.of(function).blocks();
        for (int index = order.size() - 1; index >= 0; index--) {
            Block block = order.get(index);
            leaves.placePhiInputs(block);
            for (Instruction cursor = block.last(); cursor != null && !cursor.isPhi(); ) {
                cursor = visit(cursor, block);
            }
        }
        selector.cleanUp();
        assignRemainingClasses();
        function.setStage(Stage.SELECTED);
    }

    /** Deals with one instruction, and gives the next to visit: the last of its replacements, if it has any. */
    private @Nullable Instruction visit(Instruction instruction, Block block) {
        Instruction previous = instruction.previous();
        if (instruction.operation() == Operation.INLINE_ASSEMBLY) {
            selector.foldIntoAssembly(instruction);
        }
        if (instruction.operation().outlivesSelection()) {
            leaves.placeOperands(instruction);
            return previous;
        }
        if (instruction.isDead() || foldIntoUser(instruction)) {
            instruction.erase();
            return previous;
        }
        Instruction next = instruction.next();
        if (!selector.select(instruction)) {
            throw cannotSelect(instruction);
        }
        return next == null ? block.last() : next.previous();
    }

    private boolean foldIntoUser(Instruction load) {
        if (load.operation() != Operation.LOAD || !registers.hasOneUse(load.result())) {
            return false;
        }
        Instruction user = registers.user(load.result(), 0);
        if (user.operation() != Operation.TARGET || !SelectionRules.canMoveLoad(load, user)) {
            return false;
        }
        Instruction folded = selector.foldLoad(load, user, registers.useOperandIndex(load.result(), 0));
        if (folded != null) {
            leaves.placeOperands(folded);
            context.statistics().count("select.loads-folded");
        }
        return folded != null;
    }

    private static RuntimeException cannotSelect(Instruction instruction) {
        if (instruction.operation() == Operation.INTRINSIC) {
            String name = instruction.symbol(0).name();
            return instruction.unsupported("'" + name + "' is not supported on this target with these features");
        }
        return new IllegalStateException("no rule selects " + instruction);
    }

    private void assignRemainingClasses() {
        for (int register = 1; register < registers.limit(); register++) {
            if (registers.registerClass(register) == null
                    && registers.isDefined(register)
                    && !registers.isLeaf(register)) {
                registers.setRegisterClass(register, selector.classOf(registers.type(register)));
            }
        }
    }
}
