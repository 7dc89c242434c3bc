package dev.lathe.object;

import java.util.List;

/**
 * A relocatable object in memory: what an object file says, in no file format.
 *
 * @param symbols those that a relocation names, and all others that are not private
 */
public record Image(
        Architecture architecture, String sourceFile, List<ImageSection> sections, List<ImageSymbol> symbols) {
    /** Joins fragments, in order. They become part of the image, and cannot be joined again. */
    public static Image join(Architecture architecture, String sourceFile, List<ObjectFragment> fragments) {
        return new FragmentJoiner(architecture).join(sourceFile, fragments);
    }
}
