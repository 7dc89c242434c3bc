package dev.lathe.builder;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Detail;
import dev.lathe.ir.Flags;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Ordering;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The instructions of a {@link FunctionBuilder} that reserve, address, read and write memory. */
public abstract sealed class MemoryBuilder extends ArithmeticBuilder permits FunctionBuilder {
    MemoryBuilder(BodyWriter body) {
        super(body);
    }

    /** {@return the address of room for one value in the function's frame} It is the same room in every iteration. */
    public final Value stackSlot(Type type) {
        return body.addSlot(alloca(type, Value.i32(1)));
    }

    /** {@return the address of room for {@code count} values, taken from the stack each time this is reached} */
    public final Value allocateOnStack(Type type, Value count) {
        return body.add(alloca(type, count));
    }

    private IrInstruction alloca(Type type, Value count) {
        long alignment = body.module().alignmentOf(type);
        return body.make(IrOpcode.ALLOCA, PointerType.DEFAULT, 0, new Detail.Allocation(type.ir, alignment), count);
    }

    /**
     * {@return the address of an element of an array, which must lie in the same object as {@code base} or just past
     * it} The first index counts elements of {@code type}; further ones lead into that element. This is {@code
     * getelementptr inbounds}.
     */
    public final Value element(Type type, Value base, Value... indices) {
        Value[] operands = new Value[1 + indices.length];
        operands[0] = base;
        System.arraycopy(indices, 0, operands, 1, indices.length);
        return address(type.ir, Flags.IN_BOUNDS | Flags.NO_SIGNED_WRAP, operands);
    }

    /** {@return the address of a field of the structure at {@code base}} */
    public final Value field(Type struct, Value base, int index) {
        return element(struct, base, Value.i32(0), Value.i32(index));
    }

    /** {@return the address that lies so many bytes from {@code base}, inside its object or not} */
    public final Value offset(Value base, Value bytes) {
        return address(IntegerType.I8, 0, base, bytes);
    }

    private Value address(IrType type, int flags, Value... operands) {
        IrType result =
                IrTypes.ofAddress(Arrays.stream(operands).map(body::operand).toArray(dev.lathe.ir.Value[]::new));
        return body.add(IrOpcode.GETELEMENTPTR, result, flags, new Detail.Indexing(type), operands);
    }

    /** {@return the value at an address that is aligned for its type} */
    public final Value load(Type type, Value address) {
        return load(type, address, Access.PLAIN);
    }

    /** {@return the value at an address} */
    public final Value load(Type type, Value address, Access access) {
        return body.add(IrOpcode.LOAD, type.ir, 0, detail(access, type.ir, null), address);
    }

    /** Writes a value to an address that is aligned for its type. */
    public final void store(Value value, Value address) {
        store(value, address, Access.PLAIN);
    }

    /** Writes a value to an address. */
    public final void store(Value value, Value address, Access access) {
        body.add(IrOpcode.STORE, MarkerType.VOID, 0, detail(access, value.ir.type(), null), value, address);
    }

    /** {@return the old value, after combining it with another in one atomic step} The access must be atomic. */
    public final Value atomicUpdate(Access.Update update, Value address, Value value, Access access) {
        IrType type = value.ir.type();
        return body.add(IrOpcode.ATOMICRMW, type, 0, detail(access, type, update.of(type)), address, value);
    }

    /**
     * {@return a structure of the old value and an {@code i1} that tells whether it was the expected one, and so was
     * replaced} The access must be atomic.
     */
    public final Value compareExchange(Value address, Value expected, Value replacement, Access access) {
        IrType type = expected.ir.type();
        Detail detail = access.detail(type, body.module().layout(), null, access.onFailure());
        return body.add(IrOpcode.CMPXCHG, IrTypes.ofCompareExchange(type), 0, detail, address, expected, replacement);
    }

    /** Orders the accesses before and after it. */
    public final void fence(Access.Order order) {
        body.add(IrOpcode.FENCE, MarkerType.VOID, 0, detail(Access.PLAIN.atomic(order), IntegerType.I8, null));
    }

    /** {@return the next argument of the list that {@code llvm.va_start} has set up at an address} */
    public final Value nextVariadicArgument(Type type, Value list) {
        return body.add(IrOpcode.VA_ARG, type.ir, 0, null, list);
    }

    private Detail detail(Access access, IrType type, @Nullable AtomicUpdate update) {
        return access.detail(type, body.module().layout(), update, Ordering.NOT_ATOMIC);
    }
}
