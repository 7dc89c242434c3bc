package dev.lathe.object.dwarf;

import org.jspecify.annotations.Nullable;

/**
 * A file that code or a declaration comes from.
 *
 * @param digest its MD5 in hexadecimal, or empty
 */
public record SourceFile(String directory, String name, String digest) {
    public static final SourceFile UNKNOWN = new SourceFile("", "<unknown>", "");

    /** The name, within the directory unless it is absolute. */
    public String path() {
        return name.startsWith("/") || directory.isEmpty() ? name : directory + "/" + name;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceFile that && name.equals(that.name) && directory.equals(that.directory);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
