package dev.lathe.optimize;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.WideIntegers;
import dev.lathe.support.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/**
 * Runs generic machine IR on scalar integers and pointers, with none of the optimizer's code. It tracks poison: a run of
 * the original program in which poison has an effect proves nothing, and in an optimized one it is a fault.
 */
final class MirInterpreter {
    static final int BUFFER = 0x100;
    static final int BUFFER_SIZE = 0x200;
    private static final int FRAME = 0x400;
    private static final int OBJECT_SPACING = 0x100;
    private static final long GARBAGE = 0x5bd1e995a5a5a5a5L;

    /** The run has done something undefined. */
    static final class Undefined extends RuntimeException {
        private static final long serialVersionUID = 1;

        Undefined(Instruction instruction) {
            super(instruction.toString(), null, false, false);
        }
    }

    private final MachineFunction function;
    private final boolean isOriginal;
    private final long[] values;
    private final boolean[] poison;
    private final byte[] memory;
    private final List<Long> observed = new ArrayList<>();

    private MirInterpreter(MachineFunction function, boolean isOriginal) {
        this.function = function;
        this.isOriginal = isOriginal;
        values = new long[function.registers().limit()];
        poison = new boolean[values.length];
        memory = new byte[FRAME + OBJECT_SPACING * function.frame().objects().size()];
        new Random(1).nextBytes(memory);
        function.leaves().forEach(leaf -> set(leaf, 0, leafValue(leaf)));
    }

    /** All that a caller could see: the arguments of calls, the result and the buffer. */
    static List<Long> run(MachineFunction function, boolean isOriginal, long[] arguments) {
        return new MirInterpreter(function, isOriginal).run(arguments);
    }

    private static long leafValue(Instruction leaf) {
        return switch (leaf.operation()) {
            case CONSTANT -> leaf.immediate(1);
            case FRAME_ADDRESS ->
                FRAME + (long) OBJECT_SPACING * leaf.frameObject(1).id() + leaf.immediate(2);
            default -> GARBAGE;
        };
    }

    private List<Long> run(long[] arguments) {
        Block block = function.entry();
        Instruction parameters = Objects.requireNonNull(block.first());
        for (int index = 0; index < parameters.operandCount(); index++) {
            set(parameters, index, arguments[index]);
        }
        while (true) {
            for (Instruction cursor = block.firstOrdinary();
                    cursor != null && !cursor.isTerminator();
                    cursor = cursor.next()) {
                execute(cursor);
            }
            Instruction terminator = block.terminator();
            if (terminator.operation() == Operation.RETURN) {
                observed.add(definite(terminator, 0));
                for (int address = BUFFER; address < BUFFER + BUFFER_SIZE; address += Long.BYTES) {
                    observed.add(load(address, Long.BYTES));
                }
                return observed;
            }
            block = follow(
                    block.successorEdge(terminator.operation() == Operation.JUMP || isTaken(terminator) ? 0 : 1));
        }
    }

    /** Splitting a branch may test a poisonous condition whose outcome does not matter. */
    private boolean isTaken(Instruction branch) {
        return (isOriginal ? definite(branch, 0) : signed(branch, 0)) != 0;
    }

