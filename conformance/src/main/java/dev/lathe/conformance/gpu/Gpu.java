package dev.lathe.conformance.gpu;

import dev.lathe.Compiler;
import dev.lathe.conformance.gpu.amdgpu.AmdgpuSimulator;
import dev.lathe.conformance.gpu.device.Device;
import dev.lathe.conformance.gpu.ptx.PtxInterpreter;
import dev.lathe.testing.Commands;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** A GPU, with its wave size, that kernels are compiled for and that a simulator stands in for. */
public enum Gpu {
    SM_80("sm_80", 32, "+ptx80"),
    SM_90("sm_90", 32, "+ptx80"),
    GFX942("gfx942", 64, ""),
    GFX1100("gfx1100", 32, ""),
    GFX1100_WAVE64("gfx1100", 64, "+wavefrontsize64");

    private final String processor;
    private final int waveSize;
    private final String features;

    Gpu(String processor, int waveSize, String features) {
        this.processor = processor;
        this.waveSize = waveSize;
        this.features = features;
    }

    /** The name on the command line, such as {@code gfx1100_wave64}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String processor() {
        return processor;
    }

    /** Lathe, set up for this GPU and with its verifiers on. */
    Compiler compiler() {
        return Compiler.create()
                .withTarget(triple())
                .withProcessor(processor)
                .withFeatures(features)
                .withVerification(true);
    }

    public boolean isNvidia() {
        return processor.startsWith("sm_");
    }

    String triple() {
        return isNvidia() ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa";
    }

    /** What llc and Lathe need to know besides the triple, which the IR states. */
    public List<String> backendFlags() {
        return List.of("-mcpu=" + processor, "-mattr=" + features);
    }

    /** Makes clang read CUDA or HIP, without a toolkit. */
    List<String> languageFlags() {
        String common = "--offload-device-only -nogpuinc -nogpulib --offload-arch=" + processor;
        return Commands.split(common
                + (isNvidia()
                        ? " -x cuda --cuda-feature=+ptx80 -Wno-unknown-cuda-version"
                        : " -x hip -DWAVE_SIZE=" + waveSize + (waveSize == 64 ? " -mwavefrontsize64" : "")));
    }

    /** Makes clang read OpenCL C. */
    List<String> openClFlags() {
        return Commands.split("-x cl -cl-std=CL1.2"
                + (isNvidia()
                        ? " --target=nvptx64-unknown-nvidiacl -march=" + processor
                        : " --target=amdgcn-amd-amdhsa -nogpulib -mcpu=" + processor
                                + (waveSize == 64 ? " -mwavefrontsize64" : "")));
    }

    /** Gives assembly to ptxas or to llvm-mc, which must accept it, and returns their object. */
    byte[] assemble(byte[] assembly) {
        List<Object> tool = isNvidia()
                ? List.of("ptxas", "-O0", "-arch=" + processor)
                : List.of("llvm-mc-22", "-triple=" + triple(), "-filetype=obj", backendFlags());
        return GpuFiles.transform(assembly, (from, to) -> Commands.tool(tool, from, "-o", to));
    }

    /** Loads what a {@link Backend} made into this GPU's simulator. */
    public Device simulator(byte[] code) {
        return isNvidia()
                ? new PtxInterpreter(new String(code, StandardCharsets.ISO_8859_1))
                : new AmdgpuSimulator(code, waveSize);
    }
}
