package dev.lathe.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mirtext.MirParser;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.Targets;
import dev.lathe.target.GpuTarget;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import org.junit.jupiter.api.Test;

/** Each case marks the instructions whose result or branch is divergent with {@code ;!}. All others must be uniform. */
final class UniformityTest {
    private static final GpuTarget TARGET =
            (GpuTarget) Targets.select(new Settings.Machine("amdgcn-amd-amdhsa", "", "gfx942", ""), "");

    /** {@code %own} differs between threads, and {@code %same} does not. */
    private static final String OPENING = """
            mir 1
            function @kernel {
              convention "spir_kernel"
            entry:
              %n:i32 = parameters
              intrinsic @llvm.amdgcn.workitem.id.x, def %id:i32 ;!
              %own:i1 = icmp %id, %n, ult ;!
              %same:i1 = icmp %n, i32 7, ult
            """;

    private static void check(String body) {
        String text = OPENING + body + "}\n";
        MachineFunction function = MirParser.parse("case.mir", text.getBytes(StandardCharsets.UTF_8), TARGET)
                .getFirst();
        Uniformity uniformity = Uniformity.of(function, TARGET);
        Iterator<String> lines =
                text.lines().filter(line -> line.startsWith("  ")).skip(1).iterator();
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                String line = lines.next();
                assertThat(isDivergent(uniformity, cursor)).as(line).isEqualTo(line.endsWith(";!"));
            }
        }
    }

    private static boolean isDivergent(Uniformity uniformity, Instruction instruction) {
        if (instruction.isTerminator()) {
            return uniformity.hasDivergentBranch(instruction.block());
        }
        return uniformity.isDivergent(instruction.register(instruction.operation() == Operation.INTRINSIC ? 1 : 0));
    }

    @Test
    void privateMemoryIsEachThreadsOwn() {
        check("""
                  %global:i32 = load p1 @table !MemoryAccess(size=4 alignment=4 addressSpace=1)
                  %private:i32 = load p5 0 !MemoryAccess(size=4 alignment=4 addressSpace=5) ;!
                  intrinsic pinned @llvm.amdgcn.readfirstlane.i32, def %first:i32, %private
                  return
                """);
    }

    @Test
    void onlyThePhisWhereThreadsMeetDependOnTheBranch() {
        check("""
                  branch %own -> outer, join ;!
                outer:
                  branch %same -> inner, merge
                inner:
                  jump -> merge
                merge:
                  %a:i32 = phi [i32 1, outer], [i32 2, inner]
                  jump -> join
                join:
                  %b:i32 = phi [i32 0, entry], [%a, merge] ;!
                  %equal:i32 = phi [%n, entry], [%n, merge]
                  branch %same -> later, end
                later:
                  jump -> end
                end:
                  %c:i32 = phi [i32 1, join], [i32 2, later]
                  return
                """);
    }

    @Test
    void aValueDivergesWhereItLeavesALoopAtDifferentTimes() {
        check("""
                  jump -> loop
                loop:
                  %i:i32 = phi [i32 0, entry], [%next, loop]
                  %next:i32 = add %i, i32 1
                  %more:i1 = icmp %next, %id, ult ;!
                  branch %more -> loop, done ;!
                done:
                  %twice:i32 = add %next, %next ;!
                  %outside:i32 = add %n, %n
                  return
                """);
    }

    @Test
    void threadsThatMeetWithinATripLeaveTogether() {
        check("""
                  jump -> loop
                loop:
                  %i:i32 = phi [i32 0, entry], [%next, latch]
                  branch %own -> side, latch ;!
                side:
                  jump -> latch
                latch:
                  %next:i32 = add %i, i32 1
                  %more:i1 = icmp %next, %n, ult
                  branch %more -> loop, done
                done:
                  %twice:i32 = add %next, %next
                  return
                """);
    }

    @Test
    void aUniformExitUnderADivergentBranchIsDivergent() {
        check("""
                  jump -> loop
                loop:
                  %i:i32 = phi [i32 0, entry], [%next, latch]
                  %next:i32 = add %i, i32 1
                  branch %own -> side, latch ;!
                side:
                  branch %same -> done, latch
                latch:
                  branch %same -> loop, done
                done:
                  %way:i32 = phi [i32 1, side], [i32 2, latch] ;!
                  %twice:i32 = add %next, %next ;!
                  return
                """);
    }

    @Test
    void twoWaysBackMeetAtTheHeaderAndALongExitLeavesBothLoops() {
        check("""
                  jump -> outer
                outer:
                  %way:i32 = phi [i32 0, entry], [i32 1, left], [i32 2, right] ;!
                  %trip:i32 = phi [i32 0, entry], [%next, left], [%next, right] ;!
                  %next:i32 = add %n, i32 1
                  jump -> inner
                inner:
                  branch %own -> done, onward ;!
                onward:
                  branch %same -> inner, fork
                fork:
                  branch %own -> left, right ;!
                left:
                  jump -> outer
                right:
                  jump -> outer
                done:
                  %twice:i32 = add %next, %next ;!
                  return
                """);
    }

    @Test
    void aLadderOfEarlyExitsIsOnlyGivenUpIfItIsVeryLong() {
        check(ladder(200, ""));
        check(ladder(2000, " ;!"));
    }

    private static String ladder(int rungs, String mark) {
        StringBuilder text = new StringBuilder("""
                  branch %%same -> side, merge
                side:
                  jump -> merge
                merge:
                  %%a:i32 = phi [i32 1, entry], [i32 2, side]%s
                """.formatted(mark));
        for (int rung = 0; rung < rungs; rung++) {
            text.append("  branch %%own -> done, rung%1$d ;!\nrung%1$d:\n".formatted(rung));
        }
        return text + "  jump -> done\ndone:\n  return\n";
    }

    @Test
    void anIrreducibleLoopIsOnlyGivenUpIfThreadsEnterItApart() {
        String loop = """
                first:
                  %a:i32 = phi [i32 0, entry], [%b, second] ;!
                  jump -> second
                second:
                  %b:i32 = phi [i32 1, entry], [%a, first] ;!
                  branch %same -> first, done ;!
                done:
                  return
                """;
        check("  branch %own -> first, second ;!\n" + loop);
        check("  branch %same -> first, second\n" + loop.replace(" ;!", ""));
    }
}
