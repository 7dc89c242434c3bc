package dev.lathe.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the builder refuses of kernels. The conformance tests run what it accepts. */
final class GpuBuilderTest {
    private static final Signature KERNEL = Signature.of(Type.VOID, Type.POINTER);

    private final ModuleBuilder module = new ModuleBuilder("test", "nvptx64-nvidia-cuda");

    @Test
    void aProcessorsModuleHasNoKernels() {
        ModuleBuilder host = new ModuleBuilder("test", "x86_64-linux-gnu");
        assertThatThrownBy(() -> host.defineKernel("k", KERNEL, 64))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("no GPU");
        assertThatThrownBy(() -> host.sharedVariable("s", Type.I32)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(host.define("f", KERNEL)::gpu).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aKernelReturnsNothingAndFitsAGroup() {
        assertThatThrownBy(() -> module.defineKernel("k", Signature.of(Type.I32), 64))
                .hasMessageContaining("no result");
        assertThatThrownBy(() -> module.defineKernel("k", KERNEL.variadic(), 64))
                .hasMessageContaining("not variadic");
        assertThatThrownBy(() -> module.defineKernel("k", KERNEL, 0)).hasMessageContaining("from 1 to 1024");
        assertThatThrownBy(() -> module.defineKernel("k", KERNEL, 1025)).hasMessageContaining("from 1 to 1024");
    }

    @Test
    void aWrongArgumentLeavesTheKernelAsItWas(@TempDir Path folder) throws IOException {
        FunctionBuilder f = module.defineKernel("k", KERNEL, 64);
        assertThatThrownBy(() -> f.gpu().shuffle(Value.i64(1), Value.i32(0))).hasMessageContaining("an i32 or a float");
        assertThatThrownBy(() -> f.gpu().shuffle(Value.f32(1), Value.i64(0))).hasMessageContaining("a lane is an i32");
        assertThatThrownBy(() -> f.gpu().ballot(Value.i32(1))).hasMessageContaining("takes an i1");
        f.store(f.gpu().laneId(), module.sharedVariable("lane", Type.I32));
        f.returnVoid();
        String ir = module.build().toIr();
        assertThat(ir).doesNotContain("shuffle", "ballot");
        Commands.tool("llvm-as-22", Files.writeString(folder.resolve("a.ll"), ir), "-o", folder.resolve("a.bc"));
    }
}
