package dev.lathe.target;

/**
 * The choices that hold for a whole module.
 *
 * @param level from 0 to 3
 * @param framePointer {@code none}, {@code non-leaf} or {@code all}, for functions that do not say
 * @param verifies whether machine IR is verified after every pass, and the allocator checked
 * @param inProcess whether the code is loaded into this process, where only its own definitions are sure to be near
 * @param patchpointLiveness whether the records of patchpoints list the registers that are live after them
 * @param dwarfVersion overrides the module's own, unless it is 0
 */
public record CodeOptions(
        int level,
        boolean positionIndependent,
        String framePointer,
        boolean functionSections,
        boolean dataSections,
        boolean trapsOnUnreachable,
        boolean intelSyntax,
        boolean verifies,
        boolean inProcess,
        boolean patchpointLiveness,
        int dwarfVersion) {
    public static final CodeOptions DEFAULT =
            new CodeOptions(2, false, "none", false, false, false, false, false, false);

    /** With the liveness of patchpoints and the module's own version of DWARF, which only the command line changes. */
    public CodeOptions(
            int level,
            boolean positionIndependent,
            String framePointer,
            boolean functionSections,
            boolean dataSections,
            boolean trapsOnUnreachable,
            boolean intelSyntax,
            boolean verifies,
            boolean inProcess) {
        this(
                level,
                positionIndependent,
                framePointer,
                functionSections,
                dataSections,
                trapsOnUnreachable,
                intelSyntax,
                verifies,
                inProcess,
                true,
                0);
    }
}
