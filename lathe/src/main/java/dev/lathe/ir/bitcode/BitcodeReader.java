package dev.lathe.ir.bitcode;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.bitcode.BitstreamBlock.Extent;
import dev.lathe.ir.verify.ModuleVerifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads a module from bitcode: all but the bodies of its functions, which are read on demand. */
public final class BitcodeReader {
    private static final int MAGIC = 0xdec04342;
    private static final int WRAPPER_MAGIC = 0x0b17c0de;
    private static final int WRAPPER_OFFSET_FIELD = 8;
    private static final int WRAPPER_SIZE_FIELD = 12;
    /** The two bits that introduce a block at the top level. */
    private static final int ENTER_BLOCK = 1;

    private static final int VERSION = 1;
    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int ASSEMBLY = 4;
    private static final int SOURCE_FILE_NAME = 16;
    /** The one since LLVM 5: operands are relative, and names lie in a table of strings. */
    private static final int SUPPORTED_VERSION = 2;

    private static final int BYTES_PER_INSTRUCTION = 7;

    private final String fileName;
    private final BitcodeTables tables;
    private final List<Extent> blocks = new ArrayList<>();
    private final Map<Integer, String> properties = new HashMap<>();

    private BitcodeReader(String fileName, byte[] bytes) {
        this.fileName = fileName;
        this.tables = new BitcodeTables(bytes);
    }

    public static boolean isBitcode(byte[] bytes) {
        return bytes.length >= Integer.BYTES && (word(bytes, 0) == MAGIC || word(bytes, 0) == WRAPPER_MAGIC);
    }

    /** The arguments are those of {@code TextReader.read}. */
    public static IrModule read(String fileName, byte[] bytes, Function<String, DataLayout> defaultLayout) {
        try {
            return new BitcodeReader(fileName, bytes).readFile(defaultLayout);
        } catch (CompileException failure) {
            throw failure.orAt(Position.of(fileName));
        }
    }

    private static int word(byte[] bytes, int offset) {
        return (int) new BitCursor(bytes, offset, bytes.length).fixed(Integer.SIZE);
    }

    private BitCursor openStream() {
        byte[] bytes = tables.bytes;
        boolean wrapped = word(bytes, 0) == WRAPPER_MAGIC;
        int start = wrapped ? word(bytes, WRAPPER_OFFSET_FIELD) : 0;
        int size = wrapped ? word(bytes, WRAPPER_SIZE_FIELD) : bytes.length;
        if (start < 0 || size < 0 || size > bytes.length - start || word(bytes, start) != MAGIC) {
            throw BitCursor.malformed("its header is wrong");
        }
        return new BitCursor(bytes, start + Integer.BYTES, start + size);
    }

    private IrModule readFile(Function<String, DataLayout> defaultLayout) {
        BitCursor cursor = openStream();
        Extent module = null;
        String stringTable = "";
        while (cursor.remainingBits() >= Long.SIZE && cursor.fixed(2) == ENTER_BLOCK) {
            Extent extent = Extent.skip(cursor);
            if (extent.id() == BitstreamBlock.MODULE) {
                if (module != null) {
                    throw BitcodeTables.unsupported("several modules in one file");
                }
                module = extent;
            } else if (extent.id() == BitstreamBlock.STRING_TABLE) {
                BitstreamBlock block = tables.open(extent);
                block.nextRecord();
                stringTable = new String(
                        tables.bytes, block.record.blobStart, block.record.blobLength, StandardCharsets.ISO_8859_1);
            }
        }
        if (module == null) {
            throw BitCursor.malformed("the file holds no module");
        }
        return readModule(module, new GlobalDecoder(tables, fileName, stringTable), defaultLayout);
    }

    private IrModule readModule(Extent extent, GlobalDecoder globals, Function<String, DataLayout> defaultLayout) {
        survey(tables.open(extent));
        decodeTables();
        BitstreamBlock block = tables.open(extent);
        while (block.nextRecord()) {
            globals.decode(block.record);
        }
        String triple = properties.getOrDefault(TRIPLE, "");
        String layoutText = properties.getOrDefault(DATA_LAYOUT, "");
        DataLayout layout = layoutText.isEmpty() ? defaultLayout.apply(triple) : parseLayout(layoutText);
        defineFunctions(globals, layout);
        for (Extent constants : blocks(BitstreamBlock.CONSTANTS)) {
            ConstantDecoder.findBlockAddresses(tables, constants);
            ConstantDecoder.decode(tables, constants, tables.values);
        }
        globals.resolveReferences();
        MetadataDecoder metadata = new MetadataDecoder(tables, tables.values, tables.metadata);
        for (Extent nodes : blocks(BitstreamBlock.METADATA)) {
            metadata.decode(nodes);
        }
        IrModule module = new IrModule(
                properties.getOrDefault(SOURCE_FILE_NAME, ""),
                triple,
                layout,
                inOrderOfText(globals.globals),
                properties.getOrDefault(ASSEMBLY, ""),
                metadata.named);
        ModuleVerifier.verify(module);
        return module;
    }

