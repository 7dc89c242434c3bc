package dev.lathe.pipeline;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.target.MachineChoice;
import dev.lathe.target.Target;
import dev.lathe.targets.aarch64.Aarch64Target;
import dev.lathe.targets.amdgpu.AmdgpuTarget;
import dev.lathe.targets.arm.ArmTarget;
import dev.lathe.targets.nvptx.NvptxTarget;
import dev.lathe.targets.riscv.RiscvTarget;
import dev.lathe.targets.x86.X86Target;
import java.util.List;

/** The machines that Lathe compiles for, by their triples. */
public final class Targets {
    /** For a module that names none. It is not the host's, so that the output is the same everywhere. */
    public static final String DEFAULT_TRIPLE = "x86_64-unknown-linux-gnu";

    /** Parts of triples whose object format or calling convention no target implements. */
    private static final List<String> FOREIGN_SYSTEMS = List.of(
            "apple", "darwin", "macos", "ios", "macho", "windows", "win32", "mingw", "cygwin", "coff", "uefi", "gnux32",
            "muslx32");

    private Targets() {}

    /** The architectures, as {@code -march} names them. */
    public static List<String> names() {
        return List.of("aarch64", "amdgcn", "arm", "nvptx64", "riscv64", "x86-64");
    }

    /** The machine for a module with the given triple, which may be empty. */
    public static Target select(Settings.Machine machine, String moduleTriple) {
        String triple = machine.triple().isEmpty() ? moduleTriple : machine.triple();
        String[] parts = (triple.isEmpty() ? DEFAULT_TRIPLE : triple).split("-", -1);
        for (int index = 1; index < parts.length; index++) {
            for (String system : FOREIGN_SYSTEMS) {
                if (parts[index].startsWith(system)) {
                    throw new UnsupportedInputException(
                            null, "the target '" + triple + "' is not supported: Lathe makes ELF code for System V");
                }
            }
        }
        String architecture = machine.architecture().isEmpty() ? parts[0] : machine.architecture();
        MachineChoice choice = new MachineChoice(
                String.join("-", parts), machine.processor(), machine.features(), machine.abi(), machine.floatAbi());
        return switch (architecture) {
            case "x86_64", "x86-64", "amd64" -> X86Target.of(machine.processor(), machine.features());
            case "nvptx64" -> NvptxTarget.of(choice);
            case "amdgcn" -> AmdgpuTarget.of(choice);
            case "aarch64", "arm64" -> Aarch64Target.of(choice);
            case "riscv64" -> RiscvTarget.of(choice);
            case "arm", "armv7", "armv7a", "armv7l", "armv7hl", "armv7ve", "armv8", "armv8a", "armv8l" ->
                ArmTarget.of(choice);
            default ->
                throw new UnsupportedInputException(
                        null,
                        "the architecture '" + architecture + "' is not supported; Lathe has "
                                + String.join(", ", names()));
        };
    }
}
