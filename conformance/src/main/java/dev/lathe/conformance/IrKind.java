package dev.lathe.conformance;

import dev.lathe.testing.Commands;
import java.util.List;

/** How a front end is asked to make IR. */
public enum IrKind {
    O0("-O0", "-Copt-level=0"),
    O2("-O2", "-Copt-level=2"),
    O2_DEBUG("-O2 -g", "-Copt-level=2 -g"),
    HARDENED("-O2 -fPIC -fstack-protector-strong -D_FORTIFY_SOURCE=2 -fno-omit-frame-pointer", ""),
    /** What a front end emits before any optimizer has run. */
    RAW("-O2 -Xclang -disable-llvm-passes", "");

    private final String clangFlags;
    private final String rustFlags;

    IrKind(String clangFlags, String rustFlags) {
        this.clangFlags = clangFlags;
        this.rustFlags = rustFlags;
    }

    List<String> clangFlags() {
        return Commands.split(clangFlags);
    }

    /** Empty if rustc has no such kind. */
    List<String> rustFlags() {
        return Commands.split(rustFlags);
    }
}
