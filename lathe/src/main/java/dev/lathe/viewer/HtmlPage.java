package dev.lathe.viewer;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** Joins journals, the style sheet and the scripts into one file that refers to no other. */
public final class HtmlPage {
    private static final List<String> SCRIPTS =
            List.of("highlights.js", "listing.js", "graph.js", "ranges.js", "page.js");

    private HtmlPage() {}

    public static byte[] of(List<Journal> journals) {
        StringBuilder page = new StringBuilder(resource("page.html"));
        page.append("<style>\n").append(resource("page.css")).append("</style>\n");
        page.append("<script type=\"application/json\" id=\"journals\">");
        page.append(Json.array(journals.stream().map(Journal::json).toList()));
        page.append("</script>\n");
        for (String script : SCRIPTS) {
            page.append("<script>\n").append(resource(script)).append("</script>\n");
        }
        return page.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    private static String resource(String name) {
        try (InputStream stream = Objects.requireNonNull(HtmlPage.class.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
