package dev.lathe.targets.amdgpu;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Signature;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.Carrier;
import dev.lathe.target.Convention;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The convention of device functions. Every value travels as words in the first 31 vector registers, and then on the
 * stack. A kernel has no arguments left by now, and nothing to preserve.
 */
final class AmdgpuCallingConventions implements CallingConventions {
    /** The next one holds the thread's position. */
    private static final int ARGUMENT_REGISTERS = 31;

    private static final int RESULT_REGISTERS = 32;
    private static final int SCALAR_COUNT = AmdgpuRegisters.SCALAR32.size();

    /** Beyond the first few, registers are preserved and not by turns, in stripes of this many. */
    private static final int STRIPE = 8;

    private static final Linkage LINKAGE = new Linkage(
            MachineType.I32,
            false,
            Operand.NO_REGISTER,
            Operand.NO_REGISTER,
            Operand.NO_REGISTER,
            Operand.NO_REGISTER,
            Operand.NO_REGISTER,
            List.of());

    private static final Convention FUNCTION = new Convention(
            inVectors(ARGUMENT_REGISTERS), inVectors(RESULT_REGISTERS), words(true), words(false), false);

    private static final Convention KERNEL =
            new Convention(Map.of(), Map.of(), RegisterSet.EMPTY, RegisterSet.EMPTY, false);

    private static Map<Carrier.Kind, Convention.Rule> inVectors(int count) {
        List<Integer> registers = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            registers.add(Banks.vector(number));
        }
        return Map.of(Carrier.Kind.INTEGER, new Convention.Rule(registers, 0));
    }

    /** Whether a callee gives a register of one word back as it found it. */
    static boolean isPreserved(int word) {
        int number = Banks.numberOf(word);
        int stripe = number / STRIPE;
        if (Banks.isVector(word)) {
            return stripe >= 5 && stripe % 2 == 1;
        }
        return number < SCALAR_COUNT && stripe >= 4 && (stripe % 2 == 0 || stripe > 12);
    }

    /** The registers of one word that a callee preserves, or else the others. */
    private static RegisterSet words(boolean preserved) {
        IntList words = new IntList();
        for (int register = 1; register < AmdgpuRegisters.FILE.limit(); register++) {
            if (Banks.wordCount(register) == 1 && isPreserved(register) == preserved) {
                words.add(register);
            }
        }
        return RegisterSet.of(words.toArray());
    }

    @Override
    public Linkage linkage() {
        return LINKAGE;
    }

    @Override
    public @Nullable Convention named(String name) {
        return switch (name) {
            case Signature.C_CONVENTION, "fastcc", "coldcc", "spir_func" -> FUNCTION;
            default -> GpuTarget.isKernel(name) ? KERNEL : null;
        };
    }

    @Override
    public Carrier carrier(Passing value, Purpose purpose) {
        if (purpose == Purpose.ARGUMENT_OF_VARIADIC || value.role() == Passing.Role.NEST) {
            throw new UnsupportedInputException(null, "variadic and nested functions are not supported on AMDGPU");
        }
        MachineType type = value.type();
        int words = Math.ceilDiv(type.scalarBits(), Banks.WORD_BITS);
        return Carrier.of(Carrier.Kind.INTEGER, MachineType.I32, words * type.lanes());
    }

    @Override
    public MachineType wholeType(int register) {
        return MachineType.I32;
    }

    @Override
    public long poppedBytes(long argumentBytes) {
        return 0;
    }

    @Override
    public void lowerVariadicStarts(Builder builder, UnnamedArguments unnamed, List<Instruction> starts) {
        throw starts.getFirst().unsupported("variadic functions are not supported on AMDGPU");
    }

    @Override
    public void lowerByAbi(PassContext context, Instruction instruction) {
        if (instruction.operation() != Operation.INTRINSIC) {
            throw instruction.unsupported("'" + instruction.opcode() + "' is not supported on AMDGPU");
        }
    }
}
