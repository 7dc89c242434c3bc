package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.Loops;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds the form {@code base + index * scale + displacement} in the arithmetic that computes a register.
 *
 * <p>Arithmetic that other instructions need anyway is left alone unless it only adds a constant or scales, since
 * repeating it would keep its operands alive beside its result.
 */
final class X86AddressMatcher {
    private static final int DEPTH_LIMIT = 4;
    private static final int USERS_EXAMINED = 12;
    /** The small code model leaves this much room around every symbol. */
    private static final int SYMBOL_OFFSET_BITS = 24;

    private static final int FRAME_OFFSET_BITS = 29;

    private static final int GS_ADDRESS_SPACE = 256;
    private static final int FS_ADDRESS_SPACE = 257;
    private static final int SIGNED_32_BIT_ADDRESS_SPACE = 270;
    private static final int SEGMENT_SHIFT = 8;

    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final boolean positionIndependent;
    private final @Nullable Loops loops;

    private boolean forMemory;
    private int base;
    private int index;
    private int scale;
    private long displacement;

    X86AddressMatcher(PassContext context, Builder builder) {
        this.function = context.function();
        this.registers = function.registers();
        this.builder = builder;
        this.positionIndependent = context.options().positionIndependent();
        this.loops = context.optimizes() ? Loops.of(function) : null;
    }

    /** The address of a memory access at the builder's position. */
    long[] forAccess(int address, int addressSpace) {
        start(true);
        if (registers.type(address) == MachineType.I32) {
            base = builder.convert(
                    addressSpace == SIGNED_32_BIT_ADDRESS_SPACE ? Operation.SIGN_EXTEND : Operation.ZERO_EXTEND,
                    MachineType.I64,
                    address);
        } else {
            add(address, 0);
        }
        int segment = addressSpace == FS_ADDRESS_SPACE ? 1 : addressSpace == GS_ADDRESS_SPACE ? 2 : 0;
        long[] operands = operands(segment);
        if (segment == 0 && loops != null) {
            X86ThreadLocals.foldInto(operands, registers);
        }
        return operands;
    }

    /** Whether {@code lea} would do the work of a sum and of more; if so, {@link #matched} is its address. */
    boolean improvesOn(Instruction sum) {
        start(false);
        int left = sum.register(1);
        int right = sum.register(2);
        if (!add(left, 1) || !add(right, 1)) {
            return false;
        }
        boolean twoRegisters = base != NO_REGISTER && index != NO_REGISTER;
        return scale > 1 || (twoRegisters && displacement != 0) || isFixedAddress(base) || isFixedAddress(index);
    }

    long[] matched() {
        return operands(0);
    }

    /** {@code [rip + symbol]}, where the operand may carry a modifier and an offset. */
    static long[] relativeTo(long symbol) {
        return new long[] {Operand.physical(X86Registers.RIP), Operand.NONE, Operand.immediate(1), symbol};
    }

    static long[] of(long base, long index, int scale, long displacement) {
        return new long[] {base, index, Operand.immediate(scale), displacement};
    }

    /** Whether code can name the symbol's address itself, and need not load it from the global offset table. */
    boolean isNameable(Symbol symbol) {
        return symbol.direct() && !(symbol.mayBeNull() && positionIndependent);
    }

    static boolean isNearSymbol(long offset) {
        return Bits.fitsSigned(offset, SYMBOL_OFFSET_BITS);
    }

    /** Leaves room in the displacement for the object's own offset, which frame layout adds. */
    static boolean isNearFrame(long offset) {
        return Bits.fitsSigned(offset, FRAME_OFFSET_BITS);
    }

    private void start(boolean memory) {
        forMemory = memory;
        base = NO_REGISTER;
        index = NO_REGISTER;
        scale = 1;
        displacement = 0;
    }

    /** Adds a value to the address. If there is no room for it, changes nothing. */
    private boolean add(int value, int depth) {
        Instruction definition = registers.definition(value);
        boolean taken = depth < DEPTH_LIMIT
                && switch (definition.operation()) {
                    case CONSTANT -> displace(definition.immediate(1));
                    case ADD -> addSum(definition, depth);
                    case OR -> definition.hasFlag(Flags.DISJOINT) && addSum(definition, depth);
                    case SHIFT_LEFT -> addShifted(definition);
                    case MULTIPLY -> addProduct(definition);
                    default -> false;
                };
        return taken || addRegister(value);
    }

    private boolean displace(long amount) {
        boolean fits = Bits.fitsSigned(amount, Integer.SIZE) && Bits.fitsSigned(displacement + amount, Integer.SIZE);
        if (fits) {
            displacement += amount;
        }
        return fits;
    }

    private boolean addRegister(int value) {
        if (base == NO_REGISTER) {
            base = value;
        } else if (index == NO_REGISTER) {
            index = value;
        } else {
            return false;
        }
        return true;
    }

