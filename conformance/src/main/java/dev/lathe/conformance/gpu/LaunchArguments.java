package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import dev.lathe.testing.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the arguments of a launch from their notation, which docs/gpu-testing.md describes. */
final class LaunchArguments {
    private static final Pattern BUFFER = Pattern.compile("(\\w+)\\[(\\d+)](?:([<=])(\\S+))?");

    private LaunchArguments() {}

    static List<LaunchArgument> parse(String notation, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<LaunchArgument> arguments = new ArrayList<>();
        for (String word : Commands.split(notation)) {
            Matcher buffer = BUFFER.matcher(word);
            arguments.add(buffer.matches() ? buffer(buffer, random) : value(word));
        }
        return arguments;
    }

    private static LaunchArgument buffer(Matcher notation, SplittableRandom random) {
        ElementType type = ElementType.named(notation.group(1));
        byte[] bytes = new byte[Integer.parseInt(notation.group(2)) * type.bytes()];
        MemoryRegion memory = new MemoryRegion("a buffer", 0, bytes);
        for (int offset = 0; offset < bytes.length; offset += type.bytes()) {
            memory.store(offset, type.bytes(), element(type, notation.group(3), notation.group(4), random));
        }
        return LaunchArgument.buffer(type, bytes);
    }

    private static long element(ElementType type, @Nullable String relation, String operand, SplittableRandom random) {
        if (relation == null) {
            return type.isFloat() ? type.fromDouble(random.nextDouble(-1, 1)) : random.nextLong();
        }
        return relation.equals("=")
                ? number(type, operand)
                : type.fromDouble(random.nextInt(Integer.parseInt(operand)));
    }

    private static long number(ElementType type, String text) {
        return type.isFloat() ? type.fromDouble(Double.parseDouble(text)) : Long.parseLong(text);
    }

    /** A number, or a structure of numbers that are aligned as in C. */
    private static LaunchArgument value(String notation) {
        MemoryRegion memory = new MemoryRegion("a value", 0, new byte[256]);
        long end = 0;
        int alignment = 1;
        for (String field : notation.split(",", -1)) {
            String[] typeAndValue = field.split("=", 2);
            ElementType type = ElementType.named(typeAndValue[0]);
            long offset = MemoryRegion.alignUp(end, type.bytes());
            memory.store(offset, type.bytes(), number(type, typeAndValue[1]));
            end = offset + type.bytes();
            alignment = Math.max(alignment, type.bytes());
        }
        return LaunchArgument.value(memory.loadBytes(0, (int) MemoryRegion.alignUp(end, alignment)));
    }
}
