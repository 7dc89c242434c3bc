package dev.lathe.targets.nvptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** NVIDIA's assembler accepts what Lathe writes. It comes with the CUDA toolkit; without it these tests are skipped. */
final class PtxasTest {
    @TempDir
    Path folder;

    private void assemble(Path ir, String level) {
        assumeTrue(
                Commands.run(folder, Duration.ofMinutes(1), "sh", "-c", "command -v ptxas")
                                .status()
                        == 0,
                "ptxas is not installed");
        Path ptx = folder.resolve("module.ptx");
        Commands.lathe("-mtriple=nvptx64", "-mcpu=sm_90", "-verify-machineinstrs", level, ir, "-o", ptx)
                .orFail();
        Commands.tool("ptxas", "-arch=sm_90", "-O0", "--compile-only", ptx, "-o", folder.resolve("module.o"));
    }

    @Test
    void theFilesOfExpectedOutput() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/expect/nvptx"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assemble(file, "-O0");
                assemble(file, "-O2");
            }
        }
    }

    @Test
    void everyIntrinsic() throws IOException {
        StringBuilder module = new StringBuilder();
        for (int id = 0; id < NvptxOpcodes.TABLE.size(); id++) {
            List<String> templates = NvptxTemplates.ALL.of(id);
            if (templates.size() > 1 && templates.get(1).startsWith("llvm.nvvm.")) {
                module.append(callerOf(templates.get(1), NvptxOpcodes.TABLE.opcode(id)));
            }
        }
        assertThat(module).contains("shfl.sync");
        assemble(Files.writeString(folder.resolve("intrinsics.ll"), module), "-O2");
    }

    /** Lathe only asks that each operand has the size of its register, so integers serve for all. */
    private static String callerOf(String intrinsic, Opcode row) {
        StringJoiner results = new StringJoiner(", ", "{", "}");
        StringJoiner types = new StringJoiner(", ");
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner arguments = new StringJoiner(", ");
        for (OperandDescriptor operand : row.operands()) {
            String type = "i" + operand.bits();
            if (operand.isDefinition()) {
                results.add(type);
            } else {
                types.add(type);
                parameters.add(type + " %" + operand.name());
                arguments.add(type + (operand.registerClass() == null ? " 1" : " %" + operand.name()));
            }
        }
        return """
                declare %1$s @%2$s(%3$s)
                define %1$s @call%4$d(%5$s) {
                  %%results = call %1$s @%2$s(%6$s)
                  ret %1$s %%results
                }
                """.formatted(results, intrinsic, types, row.id(), parameters, arguments);
    }
}
