package dev.lathe.targets.riscv;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Flags;
import dev.lathe.ir.Ordering;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Literal;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Symbol;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.FrameLinks;
import dev.lathe.target.PassContext;

/** What the rules in {@code select.desc} build on: their helpers, and the parts of selection that are algorithms. */
abstract class RiscvSelector extends SelectionRules {
    /** A constant that takes more instructions than this is loaded from memory. */
    private static final int LONGEST_CONSTANT = 4;

    private static final int MOST_OFFSETS = 4;

    final RiscvFeatures features;
    final RiscvComparisons comparisons;
    private final RiscvExtensions extensions;
    private final FrameLinks links;
    private final boolean positionIndependent;

    RiscvSelector(PassContext context) {
        super(context);
        features = ((RiscvTarget) context.target()).features();
        comparisons = new RiscvComparisons(this, builder);
        extensions = new RiscvExtensions(function);
        links = FrameLinks.of(context);
        positionIndependent = context.options().positionIndependent();
    }

    @Override
    public Instruction targetEffect(Opcode opcode, long... operands) {
        for (int index = 0; index < opcode.operands().size(); index++) {
            if (isPlainZero(opcode, operands, index)
                    && opcode.operands().get(index).registerClass() == RiscvRegisters.GPR
                    && !opcode.has(Property.RETURNS)) {
                operands[index] = Operand.physical(RiscvRegisters.ZERO);
            }
        }
        Instruction instruction = emitAsRoot(opcode, operands);
        if (instruction.attachment() instanceof MemoryAccess access
                && access.ordering().compareTo(Ordering.MONOTONIC) > 0
                && !opcode.has(Property.SIDE_EFFECTS)) {
            fence(instruction, access.ordering() == Ordering.SEQ_CST);
        }
        return instruction;
    }

    /** The ABI's mapping, with the trailing fence that lets a store mix with code that uses load-acquire. */
    private void fence(Instruction access, boolean isSequential) {
        boolean stores = access.has(Property.WRITES_MEMORY);
        if (stores || isSequential) {
            builder.before(access).emit(stores ? RiscvOpcodes.FENCE_RELEASE : RiscvOpcodes.FENCE_ALL);
        }
        if (!stores || isSequential) {
            builder.before(root()).emit(stores ? RiscvOpcodes.FENCE_ALL : RiscvOpcodes.FENCE_ACQUIRE);
        }
        builder.before(root());
    }

    @Override
    public RegisterClass classOf(MachineType type) {
        return type.isFloat() ? RiscvRegisters.FPR : RiscvRegisters.GPR;
    }

    @Override
    public void cleanUp() {
        extensions.removeNeedless();
    }

    // Leaves.

    void constant(long bits) {
        MachineType type = root().type(0);
        if (RiscvConstants.steps(bits).size() > (type.isFloat() ? 2 : LONGEST_CONSTANT)) {
            ByteList bytes = new ByteList();
            bytes.add(bits, Long.BYTES);
            long literal = function.symbol(function.literal(Literal.of(bytes.toArray())));
            targetForRoot(type.isFloat() ? RiscvOpcodes.LOAD_FLOAT_LITERAL : RiscvOpcodes.LOAD_LITERAL, literal)
                    .setAttachment(MemoryAccess.constant(Long.BYTES, Long.BYTES));
        } else if (type.isFloat()) {
            long source = bits == 0 ? Operand.physical(RiscvRegisters.ZERO) : use(loadImmediate(bits));
            targetForRoot(type == MachineType.F32 ? RiscvOpcodes.FMV_W_X : RiscvOpcodes.FMV_D_X, source);
        } else {
            targetForRoot(RiscvOpcodes.LI, function.immediate(bits));
        }
    }

    private int loadImmediate(long value) {
        return target(RiscvOpcodes.LI, I64, function.immediate(value));
    }

    // Memory.

