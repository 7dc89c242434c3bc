package dev.lathe.object.dwarf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The files of one unit, numbered as they are mentioned: from 0 in DWARF 5, and from 1 before. Its own comes first. */
final class FileTable {
    private static final int PATH = 1;
    private static final int DIRECTORY = 2;
    private static final int DIGEST = 5;
    private static final int FORM_DATA_16 = 0x1e;
    private static final int DIGEST_DIGITS = 32;

    private final SourceFile primary;
    private final DwarfFormat format;
    private final List<SourceFile> files = new ArrayList<>();
    private final Map<SourceFile, Integer> numbers = new HashMap<>();
    /** Several pairs of a directory and a name may mean one file. */
    private final Map<String, Integer> numbersByPath = new HashMap<>();
    /** Number 0 is the unit's own. */
    private final Map<String, Integer> directories = new LinkedHashMap<>();

    FileTable(SourceFile primary, DwarfFormat format) {
        this.format = format;
        this.primary = primary;
        numberOf(primary);
    }

    int numberOf(SourceFile file) {
        Integer number = numbers.get(file);
        if (number == null) {
            String path = new SourceFile(directoryOf(file), file.name(), "").path();
            number = numbersByPath.computeIfAbsent(path, _ -> add(file));
            numbers.put(file, number);
        }
        return number;
    }

    private int add(SourceFile file) {
        files.add(file);
        directories.putIfAbsent(directoryOf(file), directories.size());
        return format.isFive() ? files.size() - 1 : files.size();
    }

    private String directoryOf(SourceFile file) {
        return file.directory().isEmpty() ? primary.directory() : file.directory();
    }

    /** The end of a line table's header. */
    void addTo(DebugBytes header) {
        if (format.isFive()) {
            addWithFormats(header);
            return;
        }
        directories.keySet().stream().skip(1).forEach(header::addString);
        header.add(0);
        for (SourceFile file : files) {
            // Its time and its size are not known.
            addFile(header, file).add(0).add(0);
        }
        header.add(0);
    }

    private DebugBytes addFile(DebugBytes header, SourceFile file) {
        header.addString(file.name());
        return header.addUnsigned(Objects.requireNonNull(directories.get(directoryOf(file))));
    }

    private void addWithFormats(DebugBytes header) {
        header.add(1).add(PATH).add(DebugEntry.Form.STRING.code).addUnsigned(directories.size());
        directories.keySet().forEach(header::addString);
        boolean hasDigests = files.stream().allMatch(FileTable::hasDigest);
        header.add(hasDigests ? 3 : 2);
        header.add(PATH).add(DebugEntry.Form.STRING.code).add(DIRECTORY).add(DebugEntry.Form.UNSIGNED.code);
        if (hasDigests) {
            header.add(DIGEST).add(FORM_DATA_16);
        }

        header.addUnsigned(files.size());
        for (SourceFile file : files) {
            addFile(header, file);
            for (int digit = 0; hasDigests && digit < DIGEST_DIGITS; digit += 2) {
                header.add(HexFormat.fromHexDigits(file.digest(), digit, digit + 2));
            }
        }
    }

    private static boolean hasDigest(SourceFile file) {
        return file.digest().length() == DIGEST_DIGITS && file.digest().chars().allMatch(HexFormat::isHexDigit);
    }
}
