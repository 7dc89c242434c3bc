package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.NONE;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Flags;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;

/** Splits an address into what the instructions of its address space add up. */
final class AddressModes {
    /** The bits of a signed offset in global and in scratch memory. */
    static final int OFFSET_BITS = 13;

    private static final int SHARED_OFFSET_BITS = 16;
    private static final int SCALAR_OFFSET_BITS = 20;

    /** The operands for each lane's part and for the wave's, either of which may be absent, and a constant. */
    record Parts(long lane, long base, long offset) {}

    private record Sum(int register, long constant, boolean cannotWrap) {}

    private final AmdgpuSelector selector;
    private final RegisterTable registers;
    private final Builder builder;

    AddressModes(AmdgpuSelector selector) {
        this.selector = selector;
        registers = selector.registers();
        builder = selector.builder();
    }

    private Sum split(int address) {
        if (registers.isConstant(address)) {
            return new Sum(builder.constant(registers.type(address), 0), registers.constantValue(address), true);
        }
        Instruction maker = registers.definition(address);
        boolean isDisjoint = maker.operation() == Operation.OR && maker.hasFlag(Flags.DISJOINT);
        if ((isDisjoint || maker.operation() == Operation.ADD)
                && selector.canLookInto(maker)
                && registers.isConstant(maker.register(2))) {
            boolean cannotWrap = isDisjoint || maker.hasFlag(Flags.NO_UNSIGNED_WRAP);
            return new Sum(maker.register(1), registers.constantValue(maker.register(2)), cannotWrap);
        }
        return new Sum(address, 0, true);
    }

    /** A kernel's hidden arguments are at a constant from an address that is itself at one. */
    Parts scalar(int address) {
        Sum outer = split(address);
        Sum inner = split(outer.register);
        Sum sum = new Sum(inner.register, inner.constant + outer.constant, false);
        boolean fits = Bits.fitsUnsigned(sum.constant, SCALAR_OFFSET_BITS) && sum.constant % Banks.WORD_BYTES == 0;
        return fits ? new Parts(NONE, use(sum.register), sum.constant) : new Parts(NONE, use(address), 0);
    }

    /** Here {@code largest} is the last offset that the instruction can hold, and {@code unit} divides them all. */
    Parts shared(int address, int largest, int unit) {
        Sum sum = split(address);
        boolean fits = sum.constant >= 0 && sum.constant <= largest && sum.constant % unit == 0;
        return fits ? new Parts(use(sum.register), NONE, sum.constant) : new Parts(use(address), NONE, 0);
    }

    Parts shared(int address) {
        return shared(address, (int) Bits.mask(SHARED_OFFSET_BITS), 1);
    }

    /** The register alone decides which memory a generic address is in, and a scratch one must not be negative. */
    private Parts withinObject(int address) {
        Sum sum = split(address);
        boolean fits = sum.cannotWrap && Bits.fitsUnsigned(sum.constant, OFFSET_BITS - 1);
        return fits ? new Parts(use(sum.register), NONE, sum.constant) : new Parts(use(address), NONE, 0);
    }

    Parts flat(int address) {
        return withinObject(address);
    }

    Parts scratch(int address) {
        Instruction maker = registers.definition(address);
        if (maker.operation() == Operation.FRAME_ADDRESS) {
            return new Parts(NONE, Operand.withOffset(maker.operand(1), (int) maker.immediate(2)), 0);
        }
        Parts parts = withinObject(address);
        return selector.isVector(Operand.register(parts.lane)) ? parts : new Parts(NONE, parts.lane, parts.offset);
    }

    /** With a scalar base, a lane adds only an unsigned word. */
    Parts global(int address) {
        Sum sum = split(address);
        boolean fits = Bits.fitsSigned(sum.constant, OFFSET_BITS);
        int rest = fits ? sum.register : address;
        long offset = fits ? sum.constant : 0;
        if (!selector.isVector(rest)) {
            return new Parts(use(builder.constant(I32, 0)), use(rest), offset);
        }
        Instruction addition = selector.madeBy(Operation.ADD, rest);
        for (int side = 1; addition != null && side <= 2; side++) {
            int base = addition.register(side);
            int index = addition.register(3 - side);
            if (!selector.isVector(base) && selector.wide.isUnsignedWord(index)) {
                return new Parts(use(narrowed(index)), use(base), offset);
            }
        }
        return new Parts(use(rest), NONE, offset);
    }

    private int narrowed(int index) {
        Instruction shift = selector.madeBy(Operation.SHIFT_LEFT, index);
        if (shift == null
                || !registers.isConstant(shift.register(2))
                || !Bits.fitsUnsigned(registers.constantValue(shift.register(2)), 5)) {
            return selector.words.word(index, 0);
        }
        int amount = selector.words.word(shift.register(2), 0);
        return selector.word(AmdgpuOpcodes.V_LSHLREV_B32, amount, selector.words.word(shift.register(1), 0));
    }
}
