package dev.lathe.optimize;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;

/**
 * Removes copies that change neither type nor bank, and looks through tuples that are made only to be taken apart. It
 * needs SSA, and works in every stage.
 *
 * <pre>
 * %t = sequence %a, 1, %b, 2
 * %c = copy %t{part 2}          =>   use %b
 * use %c
 * </pre>
 */
final class Copies {
    /** A class smaller than this is not forced on a register that could do without it. */
    private static final int SMALLEST_CLASS = 4;

    private Copies() {}

    /** Tells whether the copy has gone. */
    static boolean simplify(Instruction copy) {
        if (!copy.hasSideEffects() && Operand.isVirtual(copy.operand(1))) {
            lookThroughTuple(copy);
            propagate(copy);
        }
        return !copy.isPlaced();
    }

    private static void lookThroughTuple(Instruction copy) {
        int part = Operand.subRegister(copy.operand(1));
        Instruction tuple = copy.source(1);
        int first = switch (tuple.operation()) {
            case SEQUENCE -> 1;
            case INSERT_PART -> 2;
            default -> tuple.operandCount();
        };
        for (int index = first; part != 0 && index + 1 < tuple.operandCount(); index += 2) {
            if (tuple.immediate(index + 1) == part && Operand.isVirtual(tuple.operand(index))) {
                copy.setOperand(1, tuple.operand(index));
                return;
            }
        }
    }

    private static void propagate(Instruction copy) {
        RegisterTable registers = copy.function().registers();
        boolean isPlain =
                copy.operand(0) == Operand.define(copy.result()) && copy.operand(1) == Operand.use(copy.register(1));
        if (!isPlain || copy.type(0) != copy.type(1)) {
            return;
        }
        RegisterClass wanted = registers.registerClass(copy.result());
        boolean narrowsTooFar =
                wanted != null && wanted != registers.registerClass(copy.register(1)) && wanted.size() < SMALLEST_CLASS;
        boolean isTooEarly = wanted != null && copy.function().stage() != Stage.SELECTED;
        if (!narrowsTooFar && !isTooEarly && registers.constrainAndReplaceUses(copy.result(), copy.register(1))) {
            copy.erase();
        }
    }
}
