package dev.lathe.generator.bytecode;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Copies a folder of class files and resources, and optimizes the classes on the way. */
public final class ClassOptimizer {
    private ClassOptimizer() {}

    /** Takes the folder that javac wrote, and one to replace. */
    public static void main(String[] arguments) throws IOException {
        Path input = Path.of(arguments[0]);
        Path output = Path.of(arguments[1]);
        Map<Path, byte[]> files = new TreeMap<>();
        for (Path file : filesUnder(input)) {
            files.put(input.relativize(file), Files.readAllBytes(file));
        }
        for (Path stale : filesUnder(Files.createDirectories(output))) {
            Files.delete(stale);
        }
        for (Map.Entry<Path, byte[]> file : optimize(files).entrySet()) {
            Path target = output.resolve(file.getKey());
            Files.createDirectories(target.getParent());
            Files.write(target, file.getValue());
        }
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    static Map<Path, byte[]> optimize(Map<Path, byte[]> files) {
        // Line numbers stay. The names of local variables go, since inlining adds variables that have none.
        ClassFile reader = ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG);
        List<ClassModel> models = new ArrayList<>();
        files.forEach((path, bytes) -> {
            if (path.toString().endsWith(".class")) {
                models.add(reader.parse(RecordMethods.rewrite(bytes)));
            }
        });
        Program program = new Program(models);
        List<ClassModel> inlined =
                models.stream().map(new Inliner(program)::rewrite).toList();
        // Only now is it known what the inlined code reaches.
        Map<Path, byte[]> result = new TreeMap<>(files);
        for (ClassModel model : inlined) {
            result.put(Path.of(model.thisClass().asInternalName() + ".class"), program.withOpenedMembers(model));
        }
        return result;
    }
}
