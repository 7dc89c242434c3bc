package dev.lathe.mirtext;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.MachineFunction;
import dev.lathe.target.Target;
import dev.lathe.targets.x86.X86Target;
import dev.lathe.verify.MirVerifier;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Text that breaks the format or a rule of the verifier gives a diagnostic at the right place, and never anything else. */
final class MirTextTest {
    private static final Target TARGET = X86Target.of("x86-64", "");
    private static final String EVERYTHING = """
            mir 1
            function @"a b\\0a"{direct} {
              number 2
              convention "fastcc"
              attributes [nounwind "key"="value"]
              personality @personality
              labels 1
              literal "0000803f"
              type_info @type{weak}
              type_info null
              needs dynamic_size
              object #0 local size 16 align 8 offset -16 exposure small_array
            b0:
              %1:p0, %2:v2i64 = parameters
              %3:v2i64 = add nuw nsw %2, v2i64 <1 -2>
              %4:i128 = xor i128 18446744073709551616, i128 undefined
              %5:i32 = atomic_update p0 #0+8, i32 1, umax !MemoryAccess(size=4 alignment=4 ordering=seq_cst scope="singlethread")
              store %5, p0 @counter{initial_exec}-4 !MemoryAccess(size=4 alignment=4 aliasType=(type=3 offset=4 next=(type=1)))
              call ends_block %1, def %6:f80{hint $rax}, (i64 7){$rdi} !CallSite(convention="ccc" clobbers=[$rax:$rdx]) -> b1 (0.999), b2 unwind (0.001)
            b1: label @.Lhere align 16
              %7:f80 = phi [%6, b0], [%7, b1]
              indirect_jump %1 -> b1 indirect
            b2:
              %8:p0, %9:i32 = landing_pad !Handlers(cleanup clauses=[(typeIds=[1]) (filter)])
              unreachable
            }
            """;

    private static List<MachineFunction> read(String text) {
        List<MachineFunction> functions = MirParser.parse("a.mir", text.getBytes(StandardCharsets.ISO_8859_1), TARGET);
        functions.forEach(function -> MirVerifier.verifyInput(function, TARGET));
        return functions;
    }

    /** The lines of a function's body are separated by bars, and start on line 3 of the file. */
    private static void assertRefused(String body, String diagnostic) {
        assertThatThrownBy(() -> read("mir 1\nfunction @f {\n" + body.replace('|', '\n') + "\n}\n"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("a.mir:" + diagnostic);
    }

    @Test
    void everyKindOfOperandRoundTrips() {
        assertThat(MirPrinter.FILE_HEADER
                        + MirPrinter.print(
                                read(EVERYTHING.replace("\n", "\r\n")).getFirst()))
                .isEqualTo(EVERYTHING);
    }

    @Test
    void badSyntaxIsPlaced() {
        assertRefused("a:|frob", "4:1: error: there is no instruction 'frob'");
        assertRefused("a:|return %x", "4:8: error: %x is never defined");
        assertRefused("a:|jump -> b", "4:9: error: there is no block 'b'");
        assertRefused("a:|%x:i0 = copy i32 1", "4:4: error: expected a type");
        assertRefused("a:|%x:i8 = undefined|%x:i8 = undefined", "5:1: error: %x is defined twice");
        assertRefused("a:|jump -> b|b:|%x:i8 = phi [i8 1, b]|return", "6:1: error: a phi needs one input");
        assertThatThrownBy(() -> read("mir 2")).hasMessageStartingWith("a.mir:1:5: error: only version 1");
    }

    @Test
    void brokenRulesArePlaced() {
        assertRefused("a:|%x:i8 = add i8 1|return", "4:1: error: wrong number of operands");
        assertRefused("a:|%x:i8 = add i8 1, i16 1|return", "4:1: error: the types do not fit");
        assertRefused("a:|%x:i8 = load p0 0|return", "4:1: error: the instruction needs a MemoryAccess");
        assertRefused("a:|return|return", "4:1: error: a block must end in its only terminator");
        assertRefused("a:|branch i1 0 -> b|b:|return", "4:1: error: the terminator does not fit");
        assertRefused(
                "a:|branch i1 0 -> b, c|b:|%x:i8 = undefined|jump -> c|c:|return %x",
                "9:1: error: the definition of operand 0 does not dominate");
        assertRefused("stage legal|a:|%x:i7 = undefined|return", "5:1: error: a type is not legal");
        assertRefused("stage selected|a:|trap|unreachable", "5:1: error: a generic instruction has outlived selection");
        assertRefused("stage selected|a:|%x:i8 = undefined|unreachable", "5:1: error: operand 0 has no class");
        assertRefused("stage selected|a:|JCC 4 -> b, b|b:|unreachable", "5:1: error: condition flags are read");
        assertRefused(
                "stage allocated|a:|%x:i8:GPR = undefined|unreachable", "5:1: error: a virtual register has outlived");
    }

    @Test
    void mutatedTextIsReadOrRefused() {
        Random random = new Random(1);
        int refused = 0;
        for (int count = 0; count < 4000; count++) {
            int start = random.nextInt(EVERYTHING.length() - 8);
            int from = random.nextInt(EVERYTHING.length() - 8);
            try {
                read(EVERYTHING.substring(0, start)
                                + EVERYTHING.substring(from, from + random.nextInt(8))
                                + EVERYTHING.substring(start + random.nextInt(8)))
                        .forEach(MirPrinter::print);
            } catch (InvalidInputException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(2000, 3999);
    }
}
