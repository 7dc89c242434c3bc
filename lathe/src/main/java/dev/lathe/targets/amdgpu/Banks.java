package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuRegisters.*;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The two banks of registers, and the tuples of consecutive words in them. */
final class Banks {
    static final int WORD_BITS = Integer.SIZE;
    static final int WORD_BYTES = Integer.BYTES;

    /** The encoding of the first vector register. */
    static final int FIRST_VECTOR = 256;

    private Banks() {}

    static RegisterClass scalarClass(int bits) {
        return bits <= Integer.SIZE ? SCALAR32 : bits == Long.SIZE ? SCALAR64 : SCALAR128;
    }

    static RegisterClass vectorClass(int bits) {
        return bits <= Integer.SIZE ? VECTOR32 : bits == Long.SIZE ? VECTOR64 : VECTOR128;
    }

    static RegisterClass classOf(boolean isVector, int bits) {
        return isVector ? vectorClass(bits) : scalarClass(bits);
    }

    static boolean isVector(@Nullable RegisterClass registerClass) {
        return registerClass == VECTOR32 || registerClass == VECTOR64 || registerClass == VECTOR128;
    }

    /** Of a virtual register. A leaf is in neither bank yet. */
    static boolean isVector(RegisterTable registers, int register) {
        return isVector(registers.registerClass(register));
    }

    /** Of a physical register. */
    static boolean isVector(int register) {
        return encoding(register) >= FIRST_VECTOR;
    }

    /** Whether an operand is a physical vector register. */
    static boolean namesVector(long operand) {
        return Operand.isPhysical(operand) && isVector(Operand.register(operand));
    }

    static int wordCount(int register) {
        return FILE.units(register).length;
    }

    static int word(int register, int index) {
        return wordCount(register) == 1 ? register : FILE.subRegister(register, WORD0 + index);
    }

    /** The position of a register's first word in its bank. */
    static int numberOf(int register) {
        return encoding(register) % FIRST_VECTOR;
    }

    static int scalar(int number) {
        return S0 + number;
    }

    static int scalarPair(int number) {
        return S0_2 + number / 2;
    }

    static int vector(int number) {
        return V0 + number;
    }

    static boolean overlap(int first, int second) {
        int distance = encoding(second) - encoding(first);
        return distance < wordCount(first) && -distance < wordCount(second);
    }

    /** Whether a use, or else a definition, of an allocated instruction overlaps a register. */
    static boolean touches(Instruction instruction, int register, boolean asDefinition) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isPhysical(operand)
                    && Operand.isDefinition(operand) == asDefinition
                    && overlap(Operand.register(operand), register)) {
                return true;
            }
        }
        return false;
    }

    /** The encodings of all words that an allocated function names. */
    static BitSet usedWords(MachineFunction function) {
        BitSet used = new BitSet();
        for (Instruction instruction : AllInstructions.of(function)) {
            for (int index = 0; index < instruction.operandCount(); index++) {
                if (Operand.isPhysical(instruction.operand(index))) {
                    int first = encoding(instruction.register(index));
                    used.set(first, first + wordCount(instruction.register(index)));
                }
            }
        }
        return used;
    }
}
