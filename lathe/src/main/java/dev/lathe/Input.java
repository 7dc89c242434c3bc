package dev.lathe;

import dev.lathe.builder.BuiltModule;
import dev.lathe.pipeline.ModuleSource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** A module to compile: LLVM IR as text or bitcode, or one from a builder. It is immutable and may be used again. */
public sealed interface Input permits BytesInput, BuiltInput {
    /** {@return the module in a file of text or bitcode, which is read at once} */
    static Input of(Path file) throws IOException {
        return new BytesInput(file.toString(), Files.readAllBytes(file));
    }

    /** {@return the module that some IR text spells} Diagnostics give {@code name} as its file. */
    static Input ofText(String name, String text) {
        return new BytesInput(name, text.getBytes(StandardCharsets.UTF_8));
    }

    /** {@return the module in some bytes of text or bitcode} Diagnostics give {@code name} as its file. */
    static Input ofBytes(String name, byte[] bytes) {
        return new BytesInput(name, bytes.clone());
    }

    /** {@return a module from a builder} */
    static Input of(BuiltModule module) {
        return new BuiltInput((ModuleSource) Objects.requireNonNull(module));
    }
}
