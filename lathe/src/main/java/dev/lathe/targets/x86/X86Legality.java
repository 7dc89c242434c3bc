package dev.lathe.targets.x86;

import static dev.lathe.mir.MachineType.*;
import static dev.lathe.targets.x86.X86Operations.*;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.target.CustomLowering.Outcome;
import dev.lathe.target.Legality;
import dev.lathe.target.WordPairs;
import dev.lathe.transform.RuleSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What x86-64 can do: the operations of {@code legal.desc}, and those that depend on their operands. */
final class X86Legality {
    private X86Legality() {}

    /** The description comes last, since some features make legal what is otherwise lowered here. */
    static Legality of(X86Features features) {
        Legality.Table table = new Legality.Table(I64, registerTypes(features));
        table.longDouble(F80);
        table.library(Operation.FLOAT_TRUNCATE).between(List.of(F16), List.of(F32, F64, F80, F128));
        Legality.Row shifts = table.custom(
                X86Legality::lowerShift,
                Operation.SHIFT_LEFT,
                Operation.LOGICAL_SHIFT_RIGHT,
                Operation.ARITHMETIC_SHIFT_RIGHT);
        shifts.at(XMM_INTEGERS).at(features.has(X86Feature.AVX2) ? YMM_INTEGERS : List.of());
        table.atomicsUpTo(I64.bytes());
        table.custom(X86Legality::judgeUpdate, Operation.ATOMIC_UPDATE).at(INTEGERS);
        if (features.has(X86Feature.CX16)) {
            table.atomicsUpTo(I128.bytes());
            table.custom(X86Legality::lowerWideExchange, Operation.COMPARE_EXCHANGE)
                    .between(I128, I128);
        }
        X86Operations.enter(table, features);
        return table.finish();
    }

    private static List<MachineType> registerTypes(X86Features features) {
        List<MachineType> types = new ArrayList<>(INTEGERS);
        types.addAll(FLOATS);
        types.addAll(XMM_VECTORS);
        if (features.has(X86Feature.AVX)) {
            types.addAll(YMM_VECTORS);
        }
        return types;
    }

    /** Only {@code xchg} and {@code xadd} give the old value; the logical updates can be locked, but give nothing. */
    private static Outcome judgeUpdate(Instruction update, Builder builder) {
        return switch (AtomicUpdate.values()[(int) update.immediate(3)]) {
            case XCHG, ADD, SUB -> Outcome.LEGAL;
            case AND, OR, XOR -> Outcome.legalIf(builder.function().registers().useCount(update.result()) == 0);
            default -> Outcome.DERIVE;
        };
    }

    private static Outcome lowerWideExchange(Instruction exchange, Builder builder) {
        if (exchange.access().addressSpace() != 0) {
            throw exchange.unsupported("a 128-bit atomic operation must be in address space 0");
        }
        WordPairs pairs = new WordPairs(builder, I64);
        long[] sources = RuleSet.joined(X86Places.at(Operand.use(exchange.register(2)), 0), pairs.wordsOf(exchange));
        return pairs.exchanged(exchange, pairs.exchange(exchange, X86Opcodes.LOCK_CMPXCHG16Bm, sources));
    }

    /** Before AVX2, and for narrow lanes even then, the machine shifts all lanes by one amount. */
    private static Outcome lowerShift(Instruction shift, Builder builder) {
        MachineType type = shift.type(0);
        Instruction amount = shift.source(2);
        boolean missing =
                type.scalar() == I8 || (type.scalar() == I64 && shift.operation() == Operation.ARITHMETIC_SHIFT_RIGHT);
        if (amount.operation() == Operation.CONSTANT
                || (amount.operation() == Operation.SPLAT && !missing)
                || (type.scalar() == I64 && !missing)) {
            return Outcome.LEGAL;
        }
        if (amount.operation() == Operation.VECTOR_CONSTANT
                && shift.operation() == Operation.SHIFT_LEFT
                && type.scalar() != I64) {
            long[] factors = new long[type.lanes()];
            Arrays.setAll(factors, lane -> 1L << amount.immediate(1 + lane));
            return Outcome.replacedBy(
                    builder.binary(Operation.MULTIPLY, shift.register(1), builder.vectorConstant(type, factors)));
        }
        return Outcome.DERIVE;
    }
}
