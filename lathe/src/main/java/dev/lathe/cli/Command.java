package dev.lathe.cli;

import java.util.List;

/** What {@code lathe} can be asked to do. Each has its own choice of the {@link Flag}s. */
enum Command {
    COMPILE("""
            Usage: lathe [FLAG...] [FILE...]
                   lathe run [FLAG...] FILE [ARGUMENT...]

            Compiles LLVM IR (.ll or .bc) to assembly or to an object file. With no FILE, or '-', it reads
            standard input. A flag takes one or two dashes, and its value after '=' or a space.
            'run' loads a module into this process instead, and calls its main; see 'lathe run --help'.
            """),
    RUN("""
            Usage: lathe run [FLAG...] FILE [ARGUMENT...]

            Compiles LLVM IR (.ll or .bc, or '-' for standard input) into this process, and calls its main
            with the arguments. The exit status is the program's.
            """);

    private final String introduction;

    Command(String introduction) {
        this.introduction = introduction;
    }

    static Command of(List<String> arguments) {
        return !arguments.isEmpty() && arguments.getFirst().equals("run") ? RUN : COMPILE;
    }

    boolean takes(Flag flag) {
        return switch (flag) {
            case LEVEL, PROCESSOR, FEATURES, VERIFY, HELP, VERSION -> true;
            case LOAD, GDB, PERF_MAP -> this == RUN;
            default -> this == COMPILE;
        };
    }

    String help() {
        StringBuilder text = new StringBuilder(introduction).append('\n');
        for (Flag flag : Flag.values()) {
            if (takes(flag)) {
                text.append(flag.help());
            }
        }
        return text.toString();
    }

    /** What to tell someone who wrote a flag that this command lacks. */
    String adviceOn(String misspelled) {
        Flag nearest = null;
        int fewestEdits = misspelled.length() / 3 + 1;
        for (Flag flag : Flag.values()) {
            int edits = editsBetween(misspelled, flag.spelling);
            if (takes(flag) && edits < fewestEdits) {
                nearest = flag;
                fewestEdits = edits;
            }
        }
        return nearest == null ? "--help lists them" : "did you mean '-" + nearest.spelling + "'?";
    }

    /** Levenshtein's distance. */
    private static int editsBetween(String one, String other) {
        int[][] edits = new int[one.length() + 1][other.length() + 1];
        for (int row = 0; row <= one.length(); row++) {
            for (int column = 0; column <= other.length(); column++) {
                if (row == 0 || column == 0) {
                    edits[row][column] = row + column;
                    continue;
                }
                int replacing = edits[row - 1][column - 1] + (one.charAt(row - 1) == other.charAt(column - 1) ? 0 : 1);
                int addingOrDropping = Math.min(edits[row - 1][column], edits[row][column - 1]) + 1;
                edits[row][column] = Math.min(replacing, addingOrDropping);
            }
        }
        return edits[one.length()][other.length()];
    }
}
