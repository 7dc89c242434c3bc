package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Folds what computes an address into a load or a store. */
final class Aarch64Addresses {

    private static final long LOW_BITS = 0xFFF;

    /** How many other users of a sum are looked at. */
    private static final int MOST_USERS = 8;

    private final Aarch64Selector selector;
    private final Builder builder;
    private final MachineFunction function;
    private final RegisterTable registers;

    Aarch64Addresses(Aarch64Selector selector, Builder builder) {
        this.selector = selector;
        this.builder = builder;
        function = builder.function();
        registers = function.registers();
    }

    static Opcode simdLoad(int bytes) {
        return bytes > Long.BYTES ? LDRQ : Aarch64Atomics.bySize(bytes, LDRBv, LDRHv, LDRS, LDRD);
    }

    static Opcode simdStore(int bytes) {
        return bytes > Long.BYTES ? STRQ : Aarch64Atomics.bySize(bytes, STRBv, STRHv, STRS, STRD);
    }

    /** The address of a generic access in a register. Some address spaces have 32 bits. */
    int pointerOf(Instruction access) {
        return builder.resize(Operation.ZERO_EXTEND, I64, access.register(1));
    }

    /** Makes the best form of a row that takes an offset, for the address of a generic load or store. */
    void emit(Opcode row, long value, Instruction access) {
        int address = pointerOf(access);
        Instruction sum = registers.definition(address);
        Instruction selected = null;
        if (SelectionRules.isSum(sum) && registers.isConstant(sum.register(2))) {
            selected = withConstant(row, value, sum);
        }
        if (selected == null && sum.operation() == Operation.ADD && isOnlyAddress(sum)) {
            selected = withIndex(row, value, sum);
        }
        (selected == null ? withOffset(row, value, address, 0) : selected).setAttachment(access.access());
    }

    private @Nullable Instruction withConstant(Opcode row, long value, Instruction sum) {
        long offset = registers.constantValue(sum.register(2));
        if (Aarch64Accesses.allowsOffset(row, offset)) {
            return isCounter(sum)
                    ? withOffset(row, value, sum.result(), 0)
                    : withOffset(row, value, sum.register(1), offset);
        }
        // Accesses to the same page of a large structure then share one sum.
        long page = offset & ~LOW_BITS;
        if (Aarch64Immediates.fitsLast(ADDXh, Math.abs(page))
                && Aarch64Accesses.allowsOffset(row, offset - page)
                && isOnlyAddress(sum)) {
            return withOffset(row, value, builder.binaryWith(Operation.ADD, sum.register(1), page), offset - page);
        }
        return null;
    }

    /** Whether a sum from another block is a pointer's next value, and using the old one would keep both alive. */
    private boolean isCounter(Instruction sum) {
        return !sum.isIn(builder.block()) && SelectionRules.feedsPhi(registers, sum.result());
    }

    /** Whether a sum can go away, and its operands would not have to live through a loop instead. */
    private boolean isOnlyAddress(Instruction sum) {
        int uses = registers.useCount(sum.result());
        for (int use = 0; use < uses && uses <= MOST_USERS; use++) {
            Instruction user = registers.user(sum.result(), use);
            boolean isAccess = user.operation() != Operation.TARGET
                    && user.attachment() instanceof MemoryAccess access
                    && access.isPlain();
            if (!isAccess || registers.useOperandIndex(sum.result(), use) != 1) {
                return false;
            }
        }
        return uses <= MOST_USERS && selector.runsAsOftenAsRoot(sum);
    }

    private Instruction withOffset(Opcode row, long value, int base, long offset) {
        Instruction leaf = registers.definition(base);
        if (leaf.operation() == Operation.FRAME_ADDRESS) {
            return selector.emit(row, value, leaf.operand(1), function.immediate(leaf.immediate(2) + offset));
        }
        if (leaf.operation() != Operation.SYMBOL_ADDRESS
                || !Aarch64Accesses.allowsOffset(row, leaf.immediate(2) + offset)) {
            return selector.emit(row, value, use(base), immediate(offset));
        }
        Symbol symbol = leaf.symbol(1);
        long total = leaf.immediate(2) + offset;
        if (total == 0 && symbol.isNear() && symbol.alignment() >= bytesOf(row)) {
            return selector.emit(row, value, use(selector.target(ADRP, I64, leaf.operand(1))), leaf.operand(1));
        }
        // Accesses to the fields of one variable share its address.
        return selector.emit(row, value, use(builder.symbolAddress(I64, symbol, 0)), immediate(total));
    }

    private static int bytesOf(Opcode row) {
        return TABLE.kind(row, 2).alignment();
    }

    private @Nullable Instruction withIndex(Opcode row, long value, Instruction sum) {
        int scale = Integer.numberOfTrailingZeros(bytesOf(row));
        boolean exchanges = worth(sum.source(1), scale) > worth(sum.source(2), scale);
        int base = sum.register(exchanges ? 2 : 1);
        Instruction index = sum.source(exchanges ? 1 : 2);
        boolean isScaled = isScaling(index, scale);
        if (!isScaled && index.operation() == Operation.SHIFT_LEFT && selector.operands.folds(index.result())) {
            // One addition takes in this shift, and no address does.
            return null;
        }
        int plain = isScaled ? index.register(1) : sum.register(exchanges ? 1 : 2);
        Instruction extension = registers.definition(plain);
        boolean isWord = isWordExtension(extension);
        int mode = (isWord && extension.operation() == Operation.SIGN_EXTEND ? 2 : 0) | (isScaled ? 1 : 0);
        Opcode form = Objects.requireNonNull(TABLE.twin(row, isWord ? INDEXED_W : INDEXED));
        return selector.emit(form, value, use(base), use(isWord ? extension.register(1) : plain), immediate(mode));
    }

    private int worth(Instruction term, int scale) {
        return isScaling(term, scale)
                ? 3
                : isWordExtension(term) ? 2 : term.operation() == Operation.SHIFT_LEFT ? 1 : 0;
    }

    private boolean isScaling(Instruction term, int scale) {
        return term.operation() == Operation.SHIFT_LEFT
                && registers.isConstant(term.register(2), scale)
                && selector.runsAsOftenAsRoot(term);
    }

    private boolean isWordExtension(Instruction term) {
        boolean extendsWord = switch (term.operation()) {
            case SIGN_EXTEND -> true;
            case ZERO_EXTEND -> !Aarch64Operands.isCleared(term.source(1));
            case AND -> registers.isConstant(term.register(2), Bits.mask(Integer.SIZE));
            default -> false;
        };
        return extendsWord && selector.runsAsOftenAsRoot(term);
    }
}
