package dev.lathe.ir.text;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.OpaqueType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses types. The typed pointers of old IR, such as {@code i8*}, become {@code ptr}. */
final class TypeParser {
    private final ModuleScope module;
    private final Lexer lexer;

    TypeParser(ModuleScope module, Lexer lexer) {
        this.module = module;
        this.lexer = lexer;
    }

    IrType parse() {
        int offset = lexer.start;
        IrType type = lexer.word.type;
        if (type != null) {
            lexer.next();
            if (lexer.token == Token.LOCAL || lexer.token == Token.COMMA) {
                return type;
            }
        }
        try {
            return parseSuffixes(type != null ? type : parseCompound(null), type instanceof PointerType);
        } catch (CompileException failure) {
            throw failure.orAt(lexer.source.position(offset));
        }
    }

    private IrType parseSuffixes(IrType base, boolean isBarePointer) {
        IrType type = isBarePointer && lexer.at(Keyword.ADDRSPACE) ? parseAddressSpace(0) : base;
        while (true) {
            if (lexer.token == Token.STAR || lexer.at(Keyword.ADDRSPACE)) {
                type = parseAddressSpace(0);
                lexer.expect(Token.STAR);
            } else if (lexer.token == Token.OPEN_PARENTHESIS) {
                type = parseParameters(type);
            } else {
                return type;
            }
        }
    }

    /** Parses an optional {@code addrspace(N)}. */
    PointerType parseAddressSpace(int otherwise) {
        if (!lexer.accept(Keyword.ADDRSPACE)) {
            return PointerType.of(otherwise);
        }
        lexer.expect(Token.OPEN_PARENTHESIS);
        long space = lexer.token == Token.STRING ? parseNamedAddressSpace() : lexer.count();
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return IrTypes.pointer(space);
    }

    private int parseNamedAddressSpace() {
        int offset = lexer.start;
        return switch (lexer.string()) {
            case "A" -> module.layout().stackAddressSpace();
            case "P" -> module.layout().programAddressSpace();
            case "G" -> module.layout().globalAddressSpace();
            default -> throw lexer.errorAt(offset, "expected the address space \"A\", \"G\" or \"P\"");
        };
    }

    private IrType parseCompound(@Nullable String name) {
        lexer.enterNested();
        IrType type = switch (lexer.token) {
            case LOCAL -> parseNamed();
            case OPEN_BRACE -> parseStruct(name, false);
            case OPEN_BRACKET -> parseArray();
            case LESS -> parseVectorOrPackedStruct(name);
            default -> parseOddInteger();
        };
        lexer.leaveNested();
        return type;
    }

    /** Whether the current word is an integer type of a width that the vocabulary lacks. */
    boolean atOddInteger() {
        Name name = lexer.name;
        if (lexer.token != Token.WORD || name.length < 2 || name.length > 10 || name.bytes[name.start] != 'i') {
            return false;
        }
        for (int index = 1; index < name.length; index++) {
            if (!Character.isDigit(name.bytes[name.start + index])) {
                return false;
            }
        }
        return true;
    }

    private IrType parseOddInteger() {
        if (!atOddInteger()) {
            throw lexer.expected("a type");
        }
        IrType type = IrTypes.integer(Long.parseLong(lexer.text().substring(1)));
        lexer.next();
        return type;
    }

    private IrType parseNamed() {
        ModuleScope.TypeDefinition definition = module.types.get(lexer.name);
        if (definition == null) {
            throw lexer.error("use of undefined type '" + lexer.text() + "'");
        }
        lexer.next();
        if (definition.type != null) {
            return definition.type;
        }
        // What a typed pointer points to does not matter, and may well be the type that holds the pointer.
        return lexer.token == Token.STAR ? IntegerType.I8 : resolve(definition);
    }

    /** Parses a definition wherever it lies, and comes back. A type that holds itself ends up without a size. */
    IrType resolve(ModuleScope.TypeDefinition definition) {
        if (definition.type != null) {
            return definition.type;
        }
        int resume = lexer.previousEnd;
        lexer.moveTo(definition.offset);
        IrType type = new OpaqueType(definition.name);
        definition.type = type;
        if (lexer.token == Token.OPEN_BRACE || lexer.token == Token.LESS) {
            type = parseSuffixes(parseCompound(definition.name), false);
        } else if (!lexer.accept(Keyword.OPAQUE)) {
            type = parse();
        }
        definition.type = type;
        definition.end = lexer.start;
        lexer.moveTo(resume);
        return type;
    }

    private IrType parseStruct(@Nullable String name, boolean packed) {
        lexer.expect(Token.OPEN_BRACE);
        List<IrType> fields = new ArrayList<>();
        if (lexer.token != Token.CLOSE_BRACE) {
            do {
                fields.add(parse());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
        return IrTypes.struct(name, fields, packed);
    }

    private IrType parseArray() {
        lexer.next();
        long length = lexer.count();
        lexer.expect(Keyword.X);
        IrType element = parse();
        lexer.expect(Token.CLOSE_BRACKET);
        return IrTypes.array(element, length);
    }

    private IrType parseVectorOrPackedStruct(@Nullable String name) {
        lexer.next();
        IrType type;
        if (lexer.token == Token.OPEN_BRACE) {
            type = parseStruct(name, true);
        } else {
            long lanes = lexer.count();
            lexer.expect(Keyword.X);
            type = IrTypes.vector(parse(), lanes);
        }
        lexer.expect(Token.GREATER);
        return type;
    }

    private IrType parseParameters(IrType result) {
        lexer.enterNested();
        lexer.next();
        List<IrType> parameters = new ArrayList<>();
        boolean variadic = false;
        if (lexer.token != Token.CLOSE_PARENTHESIS) {
            do {
                variadic = lexer.accept(Token.ELLIPSIS);
                if (!variadic) {
                    parameters.add(parse());
                }
            } while (!variadic && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PARENTHESIS);
        lexer.leaveNested();
        return IrTypes.function(result, parameters, variadic);
    }
}
