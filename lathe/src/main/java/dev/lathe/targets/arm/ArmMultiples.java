package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.immediate;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one instruction of loads, or of stores, that reach neighbouring words, and lets a pop return.
 *
 * <p>It needs physical registers and a finished frame. The accesses must follow each other, in any order, and their
 * registers must rise with their addresses.
 *
 * <pre>
 * ldr r1, [r0]          ldm r0, {r1, r3, r4}
 * ldr r4, [r0, #8]  =&gt;
 * ldr r3, [r0, #4]
 * </pre>
 */
final class ArmMultiples {
    private static final int BASE = 1;
    private static final int OFFSET = 2;
    private static final int INDEX = 3;
    private static final int LONGEST_RUN = 16;

    private final Builder builder;

    /** Accesses that follow each other and do not depend on each other, by their offsets. */
    private final List<Instruction> run = new ArrayList<>();

    private ArmMultiples(MachineFunction function) {
        builder = new Builder(function);
    }

    /** Adds the registers of a list as operands. Here {@code first} is that of the list's lowest bit. */
    static void addMembers(Instruction transfer, int members, int first, boolean areLoaded) {
        for (int rest = members; rest != 0; rest &= rest - 1) {
            long register = Operand.physical(first + Integer.numberOfTrailingZeros(rest));
            transfer.addOperand(areLoaded ? Operand.asDefinition(register) : register);
        }
    }

    static void run(PassContext context) {
        ArmMultiples pass = new ArmMultiples(context.function());
        boolean hasStackMaps = context.function().frame().needs(Frame.Need.STACK_MAPS);
        for (Block block : context.function().blocks()) {
            for (Instruction cursor = block.first(); cursor != null; ) {
                cursor = isCandidate(cursor) ? pass.mergeFrom(cursor) : cursor.next();
            }
            // A return counts as reading the callee-saved registers, which must then be loaded before it.
            if (!hasStackMaps) {
                pass.returnByPop(block.terminator());
            }
        }
    }

    private void returnByPop(Instruction exit) {
        Instruction pop = exit.previous();
        if (exit.opcode() == ArmOpcodes.RET && pop != null && pop.opcode() == ArmOpcodes.POP) {
            long members = pop.immediate(0) - ArmOperands.bitOf(ArmRegisters.LR) + ArmOperands.bitOf(ArmRegisters.PC);
            builder.before(exit).emit(ArmOpcodes.POP_RETURN, immediate(members));
            pop.erase();
            exit.erase();
        }
    }

    private static boolean isCandidate(Instruction instruction) {
        return (instruction.opcode() == ArmOpcodes.LDR || instruction.opcode() == ArmOpcodes.STR)
                && instruction.operand(INDEX) == Operand.NONE
                && instruction.attachment() instanceof MemoryAccess
                && ArmSelector.isPlainWord(instruction);
    }

    /** Gives the instruction after the run that starts with this one. */
    private @Nullable Instruction mergeFrom(Instruction first) {
        run.clear();
        Instruction cursor = first;
        while (cursor != null && run.size() < LONGEST_RUN && continuesRun(cursor, first)) {
            int place = run.size();
            while (place > 0 && run.get(place - 1).immediate(OFFSET) > cursor.immediate(OFFSET)) {
                place--;
            }
            run.add(place, cursor);
            cursor = cursor.next();
        }
        int start = 0;
        while (start < run.size() - 1) {
            start += mergeAt(start);
        }
        return cursor;
    }

    private boolean continuesRun(Instruction access, Instruction first) {
        if (access.opcode() != first.opcode()
                || !isCandidate(access)
                || access.register(BASE) != first.register(BASE)) {
            return false;
        }
        boolean loads = access.opcode() == ArmOpcodes.LDR;
        for (Instruction earlier : run) {
            boolean conflicts = loads
                    ? earlier.register(0) == access.register(0) || earlier.register(0) == access.register(BASE)
                    : Math.abs(earlier.immediate(OFFSET) - access.immediate(OFFSET)) < ArmCode.WORD;
            if (conflicts) {
                return false;
            }
        }
        return true;
    }

    /** Merges what it can from an index of the run on, and tells how many accesses it has dealt with. */
    private int mergeAt(int start) {
        Instruction lowest = run.get(start);
        int count = 1;
        while (start + count < run.size() && follows(run.get(start + count), run.get(start + count - 1))) {
            count++;
        }
        boolean loads = lowest.opcode() == ArmOpcodes.LDR;
        long offset = lowest.immediate(OFFSET);
        Opcode multiple = count > 1 ? multipleAt(offset, count, loads) : null;
        if (multiple == null) {
            return 1;
        }
        int members = 0;
        for (Instruction access : run.subList(start, start + count)) {
            members |= ArmOperands.bitOf(access.register(0));
        }
        Instruction merged =
                replace(run.subList(start, start + count), multiple, lowest.operand(BASE), immediate(members));
        addMembers(merged, members, ArmRegisters.R0, loads);
        return count;
    }

    private static boolean follows(Instruction access, Instruction previous) {
        return access.immediate(OFFSET) == previous.immediate(OFFSET) + ArmCode.WORD
                && access.register(0) > previous.register(0);
    }

    private static @Nullable Opcode multipleAt(long offset, int count, boolean loads) {
        long end = offset + (long) count * ArmCode.WORD;
        if (offset == 0) {
            return loads ? ArmOpcodes.LDMIA : ArmOpcodes.STMIA;
        } else if (offset == ArmCode.WORD) {
            return loads ? ArmOpcodes.LDMIB : ArmOpcodes.STMIB;
        } else if (end == 0) {
            return loads ? ArmOpcodes.LDMDB : ArmOpcodes.STMDB;
        } else if (end == ArmCode.WORD) {
            return loads ? ArmOpcodes.LDMDA : ArmOpcodes.STMDA;
        }
        return null;
    }

    /** It takes the place of the last, since only the last of a run may overwrite the base. */
    private Instruction replace(List<Instruction> accesses, Opcode opcode, long... operands) {
        Instruction last = accesses.getFirst();
        for (Instruction access : accesses) {
            last = last.comesBefore(access) ? access : last;
        }
        Instruction merged = builder.before(last).emit(opcode, operands);
        merged.setAttachment(MemoryAccess.of(accesses.size() * ArmCode.WORD, ArmCode.WORD));
        for (Instruction access : accesses) {
            DebugTrail.combine(merged, access);
            access.erase();
        }
        return merged;
    }
}
