package dev.lathe.targets.x86;

import static dev.lathe.mir.MachineType.BF16;
import static dev.lathe.mir.MachineType.F128;
import static dev.lathe.mir.MachineType.F16;
import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.F80;
import static dev.lathe.mir.MachineType.I128;
import static dev.lathe.mir.MachineType.I16;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.I8;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.mir.Operation.ADD;
import static dev.lathe.mir.Operation.ADD_WITH_CARRY;
import static dev.lathe.mir.Operation.AND;
import static dev.lathe.mir.Operation.ANY_EXTEND;
import static dev.lathe.mir.Operation.ARITHMETIC_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.ATOMIC_UPDATE;
import static dev.lathe.mir.Operation.BITCAST;
import static dev.lathe.mir.Operation.BYTE_SWAP;
import static dev.lathe.mir.Operation.CEILING;
import static dev.lathe.mir.Operation.COMPARE;
import static dev.lathe.mir.Operation.COMPARE_EXCHANGE;
import static dev.lathe.mir.Operation.COPY_SIGN;
import static dev.lathe.mir.Operation.COUNT_LEADING_ZEROS;
import static dev.lathe.mir.Operation.COUNT_ONES;
import static dev.lathe.mir.Operation.COUNT_TRAILING_ZEROS;
import static dev.lathe.mir.Operation.FLOAT_ABSOLUTE;
import static dev.lathe.mir.Operation.FLOAT_ADD;
import static dev.lathe.mir.Operation.FLOAT_COMPARE;
import static dev.lathe.mir.Operation.FLOAT_DIVIDE;
import static dev.lathe.mir.Operation.FLOAT_EXTEND;
import static dev.lathe.mir.Operation.FLOAT_MULTIPLY;
import static dev.lathe.mir.Operation.FLOAT_NEGATE;
import static dev.lathe.mir.Operation.FLOAT_SUBTRACT;
import static dev.lathe.mir.Operation.FLOAT_TO_SIGNED;
import static dev.lathe.mir.Operation.FLOAT_TRUNCATE;
import static dev.lathe.mir.Operation.FLOOR;
import static dev.lathe.mir.Operation.FUNNEL_SHIFT_LEFT;
import static dev.lathe.mir.Operation.FUNNEL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.FUSED_MULTIPLY_ADD;
import static dev.lathe.mir.Operation.LOAD;
import static dev.lathe.mir.Operation.LOGICAL_SHIFT_RIGHT;
import static dev.lathe.mir.Operation.MAX_NUMBER;
import static dev.lathe.mir.Operation.MIN_NUMBER;
import static dev.lathe.mir.Operation.MULTIPLY;
import static dev.lathe.mir.Operation.OR;
import static dev.lathe.mir.Operation.ROTATE_LEFT;
import static dev.lathe.mir.Operation.ROTATE_RIGHT;
import static dev.lathe.mir.Operation.ROUND_BY_MODE;
import static dev.lathe.mir.Operation.ROUND_BY_MODE_QUIETLY;
import static dev.lathe.mir.Operation.ROUND_TO_EVEN;
import static dev.lathe.mir.Operation.ROUND_TO_ZERO;
import static dev.lathe.mir.Operation.SELECT;
import static dev.lathe.mir.Operation.SHIFT_LEFT;
import static dev.lathe.mir.Operation.SIGNED_ADD_OVERFLOW;
import static dev.lathe.mir.Operation.SIGNED_DIVIDE;
import static dev.lathe.mir.Operation.SIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.SIGNED_MULTIPLY_OVERFLOW;
import static dev.lathe.mir.Operation.SIGNED_REMAINDER;
import static dev.lathe.mir.Operation.SIGNED_SUBTRACT_OVERFLOW;
import static dev.lathe.mir.Operation.SIGNED_TO_FLOAT;
import static dev.lathe.mir.Operation.SIGN_EXTEND;
import static dev.lathe.mir.Operation.SIGN_EXTENDING_LOAD;
import static dev.lathe.mir.Operation.SQUARE_ROOT;
import static dev.lathe.mir.Operation.STORE;
import static dev.lathe.mir.Operation.SUBTRACT;
import static dev.lathe.mir.Operation.SUBTRACT_WITH_BORROW;
import static dev.lathe.mir.Operation.TRUNCATE;
import static dev.lathe.mir.Operation.UNSIGNED_ADD_OVERFLOW;
import static dev.lathe.mir.Operation.UNSIGNED_DIVIDE;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_HIGH;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_OVERFLOW;
import static dev.lathe.mir.Operation.UNSIGNED_MULTIPLY_WIDE;
import static dev.lathe.mir.Operation.UNSIGNED_REMAINDER;
import static dev.lathe.mir.Operation.UNSIGNED_SUBTRACT_OVERFLOW;
import static dev.lathe.mir.Operation.XOR;
import static dev.lathe.mir.Operation.ZERO_EXTEND;
import static dev.lathe.mir.Operation.ZERO_EXTENDING_LOAD;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.CustomLowering;
import dev.lathe.target.Legality;
import java.util.ArrayList;
import java.util.List;

