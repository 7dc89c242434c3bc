package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.AliasAnalysis;
import dev.lathe.analysis.Dominators;
import dev.lathe.analysis.MemoryChains;
import dev.lathe.analysis.MemoryRange;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.PassContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Removes what is known already, in one walk down the dominator tree: repeated computations, loads of what was just
 * loaded or stored, stores of what is there, and conditions that a dominating branch has decided. It needs generic SSA.
 *
 * <pre>
 * store %v, %p
 * store %w, %q          =>   use %v, if %q cannot overlap %p
 * %x = load %p
 * use %x
 * </pre>
 */
public final class ValueNumbering {
    private final RegisterTable registers;
    private final Builder builder;
    private final Dominators dominators;
    private final CommonSubexpressions expressions;
    private final AliasAnalysis aliases;
    private final MemoryChains chains;
    /** For each address register a stack of its accesses, linked by instruction. Those that dominate are on top. */
    private final @Nullable Instruction[] lastAccesses;

    private final @Nullable Instruction[] earlierAccesses;
    private int changeCount;

    private ValueNumbering(MachineFunction function) {
        registers = function.registers();
        builder = new Builder(function);
        dominators = Dominators.of(function);
        expressions = new CommonSubexpressions(function);
        aliases = new AliasAnalysis(function);
        chains = new MemoryChains(function, aliases);
        lastAccesses = new Instruction[registers.limit()];
        earlierAccesses = new Instruction[function.instructionIdLimit()];
    }

    public static void run(PassContext context) {
        ValueNumbering pass = new ValueNumbering(context.function());
        for (Block block : pass.dominators.preorder()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                pass.visit(cursor);
                cursor = next;
            }
        }
        context.statistics().add("optimize.values-known", pass.changeCount);
        Cleanup.after(context, pass.changeCount);
    }

    private void visit(Instruction instruction) {
        switch (instruction.operation()) {
            case LOAD -> {
                if (!expressions.merge(instruction) && !instruction.hasSideEffects()) {
                    load(instruction);
                }
            }
            case STORE -> {
                if (!instruction.hasSideEffects()) {
                    store(instruction);
                }
            }
            case CALL -> {
                if (PureCalls.isFunctionOfArguments(instruction)) {
                    expressions.mergeWithEqual(instruction);
                }
            }
            case BRANCH -> decide(instruction, 0);
            case SELECT -> {
                decide(instruction, 1);
                expressions.merge(instruction);
            }
            default -> expressions.merge(instruction);
        }
    }

    private void decide(Instruction user, int index) {
        if (user.type(index).isVector() || registers.isLeaf(user.register(index))) {
            return;
        }
        Verdict verdict = BranchFacts.verdictIn(user.block(), user.register(index), dominators);
        if (verdict != Verdict.UNKNOWN) {
            user.setRegister(index, builder.truth(user.type(index), verdict == Verdict.TRUE));
            changeCount++;
        }
    }

    private void load(Instruction load) {
        Instruction earlier = dominatingAccess(load);
        int value = NO_REGISTER;
        if (earlier != null
                && canExtract(earlier, 0, load)
                && chains.isUnchanged(aliases.rangeOf(load), earlier, load)) {
            value = extract(earlier, 0, load);
        } else if (load.type(0).bits() == load.access().size() * Byte.SIZE) {
            value = fromCoveringWrite(load);
        }
        if (value == NO_REGISTER) {
            remember(load);
            return;
        }
        load.replaceWith(value);
        changeCount++;
    }

    private int fromCoveringWrite(Instruction load) {
        if (!chains.followsWriter(load)) {
            return NO_REGISTER;
        }
        MemoryRange read = aliases.rangeOf(load);
        Instruction writer = chains.changerBefore(load, read);
        MemoryRange written = writer == null ? null : aliases.written(writer);
        if (writer == null || written == null || !written.covers(read)) {
            return NO_REGISTER;
        }
        long distance = read.offset() - written.offset();
        if (writer.operation() == Operation.STORE && canExtract(writer, distance, load)) {
            return extract(writer, distance, load);
        }
        boolean isCleared = writer.operation() == Operation.MEMORY_SET && registers.isConstant(writer.register(1), 0);
        return isCleared ? builder.constant(load.type(0), 0) : NO_REGISTER;
    }

    /** Whether a load's value is all or a part of what another access moved, {@code distance} bytes into it. */
    private static boolean canExtract(Instruction access, long distance, Instruction load) {
        MachineType whole = access.type(0);
        MachineType part = load.type(0);
        if (whole == part && distance == 0) {
            return access.access().size() == load.access().size();
        }
        return fillsItsBytes(access)
                && fillsItsBytes(load)
                && (whole.bits() == part.bits() || (whole.bits() > part.bits() && whole.bits() <= Long.SIZE));
    }

    private static boolean fillsItsBytes(Instruction access) {
        return access.type(0).bits() == access.access().size() * Byte.SIZE
                && access.type(0).scalarBits() % Byte.SIZE == 0;
    }

    private int extract(Instruction access, long distance, Instruction load) {
        int value = access.register(0);
        builder.before(load);
        if (access.type(0).bits() != load.type(0).bits()) {
            int whole = builder.bitcast(MachineType.integer(access.type(0).bits()), value);
            int shifted = builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, whole, distance * Byte.SIZE);
            value = builder.convert(
                    Operation.TRUNCATE, MachineType.integer(load.type(0).bits()), shifted);
        }
        return builder.bitcast(load.type(0), value);
    }

    private void store(Instruction store) {
        Instruction earlier = dominatingAccess(store);
        boolean repeats = earlier != null
                && earlier.register(0) == store.register(0)
                && earlier.access().size() == store.access().size()
                && Objects.equals(earlier.access().aliasType(), store.access().aliasType());
        if (earlier != null
                && repeats
                && chains.isUnchanged(aliases.rangeOf(store).untyped(), earlier, store)) {
            store.erase();
        } else {
            remember(store);
        }
    }

    private @Nullable Instruction dominatingAccess(Instruction access) {
        int address = access.register(1);
        if (address >= lastAccesses.length) {
            return null;
        }
        Instruction earlier = lastAccesses[address];
        while (earlier != null && !dominators.dominates(earlier.block(), access.block())) {
            earlier = earlierAccesses[earlier.id()];
        }
        lastAccesses[address] = earlier;
        return earlier;
    }

    private void remember(Instruction access) {
        int address = access.register(1);
        if (address < lastAccesses.length) {
            earlierAccesses[access.id()] = lastAccesses[address];
            lastAccesses[address] = access;
        }
    }
}
