package dev.lathe.optimize;

import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.Operation.ADD;
import static dev.lathe.mir.Operation.AND;
import static dev.lathe.mir.Operation.ARITHMETIC_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.LOGICAL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.MULTIPLY;
import static dev.lathe.mir.Operation.OR;
import static dev.lathe.mir.Operation.POINTER_ADD;
import static dev.lathe.mir.Operation.SHIFT_LEFT;
import static dev.lathe.mir.Operation.SIGN_EXTEND;
import static dev.lathe.mir.Operation.SUBTRACT;
import static dev.lathe.mir.Operation.XOR;
import static dev.lathe.mir.Operation.ZERO_EXTEND;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterFile;
import dev.lathe.object.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes a function as a naive front end would: variables in stack slots, loops that test at the top, short-circuit
 * conditions. It takes two pointers that may overlap and three integers. Its few operands and constants recur, so that
 * rules find their patterns.
 */
final class RandomFunction {
    private static final MachineType POINTER = MachineType.pointer(0, 64);
    private static final List<MachineType> TYPES = List.of(I8, I16, I32, I32, I64, I64);
    private static final List<Operation> ARITHMETIC = List.of(
            ADD,
            ADD,
            SUBTRACT,
            SUBTRACT,
            MULTIPLY,
            AND,
            AND,
            OR,
            OR,
            XOR,
            Operation.SIGNED_MINIMUM,
            Operation.UNSIGNED_MAXIMUM);
    private static final List<Operation> SHIFTS =
            List.of(SHIFT_LEFT, SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT);
    private static final List<Operation> DIVISIONS = List.of(
            Operation.SIGNED_DIVIDE,
            Operation.UNSIGNED_DIVIDE,
            Operation.SIGNED_REMAINDER,
            Operation.UNSIGNED_REMAINDER);
    private static final List<Long> CONSTANTS = List.of(
            0L,
            0L,
            1L,
            1L,
            -1L,
            -1L,
            2L,
            3L,
            7L,
            8L,
            127L,
            128L,
            255L,
            -128L,
            0xff00L,
            0xffffL,
            1L << 31,
            (1L << 31) - 1,
            Long.MIN_VALUE);
    private static final int OBJECT_SIZE = 16;

    private final Random random;
    private final MachineFunction function;
    private final Builder builder;
    private final List<Integer> pointers = new ArrayList<>();
    /** Values that dominate the builder's position. */
    private final List<Integer> available = new ArrayList<>();

    private final List<FrameObject> objects = new ArrayList<>();
    private final List<Integer> counters = new ArrayList<>();
    private final List<Block> breakTargets = new ArrayList<>();
    private final boolean calls;

