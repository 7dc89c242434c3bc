package dev.lathe.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a description into statements, and expands its families.
 *
 * <p>A statement is a line, continued by the lines that are indented further. {@code #} starts a comment. A family
 * repeats its body once for each row, with each {@code ${name}} replaced; {@code _} is an empty cell, and a cell with
 * spaces or commas is quoted:
 *
 * <pre>
 * for bits, suffix in (32, l) (64, q) {
 *   inst NOT${bits} "not${suffix} {value}"
 * }
 * </pre>
 */
final class StatementReader {
    private record Line(int number, String text) {}

    private static final Pattern FAMILY = Pattern.compile("for\\s+([\\w\\s,]+?)\\s+in\\s+(.*)\\{");
    private static final Pattern ROW = Pattern.compile("\\(((?:\"[^\"]*\"|[^()\"])*)\\)|(\"[^\"]*\"|[^\\s()]+)");
    private static final Pattern CELL = Pattern.compile("\"([^\"]*)\"|[^\\s,]+");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,4})\\.\\.(\\d{1,4})(?:/([1-9]))?");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?:\\+(\\d{1,4}))?}");
    private static final Pattern CODE = Pattern.compile("(?:\"[^\"]*\"|[^#])*+");

    private final String file;
    private final List<Line> lines = new ArrayList<>();
    private final List<Statement> statements = new ArrayList<>();

    private StatementReader(String file) {
        this.file = file;
    }

    static List<Statement> read(String file, String text) {
        StatementReader reader = new StatementReader(file);
        reader.joinLines(text.lines().toList());
        reader.expand(0, reader.lines.size(), Map.of());
        return reader.statements;
    }

    private void joinLines(List<String> rawLines) {
        int openIndent = Integer.MAX_VALUE;
        for (int index = 0; index < rawLines.size(); index++) {
            String code = CODE.matcher(rawLines.get(index))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group();
            if (code.isBlank()) {
                continue;
            }
            int indent = code.length() - code.stripLeading().length();
            if (indent > openIndent) {
                Line start = lines.removeLast();
                lines.add(new Line(start.number(), start.text() + " " + code.strip()));
            } else {
                lines.add(new Line(index + 1, code.strip()));
                openIndent = indent;
            }
            if (code.strip().endsWith("{")) {
                openIndent = Integer.MAX_VALUE;
            }
        }
    }

    private void expand(int start, int end, Map<String, String> variables) {
        int index = start;
        while (index < end) {
            Line line = lines.get(index);
            String text = substitute(line, variables);
            if (text.endsWith("{")) {
                int closing = closingBrace(index);
                for (Map<String, String> row : rows(line, text, variables)) {
                    expand(index + 1, closing, row);
                }
                index = closing;
            } else {
                String[] parts = text.split("\\s+", 2);
                statements.add(new Statement(file, line.number(), parts[0], parts.length > 1 ? parts[1] : ""));
            }
            index++;
        }
    }

    private String substitute(Line line, Map<String, String> variables) {
        return VARIABLE.matcher(line.text()).replaceAll(match -> {
            String value = variables.get(match.group(1));
            if (value == null) {
                throw new DescriptionException(file, line.number(), "no family defines " + match.group());
            }
            if (match.group(2) == null) {
                return Matcher.quoteReplacement(value);
            }
            if (!value.matches("\\d{1,9}")) {
                throw new DescriptionException(file, line.number(), match.group() + " needs a number, not " + value);
            }
            return Integer.toString(Integer.parseInt(value) + Integer.parseInt(match.group(2)));
        });
    }

    private int closingBrace(int opening) {
        int depth = 0;
        for (int index = opening; index < lines.size(); index++) {
            String text = lines.get(index).text();
            if (text.endsWith("{")) {
                depth++;
            } else if (text.equals("}") && --depth == 0) {
                return index;
            }
        }
        throw new DescriptionException(file, lines.get(opening).number(), "this family is never closed");
    }

    private List<Map<String, String>> rows(Line line, String header, Map<String, String> outer) {
        Matcher family = FAMILY.matcher(header);
        if (!family.matches()) {
            throw new DescriptionException(file, line.number(), "expected 'for NAMES in ROWS {'");
        }
        String[] names = family.group(1).split("\\s*,\\s*", -1);
        List<Map<String, String>> rows = new ArrayList<>();
        for (Matcher row = ROW.matcher(withoutRanges(family.group(2))); row.find(); ) {
            List<String> cells = cells(Objects.requireNonNullElse(row.group(1), row.group()));
            if (cells.size() != names.length) {
                throw new DescriptionException(
                        file, line.number(), row.group() + " must have " + names.length + " cells");
            }
            Map<String, String> variables = new HashMap<>(outer);
            for (int column = 0; column < names.length; column++) {
                variables.put(names[column], cells.get(column));
            }
            rows.add(variables);
        }
        return rows;
    }

    /** Spells out rows such as {@code 0..6/2}: the numbers from the first to the last, by the step if there is one. */
    private static String withoutRanges(String rows) {
        return ROW.matcher(rows).replaceAll(row -> {
            Matcher range = RANGE.matcher(row.group());
            if (!range.matches()) {
                return Matcher.quoteReplacement(row.group());
            }
            int last = Integer.parseInt(range.group(2));
            int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            StringBuilder numbers = new StringBuilder();
            for (int number = Integer.parseInt(range.group(1)); number <= last; number += step) {
                numbers.append(number).append(' ');
            }
            return numbers.toString();
        });
    }

    private static List<String> cells(String row) {
        return CELL.matcher(row)
                .results()
                .map(cell -> cell.group().equals("_") ? "" : Objects.requireNonNullElse(cell.group(1), cell.group()))
                .toList();
    }
}
