package dev.lathe.jit;

import dev.lathe.Compiler;
import dev.lathe.object.Image;
import dev.lathe.object.ImageSection;
import dev.lathe.object.Section;
import dev.lathe.object.elf.ElfWriter;
import dev.lathe.object.elf.SharedObjectWriter;
import dev.lathe.object.memory.ImageLayout;
import dev.lathe.pipeline.Compilation;
import dev.lathe.pipeline.Host;
import dev.lathe.pipeline.Inputs;
import dev.lathe.pipeline.Report;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.SettingsSource;
import dev.lathe.pipeline.Targets;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Shows loaded code to gdb, through its interface for JITs: a list of object files in memory, and a function that is
 * called after each change, on which gdb keeps a breakpoint.
 *
 * <p>gdb finds the two by their names among the process's libraries, and a JVM has neither. So the first use loads a
 * library that has nothing else, from a file in memory. The list belongs to the process, and a lock guards it.
 */
final class GdbInterface {
    private static final String NOTIFY = "__jit_debug_register_code";
    private static final String DESCRIPTOR = "__jit_debug_descriptor";

    private static final String LIBRARY = """
            @__jit_debug_descriptor = global { i32, i32, ptr, ptr } { i32 1, i32 0, ptr null, ptr null }
            define void @__jit_debug_register_code() nounwind { ret void }
            """;

    // The descriptor has a version and an action in its first word; the rest, and an entry, are words.
    private static final int ACTION = Integer.BYTES;
    private static final int CHANGED = Long.BYTES;
    private static final int FIRST = 2 * Long.BYTES;

    private static final int NEXT = 0;
    private static final int PREVIOUS = Long.BYTES;
    private static final int FILE = 2 * Long.BYTES;
    private static final int FILE_SIZE = 3 * Long.BYTES;
    private static final int ENTRY_SIZE = 4 * Long.BYTES;
    private static final int REGISTERS = 1;
    private static final int UNREGISTERS = 2;

    // Of an ELF64 file.
    private static final int SECTION_HEADERS = 0x28;
    private static final int SECTION_HEADER_SIZE = 64;
    private static final int SECTION_FLAGS = 8;
    private static final int SECTION_ADDRESS = 16;

    private static final class Shared {
        static final GdbInterface INSTANCE = new GdbInterface();
    }

    /** 0 if the library cannot be loaded. */
    private final long library = load();

    private GdbInterface() {}

    private static long load() {
        try (Arena arena = Arena.ofConfined()) {
            int closeOnExec = 1;
            int file =
                    (int) Natives.call(Natives.inC("memfd_create"), Natives.cString(arena, "lathe-gdb"), closeOnExec);
            // gdb opens it by the name that it was loaded under, so that must mean the same in another process.
            String path = "/proc/" + ProcessHandle.current().pid() + "/fd/" + file;
            Files.write(Path.of(path), SharedObjectWriter.write(compileLibrary(), Pages.SIZE));
            return Natives.openLibrary(path);
        } catch (IOException unwritable) {
            return 0;
        }
    }

    private static Image compileLibrary() {
        Settings settings = ((SettingsSource) Compiler.create()).settings(Settings.Format.OBJECT, true);
        Settings.Machine host = new Settings.Machine(Objects.requireNonNull(Host.triple()), "", "", "");
        byte[] text = LIBRARY.getBytes(StandardCharsets.UTF_8);
        return Compilation.image(
                Inputs.read("lathe-gdb", text, host), Targets.select(host, ""), settings, new Report());
    }

    /** Shows an image that lies at an address, until the resources are released. */
    static void show(ImageLayout layout, long base, Resources resources) {
        GdbInterface gdb = Shared.INSTANCE;
        if (gdb.library == 0) {
            throw new LoadException("cannot load the library by which gdb finds code");
        }
        MemorySegment file = resources.arena().allocateFrom(ValueLayout.JAVA_BYTE, objectFile(layout, base));
        MemorySegment entry = resources.arena().allocate(ENTRY_SIZE, Long.BYTES);
        entry.set(ValueLayout.JAVA_LONG, FILE, file.address());
        entry.set(ValueLayout.JAVA_LONG, FILE_SIZE, file.byteSize());
        gdb.add(entry.address());
        resources.onRelease(() -> gdb.remove(entry.address()));
    }

    /** The object file, in which each section that is loaded has its address. gdb applies the relocations itself. */
    private static byte[] objectFile(ImageLayout layout, long base) {
        ByteBuffer file =
                ByteBuffer.wrap(ElfWriter.write(layout.image()).toArray()).order(ByteOrder.LITTLE_ENDIAN);
        int header = (int) file.getLong(SECTION_HEADERS);
        for (ImageSection section : layout.image().sections()) {
            if (section.description().has(Section.ALLOCATE)) {
                do {
                    header += SECTION_HEADER_SIZE;
                } while ((file.getLong(header + SECTION_FLAGS) & Section.ALLOCATE) == 0);
                file.putLong(header + SECTION_ADDRESS, base + layout.offsetOf(section));
            }
        }
        return file.array();
    }

    private synchronized void add(long entry) {
        long descriptor = Natives.find(library, DESCRIPTOR);
        long first = read(descriptor + FIRST);
        write(entry + NEXT, first);
        if (first != 0) {
            write(first + PREVIOUS, entry);
        }
        write(descriptor + FIRST, entry);
        announce(descriptor, REGISTERS, entry);
    }

    private synchronized void remove(long entry) {
        long descriptor = Natives.find(library, DESCRIPTOR);
        long next = read(entry + NEXT);
        long previous = read(entry + PREVIOUS);
        write(previous != 0 ? previous + NEXT : descriptor + FIRST, next);
        if (next != 0) {
            write(next + PREVIOUS, previous);
        }
        announce(descriptor, UNREGISTERS, entry);
    }

    private void announce(long descriptor, int action, long entry) {
        Natives.at(descriptor + ACTION, Integer.BYTES).set(ValueLayout.JAVA_INT, 0, action);
        write(descriptor + CHANGED, entry);
        Natives.call(Natives.find(library, NOTIFY));
    }

    private static long read(long address) {
        return Natives.at(address, Long.BYTES).get(ValueLayout.JAVA_LONG, 0);
    }

    private static void write(long address, long value) {
        Natives.at(address, Long.BYTES).set(ValueLayout.JAVA_LONG, 0, value);
    }
}
