package dev.lathe.conformance.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.GridSize;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.LaunchResult;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The AMDGPU simulator objects to wrong code, and not to the same code with what was missing. */
final class AmdgpuFaultsTest {
    /**
     * A complaint, and the code that earns it unless it has the part in angle brackets. {@code s[0:1]} points to the
     * arguments, and {@code s[2:3]} and {@code v[6:7]} to a buffer.
     */
    private static final String GFX942 = """
            missing wait | global_load_dword v1, v[6:7], off; <s_waitcnt vmcnt(0);> v_mov_b32 v2, v1
            missing wait | global_load_dword v1, v[6:7], off; <s_waitcnt vmcnt(0);> v_mov_b32 v1, 0
            missing wait | global_load_dword v1, v[6:7], off; <global_load_dword v2, v[6:7], off;> s_waitcnt vmcnt(1); v_mov_b32 v3, v1
            missing wait | s_load_dword s4, s[0:1], 0; s_load_dword s5, s[0:1], 4; s_waitcnt lgkmcnt(1); <s_waitcnt lgkmcnt(0);> s_mov_b32 s6, s4
            missing wait | flat_load_dword v1, v[6:7]; s_waitcnt vmcnt(0); <s_waitcnt lgkmcnt(0);> v_mov_b32 v2, v1
            at the barrier | ds_write_b32 v5, v5; <s_waitcnt lgkmcnt(0);> s_barrier
            hazard gap | v_readfirstlane_b32 s3, v7; s_nop 3; <s_nop 0;> global_load_dword v1, v5, s[2:3]
            hazard gap | v_readfirstlane_b32 s4, v5; s_nop 2; <s_nop 0;> v_readlane_b32 s5, v0, s4
            hazard gap | v_cmp_eq_u32 vcc, 0, v0; s_nop 2; <s_nop 0;> v_div_fmas_f32 v1, v5, v5, v5
            hazard gap | v_cmp_eq_u32 vcc, 0, v0; s_nop 0; <s_nop 0;> v_cndmask_b32 v1, v0, v5, vcc
            hazard gap | v_cmpx_eq_u32 vcc, 0, v0; s_nop 2; <s_nop 0;> v_readfirstlane_b32 s4, v0
            hazard gap | v_mov_b32 v1, 0; <s_nop 0;> v_readfirstlane_b32 s4, v1
            hazard gap | v_rcp_f32 v1, v0; <s_nop 0;> v_mov_b32 v2, v1
            hazard gap | v_fma_f16 v1, v0, v0, v0 op_sel:[0,0,0,1]; <s_nop 0;> v_mov_b32 v2, v1
            hazard gap | global_store_dwordx3 v[6:7], v[0:2], off; s_nop 0; <s_nop 0;> v_mov_b32 v2, 0
            run of loads | global_load_dword v1, v[6:7], off; <s_nop 0;> global_load_dword v6, v[6:7], off
            unknown instruction | <s_endpgm;> v_lerp_u8 v1, v0, v0, v0
            does not ask for v8 | <s_endpgm;> v_mov_b32 v8, 0
            outside LDS | <s_mov_b64 exec, 0;> ds_read_b32 v1, v5 offset:16
            outside scratch | <s_mov_b64 exec, 0;> scratch_store_dword v5, v0, off
            non-coherent | global_store_dword v[6:7], v0, off; <s_endpgm;> s_load_dword s4, s[2:3], 0
            """;

