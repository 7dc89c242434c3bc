package dev.lathe.mirtext;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.mir.Attachment;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.IntList;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses what means the same in every function: types, symbols, physical registers, and attachments. */
final class ValueParser {
    private static final Pattern TYPE = Pattern.compile("(?:v([1-9][0-9]{0,5}))?(i|f|bf|p)([0-9]{1,7})");
    private static final int DEEPEST = 100;

    record Reference(Symbol symbol, SymbolModifier modifier) {}

    private final MirScanner scanner;
    private final RegisterFile registers;
    private final DataLayout layout;
    private int depth;

    ValueParser(MirScanner scanner, RegisterFile registers, DataLayout layout) {
        this.scanner = scanner;
        this.registers = registers;
        this.layout = layout;
    }

    boolean atType() {
        return TYPE.matcher(scanner.peekWord()).matches();
    }

    MachineType type() {
        Matcher parts = TYPE.matcher(scanner.word());
        MachineType scalar = parts.matches() ? scalarType(parts.group(2), Integer.parseInt(parts.group(3))) : null;
        int lanes = scalar == null || parts.group(1) == null ? 0 : Integer.parseInt(parts.group(1));
        if (scalar == null || (long) lanes * scalar.bits() > Integer.MAX_VALUE) {
            throw scanner.error("expected a type");
        }
        return lanes == 0 ? scalar : scalar.withLanes(lanes);
    }

    private @Nullable MachineType scalarType(String letters, int number) {
        if (letters.equals("p")) {
            return MachineType.pointer(number, layout.pointerBits(number));
        }
        if (letters.equals("i")) {
            return number == 0 ? null : MachineType.integer(number);
        }
        for (FloatType format : FloatType.values()) {
            if (MachineType.floating(format).toString().equals(letters + number)) {
                return MachineType.floating(format);
            }
        }
        return null;
    }

    int physical() {
        scanner.expect('$');
        String name = scanner.name();
        int register = registers.find(name);
        if (register == Operand.NO_REGISTER) {
            throw scanner.error("the target has no register '" + name + "'");
        }
        return register;
    }

    RegisterClass registerClass() {
        String name = scanner.word();
        for (RegisterClass candidate : registers.classes()) {
            if (candidate.name().equals(name)) {
                return candidate;
            }
        }
        throw scanner.error("the target has no register class '" + name + "'");
    }

    Symbol symbol() {
        return reference().symbol();
    }

    Reference reference() {
        scanner.expect('@');
        String name = scanner.name();
        boolean direct = name.startsWith(Symbol.PRIVATE_PREFIX);
        boolean weak = false;
        Symbol.ThreadModel model = null;
        SymbolModifier modifier = null;
        int beforeBrace = scanner.offset();
        if (scanner.accept('{') && scanner.peek() != '\n') {
            direct = scanner.accept("direct") || (direct && !scanner.accept("indirect"));
            weak = scanner.accept("weak");
            model = scanner.accept(Symbol.ThreadModel.values());
            modifier = scanner.accept(SymbolModifier.values());
            scanner.expect('}');
        } else {
            // A brace that ends the line opens a function's body.
            scanner.rewind(beforeBrace);
        }
        return new Reference(
                new Symbol(name, direct, weak, Objects.requireNonNullElse(model, Symbol.ThreadModel.NONE)),
                Objects.requireNonNullElse(modifier, SymbolModifier.NONE));
    }

    Attributes attributes() {
        List<Attributes.Attribute> all = new ArrayList<>();
        scanner.expect('[');
        while (!scanner.accept(']')) {
            boolean quoted = scanner.peek() == '"';
            String name = scanner.name();
            all.add(new Attributes.Attribute(name, scanner.accept('=') ? scanner.string() : "", null, quoted));
        }
        return new Attributes(all);
    }

    private RegisterSet registerSet() {
        IntList members = new IntList();
        scanner.expect('[');
        while (!scanner.accept(']')) {
            int first = physical();
            int last = scanner.accept(':') ? physical() : first;
            for (int register = first; register <= last; register++) {
                members.add(register);
            }
        }
        return RegisterSet.of(members.toArray());
    }

    /** What {@link RecordPrinter#attachment} prints. */
    Attachment attachment() {
        scanner.expect('!');
        String name = scanner.name();
        String home = Attachment.class.getPackageName();
        String prefix = name.contains(".") ? home.substring(0, home.lastIndexOf('.')) : home;
        Class<?> kind =
                name.matches("[\\w.$]+") ? Class.forName(Attachment.class.getModule(), prefix + "." + name) : null;
        if (kind == null || !kind.isRecord() || !Attachment.class.isAssignableFrom(kind)) {
            throw scanner.error("there is no attachment '" + name + "'");
        }
        return (Attachment) record(kind);
    }

    private Object record(Class<?> kind) {
        int start = scanner.offset();
        if (++depth > DEEPEST) {
            throw scanner.error("an attachment is nested too deeply");
        }
        RecordComponent[] components = kind.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        scanner.expect('(');
        for (int index = 0; index < components.length; index++) {
            types[index] = components[index].getType();
            values[index] = component(components[index]);
        }
        scanner.expect(')');
        depth--;
        try {
            Constructor<?> constructor = kind.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException | IllegalArgumentException exception) {
            throw scanner.error(start, "these values make no " + kind.getSimpleName());
        }
    }

    private @Nullable Object component(RecordComponent component) {
        if (scanner.accept(component.getName())) {
            if (component.getType() == boolean.class) {
                return true;
            }
            scanner.expect('=');
            return value(component.getGenericType());
        }
        Object absent = RecordPrinter.defaultOf(component.getType());
        if (absent == null && component.getType() == MachineType.class) {
            throw scanner.error("expected '" + component.getName() + "'");
        }
        return absent;
    }

    private Object value(Type type) {
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            List<Object> items = new ArrayList<>();
            scanner.expect('[');
            while (!scanner.accept(']')) {
                items.add(value(list.getActualTypeArguments()[0]));
            }
            return List.copyOf(items);
        }
        Class<?> kind = type instanceof Class<?> plain ? plain : Object.class;
        if (kind.isEnum()) {
            return scanner.expect((Enum<?>[]) kind.getEnumConstants());
        }
        return switch (kind.getSimpleName()) {
            case "int", "Integer" -> Integer.valueOf((int) scanner.number(Integer.MIN_VALUE, Integer.MAX_VALUE));
            case "long", "Long" -> Long.valueOf(scanner.number());
            case "String" -> scanner.string();
            case "Symbol" -> symbol();
            case "MachineType" -> type();
            case "Attributes" -> attributes();
            case "RegisterSet" -> registerSet();
            default -> {
                if (!kind.isRecord()) {
                    throw scanner.error("a " + kind.getSimpleName() + " cannot be read from text");
                }
                yield record(kind);
            }
        };
    }
}
