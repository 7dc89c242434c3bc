package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchResult;
import dev.lathe.conformance.gpu.ptx.PtxInterpreter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The PTX interpreter objects to wrong code, and not to the nearest right code. */
final class PtxFaultsTest {
    private static String module(String body) {
        return """
                .version 8.0
                .target sm_80
                .address_size 64
                .shared .align 4 .b8 tile[16];
                .visible .entry subject(.param .u64 buffer) {
                  .local .align 4 .b8 depot[16];
                  .reg .b32 %%r<2>;
                  .reg .b64 %%rd<2>;
                  .reg .pred %%odd;
                  ld.param.u64 %%rd0, [buffer];
                  mov.u32 %%r0, %%tid.x;
                  and.b32 %%r0, %%r0, 1;
                  setp.ne.u32 %%odd, %%r0, 0;
                  %s
                  ret;
                }
                """.formatted(body);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unknown instruction add.rz.f32 | add.rz.f32 %r0, %r0, %r0; | add.rn.f32 %r0, %r0, %r0;
            unknown register %r2 | mov.b32 %r2, 0; | mov.b32 %r1, 0;
            outside buffer 0 | ld.global.u32 %r0, [%rd0+16]; | ld.global.u32 %r0, [%rd0+12];
            not aligned | ld.global.v2.u32 {%r0, %r1}, [%rd0+4]; | ld.global.v2.u32 {%r0, %r1}, [%rd0+8];
            not aligned | st.local.u64 [depot], %rd0; | st.local.u32 [depot], %r0;
            beyond the frame | st.local.u32 [depot+16], %r0; | st.local.u32 [depot+12], %r0;
            no address in global | mov.u64 %rd1, tile; st.u32 [%rd1], 0; | cvta.shared.u64 %rd1, tile; st.u32 [%rd1], 0;
            non-coherent | st.u32 [%rd0], 0; ld.global.nc.u32 %r0, [%rd0]; | st.u32 [%rd0], 0; ld.global.nc.u32 %r0, [%rd0+4];
            different aligned barriers | @%odd bar.sync 0; @!%odd bar.sync 0; | @%odd barrier.sync 0; @!%odd barrier.sync 0;
            wait for each other | @%odd bar.warp.sync -1; bar.sync 0; | @%odd bar.warp.sync 0xaaaaaaaa; bar.sync 0;
            """)
    void faults(String complaint, String wrong, String right) {
        assertThatThrownBy(() -> run(wrong)).isInstanceOf(DeviceFault.class).hasMessageContaining(complaint);
        assertThat(run(right).cost()).isPositive();
    }

    private static LaunchResult run(String code) {
        KernelLaunch launch = new KernelLaunch(
                "subject", new GridSize(1, 1, 1), new GridSize(32, 1, 1), 0, LaunchArguments.parse("u32[4]", 0));
        return new PtxInterpreter(module(code)).run(launch);
    }
}
