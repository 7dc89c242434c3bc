package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.targets.aarch64.Aarch64Operations.REGISTERS;
import static dev.lathe.targets.aarch64.Aarch64Operations.VECTORS;
import static dev.lathe.targets.aarch64.Aarch64Operations.WORDS;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering.Outcome;
import dev.lathe.target.Legality;
import dev.lathe.target.WordPairs;
import dev.lathe.transform.RuleSet;
import java.util.ArrayList;
import java.util.List;

/** What AArch64 can do: the operations of {@code legal.desc}, and those that depend on their operands. */
final class Aarch64Legality {
    private Aarch64Legality() {}

    static Legality of(Aarch64Features features) {
        Legality.Table table = new Legality.Table(I64, REGISTERS);
        Aarch64Operations.enter(table, features);
        table.custom(Aarch64Legality::judgeFunnelShift, Operation.FUNNEL_SHIFT_LEFT, Operation.FUNNEL_SHIFT_RIGHT)
                .at(WORDS);
        table.custom(Aarch64Legality::judgeReduction, Operation.REDUCE).at(VECTORS);

        boolean hasLse = features.has("lse");
        table.atomicsUpTo(I128.bytes());
        table.custom((update, _) -> judgeUpdate(update, hasLse), Operation.ATOMIC_UPDATE)
                .at(WORDS)
                .between(List.of(I32), List.of(I8, I16));
        table.custom((exchange, builder) -> lowerWideExchange(exchange, builder, hasLse), Operation.COMPARE_EXCHANGE)
                .between(I128, I128);
        if (features.has("strict-align")) {
            List<MachineType> types = new ArrayList<>(REGISTERS);
            types.add(I16);
            table.alignedOnly(types);
        }
        return table.finish();
    }

    private static Outcome judgeFunnelShift(Instruction shift, Builder builder) {
        return Outcome.legalIf(builder.function().registers().isConstant(shift.register(3)));
    }

    private static Outcome judgeReduction(Instruction reduction, Builder builder) {
        return switch (Operation.ofOrdinal((int) reduction.immediate(2))) {
            case ADD, FLOAT_ADD, MIN_NUMBER, MAX_NUMBER, MINIMUM, MAXIMUM -> Outcome.LEGAL;
            case SIGNED_MINIMUM, SIGNED_MAXIMUM, UNSIGNED_MINIMUM, UNSIGNED_MAXIMUM ->
                Outcome.legalIf(reduction.type(1).scalar() != I64);
            default -> Outcome.DERIVE;
        };
    }

    private static Outcome judgeUpdate(Instruction update, boolean hasLse) {
        return switch (Aarch64Atomics.kindOf(update)) {
            case XCHG, ADD, SUB, AND, OR, XOR -> Outcome.LEGAL;
            case MIN, MAX, UMIN, UMAX -> Outcome.legalIf(hasLse);
            default -> Outcome.DERIVE;
        };
    }

    private static Outcome lowerWideExchange(Instruction exchange, Builder builder, boolean hasLse) {
        WordPairs pairs = new WordPairs(builder, I64);
        Opcode row = hasLse ? Aarch64Opcodes.WIDE_EXCHANGE : Aarch64Opcodes.WIDE_EXCHANGE_LOOP;
        long[] sources = RuleSet.joined(pairs.wordsOf(exchange), new long[] {Operand.use(exchange.register(2))});
        return pairs.exchanged(exchange, pairs.exchange(exchange, row, sources));
    }
}
