package dev.lathe.emit;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.object.Section;
import dev.lathe.support.Bits;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.GlobalSymbols;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Chooses the section of each definition, as llc does. Immutable, and shared by all workers. */
final class SectionChooser {
    static final Section RELOCATED = Section.named(".data.rel.ro");

    private static final Section READ_ONLY = Section.named(".rodata");
    private static final Section DATA = Section.named(".data");
    private static final Section ZEROED = Section.named(".bss");
    private static final Section THREAD_DATA = Section.named(".tdata");
    private static final Section THREAD_ZEROED = Section.named(".tbss");
    private static final Section COLD_TEXT = Section.named(".text.unlikely");
    private static final Section EXCEPTION_TABLES =
            Section.of(".gcc_except_table", Section.Type.PROGBITS, Section.ALLOCATE);

    private static final int LEAST_MERGED = 4;
    private static final int LARGEST_MERGED = 32;

    // The numbers that keep a section apart from others of its name.
    private static final int RETAINED = 1;
    private static final int NOT_MERGED = 2;

    private final DataLayout layout;
    private final CodeOptions options;

    /** The globals of {@code llvm.used}, which the linker must keep too. */
    private final Set<Global> retained = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The sections that the module names. Each has what all its members need, as an assembler demands one answer. */
    private final Map<String, Section> stated = new HashMap<>();

    SectionChooser(IrModule module, CodeOptions options) {
        this.layout = module.dataLayout();
        this.options = options;
        for (Global global : module.globals()) {
            String name = global.placement().section();
            if (global instanceof GlobalVariable list && list.name().equals("llvm.used")) {
                retained.addAll(Initializers.globalsOf(list));
            } else if (name != null && !Linkages.isDefinedElsewhere(global)) {
                Section known = stated.get(name);
                stated.put(name, (known != null ? known : Section.named(name)).withFlags(flagsFor(global)));
            }
        }
    }

    /** The section of read-only bytes whose address means nothing. */
    static Section forMergeable(long size, long alignment) {
        boolean merges = size >= LEAST_MERGED && size <= LARGEST_MERGED && Bits.isPowerOfTwo(size) && alignment <= size;
        return merges ? READ_ONLY.withName(".rodata.cst" + size).merging((int) size) : READ_ONLY;
    }

    Section forCode(IrFunction function) {
        boolean cold = options.level() > 0 && function.signature().attributes().has("cold");
        return place(function, cold ? COLD_TEXT : Section.TEXT, options.functionSections());
    }

    Section forJumpTables(IrFunction function) {
        return beside(function, READ_ONLY, options.functionSections());
    }

    Section forExceptionTable(IrFunction function) {
        return beside(function, EXCEPTION_TABLES, options.functionSections());
    }

    Section forVariable(GlobalVariable variable, long alignment) {
        Section kind = kindOf(variable, alignment);
        String name = variable.attributes().value(pragmaFor(kind));
        if (!name.isEmpty() && variable.placement().section() == null) {
            return keptApart(variable, inGroupOf(variable, Section.of(name, kind.type(), flagsFor(variable))));
        }
        return place(variable, kind, options.dataSections() && !kind.has(Section.MERGE));
    }

    /** The attribute by which {@code #pragma clang section} renames a kind of section; empty if there is none. */
    private static String pragmaFor(Section kind) {
        return switch (kind.name()) {
            case ".tdata", ".tbss" -> "";
            case ".bss" -> "bss-section";
            case ".data" -> "data-section";
            case ".data.rel.ro" -> "relro-section";
            default -> "rodata-section";
        };
    }

    private Section kindOf(GlobalVariable variable, long alignment) {
        Constant value = Objects.requireNonNull(variable.initializer());
        boolean zeroed = !variable.isConstant() && Initializers.isZero(value);
        if (variable.placement().threadLocality() != Global.ThreadLocality.NONE) {
            return zeroed ? THREAD_ZEROED : THREAD_DATA;
        }
        if (!variable.isConstant()) {
            return zeroed ? ZEROED : DATA;
        }
        Initializers.Filler filler = Initializers.fillerOf(value);
        if (filler == Initializers.Filler.LOADER && options.positionIndependent()) {
            return RELOCATED;
        }
        if (filler != Initializers.Filler.COMPILER
                || variable.placement().unnamedAddress() != Global.UnnamedAddress.GLOBAL) {
            return READ_ONLY;
        }
        int characterSize = Initializers.characterSize(value);
        if (characterSize == 0) {
            return forMergeable(layout.allocationSize(value.type()), alignment);
        }
        String name = ".rodata.str" + characterSize + "." + alignment;
        return READ_ONLY.withName(name).withFlags(Section.STRINGS).merging(characterSize);
    }

    private int flagsFor(Global global) {
        Section kind = global instanceof GlobalVariable variable ? kindOf(variable, 1) : Section.TEXT;
        return kind.flags() & ~(Section.MERGE | Section.STRINGS);
    }

    private Section place(Global global, Section kind, boolean alone) {

        String name = global.placement().section();
        Section section = name != null
                ? inGroupOf(global, Objects.requireNonNull(stated.get(name)))
                : beside(global, kind, alone || retained.contains(global));
        return keptApart(global, section);
    }

    private Section keptApart(Global global, Section section) {
        if (retained.contains(global)) {
            return section.withFlags(Section.RETAIN).numbered(RETAINED);
        }
        return looksMergeable(section) ? section.numbered(NOT_MERGED) : section;
    }

    /** With a section of its own, a constant called {@code cst8} must still not join the literals of that size. */
    private static boolean looksMergeable(Section section) {
        return !section.has(Section.MERGE)
                && (isSized(section.name(), ".rodata.cst") || isSized(section.name(), ".rodata.str"));
    }

    private static boolean isSized(String name, String family) {
        return name.startsWith(family)
                && name.length() > family.length()
                && Character.isDigit(name.charAt(family.length()));
    }

    /** A section of some kind that the linker drops if it drops the global. */
    private static Section beside(Global global, Section kind, boolean alone) {
        if (!alone && global.placement().comdat() == null) {
            return kind;
        }
        return inGroupOf(global, kind.withName(kind.name() + "." + GlobalSymbols.nameOf(global)));
    }

    static Section inGroupOf(Global global, Section section) {
        Global.Comdat comdat = global.placement().comdat();
        if (comdat == null) {
            return section;
        }
        boolean deduplicates = comdat.selection().equals("any");
        if (!deduplicates && !comdat.selection().equals("nodeduplicate")) {
            throw new UnsupportedInputException(null, "ELF has no comdat selection '" + comdat.selection() + "'");
        }
        return section.inGroup(comdat.name(), deduplicates);
    }
}
