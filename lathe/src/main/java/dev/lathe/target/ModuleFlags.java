package dev.lathe.target;

import dev.lathe.ir.Constant;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads {@code !llvm.module.flags}, whose entries are triples of a merging rule, a name and a value. */
public final class ModuleFlags {
    private ModuleFlags() {}

    public static @Nullable Metadata find(IrModule module, String name) {
        for (Metadata.Node flag : module.namedMetadata().getOrDefault("llvm.module.flags", List.of())) {
            List<Metadata> fields = flag.operands();
            if (fields.size() == 3
                    && fields.get(1) instanceof Metadata.Text key
                    && key.text().equals(name)) {
                return fields.get(2);
            }
        }
        return null;
    }

    /** The value of a flag that is an integer; 0 if there is none. */
    public static long number(IrModule module, String name) {
        return find(module, name) instanceof Metadata.Wrapped wrapped
                        && wrapped.value() instanceof Constant.Scalar scalar
                ? scalar.bits()
                : 0;
    }

    /** The value of a flag that is a string; empty if there is none. */
    public static String text(IrModule module, String name) {
        return find(module, name) instanceof Metadata.Text text ? text.text() : "";
    }
}
