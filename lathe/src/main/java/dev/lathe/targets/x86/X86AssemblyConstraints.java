package dev.lathe.targets.x86;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.support.Bits;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.targets.x86.X86Names.Named;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The constraint codes of inline assembly on x86-64. {@code docs/inline-assembly.md} lists them. */
final class X86AssemblyConstraints implements AssemblyConstraints {
    /** What {@link #stackPosition} gives for a code that takes any x87 register, and for one that takes none. */
    static final int ANY_POSITION = 8;

    static final int NO_POSITION = -1;

    private static final int GS_ADDRESS_SPACE = 256;
    private static final int FS_ADDRESS_SPACE = 257;
    private static final Map<String, String> SINGLE_REGISTERS =
            Map.of("a", "{ax}", "b", "{bx}", "c", "{cx}", "d", "{dx}", "S", "{si}", "D", "{di}", "^Yz", "{xmm0}");

    private final X86Features features;

    X86AssemblyConstraints(X86Features features) {
        this.features = features;
    }

    @Override
    public @Nullable Registers registers(String code, MachineType type) {
        return switch (code) {
            case "r", "q", "l", "g" -> general(X86Registers.GPR, type, List.of());
            case "R" -> general(X86Registers.LEGACY_GPR, type, List.of());
            case "Q" -> general(X86Registers.ABCD_GPR, type, List.of());
            case "x", "v", "^Yi", "^Yt", "^Y2" -> vector(type, List.of());
            case "X" -> registers(type.isFloat() || type.isVector() ? "x" : "r", type);
            case "A" ->
                type.bits() == 2 * Long.SIZE
                        ? new Registers(
                                MachineType.I64, 2, X86Registers.GPR, List.of(X86Registers.RAX, X86Registers.RDX))
                        : registers("a", type);
            default -> named(SINGLE_REGISTERS.getOrDefault(code, code), type);
        };
    }

    private @Nullable Registers named(String code, MachineType type) {
        if (conditionOf(code) >= 0) {
            return type.isInteger() ? general(X86Registers.GPR, MachineType.I8, List.of()) : null;
        }
        Named named = X86Names.find(AssemblyConstraints.nameIn(code));
        if (named == null || named.number() >= X86Code.HIGH_BYTE) {
            return null;
        }
        return switch (named.file()) {
            case GENERAL -> general(X86Registers.GPR, type, List.of(X86Registers.RAX + named.number()));
            case VECTOR -> vector(type, List.of(X86Registers.XMM0 + named.number()));
            case STACK, SEGMENT, INSTRUCTION_POINTER -> null;
        };
    }

    /** The condition that a flag output such as <code>{&#64;ccz}</code> tests, or -1. */
    static int conditionOf(String code) {
        String spelling = AssemblyConstraints.conditionIn(code);
        return spelling.isEmpty() ? -1 : X86Condition.named(spelling);
    }

    private static @Nullable Registers general(RegisterClass registers, MachineType type, List<Integer> fixed) {
        if (type.bits() > Long.SIZE) {
            boolean isPair = fixed.isEmpty() && type.bits() <= 2 * Long.SIZE && !type.isVector();
            return isPair ? new Registers(MachineType.I64, 2, registers, fixed) : null;
        }
        boolean staysPointer = type.isPointer() && !type.isVector();
        MachineType integer = MachineType.integer(Math.max(Byte.SIZE, 1 << Bits.ceilingLog2(type.bits())));
        return new Registers(staysPointer ? type : integer, 1, registers, fixed);
    }

    private @Nullable Registers vector(MachineType type, List<Integer> fixed) {
        int bits = Math.max(Float.SIZE, 1 << Bits.ceilingLog2(type.bits()));
        if (type == MachineType.F80 || bits > (features.has(X86Feature.AVX) ? 256 : 128)) {
            return null;
        }
        MachineType carrier = bits == Float.SIZE
                ? MachineType.F32
                : bits == Double.SIZE ? MachineType.F64 : MachineType.F64.withLanes(bits / Double.SIZE);
        return new Registers(carrier, 1, X86Registers.XMM, fixed);
    }

    @Override
    public boolean passesThroughMemory(String code, MachineType type) {
        return stackPosition(code) != NO_POSITION
                && (type == MachineType.F32 || type == MachineType.F64 || type == MachineType.F80);
    }

    /** The x87 register that a code names. */
    static int stackPosition(String code) {
        return switch (code) {
            case "f" -> ANY_POSITION;
            case "t", "{st}" -> 0;
            case "u" -> 1;
            default ->
                code.startsWith("{st(") && code.matches("\\{st\\([0-7]\\)}") ? code.charAt(4) - '0' : NO_POSITION;
        };
    }

    @Override
    public OptionalLong immediate(String code, long value, int bits) {
        long unsigned = bits < Long.SIZE ? Bits.zeroExtend(value, bits) : value;
        boolean allowed = switch (code) {
            case "I" -> Bits.fitsUnsigned(unsigned, 5);
            case "J" -> Bits.fitsUnsigned(unsigned, 6);
            case "K" -> Bits.fitsSigned(value, 8);
            case "L" -> unsigned == 0xFF || unsigned == 0xFFFF || unsigned == 0xFFFF_FFFFL;
            case "M" -> Bits.fitsUnsigned(unsigned, 2);
            case "N" -> Bits.fitsUnsigned(unsigned, 8);
            case "O" -> Bits.fitsUnsigned(unsigned, 7);
            case "Z" -> Bits.fitsUnsigned(unsigned, 32);
            case "e", "g" -> Bits.fitsSigned(value, 32);
            default -> false;
        };
        return allowed ? OptionalLong.of("Keg".contains(code) ? value : unsigned) : OptionalLong.empty();
    }

    @Override
    public @Nullable Registers clobbered(String code) {
        Named named = X86Names.find(AssemblyConstraints.nameIn(code).replace("zmm", "xmm"));
        if (named != null && named.file() == X86Names.File.VECTOR) {
            return vector(MachineType.F64, List.of(X86Registers.XMM0 + named.number()));
        }
        if (named == null || named.file() != X86Names.File.GENERAL) {
            return null;
        }
        int number = named.number() >= X86Code.HIGH_BYTE ? named.number() & 3 : named.number();
        int register = X86Registers.RAX + number;
        return register == X86Registers.RSP ? null : general(X86Registers.GPR, MachineType.I64, List.of(register));
    }

    @Override
    public long[] address(int register, int addressSpace) {
        String segment = addressSpace == FS_ADDRESS_SPACE ? "fs" : addressSpace == GS_ADDRESS_SPACE ? "gs" : "";
        long scale = 1 | X86Code.SEGMENTS.indexOf(segment) << X86Code.SEGMENT_SHIFT;
        return new long[] {Operand.use(register), Operand.NONE, Operand.immediate(scale), Operand.immediate(0)};
    }
}
