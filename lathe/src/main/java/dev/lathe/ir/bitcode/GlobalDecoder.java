package dev.lathe.ir.bitcode;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.Global.ThreadLocality;
import dev.lathe.ir.Global.UnnamedAddress;
import dev.lathe.ir.Global.Visibility;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Source;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decodes the records of globals, and those that they refer to. The fields are read in the order in which they lie. */
final class GlobalDecoder {
    private static final int SECTION_NAME = 5;
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int COLLECTOR_NAME = 11;
    private static final int COMDAT = 12;
    private static final int ALIAS = 14;
    private static final int IFUNC = 18;

    private static final List<Visibility> VISIBILITIES = List.of(Visibility.values());
    private static final List<ThreadLocality> THREAD_LOCALITIES = List.of(ThreadLocality.values());
    private static final List<UnnamedAddress> UNNAMED_ADDRESSES =
            List.of(UnnamedAddress.NONE, UnnamedAddress.GLOBAL, UnnamedAddress.LOCAL);

    /** Bitcode has no lines, so an offset is the number of a global. */
    private static final class GlobalPlaces implements Source {
        private final String fileName;
        private final List<Global> globals;

        GlobalPlaces(String fileName, List<Global> globals) {
            this.fileName = fileName;
            this.globals = globals;
        }

        @Override
        public Position position(int offset) {
            return Position.of(
                    fileName + ":@" + IrSpelling.name(globals.get(offset).name()));
        }
    }

    /** An initializer, an aliasee or a personality, by its number among the values. */
    private record Reference(Global global, long value) {}

    /** In the order of their records, which is that of their numbers. */
    final List<Global> globals = new ArrayList<>();
    /** The numbers of the functions that have a body, in the order of the bodies. */
    final IntList definitions = new IntList();

    private final BitcodeTables tables;
    private final Source source;
    private final String stringTable;
    private final List<String> sections = new ArrayList<>();
    private final List<String> collectors = new ArrayList<>();
    private final List<Global.Comdat> comdats = new ArrayList<>();
    private final List<Reference> references = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private long nameBytes;

    GlobalDecoder(BitcodeTables tables, String fileName, String stringTable) {
        this.tables = tables;
        this.source = new GlobalPlaces(fileName, globals);
        this.stringTable = stringTable;
    }

    /** Passes over a record that is not about globals. */
    void decode(BitcodeRecord record) {
        switch (record.code) {
            case SECTION_NAME -> sections.add(record.restAsString());
            case COLLECTOR_NAME -> collectors.add(record.restAsString());
            case COMDAT ->
                comdats.add(new Global.Comdat(
                        nextName(record),
                        BitcodeRecord.pick(Global.Comdat.SELECTIONS, record.next() - 1, "kind of comdat")));
            case VARIABLE -> add(decodeVariable(record));
            case FUNCTION -> add(decodeFunction(record));
            case ALIAS, IFUNC -> add(decodeAlias(record));
            default -> {}
        }
    }

    private void add(Global global) {
        if (!global.name().isEmpty() && !names.add(global.name())) {
            throw BitCursor.malformed("'@" + IrSpelling.name(global.name()) + "' is defined twice");
        }
        globals.add(global);
        tables.values.add(global);
    }

    private String nextName(BitcodeRecord record) {
        long offset = record.next();
        long length = record.next();
        nameBytes += length;
        // A global and its comdat share a name; any more overlap than that would only serve to exhaust memory.
        if (offset < 0
                || length < 0
                || length > stringTable.length() - offset
                || nameBytes > 4L * stringTable.length()) {
            throw BitCursor.malformed("a name lies outside the table of strings");
        }
        String name = stringTable.substring((int) offset, (int) (offset + length));
        if (name.indexOf(0) >= 0) {
            throw BitCursor.malformed("a name holds a zero byte");
        }
        return name;
    }

    private Global decodeVariable(BitcodeRecord record) {
        String name = nextName(record);
        IrType valueType = tables.nextType(record);
        long flags = record.next();
        long initializer = record.next();
        Linkage linkage = nextLinkage(record);
        long alignment = record.nextAlignment();
        String section = nextOptional(record, sections, "section");
        Visibility visibility = nextEnum(record, VISIBILITIES);
        ThreadLocality threadLocality = nextEnum(record, THREAD_LOCALITIES);
        UnnamedAddress unnamedAddress = nextEnum(record, UNNAMED_ADDRESSES);
        boolean constant = record.nextOrZero() == 0 && (flags & 1) != 0; // Unless it is externally initialized.
        record.nextOrZero(); // DLL storage.
        Global.Comdat comdat = nextOptional(record, comdats, "comdat");
        Attributes attributes = record.hasMore() ? tables.nextAttributes(record).ofFunction() : Attributes.NONE;
        boolean dsoLocal = record.nextOrZero() != 0;
        GlobalVariable variable =
                new GlobalVariable(name, IrTypes.pointer(flags >>> 2), valueType, constant, source, globals.size());
        variable.setPlacement(new Global.Placement(
                linkage, visibility, dsoLocal, threadLocality, unnamedAddress, section, comdat, alignment));
        variable.setAttributes(attributes);
        referOptionally(variable, initializer);
        return variable;
    }

