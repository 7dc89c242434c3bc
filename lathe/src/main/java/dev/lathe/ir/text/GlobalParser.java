package dev.lathe.ir.text;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.Global.ThreadLocality;
import dev.lathe.ir.Global.UnnamedAddress;
import dev.lathe.ir.Global.Visibility;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction.MetadataAttachment;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Parses one variable, alias or function header, in two steps since globals refer to one another: {@link #declare}
 * reads as far as is needed to make the global, and {@link #finish} reads the rest once all globals exist.
 */
final class GlobalParser {
    private static final int BYTES_PER_INSTRUCTION = 48;
    private static final Linkage[] LINKAGES = Linkage.values();
    private static final Visibility[] VISIBILITIES = Visibility.values();

    private final ModuleScope module;
    private final Lexer lexer;
    private final IrValueParser values;
    private final AttributeParser attributes;
    private final MetadataParser metadata;
    final int offset;
    private final int endOffset;
    private final Name name = new Name();
    private int resumeOffset;
    /** Of a function that is defined; otherwise 0. */
    private int parametersOffset;

    private @Nullable Linkage linkage;
    private Visibility visibility = Visibility.DEFAULT;
    private boolean dsoLocal;
    private ThreadLocality threadLocality = ThreadLocality.NONE;
    private UnnamedAddress unnamedAddress = UnnamedAddress.NONE;
    private @Nullable String section;
    private Global.@Nullable Comdat comdat;
    private long alignment;
    private List<MetadataAttachment> attachments = List.of();

    GlobalParser(IrValueParser values, AttributeParser attributes, MetadataParser metadata, int offset, int endOffset) {
        this.module = values.module;
        this.lexer = values.lexer;
        this.values = values;
        this.attributes = attributes;
        this.metadata = metadata;
        this.offset = offset;
        this.endOffset = endOffset;
    }

    /** A numbered global has the empty name so far. */
    Global declare() {
        lexer.moveTo(offset);
        Global global = lexer.token == Token.GLOBAL ? declareVariableOrAlias() : declareFunction();
        resumeOffset = lexer.start;
        module.globals.put(name, global);
        return global;
    }

    private String takeName() {
        lexer.require(Token.GLOBAL);
        if (module.globals.get(lexer.name) != null) {
            throw lexer.error("'" + lexer.text() + "' is defined twice");
        }
        name.copy(lexer.name);
        lexer.next();
        return name.isNumber() ? "" : name.toString();
    }

    private void parseLinkage() {
        linkage = lexer.acceptOneOf(LINKAGES);
        dsoLocal = !lexer.accept(Keyword.DSO_PREEMPTABLE) && lexer.accept(Keyword.DSO_LOCAL);
        visibility = Objects.requireNonNullElse(lexer.acceptOneOf(VISIBILITIES), Visibility.DEFAULT);
        if (lexer.at(Keyword.DLLIMPORT) || lexer.at(Keyword.DLLEXPORT)) {
            lexer.next();
        }
    }

    private void parseUnnamedAddress() {
        if (lexer.accept(Keyword.UNNAMED_ADDR)) {
            unnamedAddress = UnnamedAddress.GLOBAL;
        } else if (lexer.accept(Keyword.LOCAL_UNNAMED_ADDR)) {
            unnamedAddress = UnnamedAddress.LOCAL;
        }
    }

    private ThreadLocality parseThreadLocality() {
        if (!lexer.accept(Token.OPEN_PARENTHESIS)) {
            return ThreadLocality.GENERAL_DYNAMIC;
        }
        ThreadLocality model = switch (lexer.text()) {
            case "localdynamic" -> ThreadLocality.LOCAL_DYNAMIC;
            case "initialexec" -> ThreadLocality.INITIAL_EXEC;
            case "localexec" -> ThreadLocality.LOCAL_EXEC;
            default -> throw lexer.expected("'localdynamic', 'initialexec' or 'localexec'");
        };
        lexer.next();
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return model;
    }

    private Global declareVariableOrAlias() {
        String spelled = takeName();
        lexer.expect(Token.EQUALS);
        parseLinkage();
        if (lexer.accept(Keyword.THREAD_LOCAL)) {
            threadLocality = parseThreadLocality();
        }
        parseUnnamedAddress();
        if (lexer.at(Keyword.ALIAS) || lexer.at(Keyword.IFUNC)) {
            return declareAlias(spelled);
        }
        PointerType type = values.types.parseAddressSpace(0);
        // Such a variable may hold something else than its initializer, so it must not pass for a constant.
        boolean initializedOutside = lexer.accept(Keyword.EXTERNALLY_INITIALIZED);
        boolean constant = lexer.accept(Keyword.CONSTANT);
        if (!constant && !lexer.accept(Keyword.GLOBAL)) {
            throw lexer.expected("'global' or 'constant'");
        }
        IrType valueType = values.types.parse();
        return new GlobalVariable(spelled, type, valueType, constant && !initializedOutside, module.source, offset);
    }

    private Global declareAlias(String spelled) {
        boolean indirect = lexer.at(Keyword.IFUNC);
        lexer.next();
        IrType valueType = values.types.parse();
        lexer.expect(Token.COMMA);
        // An expression stands here without its type.
        int typeOffset = lexer.start;
        IrType type = lexer.word.opcode != null ? peekTypeOfExpression() : values.types.parse();
        if (!(type instanceof PointerType pointer)) {
            throw lexer.errorAt(typeOffset, "an alias must stand for a pointer");
        }
        return new GlobalAlias(spelled, pointer, valueType, indirect, module.source, offset);
    }

    /** The type after the {@code to} of a cast, or that of the base of a {@code getelementptr}. */
    private IrType peekTypeOfExpression() {
        int start = lexer.start;
        boolean isCast = lexer.word.opcode != IrOpcode.GETELEMENTPTR;
        lexer.next();
        values.parseFlags();
        if (lexer.accept(Keyword.INRANGE)) {
            lexer.skipParentheses();
        }
        lexer.expect(Token.OPEN_PARENTHESIS);
        values.types.parse();
        while (isCast && !lexer.at(Keyword.TO) && lexer.token != Token.END) {
            if (lexer.token == Token.OPEN_PARENTHESIS) {
                lexer.skipParentheses();
            } else {
                lexer.next();
            }
        }
        lexer.next();
        IrType type = values.types.parse();
        lexer.moveTo(start);
        return type;
    }

    private Global declareFunction() {
        boolean defined = lexer.at(Keyword.DEFINE);
        lexer.next();
        while (!defined && lexer.token == Token.METADATA) {
            attachments = metadata.parseAttachment(attachments);
        }
        parseLinkage();
        String convention = attributes.parseConvention();
        Attributes resultAttributes = attributes.parseOfValue();
        IrType result = values.types.parse();
        String spelled = takeName();
        parametersOffset = defined ? lexer.start : 0;
        List<Attributes> parameterAttributes = new ArrayList<>();
        FunctionType type = parseParameters(result, parameterAttributes);
        parseUnnamedAddress();
        PointerType address = values.types.parseAddressSpace(module.layout().programAddressSpace());
        Signature signature =
                new Signature(type, convention, parseFunctionAttributes(), resultAttributes, parameterAttributes);
        return new IrFunction(spelled, address, signature, module.source, offset);
    }

    /** The alignment of the code may stand among them, or in one of their groups. */
    private Attributes parseFunctionAttributes() {
        Attributes parsed = attributes.parseOfFunction();
        if (!parsed.has("align")) {
            return parsed;
        }
        List<Attributes.Attribute> others = new ArrayList<>();
        for (Attributes.Attribute attribute : parsed.all()) {
            if (attribute.name().equals("align")) {
                alignment = Long.parseLong(attribute.value());
            } else {
                others.add(attribute);
            }
        }
        return new Attributes(others);
    }

    private FunctionType parseParameters(IrType result, List<Attributes> parameterAttributes) {
        lexer.expect(Token.OPEN_PARENTHESIS);
        List<IrType> parameters = new ArrayList<>();
        boolean variadic = false;
        if (lexer.token != Token.CLOSE_PARENTHESIS) {
            do {
                variadic = lexer.accept(Token.ELLIPSIS);
                if (!variadic) {
                    parameters.add(values.types.parse());
                    parameterAttributes.add(attributes.parseOfValue());
                    lexer.accept(Token.LOCAL);
                }
            } while (!variadic && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return IrTypes.function(result, parameters, variadic);
    }

    void finish(Global global) {
        lexer.moveTo(resumeOffset);
        if (global instanceof IrFunction function) {
            finishFunction(function);
        } else {
            if (global instanceof GlobalAlias alias) {
                alias.setTarget(values.parseConstant(alias.type()));
            } else if (linkage != Linkage.EXTERNAL && linkage != Linkage.EXTERN_WEAK) {
                ((GlobalVariable) global).setInitializer(values.parseConstant(global.valueType()));
            }
            while (lexer.accept(Token.COMMA)) {
                if (!parseProperty()) {
                    throw lexer.expected("a property of the global, such as 'align' or 'section'");
                }
            }
            if (global instanceof GlobalVariable variable) {
                variable.setAttributes(attributes.parseOfFunction());
            }
        }
        if (parametersOffset == 0) {
            TextReader.expectEndOfEntity(lexer, endOffset);
        }
        global.setMetadata(attachments);
        global.setPlacement(new Global.Placement(
                Objects.requireNonNullElse(linkage, Linkage.EXTERNAL),
                visibility,
                dsoLocal,
                threadLocality,
                unnamedAddress,
                section,
                comdat,
                alignment));
    }

    private void finishFunction(IrFunction function) {
        while (lexer.start < endOffset) {
            if (lexer.accept(Keyword.GC)) {
                function.setCollector(lexer.string());
            } else if (lexer.accept(Keyword.PERSONALITY)) {
                function.setPersonality(values.parseTypedConstant());
            } else if (!parseProperty()) {
                break;
            }
        }
        if (parametersOffset != 0) {
            lexer.require(Token.OPEN_BRACE);
            function.define(
                    new BodyParser.Deferred(module, function, parametersOffset, lexer.start, endOffset),
                    (endOffset - lexer.start) / BYTES_PER_INSTRUCTION + 1);
        }
    }

    /** Parses one of the things that can follow a variable or a function's header, if there is one. */
    private boolean parseProperty() {
        if (lexer.token == Token.METADATA) {
            attachments = metadata.parseAttachment(attachments);
        } else if (lexer.accept(Keyword.ALIGN)) {
            alignment = lexer.alignment();
        } else if (lexer.accept(Keyword.SECTION)) {
            section = lexer.string();
            section = section.isEmpty() ? null : section;
        } else if (lexer.at(Keyword.COMDAT)) {
            comdat = parseComdat();
        } else if (lexer.accept(Keyword.PARTITION) || lexer.accept(Keyword.CODE_MODEL)) {
            lexer.expect(Token.STRING);
        } else {
            return lexer.accept(Keyword.NO_SANITIZE_ADDRESS)
                    || lexer.accept(Keyword.NO_SANITIZE_HWADDRESS)
                    || lexer.accept(Keyword.SANITIZE_ADDRESS_DYNINIT)
                    || lexer.accept(Keyword.SANITIZE_MEMTAG);
        }
        return true;
    }

    private Global.Comdat parseComdat() {
        int keywordOffset = lexer.start;
        lexer.next();
        boolean named = lexer.accept(Token.OPEN_PARENTHESIS);
        if (named) {
            lexer.require(Token.COMDAT);
        }
        Name wanted = named ? lexer.name : name;
        Global.Comdat found = module.comdats.get(wanted);
        if (found == null) {
            throw lexer.errorAt(keywordOffset, "use of undefined comdat '$" + wanted + "'");
        }
        if (named) {
            lexer.next();
            lexer.expect(Token.CLOSE_PARENTHESIS);
        }
        return found;
    }
}
