package dev.lathe.target;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the values of {@code -mcpu} and {@code -mattr} mean on one architecture. As in llc, a feature brings those that
 * it implies, and turning one off takes away those that imply it.
 *
 * <p>The table is a text of statements, each of which runs to the next keyword. A feature's name may start or end with
 * a {@code *}, which stands for any letters.
 *
 * <pre>
 * required neon                  always there; turning it off is an error
 * refused soft-float             turning it on is an error
 * ignored fuse-*                 changes nothing here, and gets no warning
 * feature crypto = aes sha2      what it implies, if anything
 * processor generic = crypto     its features, among which may be another processor
 * host Features                  the line of /proc/cpuinfo that tells what {@code native} has
 * kernel atomics = lse           a word of that line which is not a feature's own name
 * </pre>
 */
public final class FeatureTable {
    private static final List<String> KEYWORDS =
            List.of("required", "refused", "ignored", "feature", "processor", "host", "kernel");
    private static final String GENERIC = "generic";
    private static final String NATIVE = "native";

    private final String baseline;

    /** By keyword and then by name, what stands after the name's {@code =}. */
    private final Map<String, Map<String, List<String>>> statements = new HashMap<>();

    /** Read once, and only if asked for. Workers may race to set it, to equal values. */
    private volatile @Nullable List<String> hostFeatures;

    /** Here {@code baseline} is what messages call the least that Lathe needs. */
    public FeatureTable(String baseline, String text) {
        this.baseline = baseline;
        for (String keyword : KEYWORDS) {
            statements.put(keyword, new LinkedHashMap<>());
        }
        Map<String, List<String>> names = Map.of();
        List<String> meaning = List.of();
        boolean isInMeaning = false;
        for (StringTokenizer words = new StringTokenizer(text); words.hasMoreTokens(); ) {
            String word = words.nextToken();
            if (statements.containsKey(word)) {
                names = named(word);
                meaning = new ArrayList<>();
                isInMeaning = false;
            } else if (word.equals("=")) {
                isInMeaning = true;
            } else if (isInMeaning) {
                meaning.add(word);
            } else {
                names.put(word, meaning);
            }
        }
    }

    private Map<String, List<String>> named(String keyword) {
        return Objects.requireNonNull(statements.get(keyword));
    }

    /** What the statements of one kind say of a name; null if none of them has it. */
    private @Nullable List<String> find(String keyword, String name) {
        List<String> exact = named(keyword).get(name);
        if (exact != null) {
            return exact;
        }
        for (Map.Entry<String, List<String>> entry : named(keyword).entrySet()) {
            String pattern = entry.getKey();
            int length = pattern.length() - 1;
            if ((pattern.charAt(length) == '*' && name.regionMatches(0, pattern, 0, length))
                    || (pattern.charAt(0) == '*' && name.endsWith(pattern.substring(1)))) {
                return entry.getValue();
            }
        }
        return null;
    }

    /** Refuses a name from {@code -mcpu}. A function names all its features, so its own processor may be unknown. */
    public void checkProcessor(String name) {
        boolean isHost = name.equals(NATIVE) && !named("host").isEmpty();
        if (!name.isEmpty() && !isHost && !named("processor").containsKey(name)) {
            String known = String.join(", ", new TreeSet<>(named("processor").keySet()));
            throw new InvalidInputException(null, "'" + name + "' is not a known processor; Lathe has " + known);
        }
    }

    boolean knowsFeature(String name) {
        return find("feature", name) != null
                || find("required", name) != null
                || find("refused", name) != null
                || find("ignored", name) != null;
    }

    /** The features of a processor, after a list such as {@code +avx2,-fma} has been applied from left to right. */
    public Set<String> resolve(String processor, String list) {
        Set<String> present = new HashSet<>(named("required").keySet());
        addProcessor(GENERIC, present);
        addProcessor(processor, present);
        List<MachineChoice.Feature> entries = MachineChoice.entries(list);
        for (MachineChoice.Feature entry : entries) {
            if (entry.isOn()) {
                add(entry.name(), present);
            } else if (present.contains(entry.name())) {
                present.removeIf(other -> implies(other, entry.name()));
            }
        }
        for (MachineChoice.Feature entry : entries) {
            boolean holds = entry.isOn() == present.contains(entry.name());
            if (holds && find(entry.isOn() ? "refused" : "required", entry.name()) != null) {
                throw new UnsupportedInputException(
                        null, "the feature '" + entry + "' is not supported: Lathe makes code for " + baseline);
            }
        }
        return present;
    }

    private void addProcessor(String processor, Set<String> present) {
        for (String name :
                processor.equals(NATIVE) ? hostFeatures() : named("processor").getOrDefault(processor, List.of())) {
            if (named("processor").containsKey(name)) {
                addProcessor(name, present);
            } else {
                add(name, present);
            }
        }
    }

    private void add(String feature, Set<String> present) {
        if (present.add(feature)) {
            for (String implied : Objects.requireNonNullElse(find("feature", feature), List.<String>of())) {
                add(implied, present);
            }
        }
    }

    private boolean implies(String feature, String other) {
        Set<String> implied = new HashSet<>();
        add(feature, implied);
        return implied.contains(other);
    }

    /** Pure Java cannot ask the processor, so this asks Linux. Where that does not say, there are none. */
    private List<String> hostFeatures() {
        List<String> features = hostFeatures;
        if (features == null) {
            features = new ArrayList<>();
            for (String heading : named("host").keySet()) {
                for (String word : kernelWords(heading)) {
                    features.addAll(named("kernel")
                            .getOrDefault(word, find("feature", word) == null ? List.of() : List.of(word)));
                }
            }
            hostFeatures = features;
        }
        return features;
    }

    private static List<String> kernelWords(String heading) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), StandardCharsets.ISO_8859_1)) {
            String line =
                    lines.filter(each -> each.startsWith(heading)).findFirst().orElse("");
            return List.of(line.split(" ", -1));
        } catch (IOException | UncheckedIOException unavailable) {
            return List.of();
        }
    }
}
