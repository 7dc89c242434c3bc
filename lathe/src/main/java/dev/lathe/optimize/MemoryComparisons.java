package dev.lathe.optimize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.Legality;
import dev.lathe.target.PassContext;

/**
 * Compares a few bytes in line instead of calling {@code memcmp} or {@code bcmp}. It needs generic SSA. The last word
 * may overlap the one before it.
 *
 * <pre>
 * bcmp(p, q, 7)    =>    ((p[0..3] ^ q[0..3]) | (p[3..6] ^ q[3..6])) != 0
 * </pre>
 */
public final class MemoryComparisons {
    private static final int MOST_WORDS = 4;

    private static final int RESULT = 1;
    private static final int LEFT = 2;
    private static final int RIGHT = 3;
    private static final int SIZE = 4;

    private final Instruction call;
    private final Builder builder;
    private final Legality legality;

    private MemoryComparisons(Instruction call, PassContext context) {
        this.call = call;
        this.builder = context.newBuilder().before(call);
        this.legality = context.target().legality();
    }

    public static void run(PassContext context) {
        MachineFunction function = context.function();
        RegisterTable registers = function.registers();
        for (int index = function.leaves().size() - 1; index >= 0; index--) {
            Instruction callee = function.leaves().get(index);
            if (!isComparison(callee, function)) {
                continue;
            }
            for (int use = registers.useCount(callee.result()) - 1; use >= 0; use--) {
                Instruction call = registers.user(callee.result(), use);
                if (registers.useOperandIndex(callee.result(), use) == 0 && hasConstantSize(call)) {
                    new MemoryComparisons(call, context)
                            .expand(callee.symbol(1).name().equals("bcmp"));
                }
            }
        }
    }

    private static boolean isComparison(Instruction leaf, MachineFunction function) {
        String name = leaf.operation() == Operation.SYMBOL_ADDRESS && leaf.immediate(2) == 0
                ? leaf.symbol(1).name()
                : "";
        return (name.equals("memcmp") || name.equals("bcmp"))
                && !function.attributes().has("no-builtins")
                && !function.attributes().has("no-builtin-" + name);
    }

    private static boolean hasConstantSize(Instruction call) {
        if (call.operation() != Operation.CALL || call.operandCount() != SIZE + 1 || call.isTerminator()) {
            return false;
        }
        CallSite site = call.attachment(CallSite.class);
        return site.prototype().results().size() == 1
                && call.type(RESULT) == MachineType.I32
                && call.type(LEFT).isPointer()
                && call.type(RIGHT).isPointer()
                && call.source(SIZE).operation() == Operation.CONSTANT
                && call.source(LEFT) != call.source(0)
                && call.source(RIGHT) != call.source(0)
                && !site.attributes().has("nobuiltin")
                && site.tail() != CallSite.Tail.REQUIRED;
    }

    private void expand(boolean ignoresOrder) {
        long size = call.source(SIZE).immediate(1);
        int wordSize = legality.wordType().bytes();
        if (size <= 0 || size > (long) MOST_WORDS * wordSize) {
            return;
        }
        MachineType word = MachineType.integer((int) Math.min(Long.highestOneBit(size), wordSize) * Byte.SIZE);
        boolean needsOrder = !ignoresOrder && !isOnlyTestedForZero();
        if (!legality.allowsAccess(word, 1) || (needsOrder && size != word.bytes())) {
            return;
        }
        int value = needsOrder
                ? order(word)
                : builder.convert(Operation.ZERO_EXTEND, MachineType.I32, differ(word, (int) size));
        builder.function().registers().replaceUses(call.register(RESULT), value);
        call.erase();
    }

    private boolean isOnlyTestedForZero() {
        RegisterTable registers = builder.function().registers();
        for (int use = 0; use < registers.useCount(call.register(RESULT)); use++) {
            Instruction user = registers.user(call.register(RESULT), use);
            if (user.operation() != Operation.COMPARE
                    || !user.predicate().isEquality()
                    || !registers.isConstant(user.register(2), 0)) {
                return false;
            }
        }
        return true;
    }

    private int differ(MachineType word, int size) {
        int differences = builder.constant(word, 0);
        for (int offset = 0; offset < size; offset += word.bytes()) {
            int start = Math.min(offset, size - word.bytes());
            differences = builder.binary(
                    Operation.OR,
                    differences,
                    builder.binary(Operation.XOR, load(LEFT, word, start), load(RIGHT, word, start)));
        }
        return builder.compare(Predicate.NE, differences, builder.constant(word, 0));
    }

    /** The first byte counts most. */
    private int order(MachineType word) {
        int left = load(LEFT, word, 0);
        int right = load(RIGHT, word, 0);
        if (word.bytes() > 1) {
            left = builder.unary(Operation.BYTE_SWAP, left);
            right = builder.unary(Operation.BYTE_SWAP, right);
        }
        return builder.binary(
                Operation.SUBTRACT,
                builder.convert(Operation.ZERO_EXTEND, MachineType.I32, builder.compare(Predicate.UGT, left, right)),
                builder.convert(Operation.ZERO_EXTEND, MachineType.I32, builder.compare(Predicate.ULT, left, right)));
    }

    private int load(int side, MachineType word, int offset) {
        return builder.load(word, builder.offset(call.register(side), offset), MemoryAccess.of(word.bytes(), 1));
    }
}