    private boolean addSum(Instruction sum, int depth) {
        if (!isWorthRepeating(sum)) {
            return false;
        }
        int oldBase = base;
        int oldIndex = index;
        int oldScale = scale;
        long oldDisplacement = displacement;
        // When the whole tree does not fit, its two halves may.
        for (int childDepth : new int[] {depth + 1, DEPTH_LIMIT}) {
            if (add(sum.register(1), childDepth) && add(sum.register(2), childDepth)) {
                return true;
            }
            base = oldBase;
            index = oldIndex;
            scale = oldScale;
            displacement = oldDisplacement;
        }
        return false;
    }

    private boolean addShifted(Instruction shift) {
        int amount = shift.register(2);
        if (index != NO_REGISTER || !registers.isConstant(amount) || !isWorthRepeating(shift)) {
            return false;
        }
        long bits = registers.constantValue(amount);
        if (bits < 1 || bits > 3) {
            return false;
        }
        scale = 1 << bits;
        index = withoutConstant(shift.register(1));
        return true;
    }

    /** Moves the constant of {@code (x + c) * scale} into the displacement. */
    private int withoutConstant(int scaled) {
        Instruction sum = registers.definition(scaled);
        if (sum.operation() == Operation.ADD && registers.isConstant(sum.register(2)) && registers.hasOneUse(scaled)) {
            long amount = registers.constantValue(sum.register(2));
            if (Bits.fitsSigned(amount, Integer.SIZE) && isWorthRepeating(sum) && displace(amount * scale)) {
                return sum.register(1);
            }
        }
        return scaled;
    }

    private boolean addProduct(Instruction product) {
        int factor = product.register(2);
        boolean fits =
                registers.isConstant(factor, 3) || registers.isConstant(factor, 5) || registers.isConstant(factor, 9);
        if (!fits || base != NO_REGISTER || index != NO_REGISTER || !isWorthRepeating(product)) {
            return false;
        }
        base = product.register(1);
        index = base;
        scale = (int) registers.constantValue(factor) - 1;
        return true;
    }

    private boolean isWorthRepeating(Instruction arithmetic) {
        int result = arithmetic.result();
        boolean local = arithmetic.isIn(builder.block());
        if (local && registers.hasOneUse(result)) {
            return true;
        }
        if (!forMemory || loops == null) {
            return !forMemory && local && arithmetic.operation() == Operation.SHIFT_LEFT;
        }
        if (registers.isLeaf(arithmetic.register(2))) {
            return !SelectionRules.feedsPhi(registers, result);
        }
        return loops.loopOf(arithmetic.block()) == loops.loopOf(builder.block()) && isOnlyAnAddress(result, true);
    }

    private boolean isOnlyAnAddress(int value, boolean throughOffsets) {
        if (registers.useCount(value) > USERS_EXAMINED) {
            return false;
        }
        for (int use = 0; use < registers.useCount(value); use++) {
            Instruction user = registers.user(value, use);
            boolean isAddress = switch (user.operation()) {
                case LOAD, ZERO_EXTENDING_LOAD, SIGN_EXTENDING_LOAD, STORE ->
                    registers.useOperandIndex(value, use) == 1;
                case ADD ->
                    throughOffsets && registers.isConstant(user.register(2)) && isOnlyAnAddress(user.result(), false);
                default -> false;
            };
            if (!isAddress) {
                return false;
            }
        }
        return true;
    }

    private boolean isFixedAddress(int register) {
        if (register == NO_REGISTER) {
            return false;
        }
        Operation operation = registers.definition(register).operation();
        return operation == Operation.FRAME_ADDRESS || (operation == Operation.SYMBOL_ADDRESS && !positionIndependent);
    }

    private long[] operands(int segment) {
        if (scale == 1 && index != NO_REGISTER && registers.isLeaf(index)) {
            int leaf = index;
            index = base;
            base = leaf;
        } else if (scale == 2 && base == NO_REGISTER) {
            // An address without a base needs four bytes of displacement.
            base = index;
            scale = 1;
        }
        long[] operands = of(register(base), register(index), scale | segment << SEGMENT_SHIFT, Operand.NONE);
        Instruction leaf = base == NO_REGISTER ? null : registers.definition(base);
        if (leaf != null
                && leaf.operation() == Operation.FRAME_ADDRESS
                && isNearFrame(displacement + leaf.immediate(2))
                && displace(leaf.immediate(2))) {
            operands[0] = leaf.operand(1);
        } else if (leaf != null && leaf.operation() == Operation.SYMBOL_ADDRESS && displace(leaf.immediate(2))) {
            nameSymbol(leaf, operands);
        }
        if (operands[3] == Operand.NONE) {
            operands[3] = Operand.immediate(displacement);
        }
        return operands;
    }

    private void nameSymbol(Instruction leaf, long[] operands) {
        Symbol symbol = leaf.symbol(1);
        boolean indexed = index != NO_REGISTER;
        if (isNameable(symbol) && isNearSymbol(displacement) && !(indexed && positionIndependent)) {
            operands[0] = indexed ? Operand.NONE : Operand.physical(X86Registers.RIP);
            operands[3] = function.symbol(symbol, SymbolModifier.NONE, (int) displacement);
        } else {
            operands[0] = Operand.use(builder.symbolAddress(leaf.type(0), symbol, 0));
        }
    }

    private static long register(int register) {
        return register == NO_REGISTER ? Operand.NONE : Operand.use(register);
    }
}
