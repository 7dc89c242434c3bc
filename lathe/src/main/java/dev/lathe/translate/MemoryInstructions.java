package dev.lathe.translate;

import static dev.lathe.mir.Operand.NO_REGISTER;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Scope;
import dev.lathe.target.GpuTarget;
import dev.lathe.translate.gc.StackRoots;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates allocas, loads, stores and atomic operations. */
final class MemoryInstructions {
    /** An aggregate with more fields is copied as a block of memory. */
    static final int MOST_FIELDS_COPIED_SINGLY = 16;

    private static final long LARGEST_FIXED_OBJECT = 1L << 40;

    private final Translation translation;
    private final Builder builder;
    private final Types types;
    private final Values values;
    private final Body body;
    private final ConstantLoads constants;
    /** By value id; only counted once a large aggregate is met. */
    private int @Nullable [] useCounts;

    MemoryInstructions(Translation translation, Values values, Body body) {
        this.translation = translation;
        this.values = values;
        this.body = body;
        builder = translation.builder;
        types = translation.types;
        constants = new ConstantLoads(translation, values);
    }

    /** Whether an alloca of the entry block has a size that can be part of the frame. */
    static boolean hasFixedSize(IrInstruction alloca, DataLayout layout) {
        long size = layout.allocationSize(alloca.allocation().elementType());
        return alloca.operand(0) instanceof Constant.Scalar count
                && count.wide() == null
                && count.bits() >= 0
                && count.bits() <= LARGEST_FIXED_OBJECT / Math.max(size, 1);
    }

    FrameObject allocateInFrame(IrInstruction alloca) {
        Detail.Allocation allocation = alloca.allocation();
        long count = ((Constant.Scalar) alloca.operand(0)).bits();
        FrameObject object = translation.stack.create(allocation.elementType(), count, allocation.alignment());
        values.set(alloca, builder.frameAddress(types.of(alloca.type()), object, 0));
        return object;
    }

    void allocateDynamically(IrInstruction alloca) {
        Detail.Allocation allocation = alloca.allocation();
        int size = builder.binaryWith(
                Operation.MULTIPLY,
                translation.asWord(values.of(alloca, 0)),
                translation.layout.allocationSize(allocation.elementType()));
        int address = translation.registers.create(types.of(alloca.type()));
        builder.emit(Operation.STACK_ALLOCATE, define(address), use(size), immediate(allocation.alignment()));
        values.set(alloca, address);
    }

    /** {@code following} is the next instruction of the block. */
    void load(IrInstruction load, IrInstruction following) {
        int address = values.of(load, 0);
        if (Types.isSingle(load.type())) {
            values.set(load, loadSingle(load, address));
            return;
        }
        MemoryAccess access = accessOf(load, address, 1);
        if (!isCopiedAsBlock(load.type(), access)) {
            values.setFields(load, values.load(load.type(), address, access));
        } else if (following.opcode() == IrOpcode.STORE
                && following.operand(0) == load
                && !access.isVolatile()
                && useCount(load) == 1) {
            values.set(load, address);
        } else {
            int copy = translation.stack.addressOf(translation.stack.create(load.type(), 1, 1));
            copy(Operation.MEMORY_COPY, copy, address, load.type(), access.isVolatile());
            values.set(load, copy);
        }
    }

    private int loadSingle(IrInstruction load, int address) {
        MachineType type = types.of(load.type());
        MemoryAccess access = accessOf(load, address, type.bytes());
        GlobalVariable constant = translation.level > 0 && access.isPlain() ? constants.constantAt(address) : null;
        if (constant == null) {
            return builder.load(type, address, access);
        }
        int known = constants.fold(constant, address, load.type());
        if (known != NO_REGISTER) {
            return known;
        }
        return builder.load(
                type,
                address,
                new MemoryAccess(
                        access.size(),
                        access.alignment(),
                        access.addressSpace(),
                        false,
                        Ordering.NOT_ATOMIC,
                        "",
                        true));
    }

    private boolean isCopiedAsBlock(IrType type, MemoryAccess access) {
        return Types.fieldCount(type) > MOST_FIELDS_COPIED_SINGLY
                && access.addressSpace() == 0
                && !StackRoots.holdsReferences(type);
    }

    private int useCount(IrInstruction value) {
        if (useCounts == null) {
            useCounts = new int[body.valueCount()];
            for (IrBlock block : body.blocks()) {
                for (IrInstruction user : block.instructions()) {
                    for (int index = 0; index < user.operandCount(); index++) {
                        if (user.operand(index) instanceof LocalValue used) {
                            useCounts[used.id()]++;
                        }
                    }
                }
            }
        }
        return useCounts[value.id()];
    }