    /** Finds the module's blocks and its plain properties. */
    private void survey(BitstreamBlock module) {
        long version = 0;
        while (module.nextEntry()) {
            Extent inner = module.inner;
            int code = module.record.code;
            if (inner != null) {
                blocks.add(inner);
            } else if (code == VERSION) {
                version = module.record.next();
            } else if (code == TRIPLE || code == DATA_LAYOUT || code == ASSEMBLY || code == SOURCE_FILE_NAME) {
                properties.put(code, module.record.restAsString());
            }
        }
        if (version != SUPPORTED_VERSION) {
            throw BitcodeTables.unsupported("this version of bitcode; it reads that of LLVM 15 to 22");
        }
    }

    private List<Extent> blocks(int id) {
        List<Extent> found = new ArrayList<>();
        for (Extent extent : blocks) {
            if (extent.id() == id) {
                found.add(extent);
            }
        }
        return found;
    }

    private void decodeTables() {
        blocks(BitstreamBlock.BLOCK_INFO).forEach(tables::readBlockInfo);
        blocks(BitstreamBlock.TYPES).forEach(extent -> new TypeDecoder(tables, extent).decode());
        AttributeDecoder attributes = new AttributeDecoder(tables);
        blocks(BitstreamBlock.ATTRIBUTE_GROUPS).forEach(attributes::decodeGroups);
        blocks(BitstreamBlock.ATTRIBUTE_LISTS).forEach(attributes::decodeLists);
        forEachRecord(BitstreamBlock.BUNDLE_TAGS, record -> tables.bundleTags.add(record.restAsString()));
        forEachRecord(BitstreamBlock.SCOPE_NAMES, record -> tables.scopeNames.add(record.restAsString()));
        forEachRecord(
                BitstreamBlock.METADATA_KINDS,
                record -> tables.metadataKinds.put(record.next(), record.restAsString()));
    }

    private void forEachRecord(int blockId, Consumer<BitcodeRecord> action) {
        for (Extent extent : blocks(blockId)) {
            BitstreamBlock block = tables.open(extent);
            while (block.nextRecord()) {
                action.accept(block.record);
            }
        }
    }

    private static DataLayout parseLayout(String text) {
        try {
            return new DataLayout(text);
        } catch (IllegalArgumentException malformed) {
            throw new InvalidInputException(null, String.valueOf(malformed.getMessage()));
        }
    }

    private void defineFunctions(GlobalDecoder globals, DataLayout layout) {
        List<Extent> bodies = blocks(BitstreamBlock.FUNCTION);
        if (bodies.size() != globals.definitions.size()) {
            throw BitCursor.malformed("the number of bodies is not that of the functions that are defined");
        }
        for (int index = 0; index < bodies.size(); index++) {
            Extent body = bodies.get(index);
            int number = globals.definitions.get(index);
            IrFunction function = (IrFunction) globals.globals.get(number);
            Extent constants = BodyDecoder.constantsOf(tables.open(body));
            if (constants != null) {
                ConstantDecoder.findBlockAddresses(tables, constants);
            }
            function.define(
                    new BodyDecoder.Deferred(tables, layout, function, number, body),
                    (body.end() - body.start()) / BYTES_PER_INSTRUCTION + 1);
        }
    }

    /** LLVM prints variables, then aliases, then functions; with the same order, both forms give the same output. */
    private static List<Global> inOrderOfText(List<Global> globals) {
        List<Global> ordered = new ArrayList<>(globals);
        ordered.sort(Comparator.comparingInt(
                global -> global instanceof GlobalVariable ? 0 : global instanceof GlobalAlias ? 1 : 2));
        Global.nameTheUnnamed(ordered);
        return ordered;
    }
}
