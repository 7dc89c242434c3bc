package dev.lathe.regalloc;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.analysis.Dominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Makes a random function for the {@link ToyMachine}, with every kind of edge and constraint, that can be allocated. */
final class ToyFunctions {
    /** What a value is: its class and its size. */
    private record Sort(RegisterClass registerClass, MachineType type) {}

    private final ToyMachine machine;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final RandomGenerator random;
    private final Builder builder;
    private final List<Sort> sorts;
    /** The values that can be used at the end of each block, but for the results of its terminator. */
    private final Map<Block, List<Integer>> leaving = new HashMap<>();

    private final Map<Block, List<Integer>> lateResults = new HashMap<>();
    private final Set<Integer> undefinedPhis = new HashSet<>();
    /** If so, the unwinder may write any register, and an invoke can hold no operand all the way through. */
    private final boolean padsHaveResults;

    private List<Integer> available = new ArrayList<>();

    private ToyFunctions(ToyMachine machine, MachineFunction function, RandomGenerator random) {
        this.machine = machine;
        this.function = function;
        this.random = random;
        registers = function.registers();
        builder = new Builder(function);
        padsHaveResults = random.nextBoolean();
        Sort single = new Sort(machine.singles, MachineType.I32);
        sorts = List.of(
                single,
                single,
                single,
                new Sort(machine.lowSingles, MachineType.I32),
                new Sort(machine.pairs, MachineType.I64),
                new Sort(machine.wides, MachineType.I32),
                new Sort(machine.wides, MachineType.I64));
    }

