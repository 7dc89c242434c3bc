package dev.lathe.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function of the {@link ToyMachine}, before or after allocation, and digests all that its instructions read.
 * Whatever the machine leaves undefined is filled with rubbish.
 */
final class ToyInterpreter {
    private static final int MOST_BRANCHES = 200;
    private static final long RUBBISH = 0x5DEECE66DBADF00DL;

    private final ToyMachine machine;
    private final MachineFunction function;
    private final long[] values;
    private final long[] units;
    private final Map<Integer, Long> slots = new HashMap<>();
    private final List<Long> trace = new ArrayList<>();
    private long digest;

    private ToyInterpreter(ToyMachine machine, MachineFunction function) {
        this.machine = machine;
        this.function = function;
        values = new long[function.registers().limit()];
        units = new long[machine.file.unitCount()];
        Arrays.fill(units, RUBBISH);
    }

    /** The digest at each decision. */
    static List<Long> run(ToyMachine machine, MachineFunction function, long seed) {
        ToyInterpreter interpreter = new ToyInterpreter(machine, function);
        interpreter.digest = seed;
        Block block = function.entry();
        while (block != null && interpreter.trace.size() < MOST_BRANCHES) {
            for (Instruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                interpreter.execute(instruction);
            }
            block = interpreter.leave(block);
        }
        return interpreter.trace;
    }

    private @Nullable Block leave(Block block) {
        if (block.terminator().operation() == Operation.JUMP) {
            return follow(block.successorEdge(0));
        }
        trace.add(digest);
        if (block.successorCount() == 0) {
            return null;
        }
        int choice = Math.floorMod(digest >> 16, block.successorCount());
        Edge edge = block.successorEdge(choice);
        if (edge.kind() == Edge.Kind.INDIRECT) {
            assertThat(edge.to().label())
                    .isEqualTo(block.terminator()
                            .attachment(ToyMachine.Behaviour.class)
                            .labels()
                            .get(choice));
        }
        assertThat(edge.kind() == Edge.Kind.UNWIND).isEqualTo(startsWithLandingPad(edge.to()));
        return follow(edge);
    }

    private static boolean startsWithLandingPad(Block block) {
        Instruction head = Objects.requireNonNull(block.firstOrdinary()).previous();
        return head != null && head.operation() == Operation.LANDING_PAD;
    }

    private Block follow(Edge edge) {
        Map<Integer, Long> results = new HashMap<>();
        for (Instruction phi = edge.to().first(); phi != null && phi.isPhi(); phi = phi.next()) {
            results.put(
                    phi.result(),
                    read(phi.operand(1 + edge.predecessorIndex()), phi.type(0).bytes()));
        }
        results.forEach((register, value) -> values[register] = value);
        return edge.to();
    }

    private void execute(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode == ToyMachine.MOVE) {
            int bytes = (int) instruction.immediate(2);
            write(instruction.operand(0), bytes, read(instruction.operand(1), bytes));
        } else if (instruction.attachment() instanceof ToyMachine.Behaviour behaviour) {
            executeToy(instruction, behaviour);
        } else if (!instruction.isPhi() && instruction.operandCount() > 0) {
            values[instruction.result()] =
                    cut(evaluateGeneric(instruction), instruction.type(0).bytes());
        }
    }

    private long evaluateGeneric(Instruction instruction) {
        return switch (instruction.operation()) {
            case UNDEFINED -> RUBBISH;
            case COPY -> read(instruction.operand(1), 8);
            case SEQUENCE -> read(instruction.operand(1), 4) | read(instruction.operand(3), 4) << 32;
            case INSERT_PART -> {
                int shift = 32 * ((int) instruction.immediate(3) - 1);
                yield (read(instruction.operand(1), 8) & ~(0xFFFFFFFFL << shift))
                        | read(instruction.operand(2), 4) << shift;
            }
            default -> throw new AssertionError(instruction);
        };
    }

    private void executeToy(Instruction instruction, ToyMachine.Behaviour behaviour) {
        Opcode opcode = instruction.opcode();
        List<Integer> widths = behaviour.widths();
        if (opcode == ToyMachine.CONSTANT || opcode == ToyMachine.LITERAL) {
            write(instruction.operand(0), widths.getFirst(), instruction.immediate(1));
            return;
        }
        if (opcode == ToyMachine.SUM) {
            int bytes = widths.getFirst();
            write(
                    instruction.operand(0),
                    bytes,
                    read(instruction.operand(1), bytes) + read(instruction.operand(2), bytes));
            return;
        }
        for (int index = 0; index < behaviour.resultCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isEarlyClobber(operand) && Operand.constraint(operand) != Operand.Constraint.TIED) {
                write(operand, widths.get(index), RUBBISH);
            }
        }
        digest = mix(digest, behaviour.seed());
        for (int index = behaviour.resultCount(); opcode != ToyMachine.IGNORE && index < widths.size(); index++) {
            digest = mix(digest, read(instruction.operand(index), widths.get(index)));
        }
        for (int register : behaviour.clobbers().toArray()) {
            write(Operand.physical(register), machine.registerBytes(register), RUBBISH);
        }
        for (int index = 0; index < behaviour.resultCount(); index++) {
            write(instruction.operand(index), widths.get(index), mix(digest, index));
        }
    }

    private static long mix(long state, long value) {
        long product = (state ^ value) * 0x9E3779B97F4A7C15L;
        return product ^ product >>> 29;
    }

    private static long cut(long value, int bytes) {
        return Bits.zeroExtend(value, 8 * bytes);
    }

    private long read(long operand, int bytes) {
        if (Operand.isImmediate(operand)) {
            return cut(function.immediateValue(operand), bytes);
        }
        if (Operand.isFrame(operand)) {
            FrameObject slot = function.frame().objectOf(operand);
            assertThat(slot.size()).isGreaterThanOrEqualTo(bytes);
            return cut(slots.getOrDefault(slot.id(), RUBBISH), bytes);
        }
        int register = Operand.register(operand);
        if (Operand.isVirtual(operand)) {
            return cut(values[register] >>> (Operand.subRegister(operand) == 2 ? 32 : 0), bytes);
        }
        int[] parts = unitsOf(register, bytes);
        return cut(parts.length == 1 ? units[parts[0]] : cut(units[parts[0]], 4) | units[parts[1]] << 32, bytes);
    }

    private void write(long operand, int bytes, long value) {
        long padded = bytes == 8 ? value : cut(value, 4) | RUBBISH << 32;
        if (Operand.isFrame(operand)) {
            FrameObject slot = function.frame().objectOf(operand);
            assertThat(slot.size()).isGreaterThanOrEqualTo(bytes);
            slots.put(slot.id(), padded);
        } else if (Operand.isVirtual(operand)) {
            values[Operand.register(operand)] = cut(value, bytes);
        } else {
            int[] parts = unitsOf(Operand.register(operand), bytes);
            for (int part = 0; part < parts.length; part++) {
                units[parts[part]] = padded >>> (32 * part);
            }
        }
    }

    private int[] unitsOf(int register, int bytes) {
        assertThat(machine.registerBytes(register)).isGreaterThanOrEqualTo(bytes);
        return machine.file.units(register);
    }
}
