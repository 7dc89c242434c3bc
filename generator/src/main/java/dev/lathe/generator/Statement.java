package dev.lathe.generator;

/** One statement of a description, with its continuation lines joined and its family's variables filled in. */
record Statement(String file, int line, String keyword, String text) {
    DescriptionException error(String reason) {
        return new DescriptionException(file, line, reason);
    }
}
