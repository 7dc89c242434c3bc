package dev.lathe.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Flags;
import dev.lathe.legalize.Reference.Shape;
import dev.lathe.mir.Attachment;
import dev.lathe.mir.Edge;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.WideIntegers;
import dev.lathe.support.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs generic machine IR on a buffer. Whatever is undefined, and whatever breaks the promise of a flag, is garbage, so
 * that code which relies on it goes wrong.
 */
final class Interpreter {
    /** Stands for a call: the routine's name, and the frame objects that hold its result and its arguments. */
    record Call(String name, List<MachineType> results, List<MachineType> parameters, List<FrameObject> slots)
            implements Attachment {}

    private static final int FRAME_ALIGNMENT = 64;

    private final MachineFunction function;
    private final Random garbage = new Random(1);
    private final BigInteger[][] values;
    private final Shape[] shapes;
    private final int[] frameAddresses;
    private byte[] memory;

    Interpreter(MachineFunction function) {
        this.function = function;
        this.values = new BigInteger[function.registers().limit()][];
        this.shapes = new Shape[function.instructionIdLimit()];
        this.frameAddresses = new int[function.frame().objects().size()];
    }

    /** Whether the function is free of a machine's own instructions. */
    boolean canRun() {
        return function.blocks().stream()
                .flatMap(block -> Stream.iterate(block.first(), Objects::nonNull, Instruction::next))
                .noneMatch(instruction -> instruction.operation() == Operation.TARGET);
    }

    /** Gives the buffer as the function leaves it. */
    byte[] run(byte[] buffer) {
        long size = buffer.length;
        for (FrameObject object : function.frame().objects()) {
            frameAddresses[object.id()] = (int) Bits.alignUp(size, FRAME_ALIGNMENT);
            size = frameAddresses[object.id()] + object.size();
        }
        memory = Arrays.copyOf(buffer, (int) size);
        Instruction instruction = function.entry().first();
        while (instruction.operation() != Operation.RETURN) {
            if (instruction.isTerminator()) {
                boolean takesFirst = instruction.operation() == Operation.JUMP || isTrue(number(instruction, 0));
                instruction = enter(instruction.block().successorEdge(takesFirst ? 0 : 1));
            } else {
                execute(instruction);
                instruction = instruction.next();
            }
        }
        return Arrays.copyOf(memory, buffer.length);
    }

    private static boolean isTrue(BigInteger value) {
        assertThat(value).isIn(BigInteger.ZERO, BigInteger.ONE);
        return value.signum() != 0;
    }

    private Instruction enter(Edge edge) {
        Map<Integer, BigInteger[]> arriving = new HashMap<>();
        for (Instruction phi = edge.to().first(); phi.isPhi(); phi = phi.next()) {
            arriving.put(phi.result(), valueOf(phi.phiInput(edge)));
        }
        arriving.forEach((register, value) -> values[register] = value);
        return edge.to().firstOrdinary();
    }

    private BigInteger[] valueOf(int register) {
        if (values[register] == null && function.registers().isLeaf(register)) {
            Instruction leaf = function.registers().definition(register);
            BigInteger[] lanes = new BigInteger[leaf.type(0).lanes()];
            Arrays.setAll(lanes, lane -> switch (leaf.operation()) {
                case UNDEFINED -> null;
                case VECTOR_CONSTANT -> BigInteger.valueOf(leaf.immediate(1 + lane));
                case FRAME_ADDRESS ->
                    BigInteger.valueOf(frameAddresses[leaf.frameObject(1).id()] + leaf.immediate(2));
                default -> WideIntegers.valueOf(leaf);
            });
            define(leaf, 0, lanes);
        }
        return values[register];
    }

    private BigInteger number(Instruction instruction, int operand) {
        return valueOf(instruction.register(operand))[0];
    }

    private void define(Instruction instruction, int operand, BigInteger... lanes) {
        MachineType type = instruction.type(operand);
        BigInteger[] defined = new BigInteger[lanes.length];
        Arrays.setAll(
                defined,
                lane -> lanes[lane] == null
                        ? new BigInteger(type.scalarBits(), garbage)
                        : Reference.cut(lanes[lane], type));
        values[instruction.register(operand)] = defined;
    }

    private void execute(Instruction instruction) {
        if (instruction.attachment() instanceof Call call) {
            call(call);
            return;
        }
        if (instruction.attachment() instanceof MemoryAccess access) {
            access(instruction, access);
            return;
        }
        BigInteger[][] operands = IntStream.range(0, instruction.operandCount())
                .filter(index -> Operand.isVirtualUse(instruction.operand(index)))
                .mapToObj(index -> valueOf(instruction.register(index)))
                .toArray(BigInteger[][]::new);
        BigInteger[][] results = Reference.evaluate(shapeOf(instruction), operands);
        if (instruction.flags() != 0) {
            poisonBrokenPromises(instruction, operands, results[0]);
        }
        for (int index = 0; index < results.length; index++) {
            define(instruction, index, results[index]);
        }
    }

