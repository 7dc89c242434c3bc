package dev.lathe.ir.text;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Detail;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Value;
import dev.lathe.ir.verify.ConstantExpressions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses operands: local names, where there is a body, and constants with their expressions. */
final class IrValueParser {
    final ModuleScope module;
    final Lexer lexer;
    final TypeParser types;
    private final @Nullable LocalScope locals;

    IrValueParser(ModuleScope module, Lexer lexer, @Nullable LocalScope locals) {
        this.module = module;
        this.lexer = lexer;
        this.types = new TypeParser(module, lexer);
        this.locals = locals;
    }

    Value parseTyped() {
        return parse(types.parse());
    }

    Value parse(IrType type) {
        if (lexer.token == Token.LOCAL && locals != null) {
            Value value = locals.use(type);
            lexer.next();
            return value;
        }
        return parseConstant(type);
    }

    Constant parseTypedConstant() {
        return parseConstant(types.parse());
    }

    Constant parseConstant(IrType type) {
        if (lexer.token == Token.INTEGER && type instanceof IntegerType integer && !lexer.isLong()) {
            Constant constant = module.constants.integer(integer, lexer.integer);
            lexer.next();
            return constant;
        }
        int offset = lexer.start;
        try {
            lexer.enterNested();
            Constant constant = parseAnyConstant(type);
            lexer.leaveNested();
            if (!IrTypes.areEqual(constant.type(), type)) {
                throw lexer.errorAt(offset, "this constant has type '" + constant.type() + "', not '" + type + "'");
            }
            return constant;
        } catch (CompileException failure) {
            throw failure.orAt(lexer.source.position(offset));
        }
    }

    private Constant parseAnyConstant(IrType type) {
        return switch (lexer.token) {
            case GLOBAL -> parseGlobal();
            case WORD -> parseWord(type);
            case INTEGER -> parseLongInteger(type);
            case FLOAT -> {
                if (!(type instanceof FloatType format)) {
                    throw mismatch("a floating-point number", type);
                }
                yield taken(NumberParser.floatingPoint(format, lexer.text()));
            }
            case OPEN_BRACKET -> parseElements(type, type instanceof ArrayType, Token.CLOSE_BRACKET);
            case OPEN_BRACE ->
                parseElements(type, type instanceof StructType struct && !struct.packed(), Token.CLOSE_BRACE);
            case LESS -> parseVectorOrPackedStruct(type);
            case LOCAL -> throw lexer.error("expected a constant, not a local value");
            default -> throw lexer.expected("a value");
        };
    }

    Global parseGlobal() {
        lexer.require(Token.GLOBAL);
        Global global = module.globals.get(lexer.name);
        if (global == null) {
            throw lexer.error("use of undefined value '" + lexer.text() + "'");
        }
        lexer.next();
        return global;
    }

    private Constant parseLongInteger(IrType type) {
        if (!(type instanceof IntegerType integer)) {
            throw mismatch("an integer", type);
        }
        return taken(NumberParser.integer(integer, lexer.text()));
    }

    private Constant parseWord(IrType type) {
        return switch (lexer.word.keyword) {
            case NULL ->
                taken(
                        type instanceof PointerType && !type.equals(PointerType.DEFAULT)
                                ? Constants.zero(type)
                                : Constants.NULL);
            case TRUE -> taken(module.constants.integer(IntegerType.I1, 1));
            case FALSE -> taken(module.constants.integer(IntegerType.I1, 0));
            case NONE -> taken(Constants.zero(MarkerType.TOKEN));
            case ZEROINITIALIZER -> taken(Constants.zero(type));
            case UNDEF -> taken(Constants.undefined(type, false));
            case POISON -> taken(Constants.undefined(type, true));
            case BLOCKADDRESS -> parseBlockAddress();
            case C -> {
                lexer.next();
                yield Constants.bytes(type, lexer.string());
            }
            case SPLAT -> {
                lexer.next();
                lexer.expect(Token.OPEN_PARENTHESIS);
                Constant element = parseTypedConstant();
                lexer.expect(Token.CLOSE_PARENTHESIS);
                yield Constants.splat(type, element);
            }
            case DSO_LOCAL_EQUIVALENT, NO_CFI -> {
                lexer.next();
                yield parseGlobal();
            }
            default -> parseOtherWord(type);
        };
    }

