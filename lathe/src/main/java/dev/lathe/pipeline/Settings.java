package dev.lathe.pipeline;

import dev.lathe.target.CodeOptions;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides how a module is compiled.
 *
 * @param threads how many functions are compiled at once; it does not change the output
 * @param executor runs the threads that help the calling one; without it, they are new ones
 */
public record Settings(
        Machine machine,
        CodeOptions code,
        Format format,
        int threads,
        Inspection inspection,
        @Nullable Executor executor) {
    public enum Format {
        ASSEMBLY,
        OBJECT,
        /** An object that is linked for a GPU's loader. */
        CODE_OBJECT
    }

    /**
     * The machine, as llc's flags name it. Each part may be empty.
     *
     * @param triple overrides the module's own
     * @param architecture overrides the first part of the triple
     * @param codeModel overrides the module's flag
     */
    public record Machine(
            String triple,
            String architecture,
            String processor,
            String features,
            String abi,
            String floatAbi,
            String codeModel) {
        /** With the ABI that the triple implies. */
        public Machine(String triple, String architecture, String processor, String features) {
            this(triple, architecture, processor, features, "", "", "");
        }
    }

    /**
     * What is shown of the pipeline's inner workings.
     *
     * @param printAfter the passes after which each function is printed, as well as all of them if {@code printsAll}
     * @param stopAfter if not empty, the output is the machine IR after this pass
     * @param onlyPasses if not empty, the passes that run on machine IR, which is then the output too
     * @param functions if not empty, the only ones that are printed or get a journal, with one byte in each {@code char}
     *
     */
    public record Inspection(
            boolean printsAll,
            List<String> printAfter,
            String stopAfter,
            List<String> onlyPasses,
            boolean timesPasses,
            boolean keepsJournals,
            List<String> functions) {
        public static final Inspection NONE = new Inspection(false, List.of(), "", List.of(), false, false, List.of());

        boolean shows(String function) {
            return functions.isEmpty() || functions.contains(function);
        }

        boolean follows(String function) {
            return keepsJournals && shows(function);
        }
    }
}
