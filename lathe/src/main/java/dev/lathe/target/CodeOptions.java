package dev.lathe.target;

/**
 * The choices that hold for a whole module.
 *
 * @param level from 0 to 3
 * @param framePointer {@code none}, {@code non-leaf} or {@code all}, for functions that do not say
 * @param verifies whether machine IR is verified after every pass, and the allocator checked
 * @param inProcess whether the code is loaded into this process, where only its own definitions are sure to be near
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
        boolean inProcess) {
    public static final CodeOptions DEFAULT =
            new CodeOptions(2, false, "none", false, false, false, false, false, false);
}
