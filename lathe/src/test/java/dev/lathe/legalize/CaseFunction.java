package dev.lathe.legalize;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Ordering;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Builds the function of an {@link OperationCase} in generic machine IR. Its buffer lies at address 0. */
final class CaseFunction {
    private final OperationCase operationCase;
    private final Reference.Shape shape;
    private final Builder builder;
    private final MachineType addressType;

    private CaseFunction(OperationCase operationCase, Builder builder, MachineType addressType) {
        this.operationCase = operationCase;
        this.shape = operationCase.shape();
        this.builder = builder;
        this.addressType = addressType;
    }

    static void build(OperationCase operationCase, Builder builder, MachineType addressType) {
        new CaseFunction(operationCase, builder, addressType).build();
    }

    private void build() {
        int[] operands =
                IntStream.range(0, shape.operands().size()).map(this::operand).toArray();
        int[] results = shape.results().stream()
                .mapToInt(builder.function().registers()::create)
                .toArray();
        if (operationCase.isAtomic()) {
            accessAtomically(results, operands);
        } else {
            List<Long> all = new ArrayList<>();
            Arrays.stream(results).forEach(result -> all.add(define(result)));
            if (shape.operation() == Operation.MATH) {
                all.add(builder.function().symbol(Symbol.external("ldexp")));
            }
            Arrays.stream(operands).forEach(operand -> all.add(use(operand)));
            shape.immediates().forEach(immediate -> all.add(Operand.immediate(immediate)));
            builder.emit(
                    shape.operation(), all.stream().mapToLong(Long::longValue).toArray());
        }
        for (int index = 0; index < results.length; index++) {
            MachineType type = operationCase.storedType(index);
            int value = type == shape.results().get(index)
                    ? results[index]
                    : builder.convert(operationCase.extension(), type, results[index]);
            builder.store(value, builder.constant(addressType, operationCase.resultOffset(index)), access(type));
        }
    }

    /** Half the cases promise no alignment. */
    private MemoryAccess access(MachineType type) {
        return MemoryAccess.of(type.bytes(), operationCase.seed() < 0 && !operationCase.isAtomic() ? 1 : 2);
    }

    private int address(int operand) {
        return builder.constant(addressType, operationCase.operandOffset(operand));
    }

    private int operand(int index) {
        MachineType type = shape.operands().get(index);
        if (operationCase.isConstant(index)) {
            return constant(type, operationCase.constant());
        }
        MachineType loadedType = operationCase.loadedType(index);
        int loaded = builder.load(loadedType, address(index), access(loadedType));
        return switch (operationCase.arrival(index)) {
            case LOADED -> loaded;
            case TRUNCATED -> builder.convert(Operation.TRUNCATE, type, loaded);
            case SHIFTED -> {
                int spare = loadedType.scalarBits() - type.scalarBits();
                int shifted = builder.binaryWith(Operation.ARITHMETIC_SHIFT_RIGHT, loaded, spare);
                yield builder.convert(Operation.TRUNCATE, type, shifted, Flags.NO_SIGNED_WRAP);
            }
            case MERGED -> {
                Block next = builder.function().newBlock();
                builder.jump(next);
                Instruction phi = builder.atEnd(next).phi(next, type);
                phi.addOperand(use(loaded));
                yield phi.result();
            }
        };
    }

    private int constant(MachineType type, List<BigInteger> lanes) {
        if (!type.isVector()) {
            return builder.constant(type, lanes.getFirst());
        }
        if (type.scalarBits() <= Long.SIZE) {
            return builder.vectorConstant(
                    type, lanes.stream().mapToLong(BigInteger::longValue).toArray());
        }
        long[] scalars = lanes.stream()
                .mapToLong(lane -> use(builder.constant(type.scalar(), lane)))
                .toArray();
        return builder.value(Operation.BUILD_VECTOR, type, 0, scalars);
    }

    private void accessAtomically(int[] results, int[] operands) {
        MachineType type = shape.operands().getFirst();
        long address = use(address(0));
        Operation operation = shape.operation();
        Instruction atomic = switch (operation) {
            case LOAD -> builder.emit(operation, define(results[0]), address);
            case STORE -> builder.emit(operation, use(operands[1]), address);
            case ATOMIC_UPDATE ->
                builder.emit(
                        operation,
                        define(results[0]),
                        address,
                        use(operands[1]),
                        Operand.immediate(shape.immediates().getFirst()));
            default ->
                builder.emit(
                        operation, define(results[0]), define(results[1]), address, use(operands[1]), use(operands[2]));
        };
        atomic.setAttachment(new MemoryAccess(type.bytes(), type.bytes(), 0, false, Ordering.SEQ_CST, "", false));
        if (operation != Operation.LOAD) {
            results[results.length - 1] = builder.load(type, address(0), access(type));
        }
    }
}
