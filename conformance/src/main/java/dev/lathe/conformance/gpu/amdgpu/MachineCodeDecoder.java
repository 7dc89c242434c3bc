package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.amdgpu.DecodedInstruction.Unit;
import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Finds the format and the opcode of the instruction at an address, and has it decoded, once. */
final class MachineCodeDecoder {
    private static final int SDWA = 249;

    private final LoadedKernel kernel;
    private final IsaFamily family;
    private final Map<Long, DecodedInstruction> decoded = new HashMap<>();

    MachineCodeDecoder(LoadedKernel kernel) {
        this.kernel = kernel;
        family = kernel.family();
    }

    DecodedInstruction instructionAt(long address) {
        return decoded.computeIfAbsent(
                address, start -> new Word(start, (int) kernel.object().image.load(start, 4)).decode());
    }

    /** The first word of an instruction. */
    private final class Word {
        private final long address;
        private final int bits;

        Word(long address, int bits) {
            this.address = address;
            this.bits = bits;
        }

        private int field(int low, int width) {
            return (bits >>> low) & ((1 << width) - 1);
        }

        DecodedInstruction decode() {
            if (field(31, 1) == 0) {
                return shortVector();
            }
            if (field(30, 1) == 0) {
                return scalar();
            }
            if (field(23, 9) == family.pick(0b110100111, 0b110011000)) {
                return as("VOP3P", field(16, 7), Unit.VECTOR, 8, PackedSteps::decode);
            }
            int format = field(26, 6);
            if (format == family.pick(0b110100, 0b110101)) {
                return longVector(field(16, 10));
            }
            if (format == 0b110010 && family == IsaFamily.RDNA3) {
                return as("VOPD", field(22, 4), Unit.VECTOR, 8, VectorSteps::decodeDual);
            }
            return memory(format);
        }

        private DecodedInstruction scalar() {
            return switch (field(23, 7)) {
                case 0b1111101 -> as("SOP1", field(8, 8), Unit.SCALAR, 4, ScalarSteps::decodeUnary);
                case 0b1111110 -> as("SOPC", field(16, 7), Unit.SCALAR, 4, ScalarSteps::decodeComparison);
                case 0b1111111 -> as("SOPP", field(16, 7), Unit.CONTROL, 4, WaveControlSteps::decode);
                default ->
                    field(28, 2) == 3
                            ? as("SOPK", field(23, 5), Unit.SCALAR, 4, ScalarSteps::decodeWithImmediate)
                            : as("SOP2", field(23, 7), Unit.SCALAR, 4, ScalarSteps::decodeBinary);
            };
        }

        private DecodedInstruction shortVector() {
            boolean selectsParts = family == IsaFamily.CDNA3 && field(0, 9) == SDWA;
            Function<OperandDecoder, VectorFields> fields = selectsParts ? VectorFields::ofSdwa : VectorFields::ofShort;
            int size = selectsParts ? 8 : 4;
            return switch (field(25, 6)) {
                case 0b111111 -> vector("VOP1", field(9, 8), size, fields);
                case 0b111110 -> vector("VOPC", field(17, 8), size, fields);
                default -> vector("VOP2", field(25, 6), size, fields);
            };
        }

        private DecodedInstruction longVector(int opcode) {
            int firstUnary = family.pick(0x140, 0x180);
            if (opcode >= firstUnary + 0x80) {
                return vector("VOP3", opcode, 8, operands -> VectorFields.ofLong(operands, true));
            }
            String format = opcode < 0x100 ? "VOPC" : opcode < firstUnary ? "VOP2" : "VOP1";
            int first = opcode < 0x100 ? 0 : opcode < firstUnary ? 0x100 : firstUnary;
            return vector(format, opcode - first, 8, operands -> VectorFields.ofLong(operands, false));
        }

        private DecodedInstruction vector(
                String format, int opcode, int size, Function<OperandDecoder, VectorFields> fields) {
            return as(format, opcode, Unit.VECTOR, size, operands -> VectorSteps.decode(fields.apply(operands)));
        }

        private DecodedInstruction memory(int format) {
            if (format == family.pick(0b110000, 0b111101)) {
                return as("SMEM", field(18, 8), Unit.SCALAR_MEMORY, 8, WaveMemorySteps::decodeScalarLoad);
            }
            return switch (format) {
                case 0b110110 ->
                    as("DS", field(family.pick(17, 18), 8), Unit.SHARED_MEMORY, 8, WaveMemorySteps::decodeShared);
                case 0b110111 -> as("FLAT", field(18, 7), segment(), 8, WaveMemorySteps::decodeFlat);
                // Of this format only the operations on caches are known, and caches are not simulated.
                case 0b111000 -> as("MUBUF", field(18, 7), Unit.CONTROL, 8, _ -> _ -> {});
                default -> throw new DeviceFault("unknown instruction: %#010x".formatted(bits));
            };
        }

        private Unit segment() {
            return switch (field(family.pick(14, 16), 2)) {
                case 0 -> Unit.FLAT_MEMORY;
                case 1 -> Unit.SCRATCH_MEMORY;
                default -> Unit.GLOBAL_MEMORY;
            };
        }

        private DecodedInstruction as(
                String format, int opcode, Unit unit, int size, Function<OperandDecoder, Consumer<Wavefront>> steps) {
            DecodedInstruction instruction =
                    new DecodedInstruction(OpcodeTable.find(family, format, opcode), unit, size);
            instruction.action = steps.apply(new OperandDecoder(kernel, address, instruction));
            return instruction;
        }
    }
}
