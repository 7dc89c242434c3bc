package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.List;

/**
 * Expands the moves of tuples, and picks the shorter instructions that only some registers or constants allow.
 *
 * <p>It needs the final order of blocks. Afterwards each row but the waits and the addresses of symbols is one
 * instruction, as the passes that count them need.
 *
 * <pre>
 * s[0:1] = exec; exec = exec & vcc    =>    s[0:1] = s_and_saveexec vcc
 * v0 = v_fma v1, v2, v0                     v0 = v_fmac v1, v2
 * </pre>
 */
final class Shortening {
    /** Running this many vector instructions with no lane is cheaper than a branch around them. */
    private static final int LONGEST_UNSKIPPED = 6;

    private final MachineFunction function;
    private final Chip chip;
    private final Builder builder;

    private Shortening(PassContext context) {
        function = context.function();
        chip = AmdgpuTarget.chipOf(context);
        builder = new Builder(function);
    }

    static void run(PassContext context) {
        Shortening pass = new Shortening(context);
        for (Instruction instruction : AllInstructions.of(context.function())) {
            pass.builder.before(instruction);
            if (pass.replace(instruction)) {
                instruction.erase();
            }
        }
        List<Block> blocks = context.function().blocks();
        for (int index = 0; context.optimizes() && index + 2 < blocks.size(); index++) {
            dropSkip(blocks.get(index), blocks.get(index + 1), blocks.get(index + 2));
        }
    }

    private boolean replace(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == MOVE_TO_SCALARS || opcode == MOVE_TO_VECTORS || opcode == S_MOV_B32) {
            move(instruction.register(0), instruction.operand(1));
            return true;
        } else if (opcode == V_FMA_F32 || (opcode == V_FMA_F64 && !chip.isGfx11())) {
            return accumulate(instruction);
        }
        return opcode == chip.forMasks(S_AND_B64) && saveWhileNarrowing(instruction);
    }

    /** Tuples may overlap, so the words go in the order that reads each before it is written. */
    private void move(int destination, long source) {
        int count = Banks.wordCount(destination);
        int step = count > 1 && movesPairs(destination, source) ? 2 : 1;
        boolean goesDown = Operand.isPhysical(source) && Operand.register(source) < destination;
        for (int done = 0; done < count; done += step) {
            int word = goesDown ? count - step - done : done;
            long from = Operand.isPhysical(source)
                    ? physical(partOf(Operand.register(source), word, step))
                    : function.immediate(Bits.signExtend(
                            function.immediateValue(source) >> (word * Banks.WORD_BITS), step * Banks.WORD_BITS));
            moveOne(physical(partOf(destination, word, step)), from, step);
        }
    }

    private boolean movesPairs(int destination, long source) {
        long value = Operand.isPhysical(source) ? 0 : function.immediateValue(source);
        if (Banks.isVector(destination)) {
            return !chip.isGfx11() && InlineConstants.has(value, Long.SIZE);
        }
        return InlineConstants.has(value, Long.SIZE) || InlineConstants.fitsLiteral(value, Long.SIZE);
    }

    private static int partOf(int register, int word, int words) {
        if (words == 1) {
            return Banks.word(register, word);
        }
        return Banks.wordCount(register) == 2
                ? register
                : AmdgpuRegisters.FILE.subRegister(register, AmdgpuRegisters.PAIR0 + word / 2);
    }

    private void moveOne(long destination, long source, int words) {
        long value = Operand.isImmediate(source) ? function.immediateValue(source) : 0;
        if (Banks.namesVector(destination)) {
            builder.emit(words == 2 ? V_MOV_B64 : V_MOV_B32, destination, source);
        } else if (words == 1 && Bits.fitsSigned(value, Short.SIZE) && !InlineConstants.has(value, Banks.WORD_BITS)) {
            builder.emit(S_MOVK_I32, destination, immediate(Bits.zeroExtend(value, Short.SIZE)));
        } else {
            builder.emit(words == 2 ? S_MOV_B64 : S_MOV_B32, destination, source);
        }
    }

    private boolean accumulate(Instruction fused) {
        long result = physical(fused.register(0));
        boolean swaps = !Banks.namesVector(fused.operand(2));
        if (fused.operand(3) != result
                || fused.attachment() != null
                || (swaps && !Banks.namesVector(fused.operand(1)))) {
            return false;
        }
        Opcode opcode = fused.opcode() == V_FMA_F32 ? V_FMAC_F32 : V_FMAC_F64;
        builder.emit(opcode, result, result, fused.operand(swaps ? 2 : 1), fused.operand(swaps ? 1 : 2));
        return true;
    }

    private boolean saveWhileNarrowing(Instruction narrowing) {
        Instruction save = narrowing.previous();
        if (narrowing.register(0) != chip.exec()
                || save == null
                || save.opcode() != chip.forMasks(S_MOV_B64)
                || save.operand(1) != physical(chip.exec())
                || Banks.touches(narrowing, save.register(0), false)) {
            return false;
        }
        long exec = Operand.asDefinition(physical(chip.exec()));
        builder.emit(chip.forMasks(S_AND_SAVEEXEC_B64), save.operand(0), narrowing.operand(2), exec);
        save.erase();
        return true;
    }

    /** With no lane active, vector instructions do nothing. */
    private static void dropSkip(Block branching, Block guarded, Block join) {
        if (branching.terminator().opcode() != BRANCH_ON_LANES
                || branching.successor(0) != guarded
                || branching.successor(1) != join
                || guarded.successorCount() != 1
                || guarded.successor(0) != join) {
            return;
        }
        int length = 0;
        for (Instruction cursor = guarded.first(); cursor != null && !cursor.isTerminator(); cursor = cursor.next()) {
            boolean isHarmless = Recipe.isVectorAlu(cursor.opcode())
                    && Banks.namesVector(cursor.operand(0))
                    && cursor.opcode() != V_WRITELANE_B32;
            if (!isHarmless || ++length > LONGEST_UNSKIPPED || Operand.isDefinition(cursor.operand(1))) {
                return;
            }
        }
        ControlFlowEdits.jumpAlong(branching.successorEdge(0));
    }
}
