package dev.lathe.examples;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.builder.Access;
import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.Comparison;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.GpuBuilder;
import dev.lathe.builder.GpuBuilder.Axis;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.builder.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Defines one kernel, and writes it for NVIDIA's GPUs and for AMD's into the folder that its argument names. */
public final class GpuKernel {
    private static final int GROUP_SIZE = 256;
    private static final int SMALLEST_WAVE = 32;

    private GpuKernel() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments.length > 0 ? arguments[0] : ".");
        Compiler compiler = Compiler.create();
        String ptx = compiler.withProcessor("sm_80").toAssembly(Input.of(build("nvptx64-nvidia-cuda")));
        System.out.println(Files.writeString(folder.resolve("sum.ptx"), ptx).getFileName());
        byte[] object = compiler.withProcessor("gfx942").toCodeObject(Input.of(build("amdgcn-amd-amdhsa")));
        System.out.println(Files.write(folder.resolve("sum.hsaco"), object).getFileName());
    }

    /** {@code sum(values, count, total)} adds so many integers to the total. Launch it in groups of 256 threads. */
    public static BuiltModule build(String triple) {
        ModuleBuilder module = new ModuleBuilder("sum", triple);
        Value waveSums = module.sharedVariable("waveSums", Type.array(Type.I32, GROUP_SIZE / SMALLEST_WAVE));
        FunctionBuilder f =
                module.defineKernel("sum", Signature.of(Type.VOID, Type.POINTER, Type.I32, Type.POINTER), GROUP_SIZE);
        GpuBuilder gpu = f.gpu();

        Value thread = gpu.threadId(Axis.X);
        Value index = f.add(f.multiply(gpu.groupId(Axis.X), gpu.groupSize(Axis.X)), thread);
        Variable sum = f.variable(Value.i32(0));
        f.ifThen(
                f.compare(Comparison.LESS, index, f.parameter(1)),
                () -> sum.set(f.load(Type.I32, f.element(Type.I32, f.parameter(0), index))));

        // Each lane adds its partner's sum, at twice the distance each time, until all have that of the whole wave.
        Variable distance = f.variable(Value.i32(1));
        f.whileLoop(() -> f.compare(Comparison.LESS, distance.get(), gpu.waveSize()), () -> {
            sum.set(f.add(sum.get(), gpu.shuffle(sum.get(), f.xor(gpu.laneId(), distance.get()))));
            distance.set(f.add(distance.get(), distance.get()));
        });
        f.ifThen(
                f.compare(Comparison.EQUAL, gpu.laneId(), Value.i32(0)),
                () -> f.store(sum.get(), f.element(Type.I32, waveSums, f.divideUnsigned(thread, gpu.waveSize()))));
        gpu.barrier();

        f.ifThen(f.compare(Comparison.EQUAL, thread, Value.i32(0)), () -> {
            f.forRange(
                    Value.i32(1),
                    f.divideUnsigned(Value.i32(GROUP_SIZE), gpu.waveSize()),
                    wave -> sum.set(f.add(sum.get(), f.load(Type.I32, f.element(Type.I32, waveSums, wave)))));
            f.atomicUpdate(Access.Update.ADD, f.parameter(2), sum.get(), Access.PLAIN.atomic(Access.Order.RELAXED));
        });
        f.returnVoid();
        return module.build();
    }
}
