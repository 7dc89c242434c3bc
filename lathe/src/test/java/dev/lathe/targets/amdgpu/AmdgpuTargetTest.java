package dev.lathe.targets.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the simulators in {@code conformance/} do not see: diagnostics, budgets, and text that agrees with the object. */
final class AmdgpuTargetTest {
    private static final String TRIPLE = "-mtriple=amdgcn-amd-amdhsa";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            call void @llvm.amdgcn.s.dcache.inv()               | in the function 'f': the intrinsic 'llvm.amdgcn.s.dcache.inv' is not supported
            call void asm "s_nop 0", ""()                       | inline assembly is not supported on AMDGPU
            musttail call void @f()                             | 'musttail' is not supported on AMDGPU
            call void (...) @variadic(i32 1)                    | variadic and nested functions are not supported
            store i32 0, ptr addrspace(2) null                  | the address space 2 is not supported
            """)
    void refusesWhatItCannotCompile(String statement, String reason) throws IOException {
        String module = """
                declare void @llvm.amdgcn.s.dcache.inv()
                declare void @variadic(...)
                define void @f() {
                  %s
                  ret void
                }
                """.formatted(statement);
        assertThat(failureOf(module, "-mcpu=gfx942")).contains(reason);
    }

    @Test
    void refusesWhatNoCodeObjectCanHold() throws IOException {
        String kernel = """
                @cells = addrspace(3) global [%d x i8] %s
                define amdgpu_kernel void @k() {
                  store volatile i8 0, ptr addrspace(3) @cells
                  ret void
                }
                """;
        assertThat(failureOf(kernel.formatted(65537, "poison"), "-mcpu=gfx942"))
                .contains("needs 65537 bytes of shared memory");
        assertThat(failureOf(kernel.formatted(1, "zeroinitializer"), "-mcpu=gfx942"))
                .contains("cannot have an initial value");
        assertThat(failureOf(kernel.formatted(1, "poison") + "@at = global ptr addrspace(3) @cells", "-mcpu=gfx942"))
                .contains("'at' cannot start as the address of a shared variable");
        assertThat(failureOf(kernel.formatted(1, "poison"), "-mcpu=gfx906")).contains("Lathe has gfx942 and gfx1100");
        assertThat(failureOf(kernel.formatted(1, "poison"), "-O2")).contains("AMDGPU needs -mcpu");
    }

    private String failureOf(String module, String flag) throws IOException {
        Outcome outcome = Commands.lathe(TRIPLE, flag, Files.writeString(folder.resolve("a.ll"), module), "-o", "-");
        assertThat(outcome.status()).isEqualTo(1);
        return outcome.errors();
    }

    /** The waves of a group must all fit: four to a unit on gfx942, and eight of 32 lanes on gfx1100. */
    @ParameterizedTest
    @CsvSource({"gfx942, 1024, 128", "gfx942, 512, 256", "gfx1100, 1024, 192"})
    void staysWithinTheBudgetOfItsGroup(String processor, int threads, int budget) throws IOException {
        String module = """
                define amdgpu_kernel void @k(ptr addrspace(1) %%p) "amdgpu-flat-work-group-size"="1,%d" {
                  %%first = load volatile <150 x i32>, ptr addrspace(1) %%p
                  %%second = load volatile <150 x i32>, ptr addrspace(1) %%p
                  store volatile <150 x i32> %%first, ptr addrspace(1) %%p
                  store volatile <150 x i32> %%second, ptr addrspace(1) %%p
                  ret void
                }
                """.formatted(threads);
        String text = Files.readString(compile(module, processor, "asm"));
        int used = Integer.parseInt(text.replaceAll("(?s).*amdhsa_next_free_vgpr (\\d+).*", "$1"));
        assertThat(used).isBetween(budget - 16, budget);
        assertThat(text).contains("scratch_store");
    }

    /** llvm-mc refuses a branch that does not reach, and the loop's body is some 200 KiB. */
    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100"})
    void branchesReachAcrossAHugeFunction(String processor) throws IOException {
        String module = """
                define amdgpu_kernel void @k(ptr addrspace(3) %%p, i32 %%n) {
                entry:
                  %%any = icmp ne i32 %%n, 0
                  br i1 %%any, label %%loop, label %%done
                loop:
                  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
                %s
                  %%next = add i32 %%i, 1
                  %%more = icmp ult i32 %%next, %%n
                  br i1 %%more, label %%loop, label %%done
                done:
                  ret void
                }
                """.formatted("  store volatile i64 81985529216486895, ptr addrspace(3) %p\n".repeat(7500));
        Path direct = compile(module, processor, "obj");
        Path assembled = folder.resolve("assembled.o");
        Commands.tool(
                "llvm-mc-22",
                "-triple=amdgcn-amd-amdhsa",
                "-mcpu=" + processor,
                "-filetype=obj",
                compile(module, processor, "asm"),
                "-o",
                assembled);
        assertThat(Files.size(direct)).isGreaterThan(160 * 1024);
        for (String section : List.of(".text", ".rodata")) {
            assertThat(Commands.tool("llvm-readelf-22", "-x", section, direct)
                            .equals(Commands.tool("llvm-readelf-22", "-x", section, assembled)))
                    .as(section)
                    .isTrue();
        }
    }

    private Path compile(String module, String processor, String type) throws IOException {
        Path output = folder.resolve("a." + type);
        Path input = Files.writeString(folder.resolve("a.ll"), module);
        Commands.lathe(
                        TRIPLE,
                        "-mcpu=" + processor,
                        "-O0",
                        "-verify-machineinstrs",
                        "-filetype=" + type,
                        input,
                        "-o",
                        output)
                .orFail();
        return output;
    }
}
