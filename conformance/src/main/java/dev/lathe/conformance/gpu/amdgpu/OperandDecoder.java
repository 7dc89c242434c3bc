package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import java.util.BitSet;

/** Makes the operands of one instruction from its fields, and records in it which registers they name. */
final class OperandDecoder {
    static final int NULL = 124;
    static final int LITERAL = 255;

    private static final double[] INLINE_FLOATS = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3};

    final DecodedInstruction instruction;
    final IsaFamily family;
    private final LoadedKernel kernel;
    private final long address;
    private final long encoding;

    OperandDecoder(LoadedKernel kernel, long address, DecodedInstruction instruction) {
        this.kernel = kernel;
        this.address = address;
        this.instruction = instruction;
        family = kernel.family();
        encoding = kernel.object().image.load(address, instruction.size);
    }

    /** Some bits of the encoding, where those of the second word count from 32. */
    int field(int low, int width) {
        return (int) ((encoding >>> low) & ((1L << width) - 1));
    }

    int signedField(int low, int width) {
        return (int) (encoding << (64 - low - width) >> (64 - width));
    }

    boolean flag(int bit) {
        return field(bit, 1) == 1;
    }

    WaveOperand source(int code, ElementType type) {
        if (code >= WaveRegisters.FIRST_VECTOR) {
            instruction.vectorSources.add(new BitSet());
            registers(code, type, instruction.vectorSources.getLast());
        }
        return isRegister(code) ? registers(code, type, instruction.reads) : constant(code, type);
    }

    WaveOperand destination(int code, ElementType type) {
        return isRegister(code) ? registers(code, type, instruction.writes) : constant(code, type);
    }

    WaveOperand maskSource(int code) {
        if (isRegister(code)) {
            registers(code, maskType(), instruction.masks);
        }
        return source(code, maskType());
    }

    WaveOperand maskDestination(int code) {
        return destination(code, maskType());
    }

    private ElementType maskType() {
        return kernel.waveSize() == 64 ? ElementType.U64 : ElementType.U32;
    }

    private boolean isRegister(int code) {
        boolean isNull = code == NULL && family == IsaFamily.RDNA3;
        return code >= WaveRegisters.FIRST_VECTOR || (WaveRegisters.isScalar(code) && !isNull);
    }

    private WaveOperand registers(int first, ElementType type, BitSet role) {
        name(first, type.bits() == 64 ? 2 : 1, role);
        return new WaveOperand.Registers(first, type.bits() == 64);
    }

    /** Records a tuple of registers, which must be aligned, and among those that the descriptor asks for. */
    void name(int first, int count, BitSet role) {
        int alignment = WaveRegisters.isScalar(first) ? Math.min(count, 4) : family.pick(Math.min(count, 2), 1);
        if (first % alignment != 0) {
            throw new DeviceFault("the tuple at " + WaveRegisters.name(first) + " is not aligned");
        }
        if (!isAllocated(first + count - 1)) {
            throw new DeviceFault("the descriptor does not ask for " + WaveRegisters.name(first + count - 1));
        }
        role.set(first, first + count);
    }

    private boolean isAllocated(int register) {
        if (register >= WaveRegisters.FIRST_ACCUMULATION) {
            return register - WaveRegisters.FIRST_ACCUMULATION < kernel.accumulationRegisters();
        }
        if (register >= WaveRegisters.FIRST_VECTOR) {
            return register - WaveRegisters.FIRST_VECTOR < kernel.vectorRegisters();
        }
        boolean isM0 = register == family.pick(124, 125);
        return register < kernel.scalarRegisters()
                || isM0
                || WaveRegisters.isVcc(register)
                || WaveRegisters.isExec(register);
    }

    private WaveOperand constant(int code, ElementType type) {
        if (code == NULL) {
            return new WaveOperand.Null();
        }
        if (code == 253) {
            return (wave, _) -> wave.scc ? 1 : 0;
        }
        long value = constantValue(code, type);
        long bits = type.bits() == 64 ? value : ElementType.U32.truncate(value);
        return (_, _) -> bits;
    }

    private long constantValue(int code, ElementType type) {
        if (code <= 208) {
            return code <= 192 ? code - 128 : 192 - code;
        }
        if (code >= 240 && code <= 248) {
            ElementType format = type.isFloat() ? type : type.bits() == 64 ? ElementType.F64 : ElementType.F32;
            return format.fromDouble(INLINE_FLOATS[code - 240]);
        }
        return switch (code) {
            case 235 -> Wavefront.SHARED_APERTURE;
            case 237 -> Wavefront.PRIVATE_APERTURE;
            case LITERAL -> literal(type);
            default -> throw new DeviceFault("unknown operand " + code + " of " + instruction.name.shown());
        };
    }

    private long literal(ElementType type) {
        if (!instruction.hasLiteral) {
            if (instruction.size == 8 && family == IsaFamily.CDNA3) {
                throw new DeviceFault(instruction.name.shown() + " cannot have a literal in this encoding");
            }
            instruction.hasLiteral = true;
            instruction.size += 4;
        }
        long word = kernel.object().image.load(address + instruction.size - 4, 4);
        return type == ElementType.F64 ? word << 32 : type == ElementType.I64 ? (int) word : word;
    }
}