/** The scalar types and operations that x86-64 selects. {@link X86VectorLegality} adds the vectors. */
final class X86Legality implements CustomLowering {
    private static final List<MachineType> INTEGERS = List.of(I8, I16, I32, I64);
    private static final List<MachineType> WORDS = List.of(I32, I64);
    private static final List<MachineType> SSE_FLOATS = List.of(F32, F64);
    private static final List<MachineType> COMPUTED_FLOATS = List.of(F32, F64, F80);
    private static final List<MachineType> FLOATS = List.of(F16, BF16, F32, F64, F80, F128);

    private final X86Features features;
    private final Legality.Table table;

    private X86Legality(X86Features features, Legality.Table table) {
        this.features = features;
        this.table = table;
    }

    static Legality of(X86Features features) {

        List<MachineType> types = new ArrayList<>(INTEGERS);
        types.addAll(FLOATS);
        types.addAll(X86VectorLegality.types(features));
        Legality.Table table = new Legality.Table(I64, types);
        X86Legality scalars = new X86Legality(features, table);
        scalars.listIntegers();
        scalars.listAtomics();
        scalars.listFloats();
        scalars.listFloatConversions();
        X86VectorLegality.enter(table, features);
        return table.finish();
    }

    private void listIntegers() {
        table.legal(ADD, SUBTRACT, MULTIPLY, AND, OR, XOR, COMPARE, SELECT).at(INTEGERS);
        table.legal(SIGNED_DIVIDE, UNSIGNED_DIVIDE, SIGNED_REMAINDER, UNSIGNED_REMAINDER)
                .at(INTEGERS);
        table.legal(SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT)
                .at(INTEGERS);
        table.legal(SIGNED_ADD_OVERFLOW, UNSIGNED_ADD_OVERFLOW, SIGNED_SUBTRACT_OVERFLOW, UNSIGNED_SUBTRACT_OVERFLOW)
                .at(INTEGERS);
        table.legal(SIGNED_MULTIPLY_OVERFLOW, UNSIGNED_MULTIPLY_OVERFLOW).at(List.of(I16, I32, I64));
        table.legal(SIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_HIGH, UNSIGNED_MULTIPLY_WIDE)
                .at(WORDS);
        table.legal(ADD_WITH_CARRY, SUBTRACT_WITH_BORROW, FUNNEL_SHIFT_LEFT, FUNNEL_SHIFT_RIGHT)
                .at(WORDS);
        table.legal(BYTE_SWAP, COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS).at(WORDS);
        if (features.has(X86Feature.POPCNT)) {
            table.legal(COUNT_ONES).at(WORDS);
        }
        for (int index = 1; index < INTEGERS.size(); index++) {
            List<MachineType> wide = List.of(INTEGERS.get(index));
            List<MachineType> narrower = INTEGERS.subList(0, index);
            table.legal(ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND).between(wide, narrower);
            table.legal(LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE).between(wide, narrower);
            table.legal(TRUNCATE).between(narrower, wide);
        }
    }

    private void listAtomics() {
        table.atomicsUpTo(I64.bytes());
        table.legal(COMPARE_EXCHANGE).at(INTEGERS);
        table.custom(this, ATOMIC_UPDATE).at(INTEGERS);
        if (features.has(X86Feature.CX16)) {
            table.atomicsUpTo(I128.bytes());
            table.custom(this, COMPARE_EXCHANGE).between(I128, I128);
        }
    }

