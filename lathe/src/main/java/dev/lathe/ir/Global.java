package dev.lathe.ir;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.IrType.PointerType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something with a name in the module, whose value is its address. */
public abstract sealed class Global implements Constant permits IrFunction, GlobalVariable, GlobalAlias {
    public enum Linkage {
        EXTERNAL,
        PRIVATE,
        INTERNAL,
        AVAILABLE_EXTERNALLY,
        LINKONCE,
        LINKONCE_ODR,
        WEAK,
        WEAK_ODR,
        COMMON,
        APPENDING,
        EXTERN_WEAK;

        public boolean isLocal() {
            return this == PRIVATE || this == INTERNAL;
        }
    }

    public enum Visibility {
        DEFAULT,
        HIDDEN,
        PROTECTED
    }

    public enum ThreadLocality {
        NONE,
        GENERAL_DYNAMIC,
        LOCAL_DYNAMIC,
        INITIAL_EXEC,
        LOCAL_EXEC
    }

    /** Who may tell this global from an equal one by its address. */
    public enum UnnamedAddress {
        NONE,
        LOCAL,
        GLOBAL
    }

    /** A group of definitions that the linker keeps or drops together; the selection is spelled as in IR. */
    public record Comdat(String name, String selection) {
        /** In the order of their codes in bitcode. */
        public static final List<String> SELECTIONS =
                List.of("any", "exactmatch", "largest", "nodeduplicate", "samesize");
    }

    /**
     * How a global is linked and placed.
     *
     * @param alignment in bytes, or 0 when none is stated
     */
    public record Placement(
            Linkage linkage,
            Visibility visibility,
            boolean dsoLocal,
            ThreadLocality threadLocality,
            UnnamedAddress unnamedAddress,
            @Nullable String section,
            @Nullable Comdat comdat,
            long alignment) {
        public static final Placement EXTERNAL = new Placement(
                Linkage.EXTERNAL, Visibility.DEFAULT, false, ThreadLocality.NONE, UnnamedAddress.NONE, null, null, 0);

        /** What no other shared object can see is local to this one, whether or not the input says so. */
        public Placement {
            dsoLocal |= linkage.isLocal() || (visibility != Visibility.DEFAULT && linkage != Linkage.EXTERN_WEAK);
        }
    }

    private final PointerType type;
    private final IrType valueType;
    private final Source source;
    private final int sourceOffset;
    private String name;
    private Placement placement = Placement.EXTERNAL;
    private List<IrInstruction.MetadataAttachment> metadata = List.of();

    Global(String name, PointerType type, IrType valueType, Source source, int sourceOffset) {
        this.name = name;
        this.type = type;
        this.valueType = valueType;
        this.source = source;
        this.sourceOffset = sourceOffset;
    }

    /** Unique in the module, and never empty: a reader names the unnamed. */
    public String name() {
        return name;
    }

    /** Gives each global whose name is empty one that no other has. */
    public static void nameTheUnnamed(List<Global> globals) {
        String prefix = "__unnamed_";
        Set<String> taken = new HashSet<>();
        for (Global global : globals) {
            if (global.name.startsWith(prefix)) {
                taken.add(global.name);
            }
        }
        int count = 0;
        for (Global global : globals) {
            while (global.name.isEmpty()) {
                String candidate = prefix + ++count;
                global.name = taken.contains(candidate) ? "" : candidate;
            }
        }
    }

    public void setName(String name) {
        this.name = name;
    }

    @Override
    public PointerType type() {
        return type;
    }

    /** The type of what lies at the address. */
    public IrType valueType() {
        return valueType;
    }

    public Placement placement() {
        return placement;
    }

    public void setPlacement(Placement placement) {
        this.placement = placement;
    }

    public List<IrInstruction.MetadataAttachment> metadata() {
        return metadata;
    }

    public void setMetadata(List<IrInstruction.MetadataAttachment> metadata) {
        this.metadata = metadata;
    }

    public Source source() {
        return source;
    }

    public int sourceOffset() {
        return sourceOffset;
    }

    public Position position() {
        return source.position(sourceOffset);
    }

    public abstract boolean isDeclaration();
}
