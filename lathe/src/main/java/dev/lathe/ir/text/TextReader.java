package dev.lathe.ir.text;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.verify.ModuleVerifier;
import dev.lathe.support.IntList;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a module from text: all but the bodies of its functions and its metadata nodes, which are read on demand. */
public final class TextReader {
    private final ModuleScope module;
    private final Outline outline;
    private final Lexer lexer;
    private final IrValueParser values;
    private final AttributeParser attributes;
    private final MetadataParser metadata;

    // Entities that wait for others, by their index in the outline.
    private final IntList typeEntities = new IntList();
    private final IntList groupEntities = new IntList();
    private final IntList namedMetadataEntities = new IntList();
    private final List<GlobalParser> globalParsers = new ArrayList<>();

    private String sourceFileName;
    private String triple = "";
    private @Nullable DataLayout layout;
    private final StringBuilder assembly = new StringBuilder();
    /** Where the entity that is being parsed starts. */
    private int offset;

    private TextReader(TextSource source) {
        module = new ModuleScope(source);
        outline = new Outline(module);
        lexer = new Lexer(source, source.start);
        values = new IrValueParser(module, lexer, null);
        attributes = new AttributeParser(module, lexer, values.types);
        metadata = new MetadataParser(values);
        sourceFileName = new String(source.fileName.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /**
     * Throws a {@link CompileException} if the text is no module that Lathe can take.
     *
     * @param bytes kept by the module, and not to be changed afterwards
     * @param defaultLayout gives the layout for the module's triple, which may be empty, if the module states none
     */
    public static IrModule read(String fileName, byte[] bytes, Function<String, DataLayout> defaultLayout) {
        return new TextReader(new TextSource(fileName, bytes)).read(defaultLayout);
    }

    private IrModule read(Function<String, DataLayout> defaultLayout) {
        for (int entity = 0; entity < outline.starts.size(); entity++) {
            index(entity);
        }
        module.setLayout(layout != null ? layout : defaultLayout.apply(triple));
        IrModule result;
        try {
            resolveTypes();
            parseAttributeGroups();
            List<Global> globals = parseGlobals();
            result = new IrModule(
                    sourceFileName, triple, module.layout(), globals, assembly.toString(), parseNamedMetadata());
        } catch (CompileException failure) {
            throw failure.orAt(module.source.position(offset));
        }
        ModuleVerifier.verify(result);
        return result;
    }

    private void moveTo(int entity) {
        offset = outline.starts.get(entity);
        lexer.moveTo(offset);
    }

    private int endOf(int entity) {
        return outline.ends.get(entity);
    }

    static void expectEndOfEntity(Lexer lexer, int endOffset) {
        if (lexer.start != endOffset) {
            throw lexer.expected("a top-level entity");
        }
    }

    /** Enters an entity's name, and parses the entity at once if it depends on no other. */
    private void index(int entity) {
        moveTo(entity);
        switch (lexer.token) {
            case METADATA -> namedMetadataEntities.add(entity);
            case GLOBAL -> indexGlobal(entity);
            case LOCAL -> indexType(entity);
            case COMDAT -> parseComdat(entity);
            default -> {
                switch (lexer.word.keyword) {
                    case DEFINE, DECLARE -> indexGlobal(entity);
                    case ATTRIBUTES -> groupEntities.add(entity);
                    case SOURCE_FILENAME, TARGET, MODULE -> parseModuleProperty(entity);
                    // Summaries and the orders of use lists have no bearing on the code.
                    default -> {}
                }
            }
        }
    }

    private void indexGlobal(int entity) {
        globalParsers.add(new GlobalParser(values, attributes, metadata, offset, endOf(entity)));
    }

    /** Takes {@code name =}. */
    private Name takeNewName(NameTable<?> table) {
        if (table.get(lexer.name) != null) {
            throw lexer.error("'" + lexer.text() + "' is defined twice");
        }
        Name name = new Name();
        name.copy(lexer.name);
        lexer.next();
        lexer.expect(Token.EQUALS);
        return name;
    }

    private void indexType(int entity) {
        Name name = takeNewName(module.types);
        lexer.expect(Keyword.TYPE);
        module.types.put(name, new ModuleScope.TypeDefinition(name.toString(), lexer.start));
        typeEntities.add(entity);
    }

    private void parseComdat(int entity) {
        Name name = takeNewName(module.comdats);
        lexer.expect(Keyword.COMDAT);
        if (!Global.Comdat.SELECTIONS.contains(lexer.text())) {
            throw lexer.expected("a kind of comdat, such as 'any'");
        }
        module.comdats.put(name, new Global.Comdat(name.toString(), lexer.text()));
        lexer.next();
        expectEndOfEntity(lexer, endOf(entity));
    }

    private void parseModuleProperty(int entity) {
        if (lexer.accept(Keyword.MODULE)) {
            lexer.expect(Keyword.ASM);
            assembly.append(lexer.string()).append('\n');
        } else if (lexer.accept(Keyword.SOURCE_FILENAME)) {
            sourceFileName = parseAssignedString();
        } else {
            lexer.next();
            if (lexer.accept(Keyword.TRIPLE)) {
                triple = parseAssignedString();
            } else {
                lexer.expect(Keyword.DATALAYOUT);
                parseLayout(parseAssignedString());
            }
        }
        expectEndOfEntity(lexer, endOf(entity));
    }

    private String parseAssignedString() {
        lexer.expect(Token.EQUALS);
        offset = lexer.start;
        return lexer.string();
    }

    private void parseLayout(String text) {
        try {
            layout = text.isEmpty() ? null : new DataLayout(text);
        } catch (IllegalArgumentException malformed) {
            throw lexer.errorAt(offset, String.valueOf(malformed.getMessage()));
        }
    }

    /**
     * A type that is reached through a typed pointer may hold one that is still being parsed, and so seem to have no
     * size. Each further round gives their size to some more of those, if there are any.
     */
    private void resolveTypes() {
        int unsizedBefore = Integer.MAX_VALUE;
        List<ModuleScope.TypeDefinition> unsized = resolveRemainingTypes();
        while (!unsized.isEmpty() && unsized.size() < unsizedBefore) {
            unsizedBefore = unsized.size();
            for (ModuleScope.TypeDefinition definition : unsized) {
                definition.type = null;
            }
            unsized = resolveRemainingTypes();
        }
    }

    /** Gives the structures that have no size. */
    private List<ModuleScope.TypeDefinition> resolveRemainingTypes() {
        List<ModuleScope.TypeDefinition> unsized = new ArrayList<>();
        for (int index = 0; index < typeEntities.size(); index++) {
            moveTo(typeEntities.get(index));
            ModuleScope.TypeDefinition definition = Objects.requireNonNull(module.types.get(lexer.name));
            IrType type = values.types.resolve(definition);
            if (type.isAggregate() && !type.isSized()) {
                unsized.add(definition);
            }
            lexer.moveTo(definition.end);
            expectEndOfEntity(lexer, endOf(typeEntities.get(index)));
        }
        return unsized;
    }

    private void parseAttributeGroups() {
        for (int index = 0; index < groupEntities.size(); index++) {
            moveTo(groupEntities.get(index));
            lexer.next();
            lexer.require(Token.HASH);
            module.attributeGroups.put(takeNewName(module.attributeGroups), attributes.parseGroup());
            expectEndOfEntity(lexer, endOf(groupEntities.get(index)));
        }
    }

    private List<Global> parseGlobals() {
        List<Global> globals = new ArrayList<>(globalParsers.size());
        for (GlobalParser parser : globalParsers) {
            offset = parser.offset;
            globals.add(parser.declare());
        }
        // Functions come first, since a block address in an initializer needs to know that its function has a body.
        finishGlobals(globals, true);
        finishGlobals(globals, false);
        for (int index = 0; index < outline.blockAddresses.size(); index++) {
            lexer.moveTo(outline.blockAddresses.get(index));
            IrFunction function = values.parseFunctionOfBlockAddress();
            module.blockAddresses.putIfAbsent(function, new IntList());
            Objects.requireNonNull(module.blockAddresses.get(function)).add(lexer.start);
        }
        Global.nameTheUnnamed(globals);
        return globals;
    }

    private void finishGlobals(List<Global> globals, boolean functions) {
        for (int index = 0; index < globals.size(); index++) {
            if ((globals.get(index) instanceof IrFunction) == functions) {
                offset = globalParsers.get(index).offset;
                globalParsers.get(index).finish(globals.get(index));
            }
        }
    }

    private Map<String, List<Metadata.Node>> parseNamedMetadata() {
        Map<String, List<Metadata.Node>> named = new LinkedHashMap<>();
        for (int index = 0; index < namedMetadataEntities.size(); index++) {
            moveTo(namedMetadataEntities.get(index));
            String name = lexer.name.toString();
            named.putIfAbsent(name, new ArrayList<>());
            lexer.next();
            lexer.expect(Token.EQUALS);
            lexer.expect(Token.EXCLAMATION);
            lexer.expect(Token.OPEN_BRACE);
            if (lexer.token != Token.CLOSE_BRACE) {
                do {
                    Objects.requireNonNull(named.get(name)).add(metadata.parseNode());
                } while (lexer.accept(Token.COMMA));
            }
            lexer.expect(Token.CLOSE_BRACE);
            expectEndOfEntity(lexer, endOf(namedMetadataEntities.get(index)));
        }
        return named;
    }
}
