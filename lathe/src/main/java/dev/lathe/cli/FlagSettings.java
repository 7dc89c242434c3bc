package dev.lathe.cli;

import dev.lathe.pipeline.Settings;
import dev.lathe.target.CodeOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Turns the flags of a compilation into the pipeline's settings. */
final class FlagSettings {
    private static final int MOST_THREADS = 1024;

    private FlagSettings() {}

    static Settings of(CommandLine line) throws UsageException {
        return new Settings(machine(line), code(line), format(line), threads(line), inspection(line), null);
    }

    private static Settings.Machine machine(CommandLine line) {
        return new Settings.Machine(
                line.value(Flag.TRIPLE),
                line.value(Flag.ARCHITECTURE),
                line.value(Flag.PROCESSOR),
                line.features(),
                line.value(Flag.TARGET_ABI),
                line.value(Flag.FLOAT_ABI),
                line.value(Flag.CODE_MODEL));
    }

    private static CodeOptions code(CommandLine line) {
        return new CodeOptions(
                line.optimizationLevel(),
                line.value(Flag.RELOCATION_MODEL).equals("pic"),
                line.valueOr(Flag.FRAME_POINTER, "none"),
                line.isSet(Flag.FUNCTION_SECTIONS),
                line.isSet(Flag.DATA_SECTIONS),
                line.isSet(Flag.TRAP_UNREACHABLE),
                line.value(Flag.SYNTAX).equals("intel"),
                line.isSet(Flag.VERIFY),
                /* inProcess= */ false,
                !line.has(Flag.PATCHPOINT_LIVENESS) || line.isSet(Flag.PATCHPOINT_LIVENESS),
                Integer.parseInt(line.valueOr(Flag.DWARF_VERSION, "0")));
    }

    private static Settings.Format format(CommandLine line) {
        return switch (line.valueOr(Flag.FILE_TYPE, "asm")) {
            case "asm" -> Settings.Format.ASSEMBLY;
            case "hsaco" -> Settings.Format.CODE_OBJECT;
            default -> Settings.Format.OBJECT;
        };
    }

    private static int threads(CommandLine line) throws UsageException {
        if (!line.has(Flag.THREADS)) {
            return Runtime.getRuntime().availableProcessors();
        }
        String given = line.value(Flag.THREADS);
        String complaint = "-threads takes a number from 1 to " + MOST_THREADS + ", not '" + given + "'";
        try {
            int threads = Integer.parseInt(given);
            if (threads < 1 || threads > MOST_THREADS) {
                throw new UsageException(complaint);
            }
            return threads;
        } catch (NumberFormatException _) {
            throw new UsageException(complaint);
        }
    }

    private static Settings.Inspection inspection(CommandLine line) {
        return new Settings.Inspection(
                line.isSet(Flag.PRINT_AFTER_ALL),
                line.list(Flag.PRINT_AFTER),
                line.value(Flag.STOP_AFTER),
                line.list(Flag.RUN_PASS),
                line.isSet(Flag.TIME_PASSES),
                line.has(Flag.PRINT_HTML),
                chosenFunctions(line));
    }

    /** A name in a module is bytes, which are taken to be UTF-8. */
    private static List<String> chosenFunctions(CommandLine line) {
        List<String> names = new ArrayList<>();
        for (String name : line.list(Flag.FILTER_FUNCTIONS)) {
            names.add(new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
        }
        return names;
    }
}
