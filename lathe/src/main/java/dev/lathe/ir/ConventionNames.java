package dev.lathe.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The names and numbers of LLVM's calling conventions. */
public final class ConventionNames {
    private static final String TABLE = """
            0 ccc 8 fastcc 9 coldcc 10 ghccc 12 webkit_jscc 13 anyregcc 14 preserve_mostcc 15 preserve_allcc 16 swiftcc \
            17 cxx_fast_tlscc 18 tailcc 19 cfguard_checkcc 20 swifttailcc 21 preserve_nonecc 64 x86_stdcallcc \
            65 x86_fastcallcc 66 arm_apcscc 67 arm_aapcscc 68 arm_aapcs_vfpcc 69 msp430_intrcc 70 x86_thiscallcc \
            71 ptx_kernel 72 ptx_device 75 spir_func 76 spir_kernel 77 intel_ocl_bicc 78 x86_64_sysvcc 79 win64cc \
            80 x86_vectorcallcc 81 hhvmcc 82 hhvm_ccc 83 x86_intrcc 84 avr_intrcc 85 avr_signalcc 87 amdgpu_vs \
            88 amdgpu_gs 89 amdgpu_ps 90 amdgpu_cs 91 amdgpu_kernel 92 x86_regcallcc 93 amdgpu_hs 95 amdgpu_ls \
            96 amdgpu_es 97 aarch64_vector_pcs 98 aarch64_sve_vector_pcs 100 amdgpu_gfx \
            102 aarch64_sme_preservemost_from_x0 103 aarch64_sme_preservemost_from_x2 104 amdgpu_cs_chain \
            105 amdgpu_cs_chain_preserve 106 m68k_rtdcc 107 graalcc 110 riscv_vector_cc \
            111 aarch64_sme_preservemost_from_x1 124 amdgpu_gfx_whole_wave""";
    private static final Map<Long, String> BY_NUMBER = parseTable();

    private ConventionNames() {}

    private static Map<Long, String> parseTable() {
        Map<Long, String> names = new HashMap<>();
        String[] words = TABLE.split(" ", -1);
        for (int index = 0; index < words.length; index += 2) {
            names.put(Long.valueOf(words[index]), words[index + 1]);
        }
        return names;
    }

    public static List<String> all() {
        return List.copyOf(BY_NUMBER.values());
    }

    /** The name, or {@code cc N} for a number that has none. */
    public static String of(long number) {
        String name = BY_NUMBER.get(number);
        return name != null ? name : "cc " + number;
    }
}
