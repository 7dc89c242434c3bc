package dev.lathe.conformance.gpu;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.testing.Commands;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A routine of CLBlast, which must give the results of llc's build. Its inputs are small whole
 * numbers, so that it makes no difference which products a compiler fuses with sums.
 *
 * @param referee loads llc's build
 */
public record ClblastRoutine(
        String name,
        String program,
        List<String> definitions,
        List<KernelLaunch> launches,
        BiFunction<Gpu, byte[], Device> referee)
        implements KernelModule {
    /** Makes Xgemm use shared memory, vectors, and 16 sums in each thread. */
    private static final String TUNED = "MWG=32 NWG=32 KWG=16 KWI=2 VWM=4 VWN=2 SA=1 SB=1";

    /** The function in libclc adds an offset that it looks for where AMD's runtime puts the number of groups. */
    private static final String GLOBAL_ID =
            "#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))\n";

    /** Xaxpy, Xdot and Xgemm in single and in double precision. */
    public static List<ClblastRoutine> all() {
        ClblastSources sources = new ClblastSources();
        List<ClblastRoutine> routines = new ArrayList<>();
        for (int precision : List.of(32, 64)) {
            Maker maker = new Maker(sources, precision, Gpu::simulator);
            routines.add(maker.routine(
                    "Xaxpy",
                    "",
                    maker.launch("Xaxpy", 2, 1, "i32=300 real=3 real[610]<100 i32=5 i32=2 real[310]<100 i32=7 i32=1"),
                    maker.launch("XaxpyFastest", 2, 1, "i32=128 real=-2 real[128]<100 real[128]<100")));
            routines.add(maker.routine(
                    "Xdot",
                    "",
                    maker.launch(
                            "Xdot", 3, 1, "i32=500 real[510]<50 i32=3 i32=1 real[1010]<50 i32=1 i32=2 real[3]=0 i32=0"),
                    maker.launch("XdotEpilogue", 1, 1, "real[128]<1000 real[4]=0 i32=2")));
            String matrices = "real=2 real=3 real[2048]<20 real[2048]<20 real[4096]<20 i32=0 i32=0";
            routines.add(maker.routine("Xgemm", "", maker.launch("Xgemm", 2, 3, "i32=16 i32=24 i32=16 " + matrices)));
            routines.add(
                    maker.routine("Xgemm", TUNED, maker.launch("Xgemm", 2, 1, "i32=64 i32=32 i32=32 " + matrices)));
        }
        return routines;
    }

    /** The same routines at sizes that are worth timing, and that only hardware can run. */
    static List<ClblastRoutine> large(BiFunction<Gpu, byte[], Device> hardware) {
        ClblastSources sources = new ClblastSources();
        int length = 1 << 24;
        int side = 1 << 11;
        String vector = "real[%d]<50 i32=0 i32=1".formatted(length);
        String axpy = "i32=%d real=3 %s %s".formatted(length, vector, vector);
        String dot = "i32=%d %s %s real[2048]=0 i32=0".formatted(length, vector, vector);
        String gemm = "i32=%1$d i32=%1$d i32=%1$d real=2 real=3 %2$s %2$s %2$s i32=0 i32=0"
                .formatted(side, "real[" + side * side + "]<20");
        List<ClblastRoutine> routines = new ArrayList<>();
        for (int precision : List.of(32, 64)) {
            Maker maker = new Maker(sources, precision, hardware);
            routines.add(maker.routine("Xaxpy", "", maker.launch("Xaxpy", 8192, 1, axpy)));
            routines.add(maker.routine("Xdot", "", maker.launch("Xdot", 2048, 1, dot)));
            routines.add(maker.routine("Xgemm", "", maker.launch("Xgemm", side / 8, side / 8, gemm)));
            routines.add(maker.routine("Xgemm", TUNED, maker.launch("Xgemm", side / 32, side / 32, gemm)));
        }
        return routines;
    }

    private record Maker(ClblastSources sources, int precision, BiFunction<Gpu, byte[], Device> referee) {
        ClblastRoutine routine(String kernel, String tuning, KernelLaunch... launches) {
            return new ClblastRoutine(
                    kernel + precision + (tuning.isEmpty() ? "" : "-tuned"),
                    GLOBAL_ID + sources.programOf(kernel),
                    Commands.split("PRECISION=" + precision + " " + tuning),
                    List.of(launches),
                    referee);
        }

        KernelLaunch launch(String kernel, int groupsX, int groupsY, String arguments) {
            return new KernelLaunch(
                    kernel,
                    new GridSize(groupsX, groupsY, 1),
                    kernel.equals("Xgemm") ? new GridSize(8, 8, 1) : new GridSize(64, 1, 1),
                    0,
                    LaunchArguments.parse(arguments.replace("real", "f" + precision), precision));
        }
    }

    @Override
    public Path ir(Gpu gpu) {
        return ClblastSources.ir(name, program, definitions, gpu);
    }

    @Override
    public byte[] expected(Gpu gpu) {
        Device reference = referee.apply(gpu, Backend.LLC.compile(gpu, ir(gpu)));
        ByteArrayOutputStream buffers = new ByteArrayOutputStream();
        launches.forEach(launch -> reference.run(launch).buffers().forEach(buffers::writeBytes));
        return buffers.toByteArray();
    }

    @Override
    public String toString() {
        return name;
    }
}