    private void listFloats() {
        table.longDouble(F80);
        table.legal(SELECT).at(FLOATS);
        table.legal(FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE, SQUARE_ROOT)
                .at(COMPUTED_FLOATS);
        table.legal(FLOAT_NEGATE, FLOAT_ABSOLUTE, FLOAT_COMPARE).at(COMPUTED_FLOATS);
        table.legal(COPY_SIGN, MIN_NUMBER, MAX_NUMBER).at(SSE_FLOATS);
        if (features.has(X86Feature.FMA)) {
            table.legal(FUSED_MULTIPLY_ADD).at(SSE_FLOATS);
        }
        if (features.has(X86Feature.SSE4_1)) {
            table.legal(FLOOR, CEILING, ROUND_TO_ZERO, ROUND_TO_EVEN, ROUND_BY_MODE, ROUND_BY_MODE_QUIETLY)
                    .at(SSE_FLOATS);
        }
    }

    private void listFloatConversions() {
        table.legal(FLOAT_EXTEND).between(F64, F32).between(List.of(F80), SSE_FLOATS);
        table.legal(FLOAT_TRUNCATE).between(F32, F64).between(SSE_FLOATS, List.of(F80));
        table.library(FLOAT_TRUNCATE).between(List.of(F16), List.of(F32, F64, F80, F128));
        if (features.has(X86Feature.F16C)) {
            table.legal(FLOAT_EXTEND).between(F32, F16);
            table.legal(FLOAT_TRUNCATE).between(F16, F32);
        }
        table.legal(FLOAT_TO_SIGNED).between(WORDS, SSE_FLOATS).between(I64, F80);
        table.legal(SIGNED_TO_FLOAT).between(SSE_FLOATS, WORDS).between(F80, I64);
        listBitcasts(List.of(F16, BF16), I16);
        listBitcasts(List.of(F32), I32);
        listBitcasts(List.of(F64), I64);
        listBitcasts(List.of(F80, F128), I64.withLanes(2));
    }

    private void listBitcasts(List<MachineType> floats, MachineType bits) {
        table.legal(BITCAST).between(floats, List.of(bits)).between(List.of(bits), floats);
    }

    @Override
    public Outcome lower(Instruction atomic, Builder builder) {
        return atomic.operation() == ATOMIC_UPDATE ? lowerUpdate(atomic) : lowerWideExchange(atomic, builder);
    }

    /** Only {@code xchg} and {@code xadd} give the old value; the logical updates can be locked, but give nothing. */
    private static Outcome lowerUpdate(Instruction update) {
        boolean isSelected = switch (AtomicUpdate.values()[(int) update.immediate(3)]) {
            case XCHG, ADD, SUB -> true;
            case AND, OR, XOR -> update.function().registers().useCount(update.result()) == 0;
            default -> false;
        };
        return isSelected ? Outcome.LEGAL : Outcome.DERIVE;
    }

    private static Outcome lowerWideExchange(Instruction exchange, Builder builder) {
        if (exchange.access().addressSpace() != 0) {
            throw exchange.unsupported("a 128-bit atomic operation must be in address space 0");
        }
        RegisterTable registers = builder.function().registers();
        int low = registers.create(I64);
        int high = registers.create(I64);
        int expected = exchange.register(3);
        int desired = exchange.register(4);
        long[] address = X86AddressMatcher.of(use(exchange.register(2)), Operand.NONE, 1, Operand.immediate(0));
        builder.emit(
                        X86Opcodes.LOCK_CMPXCHG16Bm,
                        define(low),
                        define(high),
                        address[0],
                        address[1],
                        address[2],
                        address[3],
                        half(builder, expected, 0),
                        half(builder, expected, Long.SIZE),
                        half(builder, desired, 0),
                        half(builder, desired, Long.SIZE))
                .setAttachment(exchange.access());
        int upper = builder.binaryWith(SHIFT_LEFT, builder.convert(ZERO_EXTEND, I128, high), Long.SIZE);
        int old = builder.binary(OR, builder.convert(ZERO_EXTEND, I128, low), upper);
        return Outcome.replacedBy(old, builder.compare(Predicate.EQ, old, expected));
    }

    private static long half(Builder builder, int value, int position) {
        return use(builder.convert(TRUNCATE, I64, builder.binaryWith(LOGICAL_SHIFT_RIGHT, value, position)));
    }
}
