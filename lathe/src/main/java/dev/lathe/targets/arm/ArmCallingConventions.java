package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.targets.arm.ArmRegisters.*;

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
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The AAPCS. Under its base standard, which variadic functions always follow, floats travel as integers do. Under its
 * VFP variant they take singles and doubles, where a single fills the gap that a double has left.
 */
final class ArmCallingConventions implements CallingConventions {
    static final RegisterSet ALL =
            GPR.members().union(SPR.members()).union(DPR.members()).minus(RegisterSet.of(SP, PC));

    /** The link register is among these and the next: a call destroys it, and a function must still have it to return. */
    private static final RegisterSet PRESERVED = RegisterSet.of(LR)
            .union(RegisterSet.range(R4, R11))
            .union(RegisterSet.range(D8, D15))
            .union(RegisterSet.range(S16, S31));

    static final RegisterSet CLOBBERED = ALL.minus(PRESERVED).union(RegisterSet.of(LR));

    private static final String BASE = "arm_aapcscc";
    private static final String VFP = "arm_aapcs_vfpcc";
    private static final int MOST_HOMOGENEOUS_FIELDS = 4;
    private static final int QUAD_BITS = 128;
    private static final List<Integer> WORDS = List.of(R0, R1, R2, R3);
    private static final ArgumentArray UNNAMED = new ArgumentArray(I32, WORDS);
    private static final Linkage LINKAGE =
            new Linkage(I32, false, R12, NO_REGISTER, NO_REGISTER, R0, R1, List.of(R12, R3, R2, R1, R0));

    private static final Convention.Rule IN_WORDS = new Convention.Rule(WORDS, 0);
    private static final Map<Carrier.Kind, Convention.Rule> BASE_RULES =
            Map.of(Carrier.Kind.INTEGER, IN_WORDS, Carrier.Kind.EVEN_PAIR, IN_WORDS);
    private static final Map<Carrier.Kind, Convention.Rule> VFP_RULES = Map.of(
            Carrier.Kind.INTEGER, IN_WORDS,
            Carrier.Kind.EVEN_PAIR, IN_WORDS,
            Carrier.Kind.FLOAT, Convention.Rule.range(S0, S15),
            Carrier.Kind.DOUBLE, Convention.Rule.range(D0, D7),
            Carrier.Kind.DOUBLE_PAIRS, Convention.Rule.range(D0, D7));

    /** The conversions of the run-time ABI, which follow the base standard, by the names that other machines use. */
    private static final Map<String, String> CONVERSIONS = Map.of(
            "__fixsfdi", "__aeabi_f2lz",
            "__fixdfdi", "__aeabi_d2lz",
            "__fixunssfdi", "__aeabi_f2ulz",
            "__fixunsdfdi", "__aeabi_d2ulz",
            "__floatdisf", "__aeabi_l2f",
            "__floatdidf", "__aeabi_l2d",
            "__floatundisf", "__aeabi_ul2f",
            "__floatundidf", "__aeabi_ul2d");

    private final boolean hasNeon;
    private final boolean usesVfp;

    ArmCallingConventions(boolean hasNeon, boolean usesVfp) {
        this.hasNeon = hasNeon;
        this.usesVfp = usesVfp;
    }

    @Override
    public Linkage linkage() {
        return LINKAGE;
    }

    /** The conventions that preserve more or fewer registers on other machines are the C one here. */
    @Override
    public @Nullable Convention named(String name) {
        Map<Carrier.Kind, Convention.Rule> rules = usesVfp ? VFP_RULES : BASE_RULES;
        return switch (name) {
            case "ccc",
                    "fastcc",
                    "coldcc",
                    "preserve_mostcc",
                    "preserve_allcc",
                    "preserve_nonecc",
                    "tailcc",
                    BASE,
                    VFP -> new Convention(rules, rules, PRESERVED, CLOBBERED, name.equals("tailcc"));
            default -> null;
        };
    }

    @Override
    public CallingConventions forCall(String convention, boolean isVariadic) {
        boolean wantsVfp = !isVariadic
                && (convention.equals(VFP) || convention.equals("fastcc") || (usesVfp && !convention.equals(BASE)));
        return wantsVfp == usesVfp ? this : new ArmCallingConventions(hasNeon, wantsVfp);
    }

