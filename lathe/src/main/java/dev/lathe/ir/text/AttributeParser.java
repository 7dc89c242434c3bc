package dev.lathe.ir.text;

import dev.lathe.ir.AttributeNames;
import dev.lathe.ir.AttributeUpgrade;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Attributes.Attribute;
import dev.lathe.ir.ConventionNames;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Parses attributes and calling conventions. A module repeats a few hundred lists of attributes many thousand times, so
 * a list is first only skipped, and looked up by its spelling.
 */
final class AttributeParser {
    private final ModuleScope module;
    private final Lexer lexer;
    private final TypeParser types;

    AttributeParser(ModuleScope module, Lexer lexer, TypeParser types) {
        this.module = module;
        this.lexer = lexer;
        this.types = types;
    }

    String parseConvention() {
        if (lexer.word.isConvention) {
            String convention = lexer.word.spelling;
            lexer.next();
            return convention;
        }
        if (lexer.accept(Keyword.CC)) {
            return ConventionNames.of(lexer.count());
        }
        if (lexer.token == Token.WORD && lexer.word.spelling.isEmpty() && isNumberedConvention(lexer.text())) {
            String convention = ConventionNames.of(Long.parseLong(lexer.text().substring(2)));
            lexer.next();
            return convention;
        }
        return Signature.C_CONVENTION;
    }

    private static boolean isNumberedConvention(String word) {
        return word.startsWith("cc") && word.matches("cc[0-9]{1,4}");
    }

    /** Of a parameter or a result. */
    Attributes parseOfValue() {
        return atAttribute(false) ? parseList(false) : Attributes.NONE;
    }

    /** Of a function or a call. */
    Attributes parseOfFunction() {
        return atAttribute(true) ? parseList(true) : Attributes.NONE;
    }

    private boolean atAttribute(boolean ofFunction) {
        return lexer.word.isAttribute
                || lexer.token == Token.STRING
                || (ofFunction && lexer.token == Token.HASH && lexer.name.isNumber());
    }

    private Attributes parseList(boolean ofFunction) {
        int start = lexer.start;
        long hash = 0;
        while (atAttribute(ofFunction)) {
            hash = hash * 31 + skipAttribute();
        }
        int end = lexer.previousEnd;
        int slot = (Long.hashCode(hash) * 31 + end - start) & (module.spelledAttributes.length - 1);
        ModuleScope.SpelledAttributes known = module.spelledAttributes[slot];
        byte[] bytes = lexer.source.bytes;
        if (known != null
                && known.ofFunction() == ofFunction
                && Arrays.equals(bytes, start, end, bytes, known.start(), known.end())) {
            return known.attributes();
        }
        lexer.moveTo(start);
        List<Attribute> list = new ArrayList<>();
        while (atAttribute(ofFunction)) {
            parseInto(list);
        }
        Attributes attributes = ofFunction ? AttributeUpgrade.ofFunction(list) : AttributeUpgrade.ofValue(list);
        module.spelledAttributes[slot] = new ModuleScope.SpelledAttributes(start, end, ofFunction, attributes);
        return attributes;
    }

    /** Gives a hash of what it skips. */
    private long skipAttribute() {
        boolean isAlign = lexer.at(Keyword.ALIGN);
        boolean isWord = lexer.token == Token.WORD;
        long hash = lexer.token == Token.STRING ? 0 : lexer.name.key;
        lexer.next();
        if (isWord && lexer.token == Token.OPEN_PARENTHESIS) {
            int from = lexer.start;
            lexer.skipParentheses();
            for (int at = from; at < lexer.previousEnd; at++) {
                hash = hash * 31 + lexer.source.bytes[at];
            }
        } else if (lexer.accept(Token.EQUALS)) {
            lexer.next();
        } else if (isAlign) {
            hash += lexer.count();
        }
        return hash;
    }

    /** Parses what stands in the braces of {@code attributes #N = { ... }}. */
    List<Attribute> parseGroup() {
        lexer.expect(Token.OPEN_BRACE);
        List<Attribute> list = new ArrayList<>();
        while (!lexer.accept(Token.CLOSE_BRACE)) {
            if (!atAttribute(false)) {
                throw lexer.expected("an attribute");
            }
            parseInto(list);
        }
        return list;
    }

    private void parseInto(List<Attribute> list) {
        if (lexer.token == Token.HASH) {
            // LLVM takes a group that is never defined as empty.
            list.addAll(Objects.requireNonNullElse(module.attributeGroups.get(lexer.name), List.of()));
            lexer.next();
        } else if (lexer.token == Token.STRING) {
            String name = lexer.string();
            list.add(new Attribute(name, lexer.accept(Token.EQUALS) ? lexer.string() : "", null, true));
        } else {
            list.add(parseBare());
        }
    }

    private Attribute parseBare() {
        String name = lexer.word.spelling;
        lexer.next();
        if (AttributeNames.takesType(name)) {
            lexer.expect(Token.OPEN_PARENTHESIS);
            IrType type = types.parse();
            lexer.expect(Token.CLOSE_PARENTHESIS);
            return new Attribute(name, "", type, false);
        }
        if (AttributeNames.takesNumber(name)) {
            boolean bracketed = !lexer.accept(Token.EQUALS) && lexer.accept(Token.OPEN_PARENTHESIS);
            long number = name.startsWith("align") ? lexer.alignment() : lexer.count();
            if (bracketed) {
                lexer.expect(Token.CLOSE_PARENTHESIS);
            }
            return new Attribute(name, Long.toString(number), null, false);
        }
        if (lexer.token != Token.OPEN_PARENTHESIS) {
            return new Attribute(name, "", null, false);
        }
        int from = lexer.start + 1;
        lexer.skipParentheses();
        return new Attribute(name, lexer.text(from, lexer.previousEnd - 1).strip(), null, false);
    }
}
