package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.analysis.BlockFrequency;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.target.PassContext;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps 64-bit integer work in SIMD registers, where its values come from there or go there and that saves moves.
 *
 * <p>It runs on legal generic code. A <i>web</i> is a set of {@code i64} values that are joined by operations which
 * SIMD registers have too. If its crossings between the two kinds of register outweigh those that it would gain at its
 * border, each value gets a twin of type {@code f64}, and the original becomes a bitcast of that, mostly unused.
 *
 * <pre>
 * %a = bitcast %x:f64             %c = ADDD %x, %b
 * %b = load %p              =&gt;    store %c, %q
 * %c = add %a, %b
 * store %c, %q
 * </pre>
 */
final class Aarch64SimdIntegers {
    private static final int LARGEST_WEB = 64;

    private final PassContext context;
    private final RegisterTable registers;
    private final Builder builder;
    private final BitSet seen = new BitSet();
    private final IntList web = new IntList();
    private final IntList twins = new IntList();

    /** The instructions that would work on the web in SIMD registers. */
    private final Set<Instruction> members = new LinkedHashSet<>();

    /** Whether the web is the rest of one that was given up. */
    private boolean touchesRefused;

    private Aarch64SimdIntegers(PassContext context) {
        this.context = context;
        registers = context.function().registers();
        builder = new Builder(context.function());
    }

