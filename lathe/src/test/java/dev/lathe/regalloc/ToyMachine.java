package dev.lathe.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.mir.Attachment;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.object.Symbol;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.PassContext;
import dev.lathe.target.Statistics;
import dev.lathe.target.Target;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * A machine with very few registers: singles of four bytes, pairs of singles, and wide registers that hold four or eight
 * bytes. Its instructions take any operands, and say what they do in a {@link Behaviour}.
 */
final class ToyMachine implements AllocationSupport {
    /**
     * @param resultCount how many of the first operands are results
     * @param widths the size in bytes of each operand
     * @param labels where an indirect jump may go
     */
    record Behaviour(long seed, int resultCount, List<Integer> widths, RegisterSet clobbers, List<Symbol> labels)
            implements Attachment {}

    private static final List<OperandDescriptor> ANY_RESULT =
            List.of(new OperandDescriptor("result", null, Operand.define(0), 0));

    static final Opcode MIX = new Opcode(0, "mix", Property.SIDE_EFFECTS, List.of(), 1);
    static final Opcode FOLDING_MIX = new Opcode(1, "folding_mix", Property.SIDE_EFFECTS, List.of(), 1);
    static final Opcode SUM = new Opcode(2, "sum", Property.COMMUTES, Collections.nCopies(3, ANY_RESULT.getFirst()), 1);
    static final Opcode IGNORE = new Opcode(3, "ignore", Property.SIDE_EFFECTS, List.of(), 1);
    static final Opcode CALL = new Opcode(4, "call", Property.CALLS | Property.OPAQUE, List.of(), 1);
    static final Opcode BRANCH = new Opcode(5, "branch", Property.TERMINATOR, List.of(), 1);
    static final Opcode CONSTANT = new Opcode(6, "constant", Property.REMATERIALIZABLE, ANY_RESULT, 1);
    static final Opcode LITERAL =
            new Opcode(7, "literal", Property.REMATERIALIZABLE | Property.READS_MEMORY, ANY_RESULT, 1);
    /** A destination, a source, and the number of bytes. */
    static final Opcode MOVE = new Opcode(8, "move", Property.PURE, List.of(), 1);

    final RegisterFile file;
    final RegisterClass singles;
    final RegisterClass lowSingles;
    final RegisterClass pairs;
    final RegisterClass wides;
    final RegisterSet calleeSaved;
    final RegisterSet callerSaved;
    final RegisterSet reserved;

    ToyMachine(RandomGenerator random) {
        int pairCount = random.nextInt(3, 6);
        int singleCount = 2 * pairCount;
        int wideCount = random.nextInt(2, 5);
        List<RegisterFile.Register> registers = new ArrayList<>();
        for (int single = 0; single < singleCount; single++) {
            registers.add(new RegisterFile.Register("s" + single, 0, List.of(single), List.of()));
        }
        for (int low = 0; low < singleCount; low += 2) {
            registers.add(new RegisterFile.Register("p" + low, 0, List.of(low, low + 1), List.of(low + 1, low + 2)));
        }
        for (int wide = 0; wide < wideCount; wide++) {
            registers.add(new RegisterFile.Register("w" + wide, 0, List.of(singleCount + wide), List.of()));
        }
        singles = new RegisterClass(0, "singles", numbers(1, singleCount));
        lowSingles = new RegisterClass(1, "low_singles", numbers(1, 2));
        pairs = new RegisterClass(2, "pairs", numbers(1 + singleCount, pairCount));
        wides = new RegisterClass(3, "wides", numbers(1 + singleCount + pairCount, wideCount));
        file = new RegisterFile(registers, List.of(singles, lowSingles, pairs, wides));
        reserved = random.nextBoolean() ? RegisterSet.of(singleCount) : RegisterSet.EMPTY;
        int firstSavedUnit = 2 * random.nextInt(1, pairCount + 1);
        RegisterSet all = RegisterSet.of(numbers(1, registers.size()));
        calleeSaved = RegisterSet.of(Arrays.stream(all.toArray())
                .filter(register -> !wides.contains(register) && file.units(register)[0] >= firstSavedUnit)
                .toArray());
        callerSaved = all.minus(calleeSaved);
    }

    private static int[] numbers(int first, int count) {
        return IntStream.range(first, first + count).toArray();
    }

    boolean isReserved(int register) {
        return Arrays.stream(reserved.toArray()).anyMatch(other -> file.overlap(register, other));
    }

    PassContext newContext(int level) {
        MachineFunction function = new MachineFunction(
                new MachineFunction.Header(
                        Symbol.external("toy"), 0, "c", Attributes.NONE, null, _ -> new Position("toy", 1, 1, "")),
                file);
        Target target = answering(
                Target.class,
                Map.of(
                        "allocation", this,
                        "conventions", answering(CallingConventions.class, Map.of("calleeSaved", calleeSaved)),
                        "frames", answering(FrameLowering.class, Map.of("reservedRegisters", reserved))));
        return new PassContext(function, target, CodeOptions.DEFAULT, level, new Statistics());
    }

    /** An implementation that has only the methods that the allocator calls. */
    private static <T> T answering(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, _) -> Objects.requireNonNull(answers.get(method.getName()), method.getName())));
    }

    @Override
    public int registerBytes(int register) {
        return singles.contains(register) ? 4 : 8;
    }

    @Override
    public void copy(Builder builder, int destination, int source, int bytes) {
        builder.emit(
                MOVE,
                Operand.asDefinition(Operand.physical(destination)),
                Operand.physical(source),
                Operand.immediate(bytes));
    }

    @Override
    public void load(Builder builder, int destination, FrameObject slot) {
        builder.emit(
                MOVE,
                Operand.asDefinition(Operand.physical(destination)),
                Operand.frame(slot, 0),
                Operand.immediate(slot.size()));
    }

    @Override
    public void store(Builder builder, FrameObject slot, int source) {
        builder.emit(MOVE, Operand.frame(slot, 0), Operand.physical(source), Operand.immediate(slot.size()));
    }

    @Override
    public boolean canFoldSlot(Instruction instruction, int index, int bytes) {
        boolean hasForm = instruction.opcode() == FOLDING_MIX || instruction.opcode() == CONSTANT;
        return hasForm && instruction.attachment(Behaviour.class).widths().get(index) == bytes;
    }

    @Override
    public void foldSlot(Instruction instruction, int index, FrameObject slot) {
        replaceVirtuals(instruction, Operand.frame(slot, 0));
    }

    @Override
    public boolean canFoldLoad(Instruction instruction, int index, Instruction load) {
        return instruction.opcode() == FOLDING_MIX && instruction.operand(index) == Operand.use(load.result());
    }

    @Override
    public void foldLoad(Instruction instruction, int index, Instruction load) {
        replaceVirtuals(instruction, load.operand(1));
    }

    @Override
    public boolean canUntie(Instruction instruction) {
        return instruction.opcode() == SUM && instruction.id() % 2 == 0;
    }

    /** The interpreter takes a sum with any three registers. */
    @Override
    public void untie(Instruction instruction) {
        assertThat(canUntie(instruction)).isTrue();
    }

    private static void replaceVirtuals(Instruction instruction, long replacement) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isVirtual(instruction.operand(index))) {
                instruction.setOperand(index, replacement);
            }
        }
    }
}
