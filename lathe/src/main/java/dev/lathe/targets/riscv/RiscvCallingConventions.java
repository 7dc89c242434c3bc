package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.riscv.RiscvRegisters.*;

import dev.lathe.legalize.calls.ArgumentArray;
import dev.lathe.legalize.calls.FrameIntrinsics;
import dev.lathe.legalize.calls.ThreadLocalAddresses;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.Bits;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Carrier;
import dev.lathe.target.Convention;
import dev.lathe.target.PassContext;
import dev.lathe.target.Reshaping;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lp64d convention. Floats take integer registers once theirs are used up, and always after a {@code ...}.
 *
 * <p>The ABI speaks of C types, which front ends have already turned into scalars of at most two words and pointers.
 */
final class RiscvCallingConventions implements CallingConventions {
    static final List<Integer> INTEGER_ARGUMENTS = List.of(A0, A1, A2, A3, A4, A5, A6, A7);

    /** A {@code va_list} is a pointer into one array of all unnamed arguments. */
    private static final ArgumentArray UNNAMED = new ArgumentArray(I64, INTEGER_ARGUMENTS);

    private static final Linkage LINKAGE =
            new Linkage(I64, false, T2, NO_REGISTER, NO_REGISTER, A0, A1, List.of(T3, T2, T0));
    private static final List<Integer> FLOAT_ARGUMENTS = List.of(FA0, FA1, FA2, FA3, FA4, FA5, FA6, FA7);
    private static final Map<Carrier.Kind, Convention.Rule> ARGUMENTS = rules(INTEGER_ARGUMENTS, FLOAT_ARGUMENTS);
    private static final Map<Carrier.Kind, Convention.Rule> FAST_ARGUMENTS = rules(
            List.of(A0, A1, A2, A3, A4, A5, A6, A7, T3, T4, T5, T6),
            List.of(
                    FA0, FA1, FA2, FA3, FA4, FA5, FA6, FA7, FT0, FT1, FT2, FT3, FT4, FT5, FT6, FT7, FT8, FT9, FT10,
                    FT11));
    private static final Map<Carrier.Kind, Convention.Rule> RESULTS = rules(List.of(A0, A1), List.of(FA0, FA1));

    private static final RegisterSet FLOATS = RiscvRegisters.FPR.members();
    static final RegisterSet ALL = RiscvRegisters.GPR.members().union(FLOATS).minus(RiscvFrameLowering.ALWAYS_RESERVED);
    private static final RegisterSet PRESERVED = RegisterSet.of(S0, S1, S2, S3, S4, S5, S6, S7, S8, S9, S10, S11)
            .union(RegisterSet.of(FS0, FS1, FS2, FS3, FS4, FS5, FS6, FS7, FS8, FS9, FS10, FS11));
    private static final RegisterSet FRAME_REGISTERS =
            RegisterSet.of(RiscvFrameLowering.FRAME_POINTER, RiscvFrameLowering.BASE_POINTER);

    private static final Convention C = new Convention(ARGUMENTS, RESULTS, PRESERVED, ALL.minus(PRESERVED), false);

    private static final Convention FAST = new Convention(FAST_ARGUMENTS, RESULTS, PRESERVED, C.clobbered(), false);
    private static final Convention TAIL = new Convention(FAST_ARGUMENTS, RESULTS, PRESERVED, C.clobbered(), true);

    /** The stubs of the procedure linkage table destroy t1 to t3. */
    private static final RegisterSet MOST = ALL.minus(FLOATS).minus(RegisterSet.of(T2, T3));

    private static final Convention PRESERVE_MOST =
            new Convention(ARGUMENTS, RESULTS, MOST.union(PRESERVED), ALL.minus(MOST), false);

    private static final RegisterSet NEARLY_ALL = MOST.union(FLOATS);
    private static final Convention PRESERVE_ALL =
            new Convention(ARGUMENTS, RESULTS, NEARLY_ALL, ALL.minus(NEARLY_ALL), false);
    private static final Convention PRESERVE_NONE =
            new Convention(FAST_ARGUMENTS, RESULTS, FRAME_REGISTERS, ALL.minus(FRAME_REGISTERS), false);

    private static Map<Carrier.Kind, Convention.Rule> rules(List<Integer> integers, List<Integer> floats) {
        Convention.Rule words = new Convention.Rule(integers, 0);
        return Map.of(
                Carrier.Kind.INTEGER,
                words,
                Carrier.Kind.PAIR,
                words,
                Carrier.Kind.EVEN_PAIR,
                words,
                Carrier.Kind.BOXED_HALF,
                new Convention.Rule(floats, 0),
                Carrier.Kind.FLOAT,
                new Convention.Rule(floats, 0));
    }

