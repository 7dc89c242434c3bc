package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering.Outcome;

/** Lowers the operations on 64 bits that ARM does better than word by word. */
final class ArmPairs {
    private ArmPairs() {}

    private static int low(Builder builder, int pair) {
        return builder.convert(Operation.TRUNCATE, I32, pair);
    }

    private static int high(Builder builder, int pair) {
        return low(builder, builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, pair, Integer.SIZE));
    }

    private static int joined(Builder builder, int low, int high) {
        int raised = builder.binaryWith(
                Operation.SHIFT_LEFT, builder.convert(Operation.ZERO_EXTEND, I64, high), Integer.SIZE);
        return builder.binary(Operation.OR, builder.convert(Operation.ZERO_EXTEND, I64, low), raised);
    }

    private static int newWord(Builder builder) {
        return builder.function().registers().create(I32);
    }

    static Outcome bitcast(Instruction bitcast, Builder builder) {
        int value = bitcast.register(1);
        if (builder.function().registers().isLeaf(value)) {
            return Outcome.DERIVE;
        }
        if (bitcast.type(0) == F64) {
            return Outcome.replacedBy(
                    builder.value(ArmOpcodes.VMOVDRR, F64, use(low(builder, value)), use(high(builder, value))));
        }
        int low = newWord(builder);
        int high = newWord(builder);
        if (builder.function().registers().registerClass(value) == ArmRegisters.PAIR) {
            builder.emit(Operation.COPY, define(low), Operand.withSubRegister(use(value), ArmRegisters.LOW));
            builder.emit(Operation.COPY, define(high), Operand.withSubRegister(use(value), ArmRegisters.HIGH));
        } else {
            builder.emit(ArmOpcodes.VMOVRRD, define(low), define(high), use(value));
        }
        return Outcome.replacedBy(joined(builder, low, high));
    }

    /**
     * A shift by a register gives zero for an amount that is too large or negative. So the bits that cross from one word
     * to the other can be shifted for both a small and a large amount, and just one of the two counts.
     */
    static Outcome shift(Instruction shift, Builder builder) {
        if (builder.function().registers().isLeaf(shift.register(2))) {
            return Outcome.DERIVE;
        }
        int amount = low(builder, shift.register(2));
        int rest = builder.binary(Operation.SUBTRACT, builder.constant(I32, Integer.SIZE), amount);
        int excess = builder.binaryWith(Operation.ADD, amount, -Integer.SIZE);
        int low = low(builder, shift.register(1));
        int high = high(builder, shift.register(1));
        if (shift.operation() == Operation.SHIFT_LEFT) {
            int upper = orShifted(builder, by(builder, ArmOpcodes.LSL_WITH, high, amount), low, ArmFormats.LSR, rest);
            upper = orShifted(builder, upper, low, ArmFormats.LSL, excess);
            return Outcome.replacedBy(joined(builder, by(builder, ArmOpcodes.LSL_WITH, low, amount), upper));
        }
        int lower = orShifted(builder, by(builder, ArmOpcodes.LSR_WITH, low, amount), high, ArmFormats.LSL, rest);
        if (shift.operation() == Operation.LOGICAL_SHIFT_RIGHT) {
            lower = orShifted(builder, lower, high, ArmFormats.LSR, excess);
            return Outcome.replacedBy(joined(builder, lower, by(builder, ArmOpcodes.LSR_WITH, high, amount)));
        }
        int isSmall = builder.compare(Predicate.SLT, excess, builder.constant(I32, 0));
        lower = builder.select(isSmall, lower, by(builder, ArmOpcodes.ASR_WITH, high, excess));
        return Outcome.replacedBy(joined(builder, lower, by(builder, ArmOpcodes.ASR_WITH, high, amount)));
    }

    private static int by(Builder builder, Opcode shift, int word, int amount) {
        return builder.value(shift, I32, use(word), use(amount));
    }

    private static int orShifted(Builder builder, int other, int word, int type, int amount) {
        return builder.value(ArmOpcodes.ORR, I32, use(other), use(word), use(amount), immediate(type));
    }

    /** Only an exclusive load is sure to read both words at once. */
    static Outcome load(Instruction load, Builder builder) {
        if (load.access().ordering() == Ordering.NOT_ATOMIC) {
            return Outcome.DERIVE;
        }
        int low = newWord(builder);
        int high = newWord(builder);
        order(builder.emit(ArmOpcodes.LOAD_PAIR, define(low), define(high), use(load.register(1))), load, builder);
        return Outcome.replacedBy(joined(builder, low, high));
    }

    static Outcome compareExchange(Instruction exchange, Builder builder) {
        int expected = exchange.register(3);
        int desired = exchange.register(4);
        int low = newWord(builder);
        int high = newWord(builder);
        Instruction loop = builder.emit(
                ArmOpcodes.COMPARE_EXCHANGE_PAIR,
                define(low),
                define(high),
                define(newWord(builder)),
                use(exchange.register(2)),
                use(low(builder, expected)),
                use(high(builder, expected)),
                use(low(builder, desired)),
                use(high(builder, desired)));
        order(loop, exchange, builder);
        int old = joined(builder, low, high);
        return Outcome.replacedBy(old, builder.compare(Predicate.EQ, old, expected));
    }

    private static void order(Instruction selected, Instruction generic, Builder builder) {
        selected.setAttachment(generic.access());
        ArmSelector.addBarriers(builder, selected, generic.access().ordering(), generic.operation());
    }
}
