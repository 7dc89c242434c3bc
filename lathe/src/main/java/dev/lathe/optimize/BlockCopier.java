package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Attributes;
import dev.lathe.mir.Block;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.debug.Renaming;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Copies instructions, and remembers which new register stands for which old one. */
final class BlockCopier {
    private final RegisterTable registers;
    private final Map<Integer, Integer> substitutes = new HashMap<>();

    BlockCopier(MachineFunction function) {
        this.registers = function.registers();
    }

    /** About how many machine instructions a block has besides its terminator; very many if it must not be copied. */
    static int sizeOf(Block block, int limit) {
        int size = 0;
        for (Instruction cursor = block.first(); cursor != null && size <= limit; cursor = cursor.next()) {
            size += switch (cursor.operation()) {
                case PHI, TRUNCATE, BITCAST, FREEZE, COPY, LIFETIME_START, LIFETIME_END, JUMP, BRANCH -> 0;
                case POINTER_ADD -> cursor.function().registers().isConstant(cursor.register(2)) ? 0 : 1;
                case CALL -> canCopyCall(cursor) ? cursor.operandCount() + 2 : limit + 1;
                case INTRINSIC -> cursor.hasSideEffects() ? limit + 1 : 1;
                case SWITCH -> 1;
                case PARAMETERS, LANDING_PAD, INLINE_ASSEMBLY, STACK_MAP, STACK_ALLOCATE, JUMP_TABLE, INDIRECT_JUMP ->
                    limit + 1;
                default -> 1;
            };
        }
        return block.label() == null ? size : limit + 1;
    }

    private static boolean canCopyCall(Instruction call) {
        Attributes attributes = call.attachment(CallSite.class).attributes();
        return !call.isTerminator()
                && !attributes.has("noduplicate")
                && !attributes.has("convergent")
                && !attributes.has("returns_twice");
    }

    void substitute(int old, int substitute) {
        substitutes.put(old, substitute);
    }

    /** The register itself if it has no substitute. */
    int substituteOf(int register) {
        return substitutes.getOrDefault(register, register);
    }

    /** Makes the variables of the source take the substitutes, in a block that is a copy. */
    void rename(Renaming variables, Block copy) {
        new TreeMap<>(substitutes).forEach((old, substitute) -> variables.substitute(copy, old, substitute));
    }

    /** Appends a copy with new results to a block. A phi's copy gets no inputs. */
    Instruction copy(Instruction original, Block into) {
        long[] operands = original.isPhi() ? new long[] {original.operand(0)} : original.operands();
        for (int index = 0; index < operands.length; index++) {
            int register = Operand.isVirtual(operands[index]) ? Operand.register(operands[index]) : NO_REGISTER;
            if (Operand.isVirtualDefinition(operands[index])) {
                substitute(register, registers.createLike(register));
            }
            if (register != NO_REGISTER) {
                operands[index] = Operand.withRegister(operands[index], substituteOf(register));
            }
        }
        Instruction copy = original.copyWith(operands);
        into.insert(copy, null);
        return copy;
    }
}
