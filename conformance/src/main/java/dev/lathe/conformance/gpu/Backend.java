package dev.lathe.conformance.gpu;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.conformance.DownloadCache;
import dev.lathe.testing.Commands;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A compiler from IR to what a GPU loads: PTX text, or a code object. */
public enum Backend {
    LLC("llc", "-O2"),
    LLC_O0("llc", "-O0"),
    LATHE("Lathe", "-O2"),
    LATHE_O0("Lathe", "-O0");

    private final String tool;
    private final String level;

    Backend(String tool, String level) {
        this.tool = tool;
        this.level = level;
    }

    public byte[] compile(Gpu gpu, Path ir) {
        List<String> flags = new ArrayList<>(gpu.backendFlags());
        // At one level Lathe links its own code object, and at the other lld links its object.
        String amdType = this == LATHE ? "-filetype=hsaco" : "-filetype=obj";
        flags.addAll(List.of(level, gpu.isNvidia() ? "-filetype=asm" : amdType));
        if (this == LATHE || this == LATHE_O0) {
            byte[] output = Commands.lathe(flags, "-verify-machineinstrs", ir, "-o", "-")
                    .orFail()
                    .outputBytes();
            return (gpu.isNvidia() || this == LATHE) ? output : link(output);
        }
        // The name of a file of IR holds a digest of what it was made from.
        return GpuFiles.read(DownloadCache.get("gpu/llc/" + ir.getFileName() + level, draft -> {
            Commands.tool("llc-22", flags, ir, "-o", draft);
            if (!gpu.isNvidia()) {
                Files.write(draft, link(Files.readAllBytes(draft)));
            }
        }));
    }

    /** What a GPU loads, from a compiler that has been set up for it. */
    public static byte[] compile(Compiler compiler, Gpu gpu, Input input) {
        return gpu.isNvidia()
                ? compiler.toAssembly(input).getBytes(StandardCharsets.ISO_8859_1)
                : compiler.toCodeObject(input);
    }

    /** Makes a code object of a relocatable one. */
    public static byte[] link(byte[] object) {
        return GpuFiles.transform(object, (from, to) -> Commands.tool("ld.lld-22", "-shared", from, "-o", to));
    }

    @Override
    public String toString() {
        return tool + " " + level;
    }
}
