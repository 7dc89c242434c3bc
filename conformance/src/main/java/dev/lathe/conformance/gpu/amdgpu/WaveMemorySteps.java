package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.FIRST_ACCUMULATION;
import static dev.lathe.conformance.gpu.amdgpu.WaveRegisters.FIRST_VECTOR;
import static dev.lathe.conformance.gpu.device.ElementType.U32;
import static dev.lathe.conformance.gpu.device.ElementType.U64;

import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The formats that access memory: where each finds its address and its registers. {@link LaneAccess} does the rest. */
final class WaveMemorySteps {
    private WaveMemorySteps() {}

    static Consumer<Wavefront> decodeScalarLoad(OperandDecoder operands) {
        int words = LaneAccess.sizeOf(operands.instruction.name) / 4;
        int first = operands.field(6, 7);
        operands.name(first, words, operands.instruction.writes);
        WaveOperand base = operands.source(2 * operands.field(0, 6), U64);
        boolean hasImmediate = operands.family == IsaFamily.RDNA3 || operands.flag(17);
        boolean hasSecondOffset = operands.family == IsaFamily.RDNA3 || operands.flag(14);
        int immediate = hasImmediate ? operands.signedField(32, 21) : 0;
        WaveOperand offset = hasSecondOffset || !hasImmediate
                ? operands.source(operands.field(hasSecondOffset ? 57 : 32, 7), U32)
                : new WaveOperand.Null();
        return wave -> {
            // The hardware drops the low bits of each part of the address.
            long address = (base.read(wave, 0) & ~3) + (offset.read(wave, 0) & ~3) + (immediate & ~3);
            MemoryRegion region = wave.dispatch.global.regionOf(address);
            for (int i = 0; i < words; i++) {
                wave.scalars[first + i] = (int) region.load(address + 4L * i, 4);
            }
            wave.dispatch.global.checkNonCoherentLoad(region, address, 4 * words);
        };
    }

    static Consumer<Wavefront> decodeFlat(OperandDecoder operands) {
        boolean usesAccumulation = operands.family == IsaFamily.CDNA3 && operands.flag(55);
        int firstRegister = usesAccumulation ? FIRST_ACCUMULATION : FIRST_VECTOR;
        int data = firstRegister + operands.field(40, 8);
        int result = firstRegister + operands.field(56, 8);
        LaneAccess access = new LaneAccess(operands, List.of(flatLocator(operands)));
        String stem = operands.instruction.name.stem();
        if (!stem.startsWith("atomic_")) {
            return stem.startsWith("load") ? access.load(result) : access.store(List.of(data));
        }
        boolean returnsOld = operands.flag(operands.family.pick(16, 14));
        int compared = data + operands.instruction.name.type().bytes() / 4;
        return access.atomic(stem.substring("atomic_".length()), data, compared, returnsOld ? result : -1);
    }

    private static LaneAccess.Locator flatLocator(OperandDecoder operands) {
        int vectorCode = FIRST_VECTOR + operands.field(32, 8);
        int scalarCode = operands.field(48, 7);
        boolean hasScalar = scalarCode != operands.family.pick(0x7f, OperandDecoder.NULL);
        int offset = operands.signedField(0, 13);
        WaveOperand none = new WaveOperand.Null();
        return switch (operands.instruction.unit) {
            case SCRATCH_MEMORY -> {
                WaveOperand vector =
                        operands.flag(operands.family.pick(13, 55)) ? operands.source(vectorCode, U32) : none;
                WaveOperand scalar = hasScalar ? operands.source(scalarCode, U32) : none;
                yield (wave, lane) -> new LaneAccess.Place(
                        wave.scratch(lane), (int) (vector.read(wave, lane) + scalar.read(wave, 0) + offset));
            }
            case GLOBAL_MEMORY -> {
                WaveOperand vector = operands.source(vectorCode, hasScalar ? U32 : U64);
                WaveOperand scalar = hasScalar ? operands.source(scalarCode, U64) : none;
                yield (wave, lane) -> inGlobalMemory(wave, vector.read(wave, lane) + scalar.read(wave, 0) + offset);
            }
            default -> {
                WaveOperand vector = operands.source(vectorCode, U64);
                int unsignedOffset = operands.field(0, 12);
                yield (wave, lane) -> throughApertures(wave, lane, vector.read(wave, lane), unsignedOffset);
            }
        };
    }

