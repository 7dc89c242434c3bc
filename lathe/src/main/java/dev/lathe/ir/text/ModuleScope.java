package dev.lathe.ir.text;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constants;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrType;
import dev.lathe.support.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the names of a module stand for. It is filled by one thread, and then read by all. */
final class ModuleScope {
    private static final int ATTRIBUTE_SLOTS = 1 << 11;

    /** A named type, which is parsed when first needed since it may be used before its definition. */
    static final class TypeDefinition {
        final String name;
        /** Of what follows {@code type}. */
        final int offset;

        int end;

        @Nullable
        IrType type;

        TypeDefinition(String name, int offset) {
            this.name = name;
            this.offset = offset;
        }
    }

    /** The attributes that a stretch of the text stands for. */
    record SpelledAttributes(int start, int end, boolean ofFunction, Attributes attributes) {}

    final TextSource source;
    final Constants constants = new Constants();
    final NameTable<TypeDefinition> types = new NameTable<>(64);
    final NameTable<Global> globals = new NameTable<>(256);
    final NameTable<Global.Comdat> comdats = new NameTable<>(16);
    final NameTable<List<Attributes.Attribute>> attributeGroups = new NameTable<>(16);
    final NameTable<TextNode> nodes = new NameTable<>(64);
    /** For a function, the offset of the block's name in each {@code blockaddress} that names the function. */
    final Map<IrFunction, IntList> blockAddresses = new HashMap<>();
    /** A cache by hash of the spelling. Threads race for its slots, which hold immutable objects. */
    final @Nullable SpelledAttributes[] spelledAttributes = new SpelledAttributes[ATTRIBUTE_SLOTS];

    private @Nullable DataLayout layout;

    ModuleScope(TextSource source) {
        this.source = source;
    }

    DataLayout layout() {
        return Objects.requireNonNull(layout);
    }

    void setLayout(DataLayout layout) {
        this.layout = layout;
    }
}