    @Override
    public Linkage linkage() {
        return LINKAGE;
    }

    @Override
    public @Nullable Convention named(String name) {
        return switch (name) {
            case "ccc", "coldcc" -> C;
            case "fastcc" -> FAST;
            case "tailcc" -> TAIL;
            case "preserve_allcc" -> PRESERVE_ALL;
            case "preserve_nonecc" -> PRESERVE_NONE;
            case "preserve_mostcc" -> PRESERVE_MOST;
            default -> null;
        };
    }

    /** A copy in the caller's frame would rule out a tail call, so {@code tailcc} passes everything itself. */
    @Override
    public Reshaping reshaping(String convention, Passing argument) {
        MachineType type = argument.type();
        if (argument.role() == Passing.Role.BY_VALUE) {
            return convention.equals("tailcc") ? Reshaping.NONE : Reshaping.BY_REFERENCE;
        }
        if (type.isVector() && takesFloatRegisters(type)) {
            return Reshaping.BY_LANES;
        }
        boolean isLarge = type.lanes() * Math.ceilDiv(type.scalarBits(), Long.SIZE) > 2;
        return isLarge && !convention.equals("fastcc") && !convention.equals("tailcc")
                ? Reshaping.BY_REFERENCE
                : Reshaping.NONE;
    }

    /** As in llc, the lanes of a vector of {@code half} count as integers. */
    private static boolean takesFloatRegisters(MachineType type) {
        return type.isFloat()
                && type.scalarBits() <= Double.SIZE
                && !(type.isVector() && type.scalar() == MachineType.F16);
    }

    @Override
    public Carrier carrier(Passing value, Purpose purpose) {
        MachineType scalar = value.type().scalar();
        Carrier carrier;
        if (!takesFloatRegisters(value.type())) {
            carrier = inWords(value, Carrier.Kind.PAIR);
        } else if (scalar.bits() == Short.SIZE) {
            carrier = new Carrier(Carrier.Kind.BOXED_HALF, scalar, MachineType.F32, 1, false);
        } else {
            carrier = Carrier.of(Carrier.Kind.FLOAT, scalar, 1);
        }
        return value.type().isVector() ? carrier.forLanes(value.type().lanes()) : carrier;
    }

    @Override
    public Carrier unnamedCarrier(Passing value) {

        Carrier carrier = inWords(value, Carrier.Kind.EVEN_PAIR);
        return value.type().isVector() ? carrier.forLanes(value.type().lanes()) : carrier;
    }

    private static Carrier inWords(Passing value, Carrier.Kind ofPair) {
        int words = Math.ceilDiv(value.type().scalarBits(), Long.SIZE);
        boolean isPair = words * value.type().lanes() == 2 && value.alignment() > Long.BYTES;
        return Carrier.of(isPair ? ofPair : Carrier.Kind.INTEGER, I64, words);
    }

    @Override
    public @Nullable Carrier fallback(Carrier carrier) {
        return carrier.type().isFloat() ? Carrier.of(Carrier.Kind.INTEGER, I64, carrier.count()) : null;
    }

    @Override
    public int mostResultPieces() {
        return 2;
    }

    @Override
    public MachineType wholeType(int register) {
        return FLOATS.contains(register) ? MachineType.F64 : I64;
    }

    /** It is never 0, which would say that the callee guarantees nothing. */
    @Override
    public long poppedBytes(long argumentBytes) {
        return Bits.alignUp(Math.max(argumentBytes, 1), RiscvFrameLowering.STACK_ALIGNMENT);
    }

    @Override
    public void lowerVariadicStarts(Builder builder, UnnamedArguments unnamed, List<Instruction> starts) {
        UNNAMED.lowerStarts(builder, unnamed, starts);
    }

    @Override
    public void lowerByAbi(PassContext context, Instruction instruction) {
        switch (instruction.operation()) {
            case VARIADIC_ARGUMENT -> {
                MachineType type = instruction.type(0);
                if (type.isVector() || type.bytes() > 2 * Long.BYTES) {
                    throw instruction.unsupported("va_arg of " + type + " is not supported on RISC-V");
                }
                UNNAMED.lowerNext(context.newBuilder(), instruction);
            }
            case THREAD_LOCAL_ADDRESS -> ThreadLocalAddresses.lower(context, instruction);
            default -> new FrameIntrinsics(context, instruction).lower();
        }
    }
}