    private Shape shapeOf(Instruction instruction) {
        if (shapes[instruction.id()] == null) {
            Shape shape = new Shape(instruction.operation(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            for (int index = 0; index < instruction.operandCount(); index++) {
                long operand = instruction.operand(index);
                if (Operand.isImmediate(operand)) {
                    shape.immediates().add((int) instruction.immediate(index));
                } else {
                    (Operand.isDefinition(operand) ? shape.results() : shape.operands()).add(instruction.type(index));
                }
            }
            shapes[instruction.id()] = shape;
        }
        return shapes[instruction.id()];
    }

    private static void poisonBrokenPromises(Instruction instruction, BigInteger[][] operands, BigInteger[] result) {
        boolean truncates = instruction.operation() == Operation.TRUNCATE || instruction.operation() == Operation.PACK;
        int width = instruction.type(0).scalarBits();
        for (int lane = 0;
                lane < result.length && (truncates || instruction.hasFlag(InstructionFlags.ZERO_IS_POISON));
                lane++) {
            BigInteger source = operands[lane / operands[0].length][lane % operands[0].length];
            BigInteger signed =
                    WideIntegers.signExtend(source, instruction.type(1).scalarBits());
            if ((instruction.hasFlag(InstructionFlags.ZERO_IS_POISON) && source.signum() == 0)
                    || (instruction.hasFlag(Flags.NO_UNSIGNED_WRAP) && source.bitLength() > width)
                    || (instruction.hasFlag(Flags.NO_SIGNED_WRAP) && signed.bitLength() >= width)) {
                result[lane] = null;
            }
        }
    }

    private void access(Instruction instruction, MemoryAccess access) {
        Operation operation = instruction.operation();
        MachineType type = instruction.type(0);
        MachineType stored = type.bytes() == access.size() ? type : MachineType.integer(access.size() * Byte.SIZE);
        int address = number(instruction, operation == Operation.COMPARE_EXCHANGE ? 2 : 1)
                .intValueExact();
        assertThat(address % access.alignment())
                .as("the misalignment of %s", instruction)
                .isZero();
        BigInteger[] old = read(address, stored);
        switch (operation) {
            case STORE -> write(address, stored, valueOf(instruction.register(0)));
            case ZERO_EXTENDING_LOAD -> define(instruction, 0, old);
            case SIGN_EXTENDING_LOAD -> define(instruction, 0, WideIntegers.signExtend(old[0], stored.bits()));
            case ATOMIC_UPDATE -> {
                BigInteger[] operand = {Reference.cut(number(instruction, 2), stored)};
                write(
                        address,
                        stored,
                        Reference.update(AtomicUpdate.values()[(int) instruction.immediate(3)], stored, old, operand));
            }
            case COMPARE_EXCHANGE -> {
                boolean matches = old[0].equals(number(instruction, 3));
                write(address, stored, matches ? valueOf(instruction.register(4)) : old);
                define(instruction, 1, matches ? BigInteger.ONE : BigInteger.ZERO);
            }
            default -> {}
        }
        if (operation == Operation.LOAD || operation.opcode().has(Property.SIDE_EFFECTS)) {
            old[0] = old[0].or(new BigInteger(Long.SIZE, garbage).shiftLeft(stored.scalarBits()));
            define(instruction, 0, old);
        }
    }

    private BigInteger[] read(int address, MachineType type) {
        return Reference.split(OperationCase.read(memory, address, type.bytes()), type);
    }

    private void write(int address, MachineType type, BigInteger[] lanes) {
        OperationCase.write(memory, address, type.bytes(), Reference.join(lanes, type));
    }

    private void call(Call call) {
        BigInteger[] arguments = new BigInteger[call.parameters().size()];
        Arrays.setAll(
                arguments,
                index -> read(
                        frameAddresses[call.slots().get(index).id()],
                        call.parameters().get(index))[0]);
        BigInteger result = ModelRuntime.call(call, arguments, memory);
        if (!call.results().isEmpty()) {
            MachineType type = call.results().getFirst();
            BigInteger[] lanes = {result == null ? new BigInteger(type.bits(), garbage) : Reference.cut(result, type)};
            write(frameAddresses[call.slots().getLast().id()], type, lanes);
        }
    }
}
