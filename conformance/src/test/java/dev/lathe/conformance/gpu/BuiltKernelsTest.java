package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.Compiler;
import dev.lathe.Input;
import dev.lathe.builder.BuiltModule;
import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.GpuBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.builder.Value;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchArgument;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Everything that a {@link GpuBuilder} offers means the same on every GPU. */
final class BuiltKernelsTest {
    private static final GridSize GRID = new GridSize(2, 3, 4);
    private static final GridSize GROUP = new GridSize(16, 4, 2);
    private static final int FIELDS = 19;

    @ParameterizedTest
    @EnumSource(Gpu.class)
    void eachThreadKnowsItsPlaceAndItsNeighbours(Gpu gpu) {
        Compiler compiler = gpu.compiler();
        byte[] room = new byte[GRID.count() * GROUP.count() * FIELDS * Integer.BYTES];
        KernelLaunch launch =
                new KernelLaunch("report", GRID, GROUP, 0, List.of(LaunchArgument.buffer(ElementType.I32, room)));
        byte[] written = TestDevice.run(gpu, Backend.compile(compiler, gpu, Input.of(build(gpu.triple()))), launch)
                .buffers()
                .getFirst();
        IntBuffer fields =
                ByteBuffer.wrap(written).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        int waveSize = (gpu == Gpu.GFX942 || gpu == Gpu.GFX1100_WAVE64) ? 64 : 32;
        for (int index = 0; index < GRID.count() * GROUP.count(); index++) {
            int[] actual = new int[FIELDS];
            fields.get(actual);
            assertThat(actual).isEqualTo(expected(index / GROUP.count(), index % GROUP.count(), waveSize));
        }
    }

    private static int[] expected(int group, int thread, int waveSize) {
        IntStream.Builder fields = IntStream.builder();
        for (int axis = 0; axis < 3; axis++) {
            fields.add(GROUP.coordinate(thread, axis)).add(GRID.coordinate(group, axis));
            fields.add(GROUP.along(axis)).add(GRID.along(axis));
        }
        int lane = thread % waveSize;
        int neighbour = thread - lane + (lane + 5) % waveSize;
        fields.add(lane).add(waveSize).add(neighbour).add(neighbour);
        fields.add(0xAAAAAAAA).add(waveSize == 64 ? 0xAAAAAAAA : 0);
        return fields.add(GROUP.count() - 1 - thread).build().toArray();
    }

    private static BuiltModule build(String triple) {
        ModuleBuilder module = new ModuleBuilder("report", triple);
        Value board = module.sharedVariable("board", Type.array(Type.I32, GROUP.count()));
        FunctionBuilder f = module.defineKernel("report", Signature.of(Type.VOID, Type.POINTER), GROUP.count());
        GpuBuilder gpu = f.gpu();
        List<Value> fields = new ArrayList<>();
        Value thread = Value.i32(0);
        Value group = Value.i32(0);
        for (GpuBuilder.Axis axis : List.of(GpuBuilder.Axis.values()).reversed()) {
            fields.addAll(0, List.of(gpu.threadId(axis), gpu.groupId(axis), gpu.groupSize(axis), gpu.groupCount(axis)));
            thread = f.add(f.multiply(thread, gpu.groupSize(axis)), gpu.threadId(axis));
            group = f.add(f.multiply(group, gpu.groupCount(axis)), gpu.groupId(axis));
        }
        Value source = f.add(gpu.laneId(), Value.i32(5));
        fields.addAll(List.of(gpu.laneId(), gpu.waveSize(), gpu.shuffle(thread, source)));
        fields.add(f.convert(gpu.shuffle(f.convert(thread, Type.FLOAT), source), Type.I32));
        Value odd = gpu.ballot(f.convert(thread, Type.I1));
        fields.addAll(List.of(f.convert(odd, Type.I32), f.convert(f.shiftRightUnsigned(odd, Value.i64(32)), Type.I32)));
        f.store(thread, f.element(Type.I32, board, thread));
        gpu.barrier();
        fields.add(f.load(Type.I32, f.element(Type.I32, board, f.subtract(Value.i32(GROUP.count() - 1), thread))));

        Value row = f.add(f.multiply(group, Value.i32(GROUP.count())), thread);
        for (int field = 0; field < FIELDS; field++) {
            f.store(fields.get(field), f.element(Type.array(Type.I32, FIELDS), f.parameter(0), row, Value.i32(field)));
        }
        f.returnVoid();
        return module.build();
    }
}
