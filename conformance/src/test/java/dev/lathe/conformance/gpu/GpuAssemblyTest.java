package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.testing.Commands;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Outside assemblers accept Lathe's text for the test kernels. They know rules that the simulators do not check. */
@Tag("slow")
final class GpuAssemblyTest {
    private static final List<String> LEVELS = List.of("-O2", "-O0");

    @ParameterizedTest
    @EnumSource(names = {"SM_80", "SM_90"})
    void ptxasAcceptsThePtx(Gpu gpu) {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "ptxas"))),
                "ptxas is not installed");
        for (SourceKernel kernel : SourceKernel.all()) {
            for (String level : LEVELS) {
                assertThat(gpu.assemble(compile(kernel, gpu, level, "asm")))
                        .as(kernel.name())
                        .isNotEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "GFX.*")
    void llvmMcMakesTheSameCodeOfTheAssembly(Gpu gpu) {
        for (SourceKernel kernel : SourceKernel.all()) {
            for (String level : LEVELS) {
                assertThat(code(gpu.assemble(compile(kernel, gpu, level, "asm"))))
                        .as(kernel.name() + " " + level)
                        .isEqualTo(code(compile(kernel, gpu, level, "obj")));
            }
        }
    }

    private static byte[] compile(SourceKernel kernel, Gpu gpu, String level, String fileType) {
        return Commands.lathe(gpu.backendFlags(), level, "-filetype=" + fileType, kernel.ir(gpu), "-o", "-")
                .orFail()
                .outputBytes();
    }

    private static byte[] code(byte[] object) {
        return GpuFiles.transform(
                object, (from, to) -> Commands.tool("llvm-objcopy-22", "--dump-section=.text=" + to, from));
    }
}