    static void fill(ToyMachine machine, MachineFunction function, RandomGenerator random) {
        ToyFunctions maker = new ToyFunctions(machine, function, random);
        maker.makeGraph(random.nextInt(2, 16));
        BlockOrder order = BlockOrder.of(function);
        order.blocks().forEach(maker::fillBlock);
        for (Block unusedPad : function.blocks()) {
            if (!order.isReachable(unusedPad)) {
                maker.builder.atEnd(unusedPad).emit(Operation.JUMP);
            }
        }
        order.blocks().forEach(maker::completePhis);
        if (random.nextInt(10) == 0) {
            function.frame().require(Frame.Need.RETURNS_TWICE);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void makeGraph(int count) {
        List<Block> blocks = Stream.generate(function::newBlock).limit(count).toList();
        List<Block> targets = blocks.subList(1, count);
        List<Block> pads = new ArrayList<>();
        for (int index = 0; index + 1 < count; index++) {
            Block block = blocks.get(index);
            int shape = random.nextInt(6);
            Edge.Kind kind = shape == 0 ? Edge.Kind.INDIRECT : Edge.Kind.NORMAL;
            block.addSuccessor(blocks.get(index + 1), random.nextFloat(), kind);
            if (shape == 1) {
                if (pads.isEmpty() || random.nextInt(3) == 0) {
                    pads.add(function.newBlock());
                    pads.getLast().addSuccessor(pick(targets), 1);
                }
                block.addSuccessor(pick(pads), 0.01f, Edge.Kind.UNWIND);
                continue;
            }
            for (int more = random.nextInt(3); more > 0; more--) {
                block.addSuccessor(pick(targets), random.nextFloat(), kind);
            }
        }
    }

    private void fillBlock(Block block) {
        Block dominator = Dominators.of(function).immediateDominator(block);
        available = new ArrayList<>(leaving.getOrDefault(dominator, List.of()));
        if (block.predecessorCount() == 1 && !block.isLandingPad()) {
            available.addAll(lateResults.getOrDefault(dominator, List.of()));
        }
        builder.atEnd(block);
        if (dominator == null) {
            new Operands().fixedResults(3).emit(Operation.PARAMETERS.opcode(), RegisterSet.EMPTY, available);
            sorts.forEach(this::addConstant);
        } else {
            addPhis(block);
        }
        for (int count = random.nextInt(12); count > 0; count--) {
            addInstruction();
        }
        leaving.put(block, available);
        addTerminator(block);
    }

    private void addPhis(Block block) {
        List<Integer> undefined = new ArrayList<>();
        for (int count = random.nextInt(6); count > 0; count--) {
            int result = create(pick(sorts));
            builder.emit(Operation.PHI, Operand.define(result));
            (random.nextInt(10) == 0 ? undefined : available).add(result);
        }
        if (block.isLandingPad()) {
            new Operands()
                    .fixedResults(padsHaveResults ? 2 : 0)
                    .emit(Operation.LANDING_PAD.opcode(), RegisterSet.EMPTY, available);
        }
        undefined.forEach(this::ignore);
        undefinedPhis.addAll(undefined);
    }

    private void completePhis(Block block) {
        for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            Map<Block, Long> inputs = new HashMap<>();
            for (int index = 0; index < block.predecessorCount(); index++) {
                Block from = block.predecessor(index);
                available = new ArrayList<>(
                        Objects.requireNonNull(leaving.getOrDefault(from, leaving.get(function.entry()))));
                if (!block.isLandingPad()) {
                    available.addAll(lateResults.getOrDefault(from, List.of()));
                }
                inputs.putIfAbsent(from, inputFor(phi.result(), from));
                phi.addOperand(Objects.requireNonNull(inputs.get(from)));
            }
        }
    }

    private long inputFor(int phi, Block from) {
        if (undefinedPhis.contains(phi) && random.nextBoolean()) {
            int undefined = registers.createLike(phi);
            builder.before(from.terminator()).emit(Operation.UNDEFINED, Operand.define(undefined));
            return Operand.use(undefined);
        }
        return Operand.use(recent(value -> registers.type(value) == registers.type(phi)
                && (registers.registerClass(value) == registers.registerClass(phi)
                        || !registers.definition(value).isTerminator())));
    }

    private int create(Sort sort) {
        return registers.create(sort.type(), sort.registerClass());
    }

    /** Half of the time one of the last few, so that there are short lives as well as long ones. */
    private int recent(IntPredicate condition) {
        List<Integer> fitting = available.stream().filter(condition::test).toList();
        return pick(random.nextBoolean() ? fitting : fitting.subList(Math.max(0, fitting.size() - 3), fitting.size()));
    }

    private int recent(Sort sort) {
        return recent(value ->
                registers.type(value) == sort.type() && registers.registerClass(value) == sort.registerClass());
    }

    private void addConstant(Sort sort) {
        int result = create(sort);
        Opcode opcode = random.nextBoolean() ? ToyMachine.CONSTANT : ToyMachine.LITERAL;
        builder.emit(opcode, Operand.define(result), Operand.immediate(random.nextLong() >> 8))
                .setAttachment(
                        new ToyMachine.Behaviour(0, 1, List.of(sort.type().bytes()), RegisterSet.EMPTY, List.of()));
        available.add(result);
    }

    private void ignore(int value) {
        builder.emit(ToyMachine.IGNORE, Operand.use(value))
                .setAttachment(new ToyMachine.Behaviour(0, 0, List.of(), RegisterSet.EMPTY, List.of()));
    }

    private void addInstruction() {
        Sort sort = pick(sorts);
        switch (random.nextInt(12)) {
            case 0 -> addConstant(sort);
            case 1 -> addCopy(sort);
            case 2 -> addTupleOperation();
            case 3 -> new Operands().any().emit(ToyMachine.CALL, machine.callerSaved, available);
            case 4, 5 -> {
                int result = create(sort);
                builder.insert(function.newInstruction(
                                ToyMachine.SUM,
                                tied(Operand.define(result)),
                                tied(Operand.use(recent(sort))),
                                Operand.use(recent(sort))))
                        .setAttachment(new ToyMachine.Behaviour(
                                0, 1, List.of(sort.type().bytes()), RegisterSet.EMPTY, List.of()));
                available.add(result);
            }
            case 6, 7, 8 -> new Operands().any().emit(ToyMachine.FOLDING_MIX, RegisterSet.EMPTY, available);
            default -> new Operands().any().emit(ToyMachine.MIX, RegisterSet.EMPTY, available);
        }
    }

    private static long tied(long operand) {
        return Operand.constrained(operand, Operand.Constraint.TIED);
    }

    /** Within a class or between two, and sometimes by way of a wider value whose upper half is undefined. */
    private void addCopy(Sort sort) {
        int source =
                recent(value -> registers.type(value).bytes() >= sort.type().bytes()
                        && (registers.registerClass(value) != machine.pairs || sort.type() == MachineType.I64));
        if (sort.type() == MachineType.I32 && random.nextInt(3) == 0) {
            int wide = registers.create(MachineType.I64, machine.wides);
            builder.copy(wide, source);
            source = wide;
        }
        available.add(builder.copy(create(sort), source).result());
    }

    private void addTupleOperation() {
        Sort single = sorts.getFirst();
        Sort pair = new Sort(machine.pairs, MachineType.I64);
        int part = random.nextInt(1, 3);
        Instruction made = switch (random.nextInt(3)) {
            case 0 ->
                builder.emit(
                        Operation.COPY,
                        Operand.define(create(single)),
                        Operand.withSubRegister(Operand.use(recent(pair)), part));
            case 1 ->
                builder.emit(
                        Operation.INSERT_PART,
                        Operand.define(create(pair)),
                        Operand.use(recent(pair)),
                        Operand.use(recent(single)),
                        Operand.immediate(part));
            default ->
                builder.emit(
                        Operation.SEQUENCE,
                        Operand.define(create(pair)),
                        Operand.use(recent(single)),
                        Operand.immediate(1),
                        Operand.withSubRegister(Operand.use(recent(pair)), part),
                        Operand.immediate(2));
        };
        available.add(made.result());
    }

    private void addTerminator(Block block) {
        int exits = block.successorCount();
        if (exits == 2 && block.successorEdge(1).kind() == Edge.Kind.UNWIND) {
            List<Integer> results = new ArrayList<>();
            Operands operands = new Operands().any();
            while (padsHaveResults && operands.holdsThrough()) {
                operands = new Operands().any();
            }
            operands.emit(ToyMachine.CALL, machine.callerSaved, results).setFlags(InstructionFlags.ENDS_BLOCK);
            lateResults.put(block, results);
        } else if (exits == 1 && block.successorEdge(0).canTakeMoves()) {
            builder.emit(Operation.JUMP);
        } else {
            Operands operands = new Operands().uses(2);
            for (int index = 0; index < exits && !block.successorEdge(index).canTakeMoves(); index++) {
                Block target = block.successor(index);
                target.setLabel(Symbol.label(target.toString()));
                operands.labels.add(Objects.requireNonNull(target.label()));
            }
            operands.emit(ToyMachine.BRANCH, RegisterSet.EMPTY, available);
        }
    }

    /** The operands of one instruction. Each is given a register of its own, which shows that there is a solution. */
    private final class Operands {
        final List<Long> results = new ArrayList<>();
        final List<Long> uses = new ArrayList<>();
        final List<Symbol> labels = new ArrayList<>();
        final List<Integer> claimed = new ArrayList<>();

        private int claim(RegisterClass registerClass) {
            List<Integer> free = Arrays.stream(registerClass.members().toArray())
                    .filter(register -> !machine.isReserved(register)
                            && claimed.stream().noneMatch(other -> machine.file.overlap(register, other)))
                    .boxed()
                    .toList();
            if (free.isEmpty()) {
                return Operand.NO_REGISTER;
            }
            claimed.add(pick(free));
            return claimed.getLast();
        }

        Operands any() {
            for (int count = random.nextInt(3); count > 0; count--) {
                addResult(pick(sorts));
            }
            return uses(random.nextInt(5));
        }

        Operands fixedResults(int count) {
            for (int index = 0; index < count; index++) {
                Sort sort = pick(sorts);
                int register = claim(sort.registerClass());
                if (register != Operand.NO_REGISTER) {
                    results.add(Operand.fixed(Operand.define(create(sort)), register));
                }
            }
            return this;
        }

        Operands uses(int count) {
            for (int index = 0; index < count; index++) {
                addUse(pick(sorts));
            }
            return this;
        }

        private void addResult(Sort sort) {
            int register = claim(sort.registerClass());
            long result = Operand.define(create(sort));
            switch (register == Operand.NO_REGISTER ? 0 : random.nextInt(10)) {
                case 0 -> results.add(Operand.constrained(result, inMemory()));
                case 1 -> results.add(Operand.asEarlyClobber(result));
                case 2 -> results.add(Operand.asEarlyClobber(Operand.fixed(result, register)));
                case 3 -> results.add(Operand.fixed(result, register));
                case 4 -> {
                    results.add(Operand.fixed(result, register));
                    uses.add(Operand.fixed(Operand.use(ofType(sort)), register));
                }
                case 5, 6 -> {
                    results.add(tied(random.nextInt(4) == 0 ? Operand.asEarlyClobber(result) : result));
                    uses.add(tied(Operand.use(random.nextInt(4) == 0 ? ofType(sort) : recent(sort))));
                }
                default -> results.add(result);
            }
        }

        private int ofType(Sort sort) {
            return recent(value -> registers.type(value) == sort.type());
        }

        private Operand.Constraint inMemory() {
            return random.nextBoolean() ? Operand.Constraint.ANYWHERE : Operand.Constraint.STACK;
        }

        private void addUse(Sort sort) {
            int register = claim(sort.registerClass());
            long use = Operand.use(recent(sort));
            switch (register == Operand.NO_REGISTER ? 0 : random.nextInt(8)) {
                case 0 -> uses.add(Operand.constrained(use, inMemory()));
                case 1, 2 -> uses.add(Operand.fixed(Operand.use(ofType(sort)), register));
                case 3 ->
                    uses.add(
                            sort.registerClass() == machine.pairs
                                    ? Operand.withSubRegister(use, random.nextInt(1, 3))
                                    : use);
                default -> uses.add(use);
            }
        }

        Instruction emit(Opcode opcode, RegisterSet clobbers, List<Integer> defined) {
            List<Long> all = Stream.concat(results.stream(), uses.stream()).toList();
            List<Integer> widths = all.stream()
                    .map(operand -> Operand.subRegister(operand) != 0
                            ? 4
                            : registers.type(Operand.register(operand)).bytes())
                    .toList();
            // An operand that is held all through the instruction cannot be in a register that it destroys.
            RegisterSet destroyed = clobbers.minus(RegisterSet.of(Arrays.stream(clobbers.toArray())
                    .filter(register ->
                            holdsThrough() && claimed.stream().anyMatch(other -> machine.file.overlap(register, other)))
                    .toArray()));
            Instruction instruction =
                    builder.emit(opcode, all.stream().mapToLong(Long::longValue).toArray());
            instruction.setAttachment(
                    new ToyMachine.Behaviour(random.nextLong(), results.size(), widths, destroyed, labels));
            results.forEach(result -> defined.add(Operand.register(result)));
            return instruction;
        }

        private boolean holdsThrough() {
            return results.stream().anyMatch(result -> Operand.isEarlyClobber(result) || TiedOperands.isTied(result));
        }
    }
}
