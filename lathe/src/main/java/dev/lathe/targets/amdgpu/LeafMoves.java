package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.transform.RuleSet;

/** Puts constants, addresses and values of the other bank into registers, at the builder. */
final class LeafMoves {
    private final Builder builder;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Chip chip;

    LeafMoves(Builder builder, Chip chip) {
        this.builder = builder;
        this.chip = chip;
        function = builder.function();
        registers = function.registers();
    }

    Builder builder() {
        return builder;
    }

    /** Whether a phi, a copy, a tuple or a fixed register wants an operand in the vector bank. */
    static boolean wantsVector(Instruction user, int index) {
        int fixed = Operand.fixedRegister(user.operand(index));
        if (fixed != Operand.NO_REGISTER) {
            return Banks.isVector(fixed);
        }
        return user.operation() != Operation.TARGET
                && Banks.isVector(user.function().registers(), user.result());
    }

    /** Selects a leaf that has been placed for its one user. */
    void replace(Instruction placed) {
        int register = placed.result();
        builder.before(placed);
        int value = make(placed, wantsVector(registers.user(register, 0), registers.useOperandIndex(register, 0)));
        placed.replaceWith(value);
    }

    /** The value in a register of a bank. One that goes to the scalar bank must be uniform. */
    int inBank(int value, boolean isVector) {
        if (registers.isLeaf(value)) {
            return make(registers.definition(value), isVector);
        } else if (Banks.isVector(registers, value) == isVector) {
            return value;
        }
        return isVector ? move(registers.type(value), true, use(value)) : fromFirstLane(value);
    }

    private int fromFirstLane(int vector) {
        MachineType type = registers.type(vector);
        if (type.bits() <= Banks.WORD_BITS) {
            return emit(V_READFIRSTLANE_B32, type, false, use(vector));
        }
        int[] parts = new int[type.bits() / Banks.WORD_BITS];
        for (int index = 0; index < parts.length; index++) {
            parts[index] = fromFirstLane(part(vector, I32, index));
        }
        return sequence(type, false, parts);
    }

    /** The word or the pair at an index within a tuple. */
    int part(int tuple, MachineType type, int index) {
        int part = create(type, Banks.isVector(registers, tuple));
        int first = type.bits() == Long.SIZE ? AmdgpuRegisters.PAIR0 : AmdgpuRegisters.WORD0;
        builder.emit(Operation.COPY, define(part), Operand.withSubRegister(use(tuple), first + index));
        return part;
    }

    /** A tuple of words or of pairs, which may still be leaves or in the other bank. */
    int sequence(MachineType type, boolean isVector, int... parts) {
        int tuple = create(type, isVector);
        int first = type.bits() / parts.length == Long.SIZE ? AmdgpuRegisters.PAIR0 : AmdgpuRegisters.WORD0;
        Instruction sequence = builder.emit(Operation.SEQUENCE, define(tuple));
        for (int index = 0; index < parts.length; index++) {
            sequence.addOperand(use(parts[index]));
            sequence.addOperand(Operand.immediate(first + index));
        }
        return tuple;
    }

    private int make(Instruction leaf, boolean isVector) {
        MachineType type = leaf.type(0);
        return switch (leaf.operation()) {
            case UNDEFINED ->
                builder.emit(Operation.UNDEFINED, define(create(type, isVector)))
                        .result();
            case SYMBOL_ADDRESS -> inBank(symbolAddress(leaf), isVector);
            case FRAME_ADDRESS -> inBank(frameAddress(leaf), isVector);
            default ->
                type.bits() <= Long.SIZE
                        ? constant(leaf, 0, type, isVector)
                        : sequence(type, isVector, constant(leaf, 0, I64, isVector), constant(leaf, 2, I64, isVector));
        };
    }

    private int constant(Instruction leaf, int firstWord, MachineType type, boolean isVector) {
        long value = wordOf(leaf, firstWord);
        if (type.bits() == Long.SIZE) {
            value = Integer.toUnsignedLong((int) value) | (long) wordOf(leaf, firstWord + 1) << Banks.WORD_BITS;
        }
        return move(type, isVector, function.immediate(value));
    }

    /** Of a constant of any legal type. A true boolean has all its bits set. */
    static int wordOf(Instruction constant, int word) {
        int wordsInLane = constant.type(0).scalarBits() == Long.SIZE ? 2 : 1;
        long lane = constant.immediate(constant.operation() == Operation.VECTOR_CONSTANT ? 1 + word / wordsInLane : 1);
        return (int) (lane >> (word % wordsInLane * Banks.WORD_BITS));
    }

    private int move(MachineType type, boolean isVector, long source) {
        if (type == MachineType.I1) {
            return emit(chip.forMasks(S_MOV_B64), type, false, source);
        } else if (type.bits() <= Banks.WORD_BITS) {
            return emit(isVector ? V_MOV_B32 : S_MOV_B32, type, isVector, source);
        }
        return emit(isVector ? MOVE_TO_VECTORS : MOVE_TO_SCALARS, type, isVector, source);
    }

    private int symbolAddress(Instruction leaf) {
        Symbol symbol = leaf.symbol(1);
        long offset = leaf.immediate(2);
        if (leaf.type(0) != I64) {
            throw leaf.unsupported("the address space of '" + symbol.name() + "' is not supported on AMDGPU");
        } else if (symbol.direct() && Bits.fitsSigned(offset, Integer.SIZE - 1)) {
            return emit(SYMBOL_ADDRESS, I64, false, function.symbol(symbol, SymbolModifier.NONE, (int) offset));
        }
        int address = emit(
                SYMBOL_ADDRESS,
                I64,
                false,
                function.symbol(symbol, symbol.direct() ? SymbolModifier.NONE : SymbolModifier.GOT, 0));
        if (!symbol.direct()) {
            address = emit(S_LOAD_B64, I64, false, use(address), Operand.immediate(0));
            registers.definition(address).setAttachment(IntrinsicBuilder.constantAccess(I64, Long.BYTES));
        }
        if (offset == 0) {
            return address;
        }
        long highPart = use(part(address, I32, 1));
        int low = emit(
                S_ADD_U32,
                I32,
                false,
                use(part(address, I32, 0)),
                Operand.immediate(Bits.signExtend(offset, Banks.WORD_BITS)));
        return sequence(
                I64, false, low, emit(S_ADDC_U32, I32, false, highPart, Operand.immediate(offset >> Banks.WORD_BITS)));
    }

    /** The legalizer names stack objects by generic addresses. */
    private int frameAddress(Instruction leaf) {
        int address = emit(FRAME_ADDRESS, I32, false, Operand.withOffset(leaf.operand(1), (int) leaf.immediate(2)));
        return leaf.type(0) == I32
                ? address
                : sequence(I64, false, address, part(window(AmdgpuRegisters.SRC_PRIVATE_BASE), I32, 1));
    }

    /** Reads the register whose high word says where an address space lies among the generic addresses. */
    int window(int register) {
        return emit(S_MOV_B64, I64, false, Operand.physical(register));
    }

    private int emit(Opcode opcode, MachineType type, boolean isVector, long... sources) {
        int result = create(type, isVector);
        builder.emit(opcode, RuleSet.joined(new long[] {define(result)}, sources));
        return result;
    }

    int create(MachineType type, boolean isVector) {
        return registers.create(type, type == MachineType.I1 ? chip.maskClass() : Banks.classOf(isVector, type.bits()));
    }
}