    private Constant parseOtherWord(IrType type) {
        if (lexer.word.opcode != null) {
            return parseExpression(lexer.word.opcode);
        } else if (lexer.text().startsWith("u0x") || lexer.text().startsWith("s0x")) {
            return parseLongInteger(type);
        }
        throw lexer.expected("a value");
    }

    private Constant taken(Constant constant) {
        lexer.next();
        return constant;
    }

    private CompileException mismatch(String what, IrType type) {
        return lexer.error(what + " cannot have type '" + type + "'");
    }

    private Constant parseVectorOrPackedStruct(IrType type) {
        if (!(type instanceof StructType struct)) {
            return parseElements(type, type instanceof VectorType, Token.GREATER);
        }
        lexer.next();
        lexer.require(Token.OPEN_BRACE);
        Constant constant = parseElements(type, struct.packed(), Token.CLOSE_BRACE);
        lexer.expect(Token.GREATER);
        return constant;
    }

    private Constant parseElements(IrType type, boolean fitsBrackets, Token closing) {
        if (!fitsBrackets) {
            throw mismatch("a constant in these brackets", type);
        }
        lexer.next();
        List<Constant> elements = new ArrayList<>();
        if (lexer.token != closing) {
            do {
                elements.add(parseTypedConstant());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(closing);
        return Constants.aggregate(type, elements);
    }

    private Constant parseBlockAddress() {
        IrFunction function = parseFunctionOfBlockAddress();
        Constant address = new Constant.BlockAddress(function, lexer.name.toString());
        lexer.next();
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return address;
    }

    /** Parses a {@code blockaddress} up to the name of its block, which is then the current token. */
    IrFunction parseFunctionOfBlockAddress() {
        lexer.next();
        lexer.expect(Token.OPEN_PARENTHESIS);
        int offset = lexer.start;
        if (!(parseGlobal() instanceof IrFunction function) || function.isDeclaration()) {
            throw lexer.errorAt(offset, "expected a function that is defined in this module");
        }
        lexer.expect(Token.COMMA);
        lexer.require(Token.LOCAL);
        return function;
    }

    int parseFlags() {
        int flags = 0;
        while (lexer.word.flags != 0) {
            flags |= lexer.word.flags;
            lexer.next();
        }
        return flags;
    }

    Predicate parsePredicate(IrOpcode opcode) {
        Predicate predicate = opcode == IrOpcode.ICMP ? lexer.word.integerPredicate : lexer.word.floatPredicate;
        if (predicate == null) {
            throw lexer.expected("a predicate");
        }
        lexer.next();
        return predicate;
    }

    /** Takes the expressions that LLVM has dropped since version 15, too. */
    private Constant parseExpression(IrOpcode opcode) {
        lexer.next();
        int flags = parseFlags();
        Detail detail = opcode == IrOpcode.ICMP || opcode == IrOpcode.FCMP ? parsePredicate(opcode) : null;
        if (lexer.accept(Keyword.INRANGE)) {
            lexer.skipParentheses();
        }
        lexer.expect(Token.OPEN_PARENTHESIS);
        if (opcode == IrOpcode.GETELEMENTPTR) {
            detail = new Detail.Indexing(types.parse());
            lexer.expect(Token.COMMA);
        }
        List<Value> operands = new ArrayList<>();
        do {
            lexer.accept(Keyword.INRANGE);
            operands.add(parseTypedConstant());
        } while (lexer.accept(Token.COMMA));
        IrType castType = null;
        if (opcode.isCast()) {
            lexer.expect(Keyword.TO);
            castType = types.parse();
        }
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return ConstantExpressions.make(opcode, operands.toArray(new Value[0]), flags, detail, castType);
    }
}
