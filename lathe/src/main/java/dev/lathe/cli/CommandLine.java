package dev.lathe.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A parsed command line. Of a flag that is given twice the last counts, but lists add up. */
final class CommandLine {
    static final String STANDARD_STREAM = "-";

    private final Command command;
    private final Map<Flag, List<String>> values = new HashMap<>();
    private final List<String> operands = new ArrayList<>();

    CommandLine(List<String> arguments) throws UsageException {
        command = Command.of(arguments);
        Iterator<String> rest = arguments.listIterator(command == Command.RUN ? 1 : 0);
        boolean flagsEnded = false;
        while (rest.hasNext()) {
            String argument = rest.next();
            if (flagsEnded || !argument.startsWith("-") || argument.equals(STANDARD_STREAM)) {
                operands.add(argument);
                // What follows the program is its own.
                flagsEnded |= command == Command.RUN;
            } else if (argument.equals("--")) {
                flagsEnded = true;
            } else {
                parseFlag(argument, rest);
            }
        }
    }

    private void parseFlag(String argument, Iterator<String> rest) throws UsageException {
        String text = argument.substring(argument.startsWith("--") ? 2 : 1);
        if (text.length() == 2 && text.startsWith("O")) {
            text = "O=" + text.substring(1);
        }
        int equals = text.indexOf('=');
        String name = equals < 0 ? text : text.substring(0, equals);
        Flag flag = Flag.named(name);
        if (flag == null && choosesSelector(name)) {
            return;
        }
        if (flag == null || !command.takes(flag)) {
            throw new UsageException("unknown flag '" + argument + "'; " + command.adviceOn(name));
        }
        String value = equals < 0 ? separateValue(flag, rest) : text.substring(equals + 1);
        flag.check(value);
        if (!has(flag)) {
            values.put(flag, new ArrayList<>());
        }
        all(flag).add(value);
    }

    /** llc has three selectors and a family of flags for choosing among them. Lathe has one. */
    private static boolean choosesSelector(String name) {
        return name.startsWith("global-isel") || name.startsWith("fast-isel");
    }

    private static String separateValue(Flag flag, Iterator<String> rest) throws UsageException {
        if (flag.isSwitch()) {
            return "true";
        }
        if (!rest.hasNext()) {
            throw new UsageException("-" + flag.spelling + " needs a value");
        }
        return rest.next();
    }

    Command command() {
        return command;
    }

    /** The arguments that are no flags. */
    List<String> operands() {
        return operands;
    }

    boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    boolean isSet(Flag flag) {
        return value(flag).equals("true") || value(flag).equals("1");
    }

    /** Empty if the flag is not given. */
    String value(Flag flag) {
        return valueOr(flag, "");
    }

    String valueOr(Flag flag, String absent) {
        return has(flag) ? all(flag).getLast() : absent;
    }

    /** The value of each occurrence. */
    List<String> all(Flag flag) {
        return values.getOrDefault(flag, List.of());
    }

    /** The items between commas, of all occurrences. */
    List<String> list(Flag flag) {
        List<String> items = new ArrayList<>();
        for (String value : all(flag)) {
            if (!value.isEmpty()) {
                items.addAll(List.of(value.split(",", -1)));
            }
        }
        return items;
    }

    int optimizationLevel() {
        return Integer.parseInt(valueOr(Flag.LEVEL, "2"));
    }

    String features() {
        return String.join(",", list(Flag.FEATURES));
    }
}
