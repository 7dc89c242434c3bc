package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.F80;
import static dev.lathe.mir.MachineType.I128;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.integer;
import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.aarch64.Aarch64Registers.*;

import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Carrier;
import dev.lathe.target.Convention;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * AAPCS64, and LLVM's variations of it. The standard speaks of C types, which front ends have already turned into
 * scalars, vectors and arrays of them.
 */
final class Aarch64CallingConventions implements CallingConventions {
    static final List<Integer> INTEGER_ARGUMENTS = Convention.Rule.range(X0, X7).registers();
    static final List<Integer> SIMD_ARGUMENTS = Convention.Rule.range(V0, V7).registers();

    static final RegisterSet ALL = GPR.members().union(SIMD.members()).minus(Aarch64FrameLowering.ALWAYS_RESERVED);

    /** A callee that is marked for branch protection takes a tail call only through x16 or x17. */
    private static final Linkage LINKAGE = new Linkage(I64, false, X15, NO_REGISTER, NO_REGISTER, X0, X1, List.of(X16));

    private static final Map<Carrier.Kind, Convention.Rule> RULES = rules(INTEGER_ARGUMENTS);

    /** Of v8 to v15 only the low halves are kept, and the selector puts nothing wider in them. */
    static final RegisterSet HALF_PRESERVED = RegisterSet.range(V8, V15);

    private static final RegisterSet PRESERVED = RegisterSet.range(X19, X29).union(HALF_PRESERVED);

    private static final RegisterSet MOST = PRESERVED.union(RegisterSet.range(X9, X15));

    static final Convention C = preserving(PRESERVED);

    private static final Convention TAIL = new Convention(RULES, RULES, PRESERVED, C.clobbered(), true);
    private static final Convention PRESERVE_MOST = preserving(MOST);
    private static final Convention PRESERVE_ALL = preserving(MOST.union(RegisterSet.range(V16, V31)));

    private static final Convention PRESERVE_NONE = new Convention(
            rules(List.of(
                    X20, X21, X22, X23, X24, X25, X26, X27, X28, X0, X1, X2, X3, X4, X5, X6, X7, X10, X11, X12, X13,
                    X14, X9)),
            RULES,
            RegisterSet.of(X29),
            ALL.minus(RegisterSet.of(X29)),
            false);

    private static Map<Carrier.Kind, Convention.Rule> rules(List<Integer> integers) {
        Convention.Rule words = new Convention.Rule(integers, 0);
        return Map.of(
                Carrier.Kind.INTEGER, words,
                Carrier.Kind.EVEN_PAIR, words,
                Carrier.Kind.VECTOR, new Convention.Rule(SIMD_ARGUMENTS, 0));
    }

    private static Convention preserving(RegisterSet preserved) {
        return new Convention(RULES, RULES, preserved, ALL.minus(preserved), false);
    }

    /** How many bytes of a callee-saved register a function must keep. */
    static int savedBytes(MachineFunction function, int register) {
        return keepsWholeVectors(function) && SIMD.contains(register) ? I128.bytes() : Long.BYTES;
    }

    /** Such a function must also save the halves that its own callees may destroy. */
    static boolean keepsWholeVectors(MachineFunction function) {
        return function.header().convention().equals("preserve_allcc");
    }

    @Override
    public Linkage linkage() {
        return LINKAGE;
    }

    @Override
    public @Nullable Convention named(String name) {
        return switch (name) {
            case "ccc", "fastcc", "coldcc" -> C;
            case "tailcc" -> TAIL;
            case "preserve_mostcc" -> PRESERVE_MOST;
            case "preserve_allcc" -> PRESERVE_ALL;
            case "preserve_nonecc" -> PRESERVE_NONE;

            default -> null;
        };
    }