    private static final String GFX1100 = """
            missing wait | global_load_b32 v1, v[6:7], off; global_store_b32 v[6:7], v0, off; s_waitcnt vmcnt(1); <s_waitcnt vmcnt(0);> v_mov_b32 v2, v1
            at the barrier | global_store_b32 v[6:7], v0, off; s_waitcnt 0; <s_waitcnt_vscnt null, 0;> s_barrier
            hazard gap | v_rcp_f32 v1, v0; v_nop; v_nop; v_nop; v_nop; v_nop; <v_nop;> v_mov_b32 v2, v1
            hazard gap | v_rcp_f32 v1, v0; <s_waitcnt_depctr 0xfff;> v_mov_b32 v2, v1
            both sides | v_mov_b32 v1, 0; s_mov_b64 exec, -1; v_mov_b32 v2, 0; <s_waitcnt_depctr 0xfff;> v_and_b32 v3, v1, v2
            lane mask | v_cndmask_b32 v1, 0, 1, s[4:5]; s_mov_b64 s[4:5], 0; <s_waitcnt_depctr 0xfffe;> s_mov_b32 s6, s4
            """;

    private static String kernel(int number, String body, String directives) {
        return """
                .text
                .protected subject%1$d
                .globl subject%1$d
                .p2align 8
                subject%1$d:
                  s_load_dwordx2 s[2:3], s[0:1], 0
                  s_waitcnt 0
                  v_mov_b32 v5, 0
                  v_mov_b32 v6, s2
                  v_mov_b32 v7, s3
                  s_nop 7
                  %2$s
                  s_endpgm
                .rodata
                .p2align 6
                .amdhsa_kernel subject%1$d
                  .amdhsa_user_sgpr_kernarg_segment_ptr 1
                  .amdhsa_group_segment_fixed_size 16
                  .amdhsa_float_denorm_mode_32 3
                  .amdhsa_next_free_vgpr 8
                  .amdhsa_next_free_sgpr 8
                  %3$s
                .end_amdhsa_kernel
                """.formatted(number, body, directives);
    }

    private static String metadata(int number) {
        return """
                  - { .name: subject%1$d, .symbol: subject%1$d.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8,
                      .group_segment_fixed_size: 16, .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 8,
                      .vgpr_count: 8, .max_flat_workgroup_size: 128,
                      .args: [ { .offset: 0, .size: 8, .value_kind: global_buffer } ] }
                """.formatted(number);
    }

    @TestFactory
    Stream<DynamicTest> onGfx942() {
        return tests(Gpu.GFX942, ".amdhsa_accum_offset 8", GFX942.lines().toList());
    }

    @TestFactory
    Stream<DynamicTest> onGfx1100() {
        return tests(Gpu.GFX1100_WAVE64, "", GFX1100.lines().toList());
    }

    private static Stream<DynamicTest> tests(Gpu gpu, String directives, List<String> cases) {
        List<String> bodies = cases.stream()
                .map(line -> line.substring(line.indexOf('|') + 1))
                .flatMap(code -> Stream.of(code.replaceAll("<.*>", ""), code.replaceAll("[<>]", "")))
                .toList();
        Device device = gpu.simulator(assemble(gpu, directives, bodies));
        return IntStream.range(0, cases.size())
                .mapToObj(index -> DynamicTest.dynamicTest(cases.get(index), () -> {
                    assertThatThrownBy(() -> run(device, 2 * index))
                            .isInstanceOf(DeviceFault.class)
                            .hasMessageContaining(cases.get(index)
                                    .substring(0, cases.get(index).indexOf(" |")));
                    assertThat(run(device, 2 * index + 1).cost()).isPositive();
                }));
    }

    private static byte[] assemble(Gpu gpu, String directives, List<String> bodies) {
        StringBuilder code = new StringBuilder();
        StringBuilder metadata = new StringBuilder(".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n");
        for (int i = 0; i < bodies.size(); i++) {
            code.append(kernel(i, bodies.get(i).replace(';', '\n'), directives));
            metadata.append(metadata(i));
        }
        return Backend.link(
                gpu.assemble((code + metadata.toString() + ".end_amdgpu_metadata\n").getBytes(StandardCharsets.UTF_8)));
    }

    private static LaunchResult run(Device device, int kernel) {
        return device.run(new KernelLaunch(
                "subject" + kernel,
                new GridSize(1, 1, 1),
                new GridSize(128, 1, 1),
                0,
                LaunchArguments.parse("u32[4]", 0)));
    }
}
