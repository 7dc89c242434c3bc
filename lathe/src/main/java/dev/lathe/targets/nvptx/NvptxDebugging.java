package dev.lathe.targets.nvptx;

import dev.lathe.emit.debug.SourceLines;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.mir.MachineFunction;
import dev.lathe.object.Fragment;
import dev.lathe.object.TextFragment;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.object.dwarf.LineProgram;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The debug information of a module of PTX: {@code .loc} directives, of which ptxas makes the line table, and an entry
 * for each function with its extent and its frame base. The target is not marked {@code debug}, which would make ptxas
 * give other code.
 */
final class NvptxDebugging {
    /** Stands around the name of a file in a function's text, until the file has its number. No path holds it. */
    private static final String FILE_MARK = "\0";

    /** The version that ptxas reads. */
    private static final int DWARF_VERSION = 2;

    private static final int UNIT = 1;
    private static final int FUNCTION = 2;
    /**
     * A unit with children has a producer, a language, a name and a line table. A function has a name, a linkage name,
     * two addresses and a frame base.
     */
    private static final String ABBREVIATIONS = """
            .b8 1, 17, 1, 37, 8, 19, 5, 3, 8, 16, 6, 0, 0
            .b8 2, 46, 0, 3, 8, 135, 64, 8, 17, 1, 18, 1, 64, 10, 0, 0
            .b8 0
            """;

    private record Function(Metadata.Node subprogram, String symbol, int number) {}

    private final Map<Fragment, Function> functions = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<String, Integer> files = new LinkedHashMap<>();
    private final List<Function> written = new ArrayList<>();
    private final StringBuilder entries = new StringBuilder();
    private int size;

    /** The directive for a row, if there is one. */
    static String directive(LineProgram.@Nullable Row row) {
        if (row == null) {
            return "";
        }
        String path = row.file().path().replace(FILE_MARK, "");
        return "\t.loc " + FILE_MARK + path + FILE_MARK + " " + row.line() + " " + row.column() + "\n";
    }

    static String startLabel(int function) {
        return "$L__func_begin" + function;
    }

    static String endLabel(int function) {
        return "$L__func_end" + function;
    }

    void add(Fragment fragment, SourceLines lines, MachineFunction function) {
        functions.put(
                fragment,
                new Function(
                        lines.subprogram(), function.name(), function.header().number()));
    }

    /** A fragment's text, in which files have their numbers. The fragments come in their order. */
    String textOf(TextFragment fragment) {
        Function function = functions.get(fragment);
        if (function == null) {
            return fragment.text();
        }
        written.add(function);
        String[] pieces = fragment.text().split(FILE_MARK, -1);
        for (int index = 1; index < pieces.length; index += 2) {
            pieces[index] =
                    files.computeIfAbsent(pieces[index], _ -> files.size() + 1).toString();
        }
        return String.join("", pieces);
    }

    /** What follows all functions. */
    String closing() {
        if (written.isEmpty()) {
            return "";
        }
        StringBuilder text = new StringBuilder("\n");
        // A string of PTX has no escapes.
        files.forEach((path, number) -> text.append(".file ")
                .append(number)
                .append(" \"")
                .append(path.replaceAll("[\"\n\r]", "_"))
                .append("\"\n"));
        describeUnit(Objects.requireNonNull(DebugFields.node(written.getFirst().subprogram, "unit")));
        written.forEach(this::describe);
        add(1, 0);
        text.append(".section .debug_abbrev\n{\n").append(ABBREVIATIONS).append("}\n");
        return text.append(".section .debug_info\n{\n.b32 ")
                .append(size)
                .append('\n')
                .append(entries)
                .append("}\n")
                .toString();
    }

    private void describeUnit(Metadata.Node unit) {
        add(Short.BYTES, DWARF_VERSION);
        add(Integer.BYTES, ".debug_abbrev");
        add(1, Long.BYTES);
        add(1, UNIT);
        addString(DebugFields.text(unit, "producer"));
        add(Short.BYTES, DebugFields.number(unit, "language") & Character.MAX_VALUE);
        addString(files.keySet().iterator().next());
        add(Integer.BYTES, ".debug_line");
    }

    private void describe(Function function) {
        add(1, FUNCTION);
        addString(DebugFields.text(function.subprogram, "name"));
        addString(NvptxNames.of(function.symbol));
        add(Long.BYTES, startLabel(function.number));
        add(Long.BYTES, endLabel(function.number));
        add(1, 1);
        add(1, DwarfOperation.CANONICAL_FRAME_ADDRESS);
    }

    /** {@code value} is a number or a label. */
    private void add(int bytes, Object value) {
        entries.append(".b").append(bytes * Byte.SIZE).append(' ').append(value).append('\n');
        size += bytes;
    }

    private void addString(String text) {
        String characters = text.replace("\0", "");
        entries.append(".b8 ");
        characters.chars().forEach(character -> entries.append(character).append(", "));
        entries.append("0\n");
        size += characters.length() + 1;
    }
}