    void store(IrInstruction store) {
        Value stored = store.operand(0);
        int address = values.of(store, 1);
        if (Types.isSingle(stored.type())) {
            int value = values.of(stored);
            builder.store(
                    value, address, accessOf(store, address, builder.type(value).bytes()));
            return;
        }
        MemoryAccess access = accessOf(store, address, 1);
        if (isCopiedAsBlock(stored.type(), access) && storeAsBlock(stored, address, access)) {
            return;
        }
        List<Types.Field> layout = types.fieldsOf(stored.type());
        int[] fields = values.fieldsOf(stored);
        for (int index = 0; index < fields.length; index++) {
            Types.Field field = layout.get(index);
            builder.store(
                    fields[index],
                    builder.offset(address, field.offset()),
                    access.part(field.offset(), field.type().bytes()));
        }
    }

    private boolean storeAsBlock(Value stored, int address, MemoryAccess access) {
        if (stored instanceof Constant.Zero || stored instanceof Constant.Undefined) {
            int size = translation.word(translation.layout.storeSize(stored.type()));
            int zero = builder.constant(MachineType.I8, 0);
            builder.emit(Operation.MEMORY_SET, use(address), use(zero), use(size), immediate(access.alignment()))
                    .setFlags(access.isVolatile() ? InstructionFlags.PINNED : 0);
            return true;
        }
        int source = values.addressInMemory(stored);
        if (source != NO_REGISTER) {
            copy(Operation.MEMORY_MOVE, address, source, stored.type(), access.isVolatile());
        }
        return source != NO_REGISTER;
    }

    void copy(Operation operation, int destination, int source, IrType type, boolean isVolatile) {
        int size = translation.word(translation.layout.storeSize(type));
        builder.emit(operation, use(destination), use(source), use(size), immediate(1), immediate(1))
                .setFlags(isVolatile ? InstructionFlags.PINNED : 0);
    }

    void fence(IrInstruction fence) {
        Detail.Access access = fence.access();
        Scope scope = Scope.named(access.scope());
        if (scope != Scope.THREAD && !(translation.target instanceof GpuTarget)) {
            scope = Scope.SYSTEM;
        }
        builder.emit(Operation.FENCE, immediate(access.ordering().ordinal()), immediate(scope.ordinal()));
    }

    void atomicUpdate(IrInstruction update) {
        int address = values.of(update, 0);
        int value = values.of(update, 1);
        int old = translation.registers.createLike(value);
        AtomicUpdate kind = Objects.requireNonNull(update.access().update());
        builder.emit(Operation.ATOMIC_UPDATE, define(old), use(address), use(value), immediate(kind.ordinal()))
                .setAttachment(accessOf(update, address, builder.type(value).bytes()));
        values.set(update, old);
    }

    void compareExchange(IrInstruction exchange) {
        int address = values.of(exchange, 0);
        int expected = values.of(exchange, 1);
        int replacement = values.of(exchange, 2);
        int[] results = translation.newRegisters(exchange.type());
        builder.emit(
                        Operation.COMPARE_EXCHANGE,
                        define(results[0]),
                        define(results[1]),
                        use(address),
                        use(expected),
                        use(replacement))
                .setAttachment(
                        accessOf(exchange, address, builder.type(expected).bytes()));
        values.setFields(exchange, results);
    }

    void variadicArgument(IrInstruction argument) {
        if (!Types.isSingle(argument.type())) {
            throw new UnsupportedInputException(null, "'va_arg' of an aggregate is not supported");
        }
        int result = translation.registers.create(types.of(argument.type()));
        builder.emit(Operation.VARIADIC_ARGUMENT, define(result), use(values.of(argument, 0)));
        values.set(argument, result);
    }

    private MemoryAccess accessOf(IrInstruction instruction, int address, int size) {
        Detail.Access access = instruction.access();
        return new MemoryAccess(
                size,
                access.alignment(),
                builder.type(address).addressSpace(),
                access.isVolatile(),
                instruction.opcode() == IrOpcode.CMPXCHG ? orderingOfBothOutcomes(access) : access.ordering(),
                access.scope(),
                instruction.opcode() == IrOpcode.LOAD && instruction.metadata("invariant.load") != null,
                translation.aliasTypes == null ? null : translation.aliasTypes.of(instruction));
    }

    private static Ordering orderingOfBothOutcomes(Detail.Access access) {
        if (access.failureOrdering() == Ordering.ACQUIRE && access.ordering() == Ordering.RELEASE) {
            return Ordering.ACQ_REL;
        }
        return access.failureOrdering().compareTo(access.ordering()) > 0 ? access.failureOrdering() : access.ordering();
    }
}
