package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Formats.HS;
import static dev.lathe.targets.aarch64.Aarch64Formats.LO;
import static dev.lathe.targets.aarch64.Aarch64Formats.NE;
import static dev.lathe.targets.aarch64.Aarch64Formats.VS;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADCSW;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADCSX;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADCW;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADCX;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADDSWr;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.ADDSXr;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.CMPWi;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.CMPWr;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.CMPXi;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.CMPXs;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.CMPXx;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.CSETW;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.MULX;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SBCSW;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SBCSX;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SBCW;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SBCX;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SMULH;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SMULL;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SUBSWr;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.SUBSXr;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.TSTXi;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.UMULH;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.UMULL;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;

/**
 * Selects the arithmetic that also gives a boolean. That goes from the flags to a register, and a carry comes back from
 * one; {@link Aarch64FlagReuse} removes the detour where the flags last.
 */
final class Aarch64Overflows {
    private final Aarch64Selector selector;
    private final Builder builder;
    private final Instruction root;
    private final boolean isWord;
    private final long left;
    private final long right;

    Aarch64Overflows(Aarch64Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        root = selector.root();
        isWord = root.type(0) == I32;
        left = use(root.register(2));
        right = use(root.register(3));
    }

    void select() {
        int condition = switch (root.operation()) {
            case SIGNED_ADD_OVERFLOW -> arithmetic(ADDSWr, ADDSXr, VS);
            case UNSIGNED_ADD_OVERFLOW -> arithmetic(ADDSWr, ADDSXr, HS);
            case SIGNED_SUBTRACT_OVERFLOW -> arithmetic(SUBSWr, SUBSXr, VS);
            case UNSIGNED_SUBTRACT_OVERFLOW -> arithmetic(SUBSWr, SUBSXr, LO);
            case ADD_WITH_CARRY -> {
                selector.targetEffect(CMPWi, use(root.register(4)), immediate(1));
                yield isBooleanUsed() ? arithmetic(ADCSW, ADCSX, HS) : arithmetic(ADCW, ADCX, HS);
            }
            case SUBTRACT_WITH_BORROW -> {
                // The carry is the opposite of a borrow.
                selector.emit(CMPWr, use(builder.constant(I32, 0)), use(root.register(4)));
                yield isBooleanUsed() ? arithmetic(SBCSW, SBCSX, LO) : arithmetic(SBCW, SBCX, LO);
            }
            default -> isWord ? multiplyWords() : multiplyDoubles();
        };
        if (isBooleanUsed()) {
            selector.targetInto(root.register(1), CSETW, immediate(condition));
        }
    }

    private boolean isBooleanUsed() {
        return builder.function().registers().useCount(root.register(1)) > 0;
    }

    private int arithmetic(Opcode ofWords, Opcode ofDoubles, int condition) {
        selector.targetForRoot(isWord ? ofWords : ofDoubles, left, right);
        return condition;
    }

    private boolean isSigned() {
        return root.operation() == Operation.SIGNED_MULTIPLY_OVERFLOW;
    }

    private int multiplyWords() {
        int product = selector.target(isSigned() ? SMULL : UMULL, I64, left, right);
        builder.copy(root.result(), product);
        if (isSigned()) {
            selector.targetEffect(
                    CMPXx, use(product), use(product), Aarch64Operands.extension(Aarch64Operands.SXTW, 0));
        } else {
            selector.targetEffect(TSTXi, use(product), immediate(~Bits.mask(Integer.SIZE)));
        }
        return NE;
    }

    private int multiplyDoubles() {
        selector.targetForRoot(MULX, left, right);
        int high = selector.target(isSigned() ? SMULH : UMULH, I64, left, right);

        if (isSigned()) {
            selector.targetEffect(CMPXs, use(high), use(root.result()), immediate(2 << 6 | (Long.SIZE - 1)));
        } else {
            selector.targetEffect(CMPXi, use(high), immediate(0));
        }
        return NE;
    }
}
