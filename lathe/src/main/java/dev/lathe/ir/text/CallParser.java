package dev.lathe.ir.text;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.support.FixedList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses {@code call}, {@code invoke} and {@code callbr}. */
final class CallParser {
    private final Lexer lexer;
    private final IrValueParser values;
    private final LocalScope locals;
    private final AttributeParser attributes;
    private final MetadataParser metadata;
    // Of the call that is being parsed.
    private final ArrayList<Value> operands = new ArrayList<>();
    private final ArrayList<Attributes> argumentAttributes = new ArrayList<>();

    CallParser(IrValueParser values, LocalScope locals, AttributeParser attributes, MetadataParser metadata) {
        this.lexer = values.lexer;
        this.values = values;
        this.locals = locals;
        this.attributes = attributes;
        this.metadata = metadata;
    }

    /** Parses a call from its {@code tail}, {@code musttail} or {@code notail} on. */
    IrInstruction parseMarkedCall() {
        Detail.TailKind tail = switch (lexer.word.keyword) {
            case TAIL -> Detail.TailKind.TAIL;
            case MUSTTAIL -> Detail.TailKind.MUSTTAIL;
            case NOTAIL -> Detail.TailKind.NOTAIL;
            default -> throw lexer.expected("an instruction");
        };
        lexer.next();
        if (lexer.word.opcode != IrOpcode.CALL) {
            throw lexer.expected("'call'");
        }
        lexer.next();
        return parse(IrOpcode.CALL, tail);
    }

    IrInstruction parse(IrOpcode opcode, Detail.TailKind tail) {
        int flags = values.parseFlags();
        String convention = attributes.parseConvention();
        Attributes resultAttributes = attributes.parseOfValue();
        PointerType calleeType =
                values.types.parseAddressSpace(values.module.layout().programAddressSpace());
        IrType written = values.types.parse();
        operands.clear();
        argumentAttributes.clear();
        int calleeOffset = lexer.start;
        String undeclared = acceptUndeclaredIntrinsic();
        operands.add(undeclared != null ? Constants.NULL : parseCallee(calleeType));
        parseArguments();
        FunctionType type = written instanceof FunctionType stated ? stated : typeOfArguments(written);
        Signature signature =
                new Signature(type, convention, attributes.parseOfFunction(), resultAttributes, argumentAttributes);
        if (undeclared != null) {
            operands.set(0, new IrFunction(undeclared, calleeType, signature, lexer.source, calleeOffset));
        }
        Detail detail = new Detail.Call(signature, tail, parseBundles());
        Value[] taken = new Value[operands.size()];
        for (int index = 0; index < taken.length; index++) {
            taken[index] = operands.get(index);
        }
        IrInstruction call = new IrInstruction(opcode, type.result(), taken, flags, detail);
        if (opcode != IrOpcode.CALL) {
            parseSuccessors(call);
        }
        return call;
    }

    /** An intrinsic needs no declaration: the call gives it its type. Such a one is not among the module's globals. */
    private @Nullable String acceptUndeclaredIntrinsic() {
        if (lexer.token != Token.GLOBAL || values.module.globals.get(lexer.name) != null) {
            return null;
        }
        String name = lexer.name.toString();
        return name.startsWith(IrFunction.INTRINSIC_PREFIX) && lexer.accept(Token.GLOBAL) ? name : null;
    }

    private Value parseCallee(IrType type) {
        return lexer.accept(Keyword.ASM) ? parseAssembly() : values.parse(type);
    }

    private Value parseAssembly() {
        boolean sideEffects = lexer.accept(Keyword.SIDEEFFECT);
        boolean alignsStack = lexer.accept(Keyword.ALIGNSTACK);
        boolean intelSyntax = lexer.accept(Keyword.INTELDIALECT);
        boolean unwinds = lexer.accept(Keyword.UNWIND);
        String text = lexer.string();
        lexer.expect(Token.COMMA);
        return new InlineAssembly(text, lexer.string(), sideEffects, alignsStack, intelSyntax, unwinds);
    }

    private void parseArguments() {
        lexer.expect(Token.OPEN_PARENTHESIS);
        if (lexer.token != Token.CLOSE_PARENTHESIS) {
            do {
                // A guaranteed tail call passes its caller's variable arguments on this way.
                if (lexer.accept(Token.ELLIPSIS)) {
                    break;
                }
                IrType type = values.types.parse();
                argumentAttributes.add(attributes.parseOfValue());
                operands.add(type == MarkerType.METADATA ? metadata.parse() : values.parse(type));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PARENTHESIS);
    }

    /** The type of a call that states only its result. Nearly always, the callee has that very type to share. */
    private FunctionType typeOfArguments(IrType result) {
        if (operands.get(0) instanceof IrFunction callee
                && fitsArguments(callee.signature().type(), result)) {
            return callee.signature().type();
        }
        List<IrType> parameters = new ArrayList<>(operands.size());
        for (int index = 1; index < operands.size(); index++) {
            parameters.add(operands.get(index).type());
        }
        return IrTypes.function(result, parameters, false);
    }

    private boolean fitsArguments(FunctionType type, IrType result) {
        FixedList<IrType> parameters = type.parameters();
        boolean fits =
                !type.variadic() && parameters.size() == operands.size() - 1 && IrTypes.areEqual(result, type.result());
        for (int index = 0; fits && index < parameters.size(); index++) {
            fits = IrTypes.areEqual(
                    parameters.get(index), operands.get(index + 1).type());
        }
        return fits;
    }

    private List<Detail.Bundle> parseBundles() {
        if (!lexer.accept(Token.OPEN_BRACKET)) {
            return List.of();
        }
        List<Detail.Bundle> bundles = new ArrayList<>();
        do {
            String tag = lexer.string();
            int first = operands.size();
            lexer.expect(Token.OPEN_PARENTHESIS);
            if (lexer.token != Token.CLOSE_PARENTHESIS) {
                do {
                    IrType type = values.types.parse();
                    operands.add(type == MarkerType.METADATA ? metadata.parse() : values.parse(type));
                } while (lexer.accept(Token.COMMA));
            }
            lexer.expect(Token.CLOSE_PARENTHESIS);
            bundles.add(new Detail.Bundle(tag, first, operands.size() - first));
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_BRACKET);
        return bundles;
    }

    private void parseSuccessors(IrInstruction call) {
        lexer.expect(Keyword.TO);
        List<IrBlock> successors = new ArrayList<>(2);
        successors.add(locals.useLabel());
        if (call.opcode() == IrOpcode.INVOKE) {
            lexer.expect(Keyword.UNWIND);
            successors.add(locals.useLabel());
        } else {
            locals.useLabels(successors);
        }
        call.setBlocks(successors.toArray(new IrBlock[0]));
    }
}
