package dev.lathe.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flags, in the order of {@code --help}. One without a value is a switch; one without a description is not listed. */
enum Flag {
    OUTPUT("o", "FILE", "Write to FILE; '-' is standard output"),
    LEVEL("O", "0|1|2|3", "How hard to optimize (default 2)"),
    FILE_TYPE("filetype", "asm|obj|hsaco|null", "What to write (default asm)"),
    LINK("link", "", "Link all inputs into one module first"),
    THREADS("threads", "N", "How many functions to compile at once (default: one for each core)"),
    TRIPLE("mtriple", "TRIPLE", "Override the module's target triple"),
    ARCHITECTURE("march", "NAME", "Override the triple's architecture"),
    PROCESSOR("mcpu", "NAME", "The processor, for functions that name none; 'native' is this one"),
    FEATURES("mattr", "+A,-B", "Turn processor features on or off"),
    TARGET_ABI("target-abi", "NAME", "The calling convention, where the architecture has several"),
    FLOAT_ABI(
            "float-abi",
            "default|soft|hard",
            "Whether floats are passed in float registers, where the triple leaves a choice"),
    RELOCATION_MODEL("relocation-model", "static|pic|dynamic-no-pic", "How code finds addresses (default static)"),
    FRAME_POINTER("frame-pointer", "none|non-leaf|all", "Which functions keep one, unless they say (default none)"),
    FUNCTION_SECTIONS("function-sections", "", "Give each function a section of its own"),
    DATA_SECTIONS("data-sections", "", "Give each variable a section of its own"),
    TRAP_UNREACHABLE("trap-unreachable", "", "Emit a trap for 'unreachable'"),
    PATCHPOINT_LIVENESS(
            "enable-patchpoint-liveness", "", "List the live registers of patchpoints; '=false' turns it off"),
    DWARF_VERSION("dwarf-version", "2|3|4|5", "Override the module's version of DWARF; 2 and 3 give 4"),
    SYNTAX("x86-asm-syntax", "att|intel", "The syntax of assembly text (default att)"),
    VERIFY("verify-machineinstrs", "", "Verify the machine IR after every pass"),
    PRINT_AFTER_ALL("print-after-all", "", "Print the machine IR after every pass"),
    PRINT_AFTER("print-after", "PASS,...", "Print the machine IR after these passes"),
    PRINT_HTML("print-html", "FILE", "Write a page that follows functions through every pass"),
    FILTER_FUNCTIONS("filter-print-funcs", "NAME,...", "Print only these functions"),
    STOP_AFTER("stop-after", "PASS", "Write the machine IR after this pass, instead of code"),
    RUN_PASS("run-pass", "PASS,...", "Read machine IR, run these passes on it, and write it"),
    TIME_PASSES("time-passes", "", "Print the time that each pass took"),
    STATISTICS("stats", "", "Print what the passes counted"),
    LOAD("load", "LIBRARY", "Look for undefined symbols in this shared library too; may be repeated"),
    GDB("gdb", "", "Show the code to gdb, through its JIT interface"),
    PERF_MAP("perf-map", "", "Name the functions for perf, in /tmp/perf-PID.map"),
    HELP("help", "", "Print this text"),
    VERSION("version", "", "Print the version and the targets"),

    // Scripts pass this. Only the values that the code can meet anyway are accepted.
    CODE_MODEL("code-model", "tiny|small|medium|default", ""),
    // These do not change what the code does.
    VERBOSE_ASSEMBLY("asm-verbose", "", ""),
    GLOBAL_SELECTOR_ABORT("global-isel-abort", "N", ""),
    FAST_SELECTOR_ABORT("fast-isel-abort", "N", "");

    final String spelling;
    /** A placeholder, or the choices with bars between them. */
    private final String value;

    private final String description;

    Flag(String spelling, String value, String description) {
        this.spelling = spelling;
        this.value = value;
        this.description = description;
    }

    static @Nullable Flag named(String name) {
        for (Flag flag : values()) {
            if (flag.spelling.equals(name)) {
                return flag;
            }
        }
        return name.equals("h") ? HELP : null;
    }

    boolean isSwitch() {
        return value.isEmpty();
    }

    void check(String given) throws UsageException {
        String choices = isSwitch() ? "true|false|1|0" : value;
        if (choices.contains("|") && !List.of(choices.split("\\|", -1)).contains(given)) {
            throw new UsageException("-" + spelling + " takes " + choices + ", not '" + given + "'");
        }
        // llc would list the names. Taking this for one would wait for standard input.
        if ((this == PROCESSOR || this == FEATURES) && given.equals("help")) {
            throw new UsageException("-" + spelling + " has no help; docs/targets.md leads to each target's names");
        }
    }

    /** Its lines in {@code --help}. */
    String help() {
        String usage = "-" + spelling + (isSwitch() ? "" : "=" + value);
        return description.isEmpty() ? "" : "  " + usage + "\n        " + description + "\n";
    }
}