    /** The base and the offset of a load or a store. */
    long[] memory(Instruction access) {
        int base = access.register(1);
        long offset = 0;
        Instruction definition = registers.definition(base);
        for (int depth = 0; depth < MOST_OFFSETS && isOffset(definition); depth++) {
            long sum = offset + registers.constantValue(definition.register(2));
            if (!RiscvConstants.fitsImmediate(sum)) {
                return farMemory(definition, sum, base, offset);
            }
            base = definition.register(1);
            offset = sum;
            definition = registers.definition(base);
        }
        if (definition.operation() == Operation.FRAME_ADDRESS
                && Bits.fitsSigned(definition.immediate(2), Integer.SIZE)) {
            return new long[] {definition.operand(1), immediate(definition.immediate(2) + offset)};
        }
        if (definition.operation() == Operation.SYMBOL_ADDRESS
                && RiscvConstants.fitsImmediate(definition.immediate(2) + offset)) {
            // Accesses to the fields of one variable then share its address.
            base = builder.symbolAddress(I64, definition.symbol(1), 0);
            offset += definition.immediate(2);
        }
        return new long[] {use(registers.type(base) == I64 ? base : zeroExtended(base)), immediate(offset)};
    }

    /** The access takes the low part of a large offset, so that nearby fields share the sum with the rest. */
    private long[] farMemory(Instruction sum, long whole, int base, long offset) {
        if (!Bits.fitsSigned(whole, Integer.SIZE - 1)) {
            return new long[] {use(base), immediate(offset)};
        }
        long low = RiscvConstants.low(whole);
        int page = target(RiscvOpcodes.ADD, I64, sum.operand(1), use(builder.constant(I64, whole - low)));
        return new long[] {use(page), immediate(low)};
    }

    private int zeroExtended(int address) {
        return builder.convert(Operation.ZERO_EXTEND, I64, address);
    }

    private boolean isOffset(Instruction sum) {
        return isSum(sum) && sum.type(0) == I64 && registers.isConstant(sum.register(2));
    }

    // Integers.

    /** The value with its sign in all 64 bits, which keeps both the signed and the unsigned order. */
    int wide(int value) {
        if (registers.type(value) == I64 || registers.isConstant(value)) {
            return value;
        }
        return target(RiscvOpcodes.SEXT_W, I64, use(value));
    }

    int truncated(int value) {
        if (!root().hasFlag(Flags.NO_SIGNED_WRAP)) {
            return reinterpreted(value);
        }
        extensions.promise(builder.copy(rootResult(), value));
        return rootResult();
    }

    /** A promise that a value is extended does not hold for poison, so it ends here, unless a comparison keeps it. */
    void freeze(int value) {
        Operation source = registers.definition(value).operation();
        Instruction copy = builder.copy(rootResult(), value);
        if (source != Operation.COMPARE && source != Operation.FLOAT_COMPARE) {
            extensions.distrust(copy);
        }
    }

    /** Whether a zero extension's operand has its top bit clear, so that extending the sign does as well. */
    boolean extendsNonNegative(Instruction extension) {
        Instruction source = extension.source(1);
        return extension.hasFlag(Flags.NON_NEGATIVE)
                || switch (source.operation()) {
                    case COMPARE, FLOAT_COMPARE, ZERO_EXTENDING_LOAD -> true;
                    case AND, LOGICAL_SHIFT_RIGHT ->
                        registers.isConstant(source.register(2)) && registers.constantValue(source.register(2)) > 0;
                    default -> false;
                };
    }

    // Control.

    void readRegister(int register) {
        builder.copy(rootResult(), links.read(builder, registers.type(rootResult()), register));
    }

    void transferTo(Opcode direct, Opcode throughRegister) {
        Symbol callee = directCallee();
        if (callee == null) {
            replaceRoot(throughRegister, 1, root().operand(0));
            return;
        }
        String convention = root().attachment(CallSite.class).convention();
        replaceRoot(direct, 1, function.symbol(callee, RiscvReferences.modifierOfCall(callee, convention), 0));
    }

    void jumpTable(int index, long label) {
        int table = target(RiscvOpcodes.ADDRESS, I64, label);
        replaceRoot(RiscvOpcodes.JR, 1, use(destinationIn(table, index, positionIndependent)));
    }
}
