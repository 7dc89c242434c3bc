package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.GlobalMemory;
import dev.lathe.conformance.gpu.device.KernelLaunch;
import dev.lathe.conformance.gpu.device.MemoryRegion;

/** The memory that all groups of a launch share. */
final class PtxLaunch {
    final PtxProgram program;
    final KernelLaunch request;
    final GlobalMemory global = new GlobalMemory();
    private final MemoryRegion constants;
    private final MemoryRegion parameters;

    PtxLaunch(PtxProgram program, PtxFunction kernel, KernelLaunch request) {
        this.program = program;
        this.request = request;
        global.map(
                "the global variables", program.image(PtxSpace.GLOBAL).bytes().clone());
        constants = program.image(PtxSpace.CONST);
        parameters = MemoryRegion.uninitialized("the parameters", PtxSpace.PARAM.start, kernel.kernelParameterSize);
        if (kernel.parameters.size() != request.arguments().size()) {
            throw new DeviceFault("the kernel has " + kernel.parameters.size() + " parameters");
        }
        for (int i = 0; i < kernel.parameters.size(); i++) {
            byte[] bytes = global.pass(request.arguments().get(i));
            if (!(kernel.parameters.get(i) instanceof PtxTerm.Variable parameter) || parameter.size() != bytes.length) {
                throw new DeviceFault("parameter " + i + " should have " + bytes.length + " bytes");
            }
            parameters.storeBytes(parameter.address(), bytes);
        }
    }

    MemoryRegion regionOf(PtxSpace space, long address) {
        return space == PtxSpace.CONST ? constants : space == PtxSpace.PARAM ? parameters : global.regionOf(address);
    }

    void store(MemoryRegion region, long address, int size, long value) {
        if (region.equals(constants) || region.equals(parameters)) {
            throw new DeviceFault("%#x is read-only".formatted(address));
        }
        region.store(address, size, value);
        global.noteStore(region, address, size);
    }
}
