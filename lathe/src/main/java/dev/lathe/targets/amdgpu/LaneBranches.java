package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.PassContext;
import dev.lathe.transform.ControlFlowEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns divergent branches and joins into changes of {@code exec}, and has the allocator's vector moves run in the right
 * lanes.
 *
 * <p>It needs allocated registers. The allocator took the edges for each lane's, which suits the scalar registers too,
 * since the wave's path is made of the same edges. But the wave takes the edge to a join only when no lane is active. So
 * the vector moves of that edge go ahead of the branch, under the lanes that leave there; and those that open a join go
 * behind the point where its lanes are back. No move crosses between the banks, so the two kinds can be parted.
 *
 * <pre>
 * a:    lane branch s[0:1] -> b, edge        a:    s[26:27] = exec; exec &= ~s[0:1]
 * edge: v1 = v0; jump -> join          =>          v1 = v0; exec = s[26:27]
 *                                                  exec &= s[0:1]; branch on lanes -> b, join
 * </pre>
 */
final class LaneBranches {
    private final MachineFunction function;
    private final Chip chip;
    private final Builder builder;
    private final long exec;

    private LaneBranches(PassContext context) {
        function = context.function();
        chip = AmdgpuTarget.chipOf(context);
        builder = new Builder(function);
        exec = physical(chip.exec());
    }

    static void run(PassContext context) {
        LaneBranches pass = new LaneBranches(context);
        List<Block> blocks = List.copyOf(context.function().blocks());
        for (Block block : blocks) {
            if (block.terminator().opcode() == LANE_BRANCH) {
                pass.lowerBranch(block.terminator());
            }
        }
        for (Block block : blocks) {
            Instruction rejoin = rejoinOf(block);
            if (rejoin != null) {
                pass.lowerRejoin(rejoin);
            }
        }
        ControlFlowEdits.removeUnreachableBlocks(context.function());
    }

    private static @Nullable Instruction rejoinOf(Block block) {
        Instruction cursor = block.first();
        while (cursor != null && cursor.opcode() != REJOIN) {
            cursor = cursor.next();
        }
        return cursor;
    }

    private static boolean movesVectors(Instruction move) {
        for (int index = 0; index < move.operandCount(); index++) {
            if (Banks.namesVector(move.operand(index))) {
                return true;
            }
        }
        return false;
    }

    private void lowerBranch(Instruction branch) {
        boolean inverted = branch.immediate(1) != 0;
        long mask = branch.operand(0);
        List<Instruction> vectorMoves = takeVectorMoves(branch.block().successorEdge(1));
        builder.before(branch);
        if (!vectorMoves.isEmpty()) {
            long saved = physical(AmdgpuFrameLowering.savedExec(chip));
            builder.emit(chip.forMasks(S_MOV_B64), saved, exec);
            builder.emit(chip.forMasks(inverted ? S_AND_B64 : S_AND_NOT_B64), exec, exec, mask);
            vectorMoves.forEach(builder::insert);
            builder.emit(chip.forMasks(S_MOV_B64), exec, saved);
        }
        builder.emit(chip.forMasks(inverted ? S_AND_NOT_B64 : S_AND_B64), exec, exec, mask);
        builder.emit(BRANCH_ON_LANES);
        branch.erase();
    }

    /** Other edges may share the block of moves, so this one gets a block of its own for the scalar ones. */
    private List<Instruction> takeVectorMoves(Edge edge) {
        Block moves = edge.to();
        List<Instruction> vectorMoves = new ArrayList<>();
        if (rejoinOf(moves) != null) {
            return vectorMoves;
        }
        Block own = function.newBlock();
        builder.before(moves.terminator()).atEnd(own);
        for (Instruction move = moves.first(); move != null && !move.isTerminator(); move = move.next()) {
            Instruction copy = move.copyWith(move.operands());
            if (movesVectors(move)) {
                vectorMoves.add(copy);
            } else {
                builder.insert(copy);
            }
        }
        builder.jump(moves.successor(0));
        edge.redirect(own);
        return vectorMoves;
    }

    private void lowerRejoin(Instruction rejoin) {
        Instruction following = Objects.requireNonNull(rejoin.next());
        for (Instruction move = rejoin.block().first(); move != null && move != rejoin; ) {
            Instruction next = move.next();
            if (movesVectors(move)) {
                move.moveBefore(following);
            }
            move = next;
        }
        if (rejoin.next() != following || following.opcode() != S_ENDPGM) {
            builder.before(rejoin).emit(chip.forMasks(S_OR_B64), exec, exec, rejoin.operand(0));
        }
        rejoin.erase();
    }
}
