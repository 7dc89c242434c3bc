package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Registers.*;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Carrier;
import dev.lathe.target.Carrier.Kind;
import dev.lathe.target.Convention;
import dev.lathe.target.Convention.Rule;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The System V convention of x86-64, and LLVM's variations on it.
 *
 * <p>The ABI speaks of C types, which front ends have already turned into IR. For the IR types that C lacks, such as
 * odd vectors and aggregates as values, the rules here are those that llc follows, so that the two can call each other.
 */
public final class X86CallingConventions implements CallingConventions {
    static final List<Integer> INTEGER_ARGUMENTS = List.of(RDI, RSI, RDX, RCX, R8, R9);
    static final List<Integer> VECTOR_ARGUMENTS = vectorRegisters(8);

    private static final int WORD_BITS = 64;
    private static final int XMM_BITS = 128;
    private static final int YMM_BITS = 256;
    private static final int X87_RESULTS = 2;

    private static final RegisterSet INTEGERS = X86Registers.GPR.members().minus(RegisterSet.of(RSP));
    private static final RegisterSet VECTORS = X86Registers.XMM.members();
    static final RegisterSet ALL = INTEGERS.union(VECTORS);

    private static final Linkage LINKAGE =
            new Linkage(MachineType.I64, true, R10, RAX, RAX, RAX, RDX, List.of(RAX, R11, R10));

    private static final Map<Kind, Rule> ARGUMENTS = arguments(INTEGER_ARGUMENTS);
    private static final Map<Kind, Rule> RESULTS = results(2);
    private static final Map<Kind, Rule> FAST_RESULTS = results(3);

    private static final RegisterSet C_PRESERVED = RegisterSet.of(RBX, RBP, R12, R13, R14, R15);
    static final Convention C = convention(ARGUMENTS, C_PRESERVED);
    private static final Convention FAST = new Convention(ARGUMENTS, FAST_RESULTS, C_PRESERVED, C.clobbered(), false);
    private static final Convention TAIL = new Convention(ARGUMENTS, FAST_RESULTS, C_PRESERVED, C.clobbered(), true);
    private static final Convention PRESERVE_MOST = convention(ARGUMENTS, INTEGERS.minus(RegisterSet.of(R11)));
    private static final Convention PRESERVE_ALL = convention(ARGUMENTS, ALL.minus(RegisterSet.of(R11)));
    private static final Convention PRESERVE_NONE = convention(
            arguments(List.of(R12, R13, R14, R15, RDI, RSI, RDX, RCX, R8, R9, R11, RAX)), RegisterSet.of(RBP));
    private static final Convention COLD = convention(ARGUMENTS, ALL.minus(RegisterSet.of(RAX)));
    /** A cold function saves only the low halves of YMM registers. */
    private static final Convention COLD_WITH_AVX = new Convention(
            ARGUMENTS, RESULTS, COLD.preserved(), COLD.clobbered().union(VECTORS), false);

    private final boolean hasAvx;
    private final boolean hasAvx512;

    public X86CallingConventions(X86Features features) {
        this.hasAvx = features.has(X86Feature.AVX);
        this.hasAvx512 = features.has(X86Feature.AVX512F);
    }

    private static List<Integer> vectorRegisters(int count) {
        return Rule.range(XMM0, XMM0 + count - 1).registers();
    }

    private static Map<Kind, Rule> arguments(List<Integer> integers) {
        Rule vectors = new Rule(VECTOR_ARGUMENTS, 0);
        return Map.of(
                Kind.INTEGER, new Rule(integers, 0),
                Kind.HALF, vectors,
                Kind.FLOAT, vectors,
                Kind.QUAD, vectors,
                Kind.VECTOR, vectors);
    }

    private static Map<Kind, Rule> results(int floatRegisters) {
        return Map.of(
                Kind.INTEGER, new Rule(List.of(RAX, RDX, RCX), 0),
                Kind.HALF, new Rule(vectorRegisters(3), 0),
                Kind.FLOAT, new Rule(vectorRegisters(floatRegisters), X87_RESULTS),
                Kind.EXTENDED, new Rule(List.of(), X87_RESULTS),
                Kind.QUAD, new Rule(vectorRegisters(2), 0),
                Kind.VECTOR, new Rule(vectorRegisters(4), 0));
    }

    private static Convention convention(Map<Kind, Rule> arguments, RegisterSet preserved) {
        return new Convention(arguments, RESULTS, preserved, ALL.minus(preserved), false);
    }

    @Override
    public Linkage linkage() {
        return LINKAGE;
    }

    @Override
    public @Nullable Convention named(String name) {
        return switch (name) {
            case "ccc", "x86_64_sysvcc" -> C;
            case "fastcc" -> FAST;
            case "tailcc" -> TAIL;
            case "coldcc" -> hasAvx ? COLD_WITH_AVX : COLD;
            case "preserve_mostcc" -> PRESERVE_MOST;
            case "preserve_allcc" -> PRESERVE_ALL;
            case "preserve_nonecc" -> PRESERVE_NONE;
            default -> null;
        };
    }

