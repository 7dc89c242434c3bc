package dev.lathe.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InternalFaultException;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadException;
import dev.lathe.jit.LoadedModule;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** {@code lathe run [FLAGS] FILE [ARGS...]}: loads a module into this process and runs its {@code main}. */
@SuppressWarnings("restricted")
final class RunCommand {
    private static final String USAGE =
            "usage: lathe run [-O0..-O3] [-mcpu=NAME] [-mattr=LIST] [-load=LIBRARY]... [-gdb] [-perf-map] FILE [ARGS...]";
    private static final long STACK_BYTES = 1L << 30;

    private Compiler compiler = Compiler.create();
    private final List<String> libraries = new ArrayList<>();

    private boolean showsGdb;
    private boolean writesPerfMap;

    private RunCommand() {}

    /** Returns only if the program could not be started; otherwise the process ends through C's {@code exit}. */
    static int run(List<String> arguments, PrintStream errors) {
        RunCommand command = new RunCommand();
        int file = 0;
        while (file < arguments.size() && arguments.get(file).startsWith("-") && command.accept(arguments.get(file))) {
            file++;
        }
        if (file == arguments.size() || arguments.get(file).matches("-.+")) {
            errors.println((file < arguments.size() ? "lathe: error: unknown flag '" + arguments.get(file) + "'\n" : "")
                    + USAGE);
            return Main.BAD_INPUT;
        }
        List<String> programArguments = arguments.subList(file, arguments.size());
        // Constructors run on the same thread as main, so that they share its thread-local data.
        FutureTask<Integer> program = new FutureTask<>(() -> command.start(programArguments, errors));
        new Thread(null, program, "main program", STACK_BYTES).start();
        try {
            return program.get();
        } catch (InterruptedException | ExecutionException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private boolean accept(String flag) {
        String plain = flag.startsWith("--") ? flag.substring(1) : flag;
        String value = plain.substring(plain.indexOf('=') + 1);
        if (plain.matches("-O=?[0-3]")) {
            compiler = compiler.withOptimizationLevel(plain.charAt(plain.length() - 1) - '0');
        } else if (plain.startsWith("-mcpu=")) {
            compiler = compiler.withProcessor(value);
        } else if (plain.startsWith("-mattr=")) {
            compiler = compiler.withFeatures(value);
        } else if (plain.equals("-verify-machineinstrs")) {
            compiler = compiler.withVerification(true);
        } else if (plain.startsWith("-load=")) {
            libraries.add(value);
        } else if (plain.equals("-gdb")) {
            showsGdb = true;
        } else if (plain.equals("-perf-map")) {
            writesPerfMap = true;
        } else {
            return false;
        }
        return true;
    }

    private int start(List<String> arguments, PrintStream errors) {
        String file = arguments.getFirst();
        try {
            Jit jit = Jit.of(compiler);
            jit = showsGdb ? jit.withGdb() : jit;
            jit = writesPerfMap ? jit.withPerfMap() : jit;
            for (String library : libraries) {
                jit = jit.withLibrary(library);
            }
            LoadedModule module = jit.load(
                    file.equals("-") ? Input.ofBytes("<stdin>", System.in.readAllBytes()) : Input.of(Path.of(file)));
            return exit(callMain(module.function("main"), arguments));
        } catch (CompileException failure) {
            errors.println(failure.getMessage());
            return failure instanceof InternalFaultException ? Main.INTERNAL_FAULT : Main.BAD_INPUT;
        } catch (IOException failure) {
            errors.println("lathe: error: cannot read '" + file + "'");
            return Main.BAD_INPUT;
        } catch (LoadException | IllegalArgumentException failure) {
            errors.println(file + ": error: " + failure.getMessage());
            return Main.BAD_INPUT;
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
            throw new IllegalArgumentException("'main' must take (), (i32), (i32, ptr) or (i32, ptr, ptr)");
        }
        return invoke(main, List.of(arguments.size(), vector, environment).subList(0, count)) instanceof Number status
                ? status.intValue()
                : 0;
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
