package dev.lathe.conformance.gpu.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchResult;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The driver's library, with a context on its first GPU. After a kernel's fault, all that follows in it fails too. */
public final class CudaDriver implements AutoCloseable {
    /** There is no driver, or no GPU. */
    public static final class Unavailable extends Exception {
        private static final long serialVersionUID = 1;

        private Unavailable(String reason) {
            super(reason);
        }
    }

    public static final String LIBRARY = "libcuda.so.1";

    private static final int COMPUTE_CAPABILITY_MAJOR = 75;
    private static final int LIMIT_STACK_SIZE = 0;
    private static final int NAME_LENGTH = 256;

    /** The driver cannot work out the stack of a kernel that recurses or allocates. */
    private static final long STACK_BYTES = 8192;

    private final SymbolLookup library;
    private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();
    private final int device;
    private final long context;

    @SuppressWarnings("restricted")
    public CudaDriver(String libraryName) throws Unavailable {
        try {
            library = SymbolLookup.libraryLookup(libraryName, Arena.global());
        } catch (IllegalArgumentException missing) {
            throw new Unavailable(libraryName + " cannot be loaded");
        }
        try {
            call("cuInit", 0);
            device = (int) obtain("cuDeviceGet", 0);
        } catch (DeviceFault noDevice) {
            throw new Unavailable(Objects.requireNonNull(noDevice.getMessage()));
        }
        context = obtain("cuDevicePrimaryCtxRetain", device);
        call("cuCtxSetCurrent", context);
        call("cuCtxSetLimit", LIMIT_STACK_SIZE, STACK_BYTES);
    }

    public String deviceName() {
        MemorySegment name = Arena.ofAuto().allocate(NAME_LENGTH);
        call("cuDeviceGetName", name, NAME_LENGTH, device);
        return name.getString(0);
    }

    /** The 8 of {@code sm_80}. */
    public int generation() {
        return (int) obtain("cuDeviceGetAttribute", COMPUTE_CAPABILITY_MAJOR, device);
    }

    /** Has the driver compile a module of PTX, for use in this thread. Each launch will run so many times. */
    public CudaModule load(byte[] ptx, int runs) {
        call("cuCtxSetCurrent", context);
        MemorySegment text = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, Arrays.copyOf(ptx, ptx.length + 1));
        return new CudaModule(this, obtain("cuModuleLoadData", text), runs);
    }

    public LaunchResult runOnce(byte[] ptx, KernelLaunch launch) {
        try (CudaModule module = load(ptx, 1)) {
            return module.run(launch);
        }
    }

    /** Calls a function whose first parameter points to its result, of four bytes or eight. */
    long obtain(String function, Object... others) {
        MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);
        call(function, Stream.concat(Stream.of(result), Stream.of(others)).toArray());
        return result.get(JAVA_LONG, 0);
    }

    /** Calls a function that must succeed. The arguments' classes give its signature; a handle is a {@code long}. */
    void call(String function, Object... arguments) {
        int status = status(function, arguments);
        if (status != 0) {
            throw new DeviceFault(function + " failed with " + nameOfError(status));
        }
    }

    @SuppressWarnings("restricted")
    private String nameOfError(int status) {
        MemorySegment name = Arena.ofAuto().allocate(ADDRESS);
        return status("cuGetErrorName", status, name) == 0
                ? name.get(ADDRESS, 0).reinterpret(NAME_LENGTH).getString(0)
                : "error " + status;
    }

    /** Calls a function, and gives its status. */
    @SuppressWarnings("restricted")
    int status(String function, Object... arguments) {
        MethodHandle handle = functions.computeIfAbsent(function, _ -> {
            MemoryLayout[] parameters = Stream.of(arguments)
                    .map(argument ->
                            argument instanceof Integer ? JAVA_INT : argument instanceof Long ? JAVA_LONG : ADDRESS)
                    .toArray(MemoryLayout[]::new);
            return Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, parameters));
        });
        try {
            return (int) handle.invokeWithArguments(arguments);
        } catch (Throwable failure) {
            throw new IllegalStateException("cannot call " + function, failure);
        }
    }

    @Override
    public void close() {
        status("cuDevicePrimaryCtxRelease_v2", device);
    }
}
