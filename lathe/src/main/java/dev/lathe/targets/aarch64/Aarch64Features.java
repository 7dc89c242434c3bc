package dev.lathe.targets.aarch64;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import dev.lathe.target.FeatureTable;
import dev.lathe.target.MachineChoice;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a processor has beyond Armv8.0-A with Advanced SIMD, as far as Lathe makes use of it. */
record Aarch64Features(Set<String> present) {
    /** The features that rows of the instruction table ask for. */
    static final List<String> EXTENSIONS = List.of("lse", "crc", "aes", "sha2", "dotprod");

    static final FeatureTable TABLE = new FeatureTable("Armv8-A with Advanced SIMD", """
            required neon fp-armv8
            refused harden-sls-* tagged-globals execute-only call-saved-* tpidr* reserve-lr-for-ra
            ignored v8* sve* sme* ssve-* sm4 fp16* fullfp16 fp8* fpac fptoint bf16 i8mm f32mm f64mm rdm rcpc* ras* pauth*
              bti fmv jsconv complxnum flagm altnzcv mte ssbs sb predres perfmon lse2 mops cssc ccidx ccpp ccdp dit rand
              spe* ete trbe wfxt hbc fuse-* fix-cortex-* slow-* zcm-* zcz-* *-fusion

            feature lse crc aes sha2 dotprod outline-atomics strict-align reserve-x*
            feature lse128 = lse
            feature sha3 = sha2
            feature crypto = aes sha2
            feature v8.1a v8.2a v8.3a = lse crc
            feature v8.* v9* = lse crc dotprod

            processor generic
            processor cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m3 falkor kryo thunderx
              = crc crypto
            processor a64fx carmel thunderx2t99 thunderx3t110 = v8.1a crypto
            processor ampere1 ampere1a ampere1b apple-m1 apple-m2 apple-m3 apple-m4 apple-m5 cortex-a55 cortex-a65
              cortex-a75 cortex-a76 cortex-a76ae cortex-a77 cortex-a78 cortex-a78ae cortex-a78c cortex-x1 cortex-x1c
              neoverse-512tvb neoverse-e1 neoverse-n1 neoverse-v1 oryon-1 tsv110 = v8.1a dotprod crypto
            processor cobalt-100 cortex-a320 cortex-a510 cortex-a520 cortex-a710 cortex-a715 cortex-a720 cortex-a725
              cortex-x2 cortex-x3 cortex-x4 cortex-x925 gb10 grace neoverse-n2 neoverse-n3 neoverse-v2 neoverse-v3 = v9a

            host Features
            kernel atomics = lse
            kernel crc32 = crc
            kernel asimddp = dotprod
            """);

    private static final String RESERVE = "reserve-x";

    static Aarch64Features of(MachineChoice choice) {
        return new Aarch64Features(TABLE.resolve(choice.processor(), choice.features()));
    }

    boolean has(String feature) {
        return present.contains(feature);
    }

    /** Registers that pass arguments, and those that frames and sequences need, cannot be given up. */
    RegisterSet reservedRegisters() {
        IntList reserved = new IntList();
        for (String feature : new TreeSet<>(present)) {
            if (feature.startsWith(RESERVE)) {
                String number = feature.substring(RESERVE.length());
                if (!number.matches("9|1[0-58]|2[0-8]")) {
                    throw new UnsupportedInputException(null, "the register x" + number + " cannot be reserved");
                }
                reserved.add(Aarch64Registers.X0 + Integer.parseInt(number));
            }
        }
        return RegisterSet.of(reserved.toArray());
    }
}