    private RandomFunction(long seed, RegisterFile registers, boolean calls) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.calls = calls;
        function = new MachineFunction(
                new MachineFunction.Header(
                        Symbol.external("f"), 0, "ccc", Attributes.NONE, null, _ -> Position.of("random")),
                registers);
        builder = new Builder(function).atEnd(function.newBlock());
    }

    static MachineFunction make(long seed, RegisterFile registers, boolean calls) {
        return new RandomFunction(seed, registers, calls).make();
    }

    private MachineFunction make() {
        List<Passing> passings =
                Stream.of(POINTER, POINTER, I64, I64, I64).map(Passing::plain).toList();
        Instruction parameters = builder.emit(Operation.PARAMETERS);
        parameters.setAttachment(new Prototype(List.of(Passing.plain(I64)), passings, Prototype.NOT_VARIADIC));
        for (Passing passing : passings) {
            int register = function.registers().create(passing.type());
            parameters.addOperand(Operand.define(register));
            (passing.type() == POINTER ? pointers : available).add(register);
        }
        for (int count = 0; count < 3; count++) {
            objects.add(function.frame().create(FrameObject.Kind.LOCAL, OBJECT_SIZE, 8));
            fill(builder.frameAddress(POINTER, objects.getLast(), 0), 12);
            fill(builder.frameAddress(POINTER, objects.getLast(), 12), OBJECT_SIZE - 12);
        }
        statements(3);
        builder.emit(Operation.RETURN, Operand.use(builder.binary(XOR, expression(I64, 3), load(I64, address(8)))));
        return function;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void statements(int depth) {
        for (int count = random.nextInt(1, 3 + depth); count > 0; count--) {
            switch (random.nextInt(depth == 0 ? 9 : 14)) {
                case 0 -> blockMove();
                case 1 -> storeBytes();
                case 2 -> call();
                case 9, 10, 11 -> choice(depth - 1);
                case 12, 13 -> loop(depth - 1);
                default -> {
                    MachineType type = pick(TYPES);
                    store(expression(type, random.nextInt(5)), address(type.bytes()));
                }
            }
        }
    }

    private void call() {
        if (calls) {
            Prototype prototype = new Prototype(List.of(), List.of(Passing.plain(I64)), Prototype.NOT_VARIADIC);
            builder.emit(
                            Operation.CALL,
                            Operand.use(builder.symbolAddress(POINTER, Symbol.external("observe"), 0)),
                            Operand.use(expression(I64, 2)))
                    .setAttachment(CallSite.of("ccc", Attributes.NONE, prototype, CallSite.Tail.UNMARKED));
        }
    }

    private void fill(int address, int size) {
        builder.emit(
                Operation.MEMORY_SET,
                Operand.use(address),
                Operand.use(builder.constant(I8, random.nextInt(2) * 0x81L)),
                Operand.use(builder.constant(I64, size)),
                Operand.immediate(1));
    }

    private void blockMove() {
        int size = pick(List.of(3, 4, 8, 12));
        if (random.nextInt(3) == 0) {
            fill(address(size), size);
        } else {
            builder.emit(
                    Operation.MEMORY_MOVE,
                    Operand.use(address(size)),
                    Operand.use(address(size)),
                    Operand.use(builder.constant(I64, size)),
                    Operand.immediate(1),
                    Operand.immediate(1));
        }
    }

    private void storeBytes() {
        int address = address(4);
        int value = expression(I32, 1);
        boolean descends = random.nextBoolean();
        for (int index = 0; index < 4; index++) {
            int shifted = builder.binaryWith(LOGICAL_SHIFT_RIGHT, value, (descends ? 3 - index : index) * 8L);
            store(builder.convert(Operation.TRUNCATE, I8, shifted), builder.offset(address, index));
            if (random.nextInt(6) == 0) {
                store(expression(I8, 1), address(1));
            }
        }
    }

    private void choice(int depth) {
        Block then = function.newBlock();
        Block otherwise = function.newBlock();
        Block join = function.newBlock();
        int scope = available.size();
        branch(then, otherwise);
        for (Block arm : List.of(then, otherwise)) {
            available.subList(scope, available.size()).clear();
            builder.atEnd(arm);
            if (arm == then || random.nextBoolean()) {
                statements(random.nextInt(depth + 1));
            }
            builder.jump(arm == then && !breakTargets.isEmpty() && random.nextInt(5) == 0 ? pick(breakTargets) : join);
        }
        available.subList(scope, available.size()).clear();
        builder.atEnd(join);
    }

    /** Half of the time on a boolean that a phi joins from two tests. */
    private void branch(Block ifTrue, Block ifFalse) {
        int condition = condition(2);
        if (random.nextBoolean()) {
            Block second = function.newBlock();
            Block join = function.newBlock();
            builder.branch(condition, second, join, 0.5f);
            Instruction phi = builder.phi(join, MachineType.I1);
            phi.addOperand(Operand.use(builder.truth(MachineType.I1, random.nextBoolean())));
            int scope = available.size();
            builder.atEnd(second);
            phi.addOperand(Operand.use(condition(1)));
            available.subList(scope, available.size()).clear();
            builder.jump(join);
            builder.atEnd(join);
            condition = phi.result();
        }
        builder.branch(condition, ifTrue, ifFalse, 0.5f);
    }

    private void loop(int depth) {
        int slot = builder.frameAddress(POINTER, function.frame().create(FrameObject.Kind.LOCAL, 4, 4), 0);
        int limit = random.nextBoolean()
                ? builder.constant(I32, random.nextInt(5))
                : builder.binaryWith(AND, expression(I32, 1), 3);
        Block header = function.newBlock();
        Block body = function.newBlock();
        Block exit = function.newBlock();
        store(builder.constant(I32, random.nextInt(2)), slot);
        builder.jump(header);
        builder.atEnd(header);
        int counter = load(I32, slot);
        builder.branch(
                builder.compare(random.nextBoolean() ? Predicate.SLT : Predicate.ULT, counter, limit),
                body,
                exit,
                0.97f);
        int scope = available.size();
        available.add(counter);
        counters.add(counter);
        breakTargets.add(exit);
        builder.atEnd(body);
        statements(depth);
        store(
                builder.binary(ADD, load(I32, slot), builder.constant(I32, random.nextInt(1, 3)), random.nextInt(3)),
                slot);
        builder.jump(header);
        breakTargets.removeLast();
        counters.removeLast();
        available.subList(scope, available.size()).clear();
        builder.atEnd(exit);
    }

    private int address(int size) {
        int offset = random.nextInt(4) == 0
                ? random.nextInt(OBJECT_SIZE - size + 1)
                : random.nextInt(OBJECT_SIZE / size) * size;
        if (!counters.isEmpty() && random.nextInt(3) == 0) {
            int index = pick(counters);
            index = random.nextBoolean()
                    ? index
                    : builder.binary(MULTIPLY, index, pick(counters), Flags.NO_SIGNED_WRAP);
            index = builder.binary(
                    ADD,
                    index,
                    random.nextBoolean() ? pick(counters) : builder.constant(I32, random.nextInt(3)),
                    Flags.NO_SIGNED_WRAP);
            int wide = builder.convert(random.nextInt(4) == 0 ? ZERO_EXTEND : SIGN_EXTEND, I64, index);
            return builder.binary(
                    POINTER_ADD, pick(pointers), builder.binaryWith(MULTIPLY, wide, pick(List.of(1, 4, 12, 16))));
        }
        if (random.nextInt(40) == 0 && size <= 8) {
            return builder.binary(
                    POINTER_ADD,
                    builder.frameAddress(POINTER, objects.getFirst(), 0),
                    builder.binaryWith(AND, expression(I64, 0), 7));
        }
        return random.nextBoolean()
                ? builder.frameAddress(POINTER, pick(objects), offset)
                : builder.offset(pick(pointers), offset);
    }

    private int load(MachineType type, int address) {
        return builder.load(type, address, MemoryAccess.of(type.bytes(), 1));
    }

    private void store(int value, int address) {
        builder.store(value, address, MemoryAccess.of(builder.type(value).bytes(), 1));
    }

    private int condition(int depth) {
        if (depth > 0 && random.nextInt(3) == 0) {
            int first = condition(depth - 1);
            int second = condition(depth - 1);
            int truth = builder.truth(MachineType.I1, random.nextBoolean());
            return switch (random.nextInt(5)) {
                case 0 -> builder.not(first);
                case 1 -> builder.select(first, second, truth);
                case 2 -> builder.select(first, truth, second);
                default -> builder.binary(pick(List.of(AND, OR, XOR)), first, second);
            };
        }
        MachineType type = pick(TYPES);
        Predicate predicate = Predicate.ofOrdinal(random.nextInt(Predicate.EQ.ordinal(), Predicate.values().length));
        return builder.compare(
                random.nextInt(3) == 0 ? Predicate.EQ : predicate, expression(type, depth), operand(type, depth));
    }

    private int operand(MachineType type, int depth) {
        return random.nextBoolean() ? constant(type) : expression(type, depth);
    }

    private int constant(MachineType type) {
        return builder.constant(
                type, random.nextInt(8) == 0 ? random.nextLong() >> random.nextInt(64) : pick(CONSTANTS));
    }

    private int expression(MachineType type, int depth) {
        if (depth == 0) {
            int value = random.nextInt(3) == 0
                    ? load(type, address(type.bytes()))
                    : pick(available.subList(Math.max(0, available.size() - 3), available.size()));
            return builder.resize(random.nextBoolean() ? SIGN_EXTEND : ZERO_EXTEND, type, value);
        }
        int value = operation(type, depth - 1);
        if (random.nextInt(5) == 0) {
            available.add(value);
        }
        return value;
    }

    private int operation(MachineType type, int depth) {
        return switch (random.nextInt(16)) {
            case 0, 1, 2 -> {
                Operation shift = pick(SHIFTS);
                int amount = random.nextInt(5) == 0
                        ? builder.binaryWith(AND, expression(type, 0), type.bits() - 1)
                        : builder.constant(
                                type, pick(List.of(1, 3, 8, type.bits() - 8, type.bits() - 1)) % type.bits());
                yield builder.binary(
                        shift,
                        random.nextInt(8) == 0 ? constant(type) : expression(type, depth),
                        amount,
                        rarely(shift == SHIFT_LEFT ? random.nextInt(4) : Flags.EXACT));
            }
            case 3, 4, 5 ->
                builder.resize(random.nextBoolean() ? SIGN_EXTEND : ZERO_EXTEND, type, expression(pick(TYPES), depth));
            case 6 -> builder.convert(random.nextBoolean() ? SIGN_EXTEND : ZERO_EXTEND, type, condition(depth / 2));
            case 7 -> builder.select(condition(depth / 2), operand(type, depth), operand(type, depth));
            case 8 -> {
                int divisor = constant(type);
                yield builder.binary(
                        pick(DIVISIONS),
                        expression(type, depth),
                        function.registers().isConstant(divisor, 0) ? builder.constant(type, 10) : divisor);
            }
            case 9 -> gatherBytes(type);
            default -> {
                Operation operation = pick(ARITHMETIC);
                int flags = rarely(
                        operation == ADD || operation == SUBTRACT || operation == MULTIPLY ? random.nextInt(4) : 0);
                yield builder.binary(
                        operation,
                        random.nextInt(6) == 0 ? constant(type) : expression(type, depth),
                        operand(type, depth),
                        flags);
            }
        };
    }

    private int gatherBytes(MachineType type) {
        int count = random.nextInt(1, type.bytes() + 1);
        int address = address(count);
        boolean descends = random.nextBoolean();
        int value = builder.constant(type, 0);
        for (int index = 0; index < count; index++) {
            int part = builder.convert(ZERO_EXTEND, type, load(I8, builder.offset(address, index)));
            value = builder.binary(
                    OR, value, builder.binaryWith(SHIFT_LEFT, part, (descends ? count - 1 - index : index) * 8L));
        }
        return value;
    }

    private int rarely(int flags) {
        return random.nextInt(10) == 0 ? flags : 0;
    }
}
