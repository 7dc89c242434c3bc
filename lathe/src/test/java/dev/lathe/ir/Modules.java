package dev.lathe.ir;

import dev.lathe.ir.input.IrReader;
import dev.lathe.ir.text.IrPrinter;
import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads modules whole, for the tests of the readers and the linker. */
public final class Modules {
    public static final Path SAMPLES = Path.of("src/test/resources/ir");

    private Modules() {}

    public static IrModule read(String fileName, byte[] bytes) {
        return IrReader.read(fileName, bytes, _ -> new DataLayout(""));
    }

    public static IrModule read(String fileName, String text) {
        return read(fileName, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Printing reads every body and every metadata node that is in use. */
    public static String reprint(String text) {
        return IrPrinter.print(read("test.ll", text));
    }

    public static String reprint(Path file) throws IOException {
        return IrPrinter.print(read(file.toString(), Files.readAllBytes(file)));
    }

    /** Makes bitcode with LLVM's own tool, which verifies the module too. */
    public static Path assemble(String text, Path folder) throws IOException {
        Path bitcode = folder.resolve("assembled.bc");
        Commands.tool("llvm-as-22", Files.writeString(folder.resolve("assembled.ll"), text), "-o", bitcode);
        return bitcode;
    }
}
