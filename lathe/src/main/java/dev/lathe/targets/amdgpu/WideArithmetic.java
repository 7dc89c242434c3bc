package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;

/** Selects the operations on 64 bits that the machine does a word at a time. */
final class WideArithmetic {
    private final AmdgpuSelector selector;
    private final RegisterTable registers;
    private final TupleWords words;

    WideArithmetic(AmdgpuSelector selector) {
        this.selector = selector;
        registers = selector.registers();
        words = selector.words;
    }

    int logic(Instruction instruction) {
        int[] parts = new int[2];
        for (int index = 0; index < parts.length; index++) {
            int left = words.word(instruction.register(1), index);
            int right = words.word(instruction.register(2), index);
            parts[index] = selector.logic(
                    instruction.operation(), left, right, selector.isVector(left) || selector.isVector(right));
        }
        return words.tuple(instruction.result(), parts);
    }

    /** All four words are fetched first, so that nothing comes between the carry and its use. */
    int addOrSubtract(Instruction instruction) {
        boolean adds = instruction.operation() == Operation.ADD;
        int leftHigh = words.word(instruction.register(1), 1);
        int rightHigh = words.word(instruction.register(2), 1);
        int leftLow = words.word(instruction.register(1), 0);
        int rightLow = words.word(instruction.register(2), 0);
        int result = instruction.result();
        if (!selector.isVector(result)) {
            int low = selector.word(adds ? S_ADD_U32 : S_SUB_U32, leftLow, rightLow);
            return words.tuple(result, low, selector.word(adds ? S_ADDC_U32 : S_SUBB_U32, leftHigh, rightHigh));
        }
        int low = selector.word(adds ? V_ADD_CO_U32 : V_SUB_CO_U32, leftLow, rightLow);
        int carry = registers.definition(low).register(1);
        return words.tuple(
                result, low, selector.word(adds ? V_ADD_CO_CI_U32 : V_SUB_CO_CI_U32, leftHigh, rightHigh, carry));
    }

    boolean isUnsignedWord(int value) {
        return selector.bits.areZero(value, -1L << Banks.WORD_BITS);
    }

    private boolean isSignedWord(int value) {
        return selector.bits.signBits(value) > Banks.WORD_BITS;
    }

    /** The product of the low words in full, and the two that reach the high word. A scalar one has no addend. */
    int multiplyAdd(int model, int left, int right, int addend) {
        boolean isSigned = isSignedWord(left) && isSignedWord(right);
        boolean isVector = selector.isVector(model);
        int leftLow = words.word(left, 0);
        int rightLow = words.word(right, 0);
        int product = isVector
                ? selector.target(
                        isSigned ? V_MAD_I64_I32 : V_MAD_U64_U32, I64, use(leftLow), use(rightLow), use(addend))
                : words.tuple(
                        model,
                        selector.word(S_MUL_I32, leftLow, rightLow),
                        selector.word(isSigned ? S_MUL_HI_I32 : S_MUL_HI_U32, leftLow, rightLow));
        if (isSigned || (isUnsignedWord(left) && isUnsignedWord(right))) {
            return product;
        }
        int high = words.word(product, 1);
        int first = crossProduct(left, rightLow, isVector);
        int second = crossProduct(right, leftLow, isVector);
        if (isVector && !registers.isLeaf(first) && !registers.isLeaf(second)) {
            high = selector.word(V_ADD3_U32, high, first, second);
        } else {
            high = plus(plus(high, first, isVector), second, isVector);
        }
        return words.tuple(model, words.word(product, 0), high);
    }

    private int crossProduct(int wide, int word, boolean isVector) {
        if (isUnsignedWord(wide)) {
            return selector.builder().constant(I32, 0);
        }
        return selector.word(isVector ? V_MUL_LO_U32 : S_MUL_I32, words.word(wide, 1), word);
    }

    private int plus(int sum, int term, boolean isVector) {
        return registers.isConstant(term, 0) ? sum : selector.word(isVector ? V_ADD_U32 : S_ADD_I32, sum, term);
    }
}
