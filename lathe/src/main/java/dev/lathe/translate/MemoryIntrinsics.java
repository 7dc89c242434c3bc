package dev.lathe.translate;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import java.math.BigInteger;

/** The intrinsics that copy, fill, measure or mark memory, or pass the floating-point environment through it. */
final class MemoryIntrinsics {
    private static final int LARGEST_ATOMIC_ELEMENT = 16;
    private static final int MOST_LOCALITY = 3;
    /** The C library's {@code FE_DFL_ENV} and {@code FE_DFL_MODE}. */
    private static final int DEFAULT_ENVIRONMENT = -1;
    /** No C library's {@code fenv_t} is larger. */
    private static final int ENVIRONMENT_BYTES = 64;

    private final IntrinsicCall call;
    private final Translation translation;
    private final Builder builder;

    MemoryIntrinsics(IntrinsicCall call) {
        this.call = call;
        translation = call.translation;
        builder = call.builder;
    }

    void translate() {
        switch (call.name()) {
            case "lifetime.start", "lifetime.end" -> markLifetime();
            case "memcpy", "memcpy.inline", "memmove" ->
                emitBlockOperation(
                        call.intrinsic.operation(), immediate(call.alignment(0)), immediate(call.alignment(1)));
            case "memset", "memset.inline" -> emitBlockOperation(Operation.MEMORY_SET, immediate(call.alignment(0)));
            case "experimental.memset.pattern" -> fillWithPattern(call.argument(0), call.argument(1));
            case "prefetch" -> prefetch();
            case "load.relative" -> call.setResult(loadRelative(call.argument(0)));
            case "objectsize" -> call.setResult(builder.constant(call.type(), objectSize()));
            case "clear_cache" -> translation.callRuntime(Symbol.external("__clear_cache"), call.arguments());
            case "stackprotector" -> store(call.argument(0), call.argument(1), true);
            case "get.fpenv", "get.fpmode" -> call.setResult(readEnvironment());
            case "set.fpenv", "set.fpmode" -> writeEnvironment(call.argument(0));
            case "reset.fpenv", "reset.fpmode" ->
                callEnvironment("feset", builder.constant(translation.types.pointer(), DEFAULT_ENVIRONMENT));
            default -> transferElements(call.argument(0), call.argument(1));
        }
    }

    /** Only a marker for a whole object of this body's own says something about that object. */
    private void markLifetime() {
        int last = call.argumentCount() - 1;
        Value pointer = call.operand(last);
        while (pointer instanceof IrInstruction cast
                && (cast.opcode() == IrOpcode.BITCAST || cast.opcode() == IrOpcode.GETELEMENTPTR)) {
            pointer = cast.operand(0);
        }
        if (translation.level == 0
                || !(pointer instanceof IrInstruction alloca && alloca.opcode() == IrOpcode.ALLOCA)) {
            return;
        }
        Instruction address = translation.registers.definition(call.argument(last));
        if (address.operation() != Operation.FRAME_ADDRESS || address.immediate(2) != 0) {
            return;
        }
        FrameObject object = address.frameObject(1);
        if (last == 0 || Long.compareUnsigned(call.immediate(0), object.size()) >= 0) {
            builder.emit(call.intrinsic.operation(), Operand.frame(object, 0));
            if (call.walk.inlined != null && call.intrinsic.operation() == Operation.LIFETIME_START) {
                call.walk.inlined.release(object);
            }
        }
    }

    private void emitBlockOperation(Operation operation, long... alignments) {
        int size = translation.asWord(call.argument(2));
        if (translation.registers.isConstant(size, 0)) {
            return;
        }
        Instruction instruction = builder.emit(operation, use(call.argument(0)), use(call.argument(1)), use(size));
        for (long alignment : alignments) {
            instruction.addOperand(alignment);
        }
        instruction.setFlags((call.isSet(3) ? InstructionFlags.PINNED : 0)
                | (call.name().endsWith(".inline") ? InstructionFlags.ALWAYS_INLINE : 0));
    }

    private void fillWithPattern(int start, int pattern) {
        call.require(Types.isSingle(call.operand(1).type()), "has the wrong type");
        long size = translation.layout.allocationSize(call.operand(1).type());
        new Detours(translation)
                .repeat(
                        translation.asWord(call.argument(2)),
                        index -> store(pattern, element(start, index, size), call.isSet(3)));
    }

    private void store(int value, int address, boolean isVolatile) {
        builder.store(
                value, address, call.access(address, builder.type(value).bytes(), 1, isVolatile, Ordering.NOT_ATOMIC));
    }

