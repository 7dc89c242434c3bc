package dev.lathe.targets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs one of the outside tools that judge the product. */
public final class Tool {
    private Tool() {}

    /** What the command prints for the input; it must succeed. */
    public static String run(Path folder, String input, List<String> command) throws IOException, InterruptedException {
        Path in = Files.writeString(folder.resolve("tool.in"), input, StandardCharsets.ISO_8859_1);
        Path out = folder.resolve("tool.out");
        Path errors = folder.resolve("tool.err");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectInput(in.toFile())
                .redirectOutput(out.toFile())
                .redirectError(errors.toFile())
                .start();
        int status = process.waitFor();
        String messages = Files.readString(errors, StandardCharsets.ISO_8859_1);
        assertThat(status)
                .as("%s: %s", command, messages.substring(0, Math.min(messages.length(), 4000)))
                .isZero();
        return Files.readString(out, StandardCharsets.ISO_8859_1);
    }
}
