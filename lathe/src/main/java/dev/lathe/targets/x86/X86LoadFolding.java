package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.transform.RuleSet;
import java.util.Arrays;
import java.util.Objects;

/** Makes an instruction read one of its operands from memory, through the memory twins of the instruction table. */
final class X86LoadFolding {
    private X86LoadFolding() {}

    /** Whether some form of {@code user} reads the operand from memory, and just what the access may. */
    static boolean canFold(Instruction user, int index, MemoryAccess access) {
        if (index >= user.opcode().operands().size() || (user.has(Property.RETURNS) && index == 0)) {
            return false;
        }
        int position = positionForMemory(user, index);
        Opcode twin = position < 0 ? null : TABLE.memoryTwin(user.opcode(), position);
        return twin != null
                && TABLE.accessBytes(twin) <= access.size()
                && TABLE.accessAlignment(twin) <= access.alignment();
    }

    /** Replaces a {@code user} that {@link #canFold}, and gives the replacement. */
    static Instruction fold(Instruction user, int index, MemoryAccess access, long[] address) {
        int position = positionForMemory(user, index);
        Opcode twin = Objects.requireNonNull(TABLE.memoryTwin(user.opcode(), position));
        long[] operands = user.operands();
        operands[index] = operands[position];
        Instruction folded =
                new Builder(user.function()).before(user).emit(twin, splice(operands, position, twin, address));
        folded.setFlags(user.flags());
        // A call keeps its own attachment, and is taken to touch all memory anyway.
        folded.setAttachment(user.has(Property.CALLS) ? user.attachment() : access.part(0, TABLE.accessBytes(twin)));
        user.erase();
        return folded;
    }

    /** The operand itself, or for one that is tied to the result, the other source if the two commute; else -1. */
    private static int positionForMemory(Instruction user, int index) {
        if (Operand.constraint(user.operand(index)) == Operand.Constraint.REGISTER
                && TABLE.memoryTwin(user.opcode(), index) != null) {
            return index;
        }
        return index == 1 && user.has(Property.COMMUTES) && Operand.isDefinition(user.operand(0)) ? 2 : -1;
    }

    private static long[] splice(long[] operands, int replaced, Opcode twin, long[] address) {
        long[] others = RuleSet.joined(
                Arrays.copyOf(operands, replaced), Arrays.copyOfRange(operands, replaced + 1, operands.length));
        int start = TABLE.addressIndex(twin);
        long[] all =
                RuleSet.joined(Arrays.copyOf(others, start), address, Arrays.copyOfRange(others, start, others.length));
        for (int index = 0; index < twin.operands().size(); index++) {
            all[index] = Operand.plain(all[index]);
        }
        return all;
    }
}
