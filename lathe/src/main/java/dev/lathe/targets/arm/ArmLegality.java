package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.arm.ArmFormats.LSL;
import static dev.lathe.targets.arm.ArmFormats.LSR;
import static dev.lathe.targets.arm.ArmOpcodes.*;

import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering.Outcome;
import dev.lathe.target.Legality;
import dev.lathe.target.WordPairs;
import dev.lathe.transform.RuleSet;
import java.util.List;

/** What ARM can do: the operations of {@code legal.desc}, and those on 64 bits that it does better than word by word. */
final class ArmLegality {
    private ArmLegality() {}

    static Legality of(ArmFeatures features) {
        Legality.Table table = new Legality.Table(I32, List.of(I32, F32, F64));
        ArmOperations.enter(table, features);
        table.longDouble(F64);
        table.alignedOnly(features.needsAlignment() ? List.of(I16, I32, F32, F64) : ArmOperations.FLOATS);
        table.atomicsUpTo(I64.bytes());
        table.custom(ArmLegality::judgeUpdate, Operation.ATOMIC_UPDATE).between(List.of(I32), ArmOperations.STORED);
        table.custom(ArmLegality::compareExchange, Operation.COMPARE_EXCHANGE).between(I64, I64);
        table.custom(ArmLegality::load, Operation.LOAD).between(I64, I64);
        table.custom(ArmLegality::bitcast, Operation.BITCAST).between(F64, I64).between(I64, F64);
        table.custom(
                        ArmLegality::shift,
                        Operation.SHIFT_LEFT,
                        Operation.LOGICAL_SHIFT_RIGHT,
                        Operation.ARITHMETIC_SHIFT_RIGHT)
                .between(I64, I64);
        return table.finish();
    }

    private static Outcome judgeUpdate(Instruction update, Builder builder) {
        return Outcome.legalIf(ArmSequences.rowFor(update.immediate(3)) != null);
    }

    private static Outcome bitcast(Instruction bitcast, Builder builder) {
        WordPairs pairs = new WordPairs(builder, I32);
        int value = bitcast.register(1);
        if (builder.function().registers().isLeaf(value)) {
            return Outcome.DERIVE;
        }
        if (bitcast.type(0) == F64) {
            return Outcome.replacedBy(builder.value(VMOVDRR, F64, use(pairs.low(value)), use(pairs.high(value))));
        }
        int low = pairs.newWord();
        int high = pairs.newWord();
        if (builder.function().registers().registerClass(value) == ArmRegisters.PAIR) {
            builder.emit(Operation.COPY, define(low), Operand.withSubRegister(use(value), ArmRegisters.LOW));
            builder.emit(Operation.COPY, define(high), Operand.withSubRegister(use(value), ArmRegisters.HIGH));
        } else {
            builder.emit(VMOVRRD, define(low), define(high), use(value));
        }
        return Outcome.replacedBy(pairs.joined(low, high));
    }

    /**
     * A shift by a register gives zero for an amount that is too large or negative. So the bits that cross from one word
     * to the other can be shifted for both a small and a large amount, and just one of the two counts.
     */
    private static Outcome shift(Instruction shift, Builder builder) {
        if (builder.function().registers().isLeaf(shift.register(2))) {
            return Outcome.DERIVE;
        }
        WordPairs pairs = new WordPairs(builder, I32);
        int amount = pairs.low(shift.register(2));
        int rest = builder.binary(Operation.SUBTRACT, builder.constant(I32, Integer.SIZE), amount);
        int excess = builder.binaryWith(Operation.ADD, amount, -Integer.SIZE);
        int low = pairs.low(shift.register(1));
        int high = pairs.high(shift.register(1));
        if (shift.operation() == Operation.SHIFT_LEFT) {
            int upper = orShifted(builder, by(builder, LSL_WITH, high, amount), low, LSR, rest);
            upper = orShifted(builder, upper, low, LSL, excess);
            return Outcome.replacedBy(pairs.joined(by(builder, LSL_WITH, low, amount), upper));
        }
        int lower = orShifted(builder, by(builder, LSR_WITH, low, amount), high, LSL, rest);
        if (shift.operation() == Operation.LOGICAL_SHIFT_RIGHT) {
            lower = orShifted(builder, lower, high, LSR, excess);
            return Outcome.replacedBy(pairs.joined(lower, by(builder, LSR_WITH, high, amount)));
        }
        int isSmall = builder.compare(Predicate.SLT, excess, builder.constant(I32, 0));
        lower = builder.select(isSmall, lower, by(builder, ASR_WITH, high, excess));
        return Outcome.replacedBy(pairs.joined(lower, by(builder, ASR_WITH, high, amount)));
    }

    private static int by(Builder builder, Opcode shift, int word, int amount) {
        return builder.value(shift, I32, use(word), use(amount));
    }

    private static int orShifted(Builder builder, int other, int word, int type, int amount) {
        return builder.value(ORR, I32, use(other), use(word), use(amount), immediate(type));
    }

    /** Only an exclusive load is sure to read both words at once. */
    private static Outcome load(Instruction load, Builder builder) {
        if (load.access().ordering() == Ordering.NOT_ATOMIC) {
            return Outcome.DERIVE;
        }
        WordPairs pairs = new WordPairs(builder, I32);
        Instruction both =
                builder.emit(LOAD_PAIR, define(pairs.newWord()), define(pairs.newWord()), use(load.register(1)));
        both.setAttachment(load.access());
        ArmSelector.addBarriers(builder, both, load);
        return Outcome.replacedBy(pairs.joined(both.register(0), both.register(1)));
    }

    private static Outcome compareExchange(Instruction exchange, Builder builder) {
        WordPairs pairs = new WordPairs(builder, I32);
        long[] sources = RuleSet.joined(new long[] {use(exchange.register(2))}, pairs.wordsOf(exchange));
        Instruction loop = pairs.exchange(exchange, COMPARE_EXCHANGE_PAIR, sources);
        ArmSelector.addBarriers(builder, loop, exchange);
        return pairs.exchanged(exchange, loop);
    }
}
