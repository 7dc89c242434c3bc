package dev.lathe;

import dev.lathe.diagnostic.CompileException;
import java.util.concurrent.Executor;

/**
 * Compiles modules. A compiler is immutable, and any number of threads may use one at once. It prints nothing: a
 * failure is a {@link CompileException}. If the calling thread is interrupted, the compilation ends in a {@link
 * java.util.concurrent.CancellationException}, and the thread stays interrupted.
 *
 * {@snippet :
 * byte[] object = Compiler.create().withOptimizationLevel(1).toObject(Input.of(Path.of("hello.ll")));
 * }
 */
public sealed interface Compiler permits ConfiguredCompiler {
    /** {@return a compiler at level 2 that makes position-independent code for the target that each module names} */
    static Compiler create() {
        return ConfiguredCompiler.DEFAULT;
    }

    /** {@return a copy that optimizes at a level from 0 to 3} */
    Compiler withOptimizationLevel(int level);

    /** {@return a copy for a target, such as {@code x86_64-linux-gnu}, whatever a module names} */
    Compiler withTarget(String triple);

    /** {@return a copy for a processor, as {@code -mcpu} names it; {@code native} is this computer's} A function that names its own keeps it. */
    Compiler withProcessor(String processor);

    /** {@return a copy with features turned on or off, as in {@code +avx2,-fma}} Unknown ones are ignored. */
    Compiler withFeatures(String features);

    /** {@return a copy whose code can be loaded at any address, or only at a fixed one} */
    Compiler withPositionIndependence(boolean positionIndependent);

    /** {@return a copy that keeps a frame pointer in every function, or only where it must} A function may say otherwise. */
    Compiler withFramePointers(boolean keeps);

    /** {@return a copy that checks its own work after every pass, at several times the cost, or does not} */
    Compiler withVerification(boolean verifies);

    /** {@return a copy that works on at most so many threads} The default is one for each core. */
    Compiler withThreads(int threads);

    /** {@return a copy that takes its further threads from an executor} The calling thread always works too. */
    Compiler withExecutor(Executor executor);

    /** {@return the bytes of a relocatable object file} */
    byte[] toObject(Input input);

    /**
     * {@return the bytes of a code object, which AMD's runtime loads with no linker in between}
     *
     * @throws dev.lathe.diagnostic.UnsupportedInputException unless the target is AMDGPU
     */
    byte[] toCodeObject(Input input);

    /** {@return assembly text} */
    String toAssembly(Input input);
}
