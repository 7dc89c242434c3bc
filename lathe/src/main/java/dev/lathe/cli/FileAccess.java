package dev.lathe.cli;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;

/** Reads inputs and writes outputs. A file is replaced in one step, so nobody ever sees a part of an output. */
final class FileAccess {
    private final InputStream in;
    private final OutputStream out;

    FileAccess(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    byte[] read(String name) throws UsageException {
        try {
            if (name.equals(CommandLine.STANDARD_STREAM)) {
                return in.readAllBytes();
            }
            try (InputStream stream = new FileInputStream(name)) {
                return readWhole(stream, new File(name).length());
            }
        } catch (IOException failure) {
            throw new UsageException("cannot read '" + name + "': " + reasonOf(failure));
        }
    }

    /** Reads in pieces, since the JDK passes each piece through a native buffer of its size. */
    private static byte[] readWhole(InputStream stream, long length) throws IOException {
        if (length >= Integer.MAX_VALUE - Long.BYTES) {
            throw new IOException("the file is larger than 2 GB");
        }
        if (length == 0) {
            return new BufferedInputStream(stream).readAllBytes();
        }
        byte[] bytes = new byte[(int) length];
        int filled = 0;
        while (filled < bytes.length) {
            int count = stream.read(bytes, filled, Math.min(bytes.length - filled, 1 << 16));
            if (count < 0) {
                return Arrays.copyOf(bytes, filled);
            }
            filled += count;
        }
        return bytes;
    }

    void write(String name, byte[] bytes) throws UsageException {
        try {
            if (name.equals(CommandLine.STANDARD_STREAM) || name.equals("/dev/stdout")) {
                out.write(bytes);
                out.flush();
                return;
            }
            File file = new File(name);
            if (isSpecial(name)) {
                writeInPlace(file, bytes);
            } else {
                replace(file.getCanonicalFile(), bytes);
            }
        } catch (IOException failure) {
            throw new UsageException("cannot write '" + name + "': " + reasonOf(failure));
        }
    }

    private static void writeInPlace(File file, byte[] bytes) throws IOException {
        try (OutputStream stream = new FileOutputStream(file)) {
            stream.write(bytes);
        }
    }

    private static void replace(File file, byte[] bytes) throws IOException {
        File temporary;
        do {
            temporary = new File(file.getParentFile(), ".lathe-" + Long.toHexString(System.nanoTime()) + ".tmp");
        } while (!temporary.createNewFile());
        try {
            writeInPlace(temporary, bytes);
            Files.move(temporary.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary.toPath());
        }
    }

    /** Whether a name means a device, a pipe or an open descriptor, which renaming another file would not reach. */
    private static boolean isSpecial(String name) {
        File file = new File(name);
        return name.isEmpty()
                || name.startsWith("/dev/std")
                || name.startsWith("/dev/fd/")
                || name.startsWith("/proc/")
                || (file.exists() && !file.isFile());
    }

    /** The same for all names of one ordinary file, whether or not it exists yet. It is empty for anything else. */
    static String identityOf(String name) {
        try {
            return name.equals(CommandLine.STANDARD_STREAM) || isSpecial(name) ? "" : new File(name).getCanonicalPath();
        } catch (IOException _) {
            return "";
        }
    }

    /** What diagnostics call an input. */
    static String displayName(String input) {
        return input.equals(CommandLine.STANDARD_STREAM) ? "<stdin>" : input;
    }

    /** The JDK says {@code name (reason)}, and the name may be that of the temporary file. */
    private static String reasonOf(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        int open = message.lastIndexOf(" (");
        return open >= 0 && message.endsWith(")") ? message.substring(open + 2, message.length() - 1) : message;
    }
}