    @Override
    public Carrier carrier(Passing value, Purpose purpose) {
        MachineType type = value.type().isPointer() ? value.type().asInteger() : value.type();
        if (!type.isVector()) {
            // A result is extended no further than to a byte.
            boolean isExtended = value.extension() != Passing.Extension.NONE && purpose != Purpose.RESULT;
            Carrier carrier = scalarCarrier(type, isExtended ? Integer.SIZE : Byte.SIZE);
            // C's __int128 stays in one place, but not as a field of an aggregate value.
            return type == MachineType.I128 && value.size() == type.bytes() ? carrier.keptTogether() : carrier;
        }
        if (hasAvx512 && (type.bits() > YMM_BITS || type.lanes() > YMM_BITS / Byte.SIZE)) {
            throw new UnsupportedInputException(null, "passing " + type + " in ZMM registers is not supported");
        }
        MachineType piece = vectorPiece(type);
        if (piece == null) {
            return scalarCarrier(type.scalar(), Byte.SIZE).forLanes(type.lanes());
        }
        boolean isWide = piece.bits() == YMM_BITS;
        Kind kind = isWide && purpose == Purpose.ARGUMENT_OF_VARIADIC ? Kind.MEMORY : Kind.VECTOR;
        MachineType legal = piece;
        if (isWide && !(piece.isFloat() && piece.scalarBits() >= Float.SIZE)) {
            legal = MachineType.F32.withLanes(YMM_BITS / Float.SIZE);
        } else if (piece.scalarBits() == Short.SIZE) {
            legal = piece.asInteger();
        }
        return new Carrier(kind, piece, legal, Math.ceilDiv(type.lanes(), piece.lanes()), false);
    }

    private static Carrier scalarCarrier(MachineType type, int leastBits) {
        if (type.isFloat()) {
            return switch (type.bits()) {
                case 16 -> new Carrier(Kind.HALF, type, MachineType.F32, 1, false);
                case 80 -> Carrier.of(Kind.EXTENDED, type, 1);
                case 128 -> Carrier.of(Kind.QUAD, type, 1);
                default -> Carrier.of(Kind.FLOAT, type, 1);
            };
        }
        if (type.bits() <= WORD_BITS) {
            int bits = Math.max(1 << Bits.ceilingLog2(type.bits()), leastBits);
            return Carrier.of(Kind.INTEGER, MachineType.integer(bits), 1);
        }
        return Carrier.of(Kind.INTEGER, MachineType.I64, Math.ceilDiv(type.bits(), WORD_BITS));
    }

    /** What one register holds of a vector, or null if the vector travels lane by lane. */
    private @Nullable MachineType vectorPiece(MachineType type) {
        int widest = hasAvx ? YMM_BITS : XMM_BITS;
        int laneBits = type.scalarBits();
        int lanes = 1 << Bits.ceilingLog2(type.lanes());
        if (type.lanes() == 1 || laneBits > WORD_BITS) {
            return null;
        }
        if (type.isFloat() && laneBits * lanes <= XMM_BITS) {
            return type.withLanes(XMM_BITS / laneBits);
        }
        boolean hasMachineLanes = laneBits >= Byte.SIZE && Bits.isPowerOfTwo(laneBits);
        if (lanes != type.lanes()) {
            boolean fills = laneBits * lanes == XMM_BITS || laneBits * lanes == widest;
            return hasMachineLanes && fills ? type.withLanes(lanes) : null;
        }
        if (hasMachineLanes) {
            return type.withLanes(Math.clamp(type.bits(), XMM_BITS, widest) / laneBits);
        }
        int promotedBits = Math.max(Math.max(1 << Bits.ceilingLog2(laneBits), Byte.SIZE), XMM_BITS / lanes);
        return promotedBits * lanes <= widest ? type.withScalar(MachineType.integer(promotedBits)) : null;
    }

    @Override
    public MachineType wholeType(int register) {
        return VECTORS.contains(register) ? MachineType.F32.withLanes(XMM_BITS / Float.SIZE) : MachineType.I64;
    }

    /** With the return address it is a multiple of the stack's alignment, so that a tail call keeps that. */
    @Override
    public long poppedBytes(long argumentBytes) {
        return Bits.alignUp(argumentBytes + Long.BYTES, X86FrameLowering.STACK_ALIGNMENT) - Long.BYTES;
    }

    @Override
    public void pushFloat(Builder builder, int value) {
        Opcode push = switch (builder.type(value).bits()) {
            case 32 -> X86Opcodes.X87_PUSH32;
            case 64 -> X86Opcodes.X87_PUSH64;
            default -> X86Opcodes.X87_PUSH80;
        };
        builder.emit(push, Operand.use(value));
    }

    @Override
    public int popFloat(Builder builder, MachineType type) {
        Opcode pop = switch (type.bits()) {
            case 32 -> X86Opcodes.X87_POP32;
            case 64 -> X86Opcodes.X87_POP64;
            default -> X86Opcodes.X87_POP80;
        };
        return builder.value(pop, type);
    }

    @Override
    public void lowerVariadicStarts(Builder builder, UnnamedArguments unnamed, List<Instruction> starts) {
        new X86VariadicArguments(builder).lowerStarts(unnamed, starts);
    }

    @Override
    public void lowerByAbi(PassContext context, Instruction instruction) {
        Builder builder = context.newBuilder().before(instruction);
        switch (instruction.operation()) {
            case VARIADIC_ARGUMENT -> new X86VariadicArguments(builder).lowerArgument(instruction);
            case THREAD_LOCAL_ADDRESS -> X86ThreadLocals.lower(builder, instruction);
            default -> {
                X86BranchProtection.refuseLongJumps(instruction);
                new FrameIntrinsics(context, instruction).lower();
            }
        }
    }
}
