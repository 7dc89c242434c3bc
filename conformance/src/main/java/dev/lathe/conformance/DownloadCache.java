package dev.lathe.conformance;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Keeps what is slow to get between runs: unpacked packages, and the IR made from them. */
public final class DownloadCache {
    @FunctionalInterface
    public interface Maker {
        /** Makes a file or a folder at {@code draft}, and may use the folder around it. */
        void make(Path draft) throws IOException;
    }

    private static final ConcurrentHashMap<String, Object> LOCKS = new ConcurrentHashMap<>();

    private DownloadCache() {}

    private static Path root() {
        String chosen = System.getenv("LATHE_CACHE");
        return chosen != null
                ? Path.of(chosen).toAbsolutePath()
                : Path.of(System.getProperty("user.home"), ".cache", "lathe-conformance");
    }

    /** Makes an entry unless it exists. An interrupted run leaves none. */
    public static Path get(String name, Maker maker) {
        Path path = root().resolve(name);
        synchronized (LOCKS.computeIfAbsent(name, _ -> new Object())) {
            if (!Files.exists(path)) {
                try (Scratch scratch = new Scratch(Objects.requireNonNull(path.getParent()))) {
                    Path draft = scratch.file(path.getFileName().toString());
                    maker.make(draft);
                    Files.move(draft, path);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        }
        return path;
    }

    /** Unpacks an npm package, without running its scripts. */
    static Path npmPackage(String name) {
        return get("packages/" + name, draft -> {
            Path folder = Objects.requireNonNull(Files.createDirectory(draft).getParent());
            Commands.toolIn(folder, "npm", "pack", "--ignore-scripts", name);
            Commands.tool("tar", "xf", only(folder, ".tgz"), "--strip-components=1", "-C", draft);
        });
    }

    /**
     * Unpacks a Debian package, without installing it.
     *
     * @param archive the path of an archive in the package, followed by patterns for the members that are wanted of it;
     *     or nothing, for the files of the package itself
     */
    public static Path debianPackage(String name, List<String> archive) {
        return get("packages/" + name, draft -> {
            Path folder = Objects.requireNonNull(Files.createDirectory(draft).getParent());
            Commands.toolIn(folder, "apt-get", "download", name);
            Path files = archive.isEmpty() ? draft : folder.resolve("files");
            Commands.tool("dpkg-deb", "-x", only(folder, ".deb"), files);
            if (!archive.isEmpty()) {
                List<String> members = archive.subList(1, archive.size());
                Path inner = files.resolve(archive.getFirst());
                Commands.tool("tar", "xf", inner, "--strip-components=1", "-C", draft, "--wildcards", members);
            }
        });
    }

    private static Path only(Path folder, String suffix) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.filter(path -> path.toString().endsWith(suffix))
                    .findAny()
                    .orElseThrow();
        }
    }
}