    private int element(int start, int index, long size) {
        int wide = builder.resize(Operation.ZERO_EXTEND, builder.type(start).asInteger(), index);
        return builder.binary(Operation.POINTER_ADD, start, builder.binaryWith(Operation.MULTIPLY, wide, size));
    }

    /** Copies or fills with one atomic access for each element; backwards, if a move would overwrite its own source. */
    private void transferElements(int destination, int source) {
        int size = call.immediate(3, 1, LARGEST_ATOMIC_ELEMENT);
        call.require(Bits.isPowerOfTwo(size), "needs elements whose size is a power of two");
        MachineType type = MachineType.integer(size * Byte.SIZE);
        int count = builder.binaryWith(
                Operation.LOGICAL_SHIFT_RIGHT, translation.asWord(call.argument(2)), Bits.ceilingLog2(size));
        int backwards = call.name().startsWith("memmove") && builder.type(source) == builder.type(destination)
                ? builder.compare(Predicate.UGT, destination, source)
                : builder.truth(MachineType.I1, false);
        new Detours(translation).repeat(count, step -> {
            int index = builder.select(backwards, builder.binary(Operation.ADD, count, builder.not(step)), step);
            int value = builder.type(source).isPointer()
                    ? builder.load(
                            type,
                            element(source, index, size),
                            call.access(source, size, size, false, Ordering.UNORDERED))
                    : inEveryByte(type, source);
            builder.store(
                    value,
                    element(destination, index, size),
                    call.access(destination, size, size, false, Ordering.UNORDERED));
        });
    }

    private int inEveryByte(MachineType type, int value) {
        int ones = builder.constant(type, new BigInteger("01".repeat(type.bytes()), 16));
        return builder.binary(Operation.MULTIPLY, builder.convert(Operation.ZERO_EXTEND, type, value), ones);
    }

    private int readEnvironment() {
        int slot = environmentSlot(call.type());
        callEnvironment("feget", slot);
        return builder.load(call.type(), slot, MemoryAccess.of(call.type().bytes(), 1));
    }

    private void writeEnvironment(int value) {
        int slot = environmentSlot(builder.type(value));
        store(value, slot, false);
        callEnvironment("feset", slot);
    }

    private int environmentSlot(MachineType type) {
        int size = Math.max(type.bytes(), ENVIRONMENT_BYTES);
        return translation.stack.addressOf(translation.stack.create(IntegerType.I8, size, Long.BYTES));
    }

    private void callEnvironment(String verb, int address) {
        translation.callRuntime(Symbol.external(verb + (call.name().endsWith("env") ? "env" : "mode")), address);
    }

    /** A prefetch of instructions is only a hint, which no operation gives. */
    private void prefetch() {
        int writes = call.immediate(1, 0, 1);
        int locality = call.immediate(2, 0, MOST_LOCALITY);
        if (call.isSet(3)) {
            builder.emit(Operation.PREFETCH, use(call.argument(0)), immediate(writes), immediate(locality));
        }
    }

    /** The table's address plus its entry. The sum lies in another object, so it is not pointer arithmetic. */
    private int loadRelative(int table) {
        MachineType integer = builder.type(table).asInteger();
        int entry = builder.binary(
                Operation.POINTER_ADD, table, builder.resize(Operation.SIGN_EXTEND, integer, call.argument(1)));
        int distance = builder.load(
                MachineType.I32, entry, call.access(entry, Integer.BYTES, Integer.BYTES, false, Ordering.NOT_ATOMIC));
        int sum = builder.binary(
                Operation.ADD, translation.asInteger(table), builder.resize(Operation.SIGN_EXTEND, integer, distance));
        return builder.bitcast(call.type(), sum);
    }

    /** The bytes from a pointer to the end of its object, where the walk has found that object. */
    private long objectSize() {
        Instruction address = translation.registers.definition(call.argument(0));
        long size = -1;
        if (address.operation() == Operation.FRAME_ADDRESS) {
            size = address.frameObject(1).size();
        } else if (address.operation() == Operation.SYMBOL_ADDRESS
                && translation.references.globalOf(address.symbol(1)) instanceof GlobalVariable variable
                && References.isFinalDefinition(variable)) {
            size = translation.layout.allocationSize(variable.valueType());
        } else if (translation.registers.isConstant(address.result(), 0) && !call.isSet(2)) {
            return 0;
        }
        if (size < 0) {
            return call.isSet(1) ? 0 : -1;
        }
        long offset = address.immediate(2);
        return offset < 0 ? 0 : Math.max(size - offset, 0);
    }
}
