package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;

/** Takes tuples apart and puts them together during selection, without an instruction where the parts are at hand. */
final class TupleWords {
    private final AmdgpuSelector selector;
    private final LeafMoves leaves;
    private final Builder builder;
    private final RegisterTable registers;

    TupleWords(AmdgpuSelector selector, LeafMoves leaves) {
        this.selector = selector;
        this.leaves = leaves;
        builder = selector.builder();
        registers = selector.registers();
    }

    /** One word of a value, which may be a leaf or in the other bank. It may change the flags. */
    int word(int value, int index) {
        if (registers.type(value).bits() <= Banks.WORD_BITS) {
            return value;
        }
        Instruction maker = registers.definition(value);
        int known = selector.canLookInto(maker) ? knownWord(maker, index) : Operand.NO_REGISTER;
        return known != Operand.NO_REGISTER
                ? known
                : leaves.part(leaves.inBank(value, selector.isVector(value)), I32, index);
    }

    private int knownWord(Instruction maker, int index) {
        return switch (maker.operation()) {
            case CONSTANT, VECTOR_CONSTANT -> builder.constant(I32, LeafMoves.wordOf(maker, index));
            case UNDEFINED -> builder.undefined(I32);
            case BITCAST -> word(maker.register(1), index);
            case BUILD_VECTOR -> {
                int wordsInLane = maker.type(1).bits() / Banks.WORD_BITS;
                yield word(maker.register(1 + index / wordsInLane), index % wordsInLane);
            }
            case ZERO_EXTEND, SIGN_EXTEND -> maker.type(1) == I32 ? extendedWord(maker, index) : Operand.NO_REGISTER;
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT -> {
                int source = maker.operation() == Operation.SHIFT_LEFT ? index - 1 : index + 1;
                if (!registers.isConstant(maker.register(2), Banks.WORD_BITS)) {
                    yield Operand.NO_REGISTER;
                }
                yield source == 0 || source == 1 ? word(maker.register(1), source) : builder.constant(I32, 0);
            }
            default -> Operand.NO_REGISTER;
        };
    }

    private int extendedWord(Instruction extension, int index) {
        if (index == 0) {
            return extension.register(1);
        }
        return extension.operation() == Operation.SIGN_EXTEND
                ? signOf(extension.register(1))
                : builder.constant(I32, 0);
    }

    int signOf(int word) {
        int shift = builder.constant(I32, Banks.WORD_BITS - 1);
        return selector.isVector(word)
                ? selector.word(AmdgpuOpcodes.V_ASHRREV_I32, shift, word)
                : selector.word(AmdgpuOpcodes.S_ASHR_I32, word, shift);
    }

    /** The first or the second pair of words of a value. */
    int pair(int value, int index) {
        if (registers.type(value).bits() == Long.SIZE) {
            return value;
        }
        Instruction maker = selector.madeBy(Operation.BUILD_VECTOR, value);
        if (maker != null && maker.type(1).bits() == Long.SIZE) {
            return maker.register(1 + index);
        }
        return leaves.part(leaves.inBank(value, selector.isVector(value)), I64, index);
    }

    int lane(int vector, int index) {
        return registers.type(vector).scalarBits() == Long.SIZE ? pair(vector, index) : word(vector, index);
    }

    /** Of words or of pairs, with the type and the bank of {@code model}. */
    int tuple(int model, int... parts) {
        return parts.length == 1
                ? moved(model, parts[0])
                : leaves.sequence(registers.type(model), selector.isVector(model), parts);
    }

    int vectorTuple(MachineType type, int... parts) {
        return leaves.sequence(type, true, parts);
    }

    /** The same bits, with the type and the bank of {@code model}. */
    int moved(int model, int value) {
        return builder.copy(registers.createLike(model), value).result();
    }

    /** Selects {@code build_vector} or {@code splat}. */
    int assemble(Instruction vector) {
        int[] lanes = new int[vector.type(0).lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = vector.register(vector.operation() == Operation.SPLAT ? 1 : 1 + lane);
        }
        return tuple(vector.result(), lanes);
    }

    int window(int register) {
        return leaves.window(register);
    }

    /** A value whose use makes no instruction that changes the flags, as that of an address would. */
    int ready(int value) {
        Operation origin = registers.definition(value).operation();
        return origin == Operation.SYMBOL_ADDRESS || origin == Operation.FRAME_ADDRESS
                ? leaves.inBank(value, false)
                : value;
    }
}