    @Override
    public Routine routine(String name) {
        String own = CONVERSIONS.get(name);
        return own == null ? CallingConventions.super.routine(name) : new Routine(own, BASE);
    }

    @Override
    public Carrier carrier(Passing value, Purpose purpose) {
        MachineType type = value.type();
        if (fillsDoubles(type)) {
            return ofDoubles(type);
        }
        MachineType scalar = type.scalar();
        Carrier carrier;
        if (usesVfp && scalar.isFloat() && scalar.bits() <= Double.SIZE) {
            carrier = scalar == F64
                    ? Carrier.of(Carrier.Kind.DOUBLE, F64, 1)
                    : new Carrier(Carrier.Kind.FLOAT, scalar, F32, 1, false);
        } else {
            // Results are packed, unless they are doubles.
            boolean isAligned = type.bits() > Integer.SIZE && (purpose != Purpose.RESULT || scalar == F64);
            Carrier.Kind kind = isAligned ? Carrier.Kind.EVEN_PAIR : Carrier.Kind.INTEGER;
            int words = Math.ceilDiv(scalar.bits(), Integer.SIZE);
            carrier = Carrier.of(kind, I32, type.isVector() ? 1 << Bits.ceilingLog2(words) : words);
        }
        return type.isVector() ? carrier.forLanes(type.lanes()) : carrier;
    }

    private boolean fillsDoubles(MachineType type) {
        return hasNeon
                && type.isVector()
                && (type.bits() == Double.SIZE || type.bits() == QUAD_BITS)
                && type.scalarBits() >= Byte.SIZE
                && type.scalarBits() <= Long.SIZE;
    }

    private Carrier ofDoubles(MachineType vector) {
        int count = vector.bits() / Double.SIZE;
        MachineType lane = vector.isPointer() ? I32 : vector.scalar();
        if (!usesVfp) {
            MachineType piece = lane.bits() >= Integer.SIZE ? I32 : lane.withLanes(Integer.SIZE / lane.bits());
            return new Carrier(Carrier.Kind.EVEN_PAIR, piece, I32, 2 * count, false);
        }
        MachineType piece = lane.bits() == Double.SIZE ? lane : lane.withLanes(Double.SIZE / lane.bits());
        return new Carrier(count == 1 ? Carrier.Kind.DOUBLE : Carrier.Kind.DOUBLE_PAIRS, piece, F64, count, false);
    }

    @Override
    public boolean travelAsBlock(List<Passing> fields) {
        MachineType type = fields.getFirst().type();
        if (type == F32 || type == F64 || fillsDoubles(type)) {
            return usesVfp && fields.size() <= MOST_HOMOGENEOUS_FIELDS;
        }
        return type.isInteger() && !type.isVector() && fields.getFirst().inArray();
    }

    @Override
    public boolean splitsAggregates() {
        return true;
    }

    @Override
    public RegisterSet overlapping(int register) {
        if (LOW_DPR.contains(register)) {
            return RegisterSet.of(FILE.subRegister(register, LOW), FILE.subRegister(register, HIGH));
        }
        return LOW_SPR.contains(register) ? RegisterSet.of(D0 + (register - S0) / 2) : RegisterSet.EMPTY;
    }

    /** Only core registers hold unnamed arguments. */
    @Override
    public MachineType wholeType(int register) {
        return I32;
    }

    @Override
    public long poppedBytes(long argumentBytes) {
        return Bits.alignUp(argumentBytes, ArmFrameLowering.STACK_ALIGNMENT);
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
                if (type.isVector() && type.scalarBits() < Integer.SIZE && !fillsDoubles(type)) {
                    throw instruction.unsupported("va_arg of " + type + " is not supported on ARM");
                }
                UNNAMED.lowerNext(context.newBuilder(), instruction);
            }
            case THREAD_LOCAL_ADDRESS -> ThreadLocalAddresses.lower(context, instruction);
            default -> new FrameIntrinsics(context, instruction).lower();
        }
    }
}
