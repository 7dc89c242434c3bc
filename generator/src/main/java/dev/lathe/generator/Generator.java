package dev.lathe.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The generator's command line: all {@code .desc} files of one folder, in name order, describe that package. */
public final class Generator {
    private static final Set<String> RULE_KEYWORDS = Set.of("rule", "rules", "helper");

    private Generator() {}

    /** Takes the root of the product's sources, and the folder for the generated ones. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 2) {
            System.err.println("usage: Generator SOURCE_ROOT OUTPUT_DIR");
            System.exit(1);
        }
        try {
            generate(Path.of(arguments[0]), Path.of(arguments[1]));
        } catch (DescriptionException mistake) {
            System.err.println(mistake.getMessage());
            System.exit(1);
        }
    }

    /** Writes the classes of every description under {@code sourceRoot}, but none that is already up to date. */
    public static void generate(Path sourceRoot, Path output) throws IOException {
        Map<Path, List<Path>> folders;
        try (Stream<Path> files = Files.walk(sourceRoot)) {
            folders = files.filter(file -> file.toString().endsWith(".desc"))
                    .sorted()
                    .collect(Collectors.groupingBy(Path::getParent, TreeMap::new, Collectors.toList()));
        }
        for (Map.Entry<Path, List<Path>> folder : folders.entrySet()) {
            List<Statement> statements = new ArrayList<>();
            for (Path file : folder.getValue()) {
                read(file, sourceRoot, statements);
            }
            Path packagePath = sourceRoot.relativize(folder.getKey());
            for (JavaFile file : compile(statements, sourceRoot)) {
                write(output, packagePath, file);
            }
        }
    }

    /** An included file is named from the root of the sources, and its statements stand where it is named. */
    private static void read(Path file, Path sourceRoot, List<Statement> statements) throws IOException {
        for (Statement statement : StatementReader.read(file.toString(), Files.readString(file))) {
            if (!statement.keyword().equals("include")) {
                statements.add(statement);
                continue;
            }
            Path included = sourceRoot.resolve(statement.text());
            if (!Files.isRegularFile(included)) {
                throw statement.error("there is no file '" + statement.text() + "'");
            }
            statements.addAll(StatementReader.read(included.toString(), Files.readString(included)));
        }
    }

    private static List<JavaFile> compile(List<Statement> statements, Path sourceRoot) {
        Map<Boolean, List<Statement>> isRule = statements.stream()
                .collect(Collectors.partitioningBy(statement -> RULE_KEYWORDS.contains(statement.keyword())
                        || LegalityCompiler.KEYWORDS.contains(statement.keyword())));
        List<Statement> tables = isRule.getOrDefault(false, List.of());
        List<Statement> rules = isRule.getOrDefault(true, List.of());
        Machine machine = MachineReader.read(tables);
        List<JavaFile> files = new ArrayList<>();
        if (!tables.isEmpty()) {
            files.add(RegistersWriter.write(machine));
            files.add(FormatsWriter.write(machine));
            files.addAll(OpcodesWriter.write(machine));
        }
        if (!rules.isEmpty()) {
            files.addAll(RuleCompiler.compile(rules, name -> ruleTarget(machine, name), sourceRoot));
        }
        return files;
    }

    private static @Nullable RuleTarget ruleTarget(Machine machine, String name) {
        Row row = machine.rows.find(name);
        if (row == null) {
            return null;
        }
        List<RuleTarget.Source> sources = row.operands.stream()
                .filter(slot -> !slot.isDefinition())
                .map(slot -> switch (slot.kind().sort()) {
                    case REGISTER -> RuleTarget.Source.REGISTER;
                    case IMMEDIATE -> RuleTarget.Source.IMMEDIATE;
                    case COMPOUND, MEMORY -> RuleTarget.Source.COMPOUND;
                })
                .toList();
        return new RuleTarget(machine.prefix + "Opcodes." + name, row.operands.size() - sources.size(), sources);
    }

    private static void write(Path output, Path packagePath, JavaFile file) throws IOException {
        String packageName =
                packagePath.toString().replace(packagePath.getFileSystem().getSeparator(), ".");
        String text = "// Generated from this package's .desc files. Edit those instead.\npackage " + packageName
                + ";\n\n" + file.source();
        Path folder = Files.createDirectories(output.resolve(packagePath));
        Path path = folder.resolve(file.name() + ".java");
        if (!Files.exists(path) || !Files.readString(path).equals(text)) {
            Files.writeString(path, text);
        }
    }
}
