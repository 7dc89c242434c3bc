package dev.lathe.mirtext;

import dev.lathe.ir.Attributes;
import dev.lathe.mir.Attachment;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Prints attachments. Each is a record, so its components say what to print, and a new kind needs no code here.
 * Components that are zero, false, empty, null or the first of their enum are left out.
 */
final class RecordPrinter {
    private static final Map<Class<?>, Object> DEFAULTS = Map.of(
            int.class,
            0,
            long.class,
            0L,
            boolean.class,
            false,
            String.class,
            "",
            List.class,
            List.of(),
            Attributes.class,
            Attributes.NONE,
            RegisterSet.class,
            RegisterSet.EMPTY,
            Prototype.class,
            Prototype.EMPTY);

    private final RegisterFile registers;
    /** Asking a class for them is slow. */
    private final Map<Class<?>, List<RecordComponent>> components = new HashMap<>();

    RecordPrinter(RegisterFile registers) {
        this.registers = registers;
    }

    String attachment(Attachment attachment) {
        Class<?> kind = attachment.getClass();
        return "!" + nameOf(kind) + value(attachment);
    }

    /** Relative to the package of machine IR if it lies there, else to the project's. */
    private static String nameOf(Class<?> kind) {
        String home = Attachment.class.getPackageName();
        String prefix = kind.getPackageName().equals(home) ? home : home.substring(0, home.lastIndexOf('.'));
        return Spelling.name(kind.getName().substring(prefix.length() + 1));
    }

    String value(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case String text -> Spelling.quoted(text);
            case Enum<?> constant -> Spelling.of(constant);
            case Symbol symbol -> Spelling.symbol(symbol, SymbolModifier.NONE);
            case Attributes attributes -> attributes(attributes);
            case RegisterSet set -> registerSet(set);
            case List<?> list -> list(list.stream().map(this::value).toList());
            case Record record -> record(record);
            default -> value.toString();
        };
    }

    private String record(Record record) {
        List<String> fields = new ArrayList<>();
        for (RecordComponent component :
                components.computeIfAbsent(record.getClass(), kind -> List.of(kind.getRecordComponents()))) {
            Object value = read(record, component);
            if (!Objects.equals(value, defaultOf(component.getType()))) {
                fields.add(component.getName() + (Objects.equals(value, true) ? "" : "=" + value(value)));
            }
        }
        return "(" + String.join(" ", fields) + ")";
    }

    private static @Nullable Object read(Record record, RecordComponent component) {
        try {
            component.getAccessor().setAccessible(true);
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException exception) {
            throw new LinkageError("cannot read " + component, exception);
        }
    }

    /** What a component holds when the text does not mention it. */
    static @Nullable Object defaultOf(Class<?> type) {
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        return DEFAULTS.get(type);
    }

    private static String attributes(Attributes attributes) {
        List<String> items = new ArrayList<>();
        for (Attributes.Attribute attribute : attributes.all()) {
            String name = attribute.quoted() ? Spelling.quoted(attribute.name()) : attribute.name();
            items.add(attribute.value().isEmpty() ? name : name + "=" + Spelling.quoted(attribute.value()));
        }
        return list(items);
    }

    /** Runs of registers with consecutive numbers are written {@code $first:$last}. */
    private String registerSet(RegisterSet set) {
        List<String> runs = new ArrayList<>();
        int first = set.next(0);
        while (first >= 0) {
            int last = first;
            while (set.contains(last + 1)) {
                last++;
            }
            runs.add(physical(first) + (last == first ? "" : ":" + physical(last)));
            first = set.next(last + 1);
        }
        return list(runs);
    }

    String physical(int register) {
        return "$" + Spelling.name(registers.register(register).name());
    }

    private static String list(List<String> items) {
        return "[" + String.join(" ", items) + "]";
    }
}
