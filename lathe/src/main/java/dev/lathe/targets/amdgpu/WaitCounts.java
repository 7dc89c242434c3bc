package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Waits for each load before its register is used or overwritten, and for accesses at fences and barriers. The hardware
 * does not: it only counts what is under way, and can stall until a count has fallen.
 *
 * <p>It needs the final order of instructions. An access's age is how many later ones its counter has taken, which is the
 * count to wait for if they end in order. Scalar loads and generic addresses do not, and then only zero is certain.
 *
 * <pre>
 * v0 = global_load ...            v0 = global_load ...
 * v1 = global_load ...      =>    v1 = global_load ...
 * v2 = v_add v0, 1                s_waitcnt vmcnt(1); v2 = v_add v0, 1
 * </pre>
 */
final class WaitCounts extends InFlight<WaitCounts.Pending> {
    /** The count that waits for nothing, and more than any age. */
    static final int NO_WAIT = 63;

    /** gfx9 has four bits for the count of shared and scalar accesses. */
    static final int GFX9_LAST_OTHER_COUNT = 15;

    enum Counter {
        VECTOR,
        /** Of shared memory and of scalar loads. */
        OTHER,
        /** gfx11 counts vector stores apart. */
        STORES
    }

    /** An access, with the register that it will write if it is a load. */
    record Pending(Counter counter, int register, boolean isInOrder) {
        boolean isScalar() {
            return register != Operand.NO_REGISTER && !Banks.isVector(register);
        }
    }

    private final Chip chip;
    private final boolean isKernel;

    private WaitCounts(PassContext context) {
        chip = AmdgpuTarget.chipOf(context);
        isKernel = GpuTarget.isKernel(context.function());
    }

    /** By convention a callee waits for all that its caller has begun, and leaves only stores under way. */
    static void run(PassContext context) {
        MachineFunction function = context.function();
        WaitCounts pass = new WaitCounts(context);
        if (!pass.isKernel) {
            Builder builder =
                    new Builder(function).at(function.entry(), function.entry().firstOrdinary());
            builder.emit(S_WAITCNT, immediate(0), immediate(0));
            pass.assumeStores();
        }
        pass.run(function);
    }

    private void assumeStores() {
        ages.clear();
        if (chip.isGfx11()) {
            ages.put(new Pending(Counter.STORES, Operand.NO_REGISTER, true), 0);
        }
    }

    @Override
    protected void step(Instruction instruction, @Nullable Builder builder) {
        if (!ages.isEmpty()) {
            int vector = await(Counter.VECTOR, instruction);
            int other = await(Counter.OTHER, instruction);
            int stores = await(Counter.STORES, instruction);
            if (builder != null && Math.min(vector, other) < NO_WAIT) {
                builder.emit(S_WAITCNT, immediate(vector), immediate(other));
            }
            if (builder != null && stores < NO_WAIT) {
                builder.emit(S_WAITCNT_VSCNT, immediate(stores));
            }
        }
        begin(instruction);
    }

    /** Finds the count that the instruction must wait for, and forgets what has then ended. */
    private int await(Counter counter, Instruction instruction) {
        int count = NO_WAIT;
        boolean isInOrder = true;
        for (Map.Entry<Pending, Integer> entry : ages.entrySet()) {
            if (entry.getKey().counter == counter) {
                isInOrder &= entry.getKey().isInOrder;
                count = needs(instruction, entry.getKey()) ? Math.min(count, entry.getValue()) : count;
            }
        }
        if (count == NO_WAIT) {
            return NO_WAIT;
        }
        int awaited = isInOrder ? count : 0;
        ages.entrySet().removeIf(entry -> entry.getKey().counter == counter && entry.getValue() >= awaited);
        return awaited;
    }

    private boolean needs(Instruction instruction, Pending access) {
        if (instruction.opcode() == WAIT_FOR_MEMORY) {
            return access.counter == Counter.OTHER ? !access.isScalar() : instruction.immediate(0) != 0;
        } else if (instruction.opcode() == S_BARRIER) {
            return access.register == Operand.NO_REGISTER && access.counter != Counter.VECTOR;
        } else if (instruction.has(Property.RETURNS)) {
            return !isKernel && access.counter != Counter.STORES;
        }
        return access.register != Operand.NO_REGISTER
                && (Banks.touches(instruction, access.register, false)
                        || Banks.touches(instruction, access.register, true));
    }

    private void begin(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        int family = Recipe.family(opcode);
        boolean hasResult = instruction.operandCount() > 0 && Operand.isDefinition(instruction.operand(0));
        int register = hasResult ? instruction.register(0) : Operand.NO_REGISTER;
        if (instruction.has(Property.CALLS)) {
            assumeStores();
        }
        if (Recipe.isVectorMemory(opcode) || opcode == BUFFER_WBL2) {
            add(new Pending(
                    chip.isGfx11() && !hasResult ? Counter.STORES : Counter.VECTOR,
                    register,
                    family != AmdgpuFormats.FLAT));
        }
        if (family == AmdgpuFormats.SMEM || family == AmdgpuFormats.DS || family == AmdgpuFormats.FLAT) {
            add(new Pending(Counter.OTHER, register, family == AmdgpuFormats.DS));
        }
    }

    private void add(Pending access) {
        int oldest = (access.counter == Counter.OTHER && !chip.isGfx11() ? GFX9_LAST_OTHER_COUNT : NO_WAIT) - 1;
        ages.replaceAll((earlier, age) -> earlier.counter == access.counter ? Math.min(age + 1, oldest) : age);
        ages.put(access, 0);
    }
}
