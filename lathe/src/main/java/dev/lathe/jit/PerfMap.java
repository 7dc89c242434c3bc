package dev.lathe.jit;

import dev.lathe.object.ImageSymbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.object.memory.ImageLayout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Names loaded functions in {@code /tmp/perf-PID.map}, where perf looks for code that no file holds. */
final class PerfMap {
    private PerfMap() {}

    /** The format cannot take a function back, so its lines stay when the module is freed. */
    static void add(ImageLayout layout, long base) {
        StringBuilder lines = new StringBuilder();
        for (ImageSymbol symbol : layout.image().symbols()) {
            if (symbol.type() == SymbolAttribute.FUNCTION && symbol.kind() == ImageSymbol.Kind.LABEL) {
                lines.append(Long.toHexString(base + layout.definitionOf(symbol)))
                        .append(' ');
                lines.append(Long.toHexString(symbol.size())).append(' ');
                lines.append(symbol.name().replace('\n', ' ')).append('\n');
            }
        }
        Path map = Path.of("/tmp", "perf-" + ProcessHandle.current().pid() + ".map");
        try {
            // Anyone may have put a link under a name that is known in advance.
            Files.writeString(
                    map,
                    lines,
                    StandardCharsets.ISO_8859_1,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND,
                    LinkOption.NOFOLLOW_LINKS);
        } catch (IOException failure) {
            throw new LoadException("cannot write " + map + ": " + failure.getMessage());
        }
    }
}