    private Global decodeFunction(BitcodeRecord record) {
        String name = nextName(record);
        FunctionType type = tables.nextFunctionType(record);
        long convention = record.next();
        if (record.next() == 0) {
            definitions.add(globals.size());
        }
        Linkage linkage = nextLinkage(record);
        Signature signature = tables.nextAttributes(record)
                .signature(type, convention, type.parameters().size());
        long alignment = record.nextAlignment();
        String section = nextOptional(record, sections, "section");
        Visibility visibility = nextEnum(record, VISIBILITIES);
        String collector = nextOptional(record, collectors, "collector");
        UnnamedAddress unnamedAddress = nextEnum(record, UNNAMED_ADDRESSES);
        long prologue = record.nextOrZero();
        record.nextOrZero(); // DLL storage.
        Global.Comdat comdat = nextOptional(record, comdats, "comdat");
        if (record.nextOrZero() != 0 || prologue != 0) {
            throw BitcodeTables.unsupported("prefix and prologue data");
        }
        long personality = record.nextOrZero();
        boolean dsoLocal = record.nextOrZero() != 0;
        IrFunction function =
                new IrFunction(name, IrTypes.pointer(record.nextOrZero()), signature, source, globals.size());
        function.setPlacement(new Global.Placement(
                linkage, visibility, dsoLocal, ThreadLocality.NONE, unnamedAddress, section, comdat, alignment));
        function.setCollector(collector);
        referOptionally(function, personality);
        return function;
    }

    private Global decodeAlias(BitcodeRecord record) {
        boolean indirect = record.code == IFUNC;
        String name = nextName(record);
        IrType valueType = tables.nextType(record);
        Global alias =
                new GlobalAlias(name, IrTypes.pointer(record.next()), valueType, indirect, source, globals.size());
        references.add(new Reference(alias, record.next()));
        Linkage linkage = nextLinkage(record);
        Visibility visibility = nextEnum(record, VISIBILITIES);
        ThreadLocality threadLocality = ThreadLocality.NONE;
        UnnamedAddress unnamedAddress = UnnamedAddress.NONE;
        if (!indirect) {
            record.nextOrZero(); // DLL storage.
            threadLocality = nextEnum(record, THREAD_LOCALITIES);
            unnamedAddress = nextEnum(record, UNNAMED_ADDRESSES);
        }
        boolean dsoLocal = record.nextOrZero() != 0;
        alias.setPlacement(
                new Global.Placement(linkage, visibility, dsoLocal, threadLocality, unnamedAddress, null, null, 0));
        return alias;
    }

    /** The field counts from 1, and 0 stands for none. */
    private void referOptionally(Global global, long field) {
        if (field != 0) {
            references.add(new Reference(global, field - 1));
        }
    }

    /** The field counts from 1, and 0 stands for none. */
    private static <T> @Nullable T nextOptional(BitcodeRecord record, List<T> table, String what) {
        long field = record.nextOrZero();
        return field == 0 ? null : BitcodeRecord.pick(table, field - 1, what);
    }

    private static <T> T nextEnum(BitcodeRecord record, List<T> constants) {
        return BitcodeRecord.pick(constants, record.nextOrZero(), "property of a global with the code");
    }

    private static Linkage nextLinkage(BitcodeRecord record) {
        return switch (Math.clamp(record.next(), -1, Integer.MAX_VALUE)) {
            case 0 -> Linkage.EXTERNAL;
            case 2 -> Linkage.APPENDING;
            case 3 -> Linkage.INTERNAL;
            case 7 -> Linkage.EXTERN_WEAK;
            case 8 -> Linkage.COMMON;
            case 9 -> Linkage.PRIVATE;
            case 12 -> Linkage.AVAILABLE_EXTERNALLY;
            case 16 -> Linkage.WEAK;
            case 17 -> Linkage.WEAK_ODR;
            case 18 -> Linkage.LINKONCE;
            case 19 -> Linkage.LINKONCE_ODR;
            default -> throw BitCursor.malformed("a global has an unknown linkage");
        };
    }

    /** To be called once the module's constants have been decoded. */
    void resolveReferences() {
        for (Reference reference : references) {
            Constant constant = tables.values.constant(reference.value());
            if (reference.global() instanceof GlobalVariable variable) {
                variable.setInitializer(constant);
            } else if (reference.global() instanceof IrFunction function) {
                function.setPersonality(constant);
            } else {
                ((GlobalAlias) reference.global()).setTarget(constant);
            }
        }
    }
}