    private Block follow(Edge edge) {
        List<Runnable> assignments = new ArrayList<>();
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            int result = phi.result();
            long value = values[phi.phiInput(edge)];
            boolean isPoison = poison[phi.phiInput(edge)];
            assignments.add(() -> {
                values[result] = value;
                poison[result] = isPoison;
            });
        }
        assignments.forEach(Runnable::run);
        return edge.to();
    }

    private void execute(Instruction instruction) {
        switch (instruction.operation()) {
            case LIFETIME_START, LIFETIME_END -> {}
            case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD -> {
                int bits = instruction.access().size() * Byte.SIZE;
                long value = load(definite(instruction, 1), instruction.access().size());
                set(
                        instruction,
                        0,
                        instruction.operation() == Operation.SIGN_EXTENDING_LOAD
                                ? Bits.signExtend(value, bits)
                                : value);
            }
            case STORE -> store(instruction);
            case MEMORY_COPY, MEMORY_MOVE ->
                System.arraycopy(memory, (int) definite(instruction, 1), memory, (int) definite(instruction, 0), (int)
                        definite(instruction, 2));
            case MEMORY_SET -> {
                int start = (int) definite(instruction, 0);
                Arrays.fill(memory, start, start + (int) definite(instruction, 2), (byte) definite(instruction, 1));
            }
            case CALL -> {
                observed.add(definite(instruction, 1));
                observed.add(load(BUFFER, Long.BYTES));
                memory[BUFFER + observed.size() % 16]++;
            }
            case SELECT -> {
                int chosen = signed(instruction, 1) != 0 ? 2 : 3;
                set(instruction, 0, signed(instruction, chosen));
                poison[instruction.result()] = poison[instruction.register(1)] || poison[instruction.register(chosen)];
            }
            case UNSIGNED_MULTIPLY_WIDE -> {
                BigInteger product = exact(instruction, 2, false).multiply(exact(instruction, 3, false));
                set(instruction, 0, product.longValue());
                set(
                        instruction,
                        1,
                        product.shiftRight(instruction.type(0).bits()).longValue());
            }
            default -> compute(instruction);
        }
    }

    private void store(Instruction store) {
        long value = definite(store, 0);
        int address = (int) definite(store, 1);
        for (int index = 0; index < store.access().size(); index++) {
            memory[address + index] = (byte) (index < Long.BYTES ? value >> (index * Byte.SIZE) : value >> 63);
        }
    }

    private long load(long address, int size) {
        long value = 0;
        for (int index = size - 1; index >= 0; index--) {
            value = value << Byte.SIZE | (memory[(int) address + index] & 0xff);
        }
        return value;
    }

    private void compute(Instruction instruction) {
        boolean isPoison = false;
        for (int index = 1;
                index < instruction.operandCount() && Operand.isVirtual(instruction.operand(index));
                index++) {
            isPoison |= poison[instruction.register(index)];
        }
        long result = instruction.operandCount() == 2 ? unary(instruction) : binary(instruction);
        boolean breaksPromise = breaksPromise(
                instruction, Bits.signExtend(result, instruction.type(0).bits()));
        set(instruction, 0, result);
        // The optimizer writes a select between booleans as logic, where it knows that this hides poison just as well.
        boolean isLogic = !isOriginal
                && instruction.type(0).bits() <= Byte.SIZE
                && (instruction.operation() == Operation.AND || instruction.operation() == Operation.OR);
        poison[instruction.result()] =
                breaksPromise || (isPoison && !isLogic && instruction.operation() != Operation.FREEZE);
    }

    private long unary(Instruction instruction) {
        long value = signed(instruction, 1);
        int width = instruction.type(1).bits();
        return switch (instruction.operation()) {
            case COPY, FREEZE, BITCAST, TRUNCATE, SIGN_EXTEND -> value;
            case ZERO_EXTEND -> unsigned(instruction, 1);
            case ANY_EXTEND -> unsigned(instruction, 1) | GARBAGE << width;
            case ABSOLUTE -> Math.abs(value);
            case BYTE_SWAP -> Long.reverseBytes(value) >> (Long.SIZE - width);
            default -> throw new AssertionError("cannot run " + instruction);
        };
    }

    private long binary(Instruction instruction) {
        long left = signed(instruction, 1);
        long right = signed(instruction, 2);
        int width = instruction.type(1).bits();
        int turn = (int) Long.remainderUnsigned(unsigned(instruction, 2), width);
        return switch (instruction.operation()) {
            case ADD, POINTER_ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
            case SHIFT_LEFT -> left << right;
            case LOGICAL_SHIFT_RIGHT -> unsigned(instruction, 1) >>> right;
            case ARITHMETIC_SHIFT_RIGHT -> left >> right;
            case ROTATE_LEFT -> left << turn | unsigned(instruction, 1) >>> (width - turn);
            case ROTATE_RIGHT -> unsigned(instruction, 1) >>> turn | left << (width - turn);
            case SIGNED_MINIMUM -> Math.min(left, right);
            case UNSIGNED_MAXIMUM -> Long.compareUnsigned(left, right) > 0 ? left : right;
            case SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH -> {
                boolean isSigned = instruction.operation() == Operation.SIGNED_MULTIPLY_HIGH;
                yield exact(instruction, 1, isSigned)
                        .multiply(exact(instruction, 2, isSigned))
                        .shiftRight(width)
                        .longValue();
            }
            case COMPARE -> {
                Predicate predicate = instruction.predicate();
                yield predicate.holdsFor(
                                predicate.isSigned() ? Long.compare(left, right) : Long.compareUnsigned(left, right))
                        ? 1
                        : 0;
            }
            default -> divide(instruction, left, right);
        };
    }

    private long divide(Instruction instruction, long left, long right) {
        boolean isSigned = instruction.operation() == Operation.SIGNED_DIVIDE
                || instruction.operation() == Operation.SIGNED_REMAINDER;
        if (definite(instruction, 2) == 0
                || (isSigned
                        && right == -1
                        && left == -1L << (instruction.type(0).bits() - 1))) {
            throw new Undefined(instruction);
        }
        return switch (instruction.operation()) {
            case SIGNED_DIVIDE -> left / right;
            case SIGNED_REMAINDER -> left % right;
            case UNSIGNED_DIVIDE -> Long.divideUnsigned(unsigned(instruction, 1), unsigned(instruction, 2));
            case UNSIGNED_REMAINDER -> Long.remainderUnsigned(unsigned(instruction, 1), unsigned(instruction, 2));
            default -> throw new AssertionError("cannot run " + instruction);
        };
    }

    private boolean breaksPromise(Instruction instruction, long result) {
        int width = instruction.type(0).bits();
        boolean shifts = switch (instruction.operation()) {
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> true;
            default -> false;
        };
        if (shifts && Long.compareUnsigned(unsigned(instruction, 2), width) >= 0) {
            return true;
        }
        return (instruction.hasFlag(Flags.NO_SIGNED_WRAP)
                        && !unwrapped(instruction, true).equals(BigInteger.valueOf(result)))
                || (instruction.hasFlag(Flags.NO_UNSIGNED_WRAP)
                        && !unwrapped(instruction, false)
                                .equals(WideIntegers.zeroExtend(BigInteger.valueOf(result), width)))
                || (instruction.hasFlag(Flags.DISJOINT) && (signed(instruction, 1) & signed(instruction, 2)) != 0)
                || (instruction.hasFlag(Flags.EXACT)
                        && Bits.signExtend(
                                        shifts ? result << signed(instruction, 2) : result * signed(instruction, 2),
                                        width)
                                != signed(instruction, 1))
                || (instruction.hasFlag(Flags.EXACT)
                        && instruction.operation() == Operation.UNSIGNED_DIVIDE
                        && Long.remainderUnsigned(unsigned(instruction, 1), unsigned(instruction, 2)) != 0);
    }

    private BigInteger unwrapped(Instruction instruction, boolean isSigned) {
        BigInteger left = exact(instruction, 1, isSigned);
        return switch (instruction.operation()) {
            case ADD -> left.add(exact(instruction, 2, isSigned));
            case SUBTRACT -> left.subtract(exact(instruction, 2, isSigned));
            case MULTIPLY -> left.multiply(exact(instruction, 2, isSigned));
            case SHIFT_LEFT -> left.shiftLeft((int) unsigned(instruction, 2));
            default -> left;
        };
    }

    private BigInteger exact(Instruction instruction, int index, boolean isSigned) {
        BigInteger value = BigInteger.valueOf(signed(instruction, index));
        return isSigned
                ? value
                : WideIntegers.zeroExtend(value, instruction.type(index).bits());
    }

    private long definite(Instruction instruction, int index) {
        if (poison[instruction.register(index)]) {
            throw new Undefined(instruction);
        }
        return signed(instruction, index);
    }

    private long signed(Instruction instruction, int index) {
        return values[instruction.register(index)];
    }

    private long unsigned(Instruction instruction, int index) {
        return Bits.zeroExtend(
                signed(instruction, index), instruction.type(index).bits());
    }

    private void set(Instruction instruction, int index, long value) {
        values[instruction.register(index)] =
                Bits.signExtend(value, instruction.type(index).bits());
        poison[instruction.register(index)] = false;
    }
}
