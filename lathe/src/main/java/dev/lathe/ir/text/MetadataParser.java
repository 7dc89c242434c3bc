package dev.lathe.ir.text;

import dev.lathe.ir.IrInstruction.MetadataAttachment;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.RecordCollector;
import java.util.ArrayList;
import java.util.List;

/** Parses metadata. All specialized nodes share one grammar here: a kind, and operands that may have names. */
final class MetadataParser {
    private static final String RECORD_PREFIX = "dbg_";

    private final IrValueParser values;
    private final Lexer lexer;

    MetadataParser(IrValueParser values) {
        this.values = values;
        this.lexer = values.lexer;
    }

    /** Parses {@code !kind !node}, and gives the earlier attachments followed by that one. */
    List<MetadataAttachment> parseAttachment(List<MetadataAttachment> earlier) {
        if (lexer.token != Token.METADATA || lexer.name.isNumber()) {
            throw lexer.expected("the name of a metadata attachment");
        }
        String known = Vocabulary.find(lexer.name).spelling;
        String kind = known.isEmpty() ? lexer.name.toString() : known;
        lexer.next();
        List<MetadataAttachment> only = parseNode().asOnlyAttachment(kind);
        if (earlier.isEmpty()) {
            return only;
        } else if (earlier.size() == 1) {
            return List.of(earlier.get(0), only.get(0));
        }
        List<MetadataAttachment> all = earlier instanceof ArrayList ? earlier : new ArrayList<>(earlier);
        all.add(only.get(0));
        return all;
    }

    /** A reference such as {@code !12}, or a node written in place. */
    TextNode parseNode() {
        if (lexer.token != Token.METADATA || !lexer.name.isNumber()) {
            return new TextNode(values.module, lexer.start, parseContent());
        }
        TextNode node = values.module.nodes.get(lexer.name);
        if (node == null) {
            throw lexer.error("use of undefined metadata '" + lexer.text() + "'");
        }
        lexer.next();
        return node;
    }

    TextNode.Content parseContent() {
        boolean distinct = lexer.accept(Keyword.DISTINCT);
        boolean specialized = lexer.token == Token.METADATA && !lexer.name.isNumber();
        String kind = specialized ? lexer.name.toString() : "";
        if (!specialized && lexer.token != Token.EXCLAMATION) {
            throw lexer.expected("a metadata node");
        }
        lexer.next();
        lexer.expect(specialized ? Token.OPEN_PARENTHESIS : Token.OPEN_BRACE);
        List<String> names = new ArrayList<>();
        List<Metadata> operands = parseOperands(specialized ? Token.CLOSE_PARENTHESIS : Token.CLOSE_BRACE, names);
        if (!names.isEmpty() && names.size() != operands.size()) {
            throw lexer.errorAt(lexer.previousEnd - 1, "either all fields of a node have names, or none");
        }
        return new TextNode.Content(distinct, kind, List.copyOf(names), operands);
    }

    private List<Metadata> parseOperands(Token closing, List<String> names) {
        lexer.enterNested();
        List<Metadata> operands = new ArrayList<>();
        if (lexer.token != closing) {
            do {
                if (closing == Token.CLOSE_PARENTHESIS && lexer.token == Token.LABEL) {
                    names.add(lexer.name.toString());
                    lexer.next();
                }
                operands.add(closing == Token.CLOSE_PARENTHESIS ? parseField() : parse());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(closing);
        lexer.leaveNested();
        return List.copyOf(operands);
    }

    /** An operand of a tuple, or an argument of type {@code metadata}. */
    Metadata parse() {
        if (lexer.accept(Keyword.NULL)) {
            return Metadata.Absent.NULL;
        } else if (lexer.token == Token.EXCLAMATION && lexer.isFollowedBy('"')) {
            lexer.next();
            return new Metadata.Text(lexer.string());
        } else if (lexer.token == Token.EXCLAMATION || lexer.token == Token.METADATA || lexer.at(Keyword.DISTINCT)) {
            return parseNode();
        }
        return new Metadata.Wrapped(values.parseTyped());
    }

    private Metadata parseField() {
        if (lexer.token == Token.STRING) {
            return new Metadata.Text(lexer.string());
        } else if (lexer.accept(Token.OPEN_BRACE)) {
            List<Metadata> operands = parseOperands(Token.CLOSE_BRACE, new ArrayList<>());
            return new TextNode(values.module, lexer.start, new TextNode.Content(false, "", List.of(), operands));
        } else if (!atSymbolic()) {
            return parse();
        }
        int from = lexer.start;
        do {
            if (!atSymbolic()) {
                throw lexer.expected("a flag");
            }
            lexer.next();
        } while (lexer.accept(Token.BAR));
        return new Metadata.Symbolic(lexer.text(from, lexer.previousEnd));
    }

    private boolean atSymbolic() {
        return lexer.token == Token.INTEGER
                || (lexer.token == Token.WORD
                        && lexer.word.type == null
                        && !lexer.at(Keyword.NULL)
                        && !lexer.at(Keyword.DISTINCT)
                        && !values.types.atOddInteger());
    }

    /** Parses a record such as {@code #dbg_value(i32 %x, !7, !DIExpression(), !9)}. */
    void parseDebugRecord(RecordCollector records) {
        String name = lexer.name.toString();
        if (!name.startsWith(RECORD_PREFIX)) {
            throw lexer.expected("an instruction");
        }
        lexer.next();
        lexer.expect(Token.OPEN_PARENTHESIS);
        List<Metadata> arguments = new ArrayList<>(4);
        do {
            arguments.add(parse());
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_PARENTHESIS);
        records.add(name.substring(RECORD_PREFIX.length()), arguments);
    }
}
