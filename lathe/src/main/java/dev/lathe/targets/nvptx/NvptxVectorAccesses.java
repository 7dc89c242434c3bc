package dev.lathe.targets.nvptx;

import dev.lathe.ir.Ordering;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.PassContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Selects the loads and stores that move two or four registers at once. No register of PTX holds a vector, so the
 * legalizer would take them apart lane by lane. It needs generic SSA. Lanes of less than 32 bits travel packed.
 *
 * <pre>
 *                                      %a, %b, %c, %d = LOAD_V4_32 %p, 0
 * %v:v8f16 = load %p, align 16   =>    %w:v4i32 = build_vector %a, %b, %c, %d
 *                                      %v:v8f16 = bitcast %w
 * </pre>
 */
final class NvptxVectorAccesses {
    private static final int WIDEST = 16;

    private final MachineFunction function;
    private final Builder builder;

    private NvptxVectorAccesses(MachineFunction function) {
        this.function = function;
        builder = new Builder(function);
    }

    static void run(PassContext context) {
        NvptxVectorAccesses pass = new NvptxVectorAccesses(context.function());
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                MachineType unit = unitOf(cursor);
                if (unit != null) {
                    pass.split(cursor, unit);
                }
                cursor = next;
            }
        }
    }

    /** The type of the registers in which an access is best made, or null if it is none for this pass. */
    private static @Nullable MachineType unitOf(Instruction instruction) {
        if (instruction.operation() != Operation.LOAD && instruction.operation() != Operation.STORE) {
            return null;
        }
        MemoryAccess access = instruction.access();
        MachineType type = instruction.type(0);
        if (access.ordering() != Ordering.NOT_ATOMIC
                || (!type.isVector() && type.bits() <= Long.SIZE)
                || access.size() * Byte.SIZE != type.bits()) {
            return null;
        }
        MachineType lane = type.scalar();
        MachineType unit = lane.bits() >= Long.SIZE ? MachineType.I64 : MachineType.I32;
        if (access.alignment() < unit.bytes() || access.size() % unit.bytes() != 0) {
            return null;
        }
        return (lane.isFloat() && lane.bits() == unit.bits()) ? lane : unit;
    }

    private void split(Instruction instruction, MachineType unit) {
        builder.before(instruction);
        boolean loads = instruction.operation() == Operation.LOAD;
        MemoryAccess access = instruction.access();
        int[] units = new int[access.size() / unit.bytes()];
        MachineType whole = units.length == 1 ? unit : unit.withLanes(units.length);
        if (!loads) {
            takeApart(builder.bitcast(whole, instruction.register(0)), units);
        }
        int first = 0;
        while (first < units.length) {
            int offset = first * unit.bytes();
            int bytes =
                    (int) Math.min(Integer.highestOneBit(access.size() - offset), Math.min(access.alignment(), WIDEST));
            move(instruction, unit, units, first, access.part(offset, bytes));
            first += bytes / unit.bytes();
        }
        if (loads) {
            instruction.replaceWith(builder.bitcast(instruction.type(0), join(whole, units)));
        } else {
            instruction.erase();
        }
    }

    private void takeApart(int value, int[] units) {
        for (int lane = 0; lane < units.length; lane++) {
            long index = Operand.use(builder.constant(MachineType.I64, lane));
            units[lane] = units.length == 1
                    ? value
                    : builder.value(Operation.EXTRACT_LANE, builder.type(value).scalar(), 0, Operand.use(value), index);
        }
    }

    private int join(MachineType whole, int[] units) {
        long[] lanes = new long[units.length];
        Arrays.setAll(lanes, lane -> Operand.use(units[lane]));
        return units.length == 1 ? units[0] : builder.value(Operation.BUILD_VECTOR, whole, 0, lanes);
    }

    /** Makes one access to the units from {@code first} on, which a load fills in. */
    private void move(Instruction original, MachineType unit, int[] units, int first, MemoryAccess access) {
        boolean loads = original.operation() == Operation.LOAD;
        int count = access.size() / unit.bytes();
        long offset = (long) first * unit.bytes();
        if (count == 1 && loads) {
            units[first] = builder.load(unit, builder.offset(original.register(1), offset), access);
        } else if (count == 1) {
            builder.store(units[first], builder.offset(original.register(1), offset), access);
        } else {
            long[] address = NvptxAddresses.match(function, original.register(1), access.addressSpace());
            long[] operands = new long[count + address.length];
            for (int index = 0; index < count; index++) {
                units[first + index] = loads ? function.registers().create(unit) : units[first + index];
                operands[index] = Operand.use(units[first + index]);
            }
            operands[count] = address[0];
            operands[count + 1] = Operand.immediate(function.immediateValue(address[1]) + offset);
            builder.emit(opcodeFor(loads, unit, count), operands).setAttachment(access);
        }
    }

    private static Opcode opcodeFor(boolean loads, MachineType unit, int count) {
        if (unit.bits() == Long.SIZE) {
            return loads ? NvptxOpcodes.LOAD_V2_64 : NvptxOpcodes.STORE_V2_64;
        } else if (count == 2) {
            return loads ? NvptxOpcodes.LOAD_V2_32 : NvptxOpcodes.STORE_V2_32;
        }
        return loads ? NvptxOpcodes.LOAD_V4_32 : NvptxOpcodes.STORE_V4_32;
    }
}
