package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.SelectionRules;

/**
 * Selects a sum of two words, one term of which is the full product of two registers, as one instruction.
 *
 * <pre>
 * %p, %q = umul_wide %x, %y
 * %low, %carry = uadd_overflow %a, %p          =&gt;   %low, %high = UMLAL %a, %b, %x, %y
 * %high, %unused = add_carry %b, %q, %carry
 * </pre>
 */
final class ArmAccumulation {
    /** The operands of a sum that are its terms. The first two are its results. */
    private static final int LEFT = 2;

    private static final int RIGHT = 3;

    private final SelectionRules selector;
    private final RegisterTable registers;

    ArmAccumulation(SelectionRules selector, RegisterTable registers) {
        this.selector = selector;
        this.registers = registers;
    }

    /** Takes two links, of which the higher is the root and gives a carry that is not needed. Erases neither. */
    boolean select(Instruction low, Instruction high) {
        if (low.operation() != Operation.UNSIGNED_ADD_OVERFLOW) {
            return false;
        }
        for (int lowTerm = LEFT; lowTerm <= RIGHT; lowTerm++) {
            for (int highTerm = LEFT; highTerm <= RIGHT; highTerm++) {
                if (select(low, lowTerm, high, highTerm)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean select(Instruction low, int lowTerm, Instruction high, int highTerm) {
        int lowWord = low.register(lowTerm);
        int highWord = high.register(highTerm);
        boolean isUnsigned = areUnsignedProduct(lowWord, highWord);
        if (!(isUnsigned || areSignedProduct(lowWord, highWord)) || !canGo(lowWord) || !canGo(highWord)) {
            return false;
        }
        Instruction product = registers.definition(highWord);
        int firstFactor = product.operandCount() - 2;
        Opcode row = isUnsigned ? ArmOpcodes.UMLAL : ArmOpcodes.SMLAL;
        selector.targetEffect(
                row,
                define(low.result()),
                define(high.result()),
                use(otherTerm(low, lowTerm)),
                use(otherTerm(high, highTerm)),
                use(product.register(firstFactor)),
                use(product.register(firstFactor + 1)));
        return true;
    }

    private static int otherTerm(Instruction sum, int term) {
        return sum.register(term == LEFT ? RIGHT : LEFT);
    }

    private boolean areUnsignedProduct(int lowWord, int highWord) {
        Instruction product = registers.definition(highWord);
        return product.operation() == Operation.UNSIGNED_MULTIPLY_WIDE
                && product.register(0) == lowWord
                && product.register(1) == highWord;
    }

    private boolean areSignedProduct(int lowWord, int highWord) {
        Instruction low = registers.definition(lowWord);
        Instruction high = registers.definition(highWord);
        return low.operation() == Operation.MULTIPLY
                && high.operation() == Operation.SIGNED_MULTIPLY_HIGH
                && low.register(1) == high.register(1)
                && low.register(2) == high.register(2);
    }

    private boolean canGo(int word) {
        return registers.hasOneUse(word)
                && registers.definition(word).isIn(selector.root().block());
    }
}