    static void run(PassContext context) {
        IntList seeds = new IntList();
        for (Block block : context.function().blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                int crossing = crossingIndex(cursor);
                if (crossing >= 0) {
                    seeds.add(cursor.register(crossing));
                }
            }
        }
        if (!seeds.isEmpty()) {
            new Aarch64SimdIntegers(context).convertWebs(seeds);
        }
    }

    /** Which operand is an {@code i64} that the instruction brings from a SIMD register or to one; else -1. */
    private static int crossingIndex(Instruction instruction) {
        return switch (instruction.operation()) {
            case BITCAST ->
                instruction.type(0) == instruction.type(1)
                        ? -1
                        : instruction.type(0) == I64 ? 0 : instruction.type(1) == I64 ? 1 : -1;
            case EXTRACT_LANE -> instruction.type(0) == I64 ? 0 : -1;
            case REDUCE -> instruction.type(0) == I64 && instruction.immediate(2) == Operation.ADD.ordinal() ? 0 : -1;
            case FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED ->
                instruction.type(0) == I64 && instruction.type(1) == F64 ? 0 : -1;
            case SIGNED_TO_FLOAT, UNSIGNED_TO_FLOAT ->
                instruction.type(0) == F64 && instruction.type(1) == I64 ? 1 : -1;
            case SPLAT -> instruction.type(1) == I64 ? 1 : -1;
            case INSERT_LANE -> instruction.type(2) == I64 ? 2 : -1;
            default -> -1;
        };
    }

    private void convertWebs(IntList seeds) {
        for (int index = 0; index < seeds.size(); index++) {
            web.clear();
            members.clear();
            touchesRefused = false;
            add(seeds.get(index));
            if (!web.isEmpty() && gain() > 0 && !touchesRefused) {
                convert();
                context.statistics().count("aarch64.webs-in-simd");
            }
        }
    }

    private void add(int value) {
        if (seen.get(value)) {
            touchesRefused |= !web.contains(value);
        } else if (!registers.isLeaf(value)) {
            seen.set(value);
            web.add(value);
        }
    }

    /** Completes the web, and gives the moves that it saves, weighted by how often they run. */
    private double gain() {
        double gain = 0;
        for (int position = 0; position < web.size(); position++) {
            int value = web.get(position);
            Instruction definition = registers.definition(value);
            boolean needsMove = !join(definition, 0);
            if (definition.isTerminator() || web.size() > LARGEST_WEB) {
                return 0;
            }
            boolean isWanted = false;
            for (int use = 0; use < registers.useCount(value); use++) {
                isWanted |= !join(registers.user(value, use), registers.useOperandIndex(value, use));
            }
            gain -= needsMove || isWanted ? weightOf(definition) : 0;
        }
        for (Instruction member : members) {
            gain += weightOf(member) * (crossingIndex(member) >= 0 ? 1 : -constantsOf(member));
        }
        return gain;
    }

    private double weightOf(Instruction instruction) {
        return BlockFrequency.of(context.function()).frequency(instruction.block());
    }

    /** A constant that arithmetic on general registers holds in itself needs an instruction of its own here. */
    private int constantsOf(Instruction member) {
        boolean isFree = member.isPhi() || isShift(member) || member.attachment() != null;
        return !isFree && registers.isLeaf(member.register(2)) ? 1 : 0;
    }

    private static boolean isShift(Instruction instruction) {
        return switch (instruction.operation()) {
            case SHIFT_LEFT, LOGICAL_SHIFT_RIGHT, ARITHMETIC_SHIFT_RIGHT -> true;
            default -> false;
        };
    }

    /** Takes in an instruction and its other values, if it can have the operand at {@code index} in a SIMD register. */
    private boolean join(Instruction instruction, int index) {
        if (instruction.hasSideEffects() || instruction.operation() == Operation.TARGET) {
            return false;
        }
        boolean isTransfer = instruction.operation() == Operation.LOAD || instruction.operation() == Operation.STORE;
        if (crossingIndex(instruction) == index
                || (isTransfer && index == 0 && instruction.access().size() == Long.BYTES)) {
            members.add(instruction);
            return true;
        }
        if (!instruction.isPhi() && rowOf(instruction) == null) {
            return false;
        }
        for (int other = 0; other < instruction.operandCount(); other++) {
            add(instruction.register(other));
        }
        members.add(instruction);
        return true;
    }

    private @Nullable Opcode rowOf(Instruction arithmetic) {
        if (isShift(arithmetic) && !isAmount(arithmetic.register(2))) {
            return null;
        }
        return switch (arithmetic.operation()) {
            case ADD -> ADDD;
            case SUBTRACT -> SUBD;
            case AND -> VAND;
            case OR -> VORR;
            case XOR -> VEOR;
            case SHIFT_LEFT -> SHLD;
            case LOGICAL_SHIFT_RIGHT -> USHRD;
            case ARITHMETIC_SHIFT_RIGHT -> SSHRD;
            default -> null;
        };
    }

    private boolean isAmount(int value) {
        return registers.isConstant(value)
                && registers.constantValue(value) > 0
                && registers.constantValue(value) < Long.SIZE;
    }

    private void convert() {
        twins.clear();
        for (int position = 0; position < web.size(); position++) {
            twins.add(registers.create(F64));
        }
        for (int position = 0; position < web.size(); position++) {
            int value = web.get(position);
            Instruction definition = registers.definition(value);
            boolean isAtStart = definition.isPhi() || definition.operation() == Operation.PARAMETERS;
            builder.before(Objects.requireNonNull(isAtStart ? definition.block().firstOrdinary() : definition.next()));
            if (members.contains(definition)) {
                builder.emit(Operation.BITCAST, define(value), use(twins.get(position)));
            } else {
                builder.emit(Operation.BITCAST, define(twins.get(position)), use(value));
            }
        }
        for (Instruction member : members) {
            rewrite(member);
        }
    }

    /** The twin of a value of the web; for a leaf, a bitcast at the builder. */
    private int twin(int value) {
        int position = web.indexOf(value);
        return position < 0 ? builder.bitcast(F64, value) : twins.get(position);
    }

    private void rewrite(Instruction member) {
        builder.before(member);
        if (member.isPhi()) {
            for (int index = 0; index < member.operandCount(); index++) {
                builder.before(index == 0 ? member : member.useBlock(index).terminator());
                member.setRegister(index, twin(member.register(index)));
            }
        } else if (member.attachment() != null) {
            member.setRegister(0, twin(member.register(0)));
        } else if (crossingIndex(member) >= 0) {
            rewriteCrossing(member);
            member.erase();
        } else {
            rewriteArithmetic(member);
            member.erase();
        }
    }

    private void rewriteArithmetic(Instruction member) {
        Opcode row = Objects.requireNonNull(rowOf(member));
        long result = define(twin(member.result()));
        long left = use(twin(member.register(1)));
        if (isShift(member)) {
            builder.emit(
                    row,
                    result,
                    left,
                    immediate(registers.constantValue(member.register(2))),
                    immediate(Aarch64Shapes.TWO_DOUBLES));
        } else if (Aarch64Shapes.allowedBy(row) != 0) {
            builder.emit(row, result, left, use(twin(member.register(2))), immediate(Aarch64Shapes.EIGHT_BYTES));
        } else {
            builder.emit(row, result, left, use(twin(member.register(2))));
        }
    }

    private void rewriteCrossing(Instruction member) {
        int index = crossingIndex(member);
        long result = define(index == 0 ? twin(member.result()) : member.result());
        long source = use(index == 1 ? twin(member.register(1)) : member.register(1));
        MachineType floats = F64.withLanes(2);
        switch (member.operation()) {
            case FLOAT_TO_SIGNED -> builder.emit(FCVTZSD, result, source);
            case FLOAT_TO_UNSIGNED -> builder.emit(FCVTZUD, result, source);
            case SIGNED_TO_FLOAT -> builder.emit(SCVTFD, result, source);
            case UNSIGNED_TO_FLOAT -> builder.emit(UCVTFD, result, source);
            case REDUCE -> builder.emit(ADDPD, result, source);
            case EXTRACT_LANE ->
                builder.emit(
                        Operation.EXTRACT_LANE,
                        result,
                        use(builder.bitcast(floats, member.register(1))),
                        member.operand(2));
            case SPLAT ->
                builder.emit(Operation.BITCAST, result, use(builder.value(Operation.SPLAT, floats, 0, source)));
            case INSERT_LANE -> {
                boolean starts = member.source(1).operation() == Operation.UNDEFINED;
                int vector = starts ? builder.undefined(floats) : builder.bitcast(floats, member.register(1));
                int filled = builder.value(
                        Operation.INSERT_LANE,
                        floats,
                        0,
                        use(vector),
                        use(twin(member.register(2))),
                        member.operand(3));
                builder.emit(Operation.BITCAST, result, use(filled));
            }
            default -> builder.emit(Operation.BITCAST, result, source);
        }
    }
}