    private static LaneAccess.Place inGlobalMemory(Wavefront wave, long address) {
        return new LaneAccess.Place(wave.dispatch.global.regionOf(address), address);
    }

    /** The register alone chooses the memory, without the offset. */
    private static LaneAccess.Place throughApertures(Wavefront wave, int lane, long base, int offset) {
        long aperture = base & (-1L << 32);
        if (aperture == Wavefront.SHARED_APERTURE) {
            return new LaneAccess.Place(wave.shared, base - aperture + offset);
        }
        return aperture == Wavefront.PRIVATE_APERTURE
                ? new LaneAccess.Place(wave.scratch(lane), base - aperture + offset)
                : inGlobalMemory(wave, base + offset);
    }

    static Consumer<Wavefront> decodeShared(OperandDecoder operands) {
        if (operands.flag(operands.family.pick(16, 17))) {
            throw operands.instruction.unknown();
        }
        boolean usesAccumulation = operands.family == IsaFamily.CDNA3 && operands.flag(25);
        int firstRegister = usesAccumulation ? FIRST_ACCUMULATION : FIRST_VECTOR;
        int data = firstRegister + operands.field(40, 8);
        int secondData = firstRegister + operands.field(48, 8);
        int result = firstRegister + operands.field(56, 8);
        WaveOperand address = operands.source(FIRST_VECTOR + operands.field(32, 8), U32);
        String stem = operands.instruction.name.stem();
        if (stem.equals("bpermute")) {
            return gather(operands, address, data, result);
        }
        LaneAccess access = new LaneAccess(
                operands,
                sharedOffsets(operands).map(offset -> inShared(address, offset)).toList());
        String operation = stem.replace("_rtn", "");
        int oldValue = stem.endsWith("_rtn") ? result : -1;
        return switch (operation) {
            case "cmpst" -> access.atomic("cmpswap", secondData, data, oldValue);
            case "cmpstore" -> access.atomic("cmpswap", data, secondData, oldValue);
            case "storexchg" -> access.atomic("swap", data, secondData, oldValue);
            default -> {
                if (stem.startsWith("store")) {
                    yield access.store(List.of(data, secondData));
                }
                yield stem.startsWith("load")
                        ? access.load(result)
                        : access.atomic(operation, data, secondData, oldValue);
            }
        };
    }

    private static Stream<Integer> sharedOffsets(OperandDecoder operands) {
        OpcodeName name = operands.instruction.name;
        if (!name.stem().contains("2addr")) {
            return Stream.of(operands.field(0, 16));
        }
        int stride = name.type().bytes() * (name.stem().endsWith("stride64") ? 64 : 1);
        return Stream.of(operands.field(0, 8) * stride, operands.field(8, 8) * stride);
    }

    private static LaneAccess.Locator inShared(WaveOperand address, int offset) {
        return (wave, lane) -> new LaneAccess.Place(wave.shared, U32.truncate(address.read(wave, lane) + offset));
    }

    /** A lane that is off gives zero. On RDNA 3 a lane reaches only its own half of a wave of 64. */
    private static Consumer<Wavefront> gather(OperandDecoder operands, WaveOperand address, int data, int result) {
        WaveOperand source = operands.source(data, U32);
        WaveOperand destination = operands.destination(result, U32);
        int reach = operands.family.pick(63, 31);
        int offset = operands.field(0, 16);
        return wave -> {
            long[] offers = new long[wave.size];
            wave.forActiveLanes(lane -> offers[lane] = source.read(wave, lane));
            wave.forActiveLanes(lane -> {
                int from = (int) ((address.read(wave, lane) + offset) / 4);
                destination.write(wave, lane, offers[(lane & ~reach) | (from & reach)]);
            });
        };
    }
}
