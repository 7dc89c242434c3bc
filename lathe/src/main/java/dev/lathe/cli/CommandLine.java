package dev.lathe.cli;

import dev.lathe.pipeline.Settings;
import dev.lathe.target.CodeOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A parsed command line. Of a flag that is given twice the last counts, but lists add up. */
final class CommandLine {
    static final String STANDARD_STREAM = "-";

    private static final int MOST_THREADS = 1024;

    private final Map<Flag, String> values = new HashMap<>();
    private final List<String> inputs = new ArrayList<>();

    CommandLine(List<String> arguments) throws UsageException {
        Iterator<String> rest = arguments.iterator();
        boolean flagsEnded = false;
        while (rest.hasNext()) {
            String argument = rest.next();
            if (flagsEnded || !argument.startsWith("-") || argument.equals(STANDARD_STREAM)) {
                inputs.add(argument);
            } else if (argument.equals("--")) {
                flagsEnded = true;
            } else {
                parseFlag(argument, rest);
            }
        }
        if (inputs.isEmpty()) {
            inputs.add(STANDARD_STREAM);
        }
        for (Flag file : List.of(Flag.OUTPUT, Flag.PRINT_HTML)) {
            if (inputs.size() > 1 && !isSet(Flag.LINK) && has(file)) {
                throw new UsageException(
                        "-" + file.spelling + " names one file, but there are several inputs; -link would join them");
            }
        }
        if (isSet(Flag.LINK) && has(Flag.RUN_PASS)) {
            throw new UsageException("-link joins LLVM IR, but -run-pass reads machine IR");
        }
    }

    private void parseFlag(String argument, Iterator<String> rest) throws UsageException {
        String text = argument.substring(argument.startsWith("--") ? 2 : 1);
        if (text.startsWith("global-isel") || text.startsWith("fast-isel")) {
            return;
        }
        if (text.length() == 2 && text.startsWith("O")) {
            text = "O=" + text.substring(1);
        }
        int equals = text.indexOf('=');
        Flag flag = Flag.named(equals < 0 ? text : text.substring(0, equals));
        if (flag == null) {
            throw new UsageException("unknown flag '" + argument + "'; --help lists them");
        }
        String value;
        if (equals >= 0) {
            value = text.substring(equals + 1);
        } else if (flag.isSwitch()) {
            value = "true";
        } else if (rest.hasNext()) {
            value = rest.next();
        } else {
            throw new UsageException("-" + flag.spelling + " needs a value");
        }
        if (!flag.accepts(value)) {
            String choices = flag.isSwitch() ? "true|false" : flag.value;
            throw new UsageException("-" + flag.spelling + " takes " + choices + ", not '" + value + "'");
        }
        boolean addsUp = flag.value.contains(",") && has(flag);
        values.put(flag, addsUp ? values.get(flag) + "," + value : value);
    }

    List<String> inputs() {
        return inputs;
    }

    boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    boolean isSet(Flag flag) {
        return value(flag).equals("true") || value(flag).equals("1");
    }

    /** Empty if the flag is not given. */
    String value(Flag flag) {
        return values.getOrDefault(flag, "");
    }

    private List<String> list(Flag flag) {
        return value(flag).isEmpty() ? List.of() : List.of(value(flag).split(",", -1));
    }

    Settings settings() throws UsageException {
        return new Settings(
                new Settings.Machine(
                        value(Flag.TRIPLE),
                        value(Flag.ARCHITECTURE),
                        value(Flag.PROCESSOR),
                        value(Flag.FEATURES),
                        value(Flag.TARGET_ABI),
                        value(Flag.FLOAT_ABI)),
                new CodeOptions(
                        Integer.parseInt(values.getOrDefault(Flag.LEVEL, "2")),
                        value(Flag.RELOCATION_MODEL).equals("pic"),
                        values.getOrDefault(Flag.FRAME_POINTER, "none"),
                        isSet(Flag.FUNCTION_SECTIONS),
                        isSet(Flag.DATA_SECTIONS),
                        isSet(Flag.TRAP_UNREACHABLE),
                        value(Flag.SYNTAX).equals("intel"),
                        isSet(Flag.VERIFY),
                        /* inProcess= */ false,
                        value(Flag.PATCHPOINT_LIVENESS).isEmpty() || isSet(Flag.PATCHPOINT_LIVENESS),
                        Integer.parseInt(values.getOrDefault(Flag.DWARF_VERSION, "0"))),
                format(),
                threads(),
                new Settings.Inspection(
                        isSet(Flag.PRINT_AFTER_ALL),
                        list(Flag.PRINT_AFTER),
                        value(Flag.STOP_AFTER),
                        list(Flag.RUN_PASS),
                        isSet(Flag.TIME_PASSES),
                        has(Flag.PRINT_HTML),
                        chosenFunctions()),
                null);
    }

    /** A name in a module is bytes, which are taken to be UTF-8. */
    private List<String> chosenFunctions() {
        List<String> names = new ArrayList<>();
        for (String name : list(Flag.FILTER_FUNCTIONS)) {
            names.add(new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
        }
        return names;
    }

    private Settings.Format format() {
        return switch (values.getOrDefault(Flag.FILE_TYPE, "asm")) {
            case "asm" -> Settings.Format.ASSEMBLY;
            case "hsaco" -> Settings.Format.CODE_OBJECT;
            default -> Settings.Format.OBJECT;
        };
    }

    private int threads() throws UsageException {
        if (!has(Flag.THREADS)) {
            return Runtime.getRuntime().availableProcessors();
        }
        String complaint = "-threads takes a number from 1 to " + MOST_THREADS + ", not '" + value(Flag.THREADS) + "'";
        try {
            int threads = Integer.parseInt(value(Flag.THREADS));
            if (threads < 1 || threads > MOST_THREADS) {
                throw new UsageException(complaint);
            }
            return threads;
        } catch (NumberFormatException e) {
            throw new UsageException(complaint);
        }
    }

    /** Where the output for an input goes: as llc has it, {@code a.ll} gives {@code a.s} or {@code a.o}. */
    String outputFor(String input) {
        if (has(Flag.OUTPUT)) {
            return value(Flag.OUTPUT);
        }
        if (input.equals(STANDARD_STREAM) || has(Flag.RUN_PASS)) {
            return STANDARD_STREAM;
        }
        String stem = input.endsWith(".ll") || input.endsWith(".bc") ? input.substring(0, input.length() - 3) : input;
        if (has(Flag.STOP_AFTER)) {
            return stem + ".mir";
        }
        return stem
                + switch (format()) {
                    case ASSEMBLY -> ".s";
                    case OBJECT -> ".o";
                    case CODE_OBJECT -> ".hsaco";
                };
    }
}
