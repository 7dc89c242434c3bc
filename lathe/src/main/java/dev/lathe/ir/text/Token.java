package dev.lathe.ir.text;

/** The kinds of token. */
enum Token {
    END("the end of the file"),
    /** A keyword or another bare word. */
    WORD("a keyword"),
    /** {@code name:}, which starts a block or names a field. */
    LABEL("a label"),
    LOCAL("a local name"),
    GLOBAL("a global name"),
    COMDAT("a comdat name"),
    /** {@code !name} or {@code !12}. */
    METADATA("a metadata name"),
    /** {@code #12} or {@code #dbg_value}. */
    HASH("an attribute group"),
    /** {@code ^12}, of a link-time summary. */
    SUMMARY("a summary entry"),
    INTEGER("an integer"),
    /** Decimal, or hexadecimal bits. */
    FLOAT("a floating-point number"),
    STRING("a string"),
    EXCLAMATION("'!'"),
    EQUALS("'='"),
    COMMA("','"),
    STAR("'*'"),
    BAR("'|'"),
    COLON("':'"),
    ELLIPSIS("'...'"),
    OPEN_PARENTHESIS("'('"),
    CLOSE_PARENTHESIS("')'"),
    OPEN_BRACKET("'['"),
    CLOSE_BRACKET("']'"),
    OPEN_BRACE("'{'"),
    CLOSE_BRACE("'}'"),
    LESS("'<'"),
    GREATER("'>'");

    final String description;

    Token(String description) {
        this.description = description;
    }
}
