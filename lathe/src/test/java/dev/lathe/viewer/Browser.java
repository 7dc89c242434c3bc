package dev.lathe.viewer;

import dev.lathe.testing.Commands;
import dev.lathe.testing.Scratch;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Opens a page in headless Chromium, and runs a script in it. */
final class Browser {
    /** What a script may call. Its own exception, or one of the page's, becomes the answer. */
    private static final String HARNESS = """
            <script>
            const all = selector => [...document.querySelectorAll(selector)];
            const inStep = (step, selector) => all(`[data-step="${step}"] ${selector}`);
            const withText = (nodes, text) => nodes.find(node => node.textContent.includes(text));
            const click = node => node.dispatchEvent(new MouseEvent("click", {bubbles: true}));
            const isLit = node => getComputedStyle(node).backgroundColor !== "rgba(0, 0, 0, 0)";
            const litLines = step => inStep(step, ".line").filter(isLit).map(line => line.innerText.trim().replace(/\\s+/g, " "));
            const answers = [];
            const say = (topic, ...facts) => answers.push(`${topic}: ${facts.flat().join(" | ")}`);
            try { probe(); } catch (error) { say("error", error.stack); }
            document.body.textContent = "ANSWER" + encodeURIComponent([...pageErrors, ...answers].join("\\n")) + " ";
            </script>
            """;

    private static final String ERROR_COLLECTOR =
            "<script>const pageErrors = []; onerror = message => pageErrors.push(`error: ${message}`);</script>";

    private Browser() {}

    /** The lines that the script has given to {@code say(topic, facts...)}. */
    static List<String> ask(Path page, String script) throws IOException {
        try (Scratch scratch = new Scratch()) {
            String html = Files.readString(page).replace("<title>", ERROR_COLLECTOR + "<title>");
            Path probed = Files.writeString(
                    scratch.file("probed.html"), html + "<script>function probe() {" + script + "}</script>" + HARNESS);
            List<Object> command = new ArrayList<>(Commands.split("chromium --headless --disable-gpu --disable-quic"
                    + " --no-first-run --disable-background-networking --disable-component-update --disable-sync"
                    + " --window-size=1600,1000 --dump-dom"));
            if (System.getProperty("user.name").equals("root")) {
                // Chromium refuses to start as root with its sandbox.
                command.add("--no-sandbox");
            }
            command.add("--user-data-dir=" + scratch.file("profile"));
            command.add(probed.toUri());
            String dom = Commands.tool(command.toArray());
            int start = dom.lastIndexOf("ANSWER") + "ANSWER".length();
            String answer = dom.substring(start, dom.indexOf(' ', start));
            return URLDecoder.decode(answer, StandardCharsets.UTF_8).lines().toList();
        }
    }
}