    @Override
    public Carrier carrier(Passing value, Purpose purpose) {
        MachineType type = value.type().isPointer() ? value.type().asInteger() : value.type();
        Carrier.Kind ofSeveralWords = purpose == Purpose.RESULT ? Carrier.Kind.INTEGER : Carrier.Kind.EVEN_PAIR;
        return type.isVector() ? ofVector(type, ofSeveralWords) : ofScalar(type, ofSeveralWords);
    }

    private static Carrier ofScalar(MachineType type, Carrier.Kind ofSeveralWords) {
        if (type.isFloat() && type != F80) {
            return Carrier.of(Carrier.Kind.VECTOR, type, 1);
        }
        int words = Math.ceilDiv(type.bits(), Long.SIZE);
        return Carrier.of(
                words > 1 ? ofSeveralWords : Carrier.Kind.INTEGER, type.bits() > Integer.SIZE ? I64 : I32, words);
    }

    /** As llc does it: few integer lanes grow to fill 64 bits, and an odd number gains lanes if that fills a register. */
    private static Carrier ofVector(MachineType type, Carrier.Kind ofSeveralWords) {
        MachineType lane = type.scalar();
        int lanes = 1 << Bits.ceilingLog2(type.lanes());
        boolean isEven = lanes == type.lanes();
        if (isEven && lanes > 1 && lane.isInteger()) {
            lane = integer(Math.max(1 << Bits.ceilingLog2(lane.bits()), Math.max(Byte.SIZE, Long.SIZE / lanes)));
        }
        int bits = lanes * lane.bits();
        if (lane.bits() == Long.SIZE && (lanes == 1 || !isEven)) {
            return new Carrier(Carrier.Kind.VECTOR, lane, F64, type.lanes(), false);
        }
        boolean isUsual = lane.bits() >= Byte.SIZE && lane.bits() <= Long.SIZE && Bits.isPowerOfTwo(lane.bits());
        boolean isReshaped = !isEven || lane != type.scalar();
        if (!isUsual || (isReshaped && bits != Long.SIZE && bits != I128.bits())) {
            return ofScalar(type.scalar(), ofSeveralWords).forLanes(type.lanes());
        }
        int pieceBits = Math.clamp(bits, Long.SIZE, I128.bits());
        MachineType piece = lane.withLanes(pieceBits / lane.bits());
        return new Carrier(
                Carrier.Kind.VECTOR,
                piece,
                lane.bits() == Short.SIZE ? piece.asInteger() : piece,
                Math.ceilDiv(bits, pieceBits),
                false);
    }

    @Override
    public boolean travelAsBlock(List<Passing> fields) {
        MachineType type = fields.getFirst().type();
        boolean isWord = type.bits() == Long.SIZE;
        return fields.getFirst().inArray() && (isWord || type.isFloat() || type.isVector());
    }

    @Override
    public int resultAddressArgument() {
        return X8;
    }

    @Override
    public MachineType wholeType(int register) {
        return SIMD.contains(register) ? I64.withLanes(2) : I64;
    }

    @Override
    public long poppedBytes(long argumentBytes) {
        return Bits.alignUp(argumentBytes, Aarch64FrameLowering.STACK_ALIGNMENT);
    }

    @Override
    public void lowerVariadicStarts(Builder builder, UnnamedArguments unnamed, List<Instruction> starts) {
        Aarch64VariadicArguments.lowerStarts(builder, unnamed, starts);
    }

    @Override
    public void lowerByAbi(PassContext context, Instruction instruction) {
        switch (instruction.operation()) {
            case VARIADIC_ARGUMENT ->
                Aarch64VariadicArguments.lowerArgument(context.newBuilder().before(instruction), instruction);
            case THREAD_LOCAL_ADDRESS -> Aarch64ThreadLocals.lower(context, instruction);
            default -> {
                if (Aarch64Intrinsics.isOwn(instruction)) {
                    new Aarch64Intrinsics(context, instruction).prepare();
                } else {
                    Aarch64BranchProtection.stripReturnAddress(context, instruction);
                    new FrameIntrinsics(context, instruction).lower();
                }
            }
        }
    }
}
