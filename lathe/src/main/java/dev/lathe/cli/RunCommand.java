package dev.lathe.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadException;
import dev.lathe.jit.LoadedModule;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** {@code lathe run [FLAG...] FILE [ARGUMENT...]}: loads a module into this process and runs its {@code main}. */
@SuppressWarnings("restricted")
final class RunCommand {
    private static final long STACK_BYTES = 1L << 30;

    private final CommandLine line;
    private final FileAccess files;
    private final PrintStream err;

    RunCommand(CommandLine line, FileAccess files, PrintStream err) {
        this.line = line;
        this.files = files;
        this.err = err;
    }

    /** Returns only if the program could not be started; otherwise the process ends through C's {@code exit}. */
    int run() throws UsageException {
        if (line.operands().isEmpty()) {
            throw new UsageException("run needs a file; 'lathe run --help' says more");
        }
        String file = line.operands().getFirst();
        // Constructors run on the same thread as main, so that they share its thread-local data.
        FutureTask<Integer> program = new FutureTask<>(() -> start(file));
        new Thread(null, program, "main program", STACK_BYTES).start();
        try {
            return program.get();
        } catch (InterruptedException | ExecutionException failure) {
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            return new Failures(line, err).report(cause, FileAccess.displayName(file));
        }
    }

    private int start(String file) throws UsageException {
        Input input = Input.ofBytes(FileAccess.displayName(file), files.read(file));
        try {
            return exit(callMain(mainOf(jit().load(input)), line.operands()));
        } catch (LoadException failure) {
            throw new InvalidInputException(null, String.valueOf(failure.getMessage()));
        }
    }

    private Jit jit() {
        Jit jit = Jit.of(Compiler.create()
                .withOptimizationLevel(line.optimizationLevel())
                .withProcessor(line.value(Flag.PROCESSOR))
                .withFeatures(line.features())
                .withVerification(line.isSet(Flag.VERIFY)));
        jit = line.isSet(Flag.GDB) ? jit.withGdb() : jit;
        jit = line.isSet(Flag.PERF_MAP) ? jit.withPerfMap() : jit;
        for (String library : line.all(Flag.LOAD)) {
            jit = jit.withLibrary(library);
        }
        return jit;
    }

    private static MethodHandle mainOf(LoadedModule module) {
        try {
            return module.function("main");
        } catch (IllegalArgumentException failure) {
            throw new InvalidInputException(null, String.valueOf(failure.getMessage()));
        }
    }

    private static int callMain(MethodHandle main, List<String> arguments) {
        Arena arena = Arena.global();
        MemorySegment vector = arena.allocate(ADDRESS, arguments.size() + 1L);
        for (int index = 0; index < arguments.size(); index++) {
            vector.setAtIndex(ADDRESS, index, arena.allocateFrom(arguments.get(index)));
        }
        MemorySegment environment =
                inC("environ").reinterpret(ADDRESS.byteSize()).get(ADDRESS, 0);
        List<Class<?>> types = List.of(int.class, MemorySegment.class, MemorySegment.class);
        int count = main.type().parameterCount();
        if (count > types.size() || !main.type().parameterList().equals(types.subList(0, count))) {
            throw new InvalidInputException(null, "'main' must take (), (i32), (i32, ptr) or (i32, ptr, ptr)");
        }
        Object result =
                invoke(main, List.of(arguments.size(), vector, environment).subList(0, count));
        return result instanceof Number status ? status.intValue() : 0;
    }

    /** C's own {@code exit} runs the {@code atexit} routines and destructors, and flushes C's streams. */
    private static int exit(int status) {
        invoke(Linker.nativeLinker().downcallHandle(inC("exit"), FunctionDescriptor.ofVoid(JAVA_INT)), List.of(status));
        return status;
    }

    private static MemorySegment inC(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    private static @Nullable Object invoke(MethodHandle handle, List<?> arguments) {
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
