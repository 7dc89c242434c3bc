package dev.lathe.cli;

import dev.lathe.pipeline.Progress;
import java.io.Console;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one line on a terminal up to date while a long compilation runs, and erases it afterwards. A short one pays only
 * for a sleeping thread: it is not even asked whether there is a terminal.
 */
final class ProgressLine implements Runnable {
    private static final long PATIENCE_MILLISECONDS = 2000;
    private static final long REFRESH_MILLISECONDS = 200;
    private static final String ERASE_LINE = "\r\033[K";

    /** A line that wraps could not be erased. */
    private static final int LONGEST_NAME = 32;

    private final String input;
    private final Progress progress;
    private boolean isFinished;

    /** Null until the line is shown. */
    private @Nullable PrintWriter terminal;

    private ProgressLine(String input, Progress progress) {
        this.input = input;
        this.progress = progress;
    }

    /** Nothing is ever shown unless {@code err} is the process's own. */
    static ProgressLine start(String input, Progress progress, PrintStream err) {
        ProgressLine line = new ProgressLine(input, progress);
        if (err.equals(System.err)) {
            Thread thread = new Thread(line, "lathe-progress");
            thread.setDaemon(true);
            thread.start();
        }
        return line;
    }

    @Override
    public synchronized void run() {
        try {
            pause(PATIENCE_MILLISECONDS);
            terminal = isFinished ? null : findTerminal();
            while (terminal != null && !isFinished) {
                terminal.append(ERASE_LINE + "lathe: " + shortName() + ": " + progress.describe())
                        .flush();
                pause(REFRESH_MILLISECONDS);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends early if the compilation does. */
    private void pause(long milliseconds) throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(milliseconds);
        while (!isFinished && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
    }

    /** Leaves the terminal as it was, so that whatever is printed next starts on a clean line. */
    synchronized void finish() {
        isFinished = true;
        notifyAll();
        if (terminal != null) {
            terminal.append(ERASE_LINE).flush();
            terminal = null;
        }
    }

    private String shortName() {
        String name = new File(input).getName().replaceAll("\\p{Cntrl}", "?");
        return name.length() <= LONGEST_NAME ? name : name.substring(0, LONGEST_NAME - 3) + "...";
    }

    /** Java can tell only whether input and output both are a terminal. Linux also tells where errors go. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 there is again no console without a terminal.
    private static @Nullable PrintWriter findTerminal() {
        if ("dumb".equals(System.getenv("TERM"))) {
            return null;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            boolean isTerminal = device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
            return isTerminal ? new PrintWriter(System.err, false, System.err.charset()) : null;
        } catch (IOException _) {
            Console console = System.console();
            return console != null && console.isTerminal() ? console.writer() : null;
        }
    }
}
