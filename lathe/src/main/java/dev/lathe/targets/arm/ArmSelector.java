package dev.lathe.targets.arm;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.ir.Ordering;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/** What the rules in {@code select.desc} build on: their helpers, and the parts of selection that are algorithms. */
abstract class ArmSelector extends SelectionRules {
    final ArmOperandMatcher operands;
    final ArmComparisons comparisons;
    final ArmCarries carries;
    private final ArmExtensions extensions;
    private final boolean positionIndependent;

    ArmSelector(PassContext context) {
        super(context);
        operands = new ArmOperandMatcher(this, builder);
        comparisons = new ArmComparisons(this, registers);
        carries = new ArmCarries(this, registers);
        extensions = new ArmExtensions(registers);
        positionIndependent = context.options().positionIndependent();
    }

    @Override
    public Instruction targetEffect(Opcode opcode, long... given) {
        for (int index = 0; index < opcode.operands().size(); index++) {
            if (Operand.isVirtualUse(given[index])) {
                given[index] = Operand.withRegister(given[index], outOfPair(Operand.register(given[index])));
            }
        }
        Instruction instruction = emitAsRoot(withConstant(opcode, given), given);
        extensions.notice(instruction);
        if (instruction.attachment() instanceof MemoryAccess) {
            addBarriers(builder, instruction, root());
        }
        return instruction;
    }

    /** Inline assembly may leave a double in core registers, where no row takes one. */
    private int outOfPair(int value) {
        if (registers.registerClass(value) != ArmRegisters.PAIR) {
            return value;
        }
        return builder.copy(registers.create(MachineType.F64, ArmRegisters.DPR), value)
                .result();
    }

    /** The twin that can hold the row's second operand, if that is a constant which the row itself cannot. */
    private Opcode withConstant(Opcode opcode, long[] given) {
        int index = ArmOpcodes.TABLE.addressIndex(opcode);
        if (index < 0
                || !Operand.isVirtual(given[index])
                || !registers.isConstant(Operand.register(given[index]))
                || given[index + 1] != Operand.NONE
                || given[index + 2] != immediate(0)) {
            return opcode;
        }
        int constant = (int) registers.constantValue(Operand.register(given[index]));
        Opcode twin = ArmImmediates.fits(constant) ? null : ArmOperands.twinFor(opcode, constant);
        if (twin == null) {
            return opcode;
        }
        given[index] = Operand.NONE;
        given[index + 2] = immediate(ArmOperands.constantForTwin(opcode, constant));
        return twin;
    }

    /** Orders an access that has just been built as its generic operation asks, and leaves the builder after it. */
    static void addBarriers(Builder builder, Instruction access, Instruction generic) {
        Ordering ordering = generic.access().ordering();
        if (ordering.compareTo(Ordering.MONOTONIC) <= 0) {
            return;
        }
        boolean onlyLoads = !generic.has(Property.WRITES_MEMORY);
        Instruction position = builder.position();
        if (!onlyLoads && ordering != Ordering.ACQUIRE) {
            builder.before(access).emit(ArmOpcodes.DMB, immediate(ArmSequences.INNER_SHAREABLE));
            builder.at(access.block(), position);
        }
        if (ordering != Ordering.RELEASE) {
            builder.emit(ArmOpcodes.DMB, immediate(ArmSequences.INNER_SHAREABLE));
        }
    }

    /** Whether an access can be one of a float register. */
    static boolean isPlainWord(Instruction instruction) {
        MemoryAccess access = instruction.access();
        return access.isPlain() && access.size() == Integer.BYTES && access.alignment() >= Integer.BYTES;
    }

    @Override
    public @Nullable Instruction foldLoad(Instruction load, Instruction user, int operandIndex) {
        if (user.opcode() != ArmOpcodes.VMOVSR || !isPlainWord(load)) {
            return null;
        }
        Instruction address = load.source(1);
        boolean hasOffset = address.operation() == Operation.ADD
                && registers.isConstant(address.register(2))
                && ArmOperands.fitsOffset(ArmFormats.FLOAT_OFFSET, registers.constantValue(address.register(2)));
        long base = use(hasOffset ? address.register(1) : load.register(1));
        long offset = immediate(hasOffset ? registers.constantValue(address.register(2)) : 0);
        Instruction folded = builder.before(user).emit(ArmOpcodes.VLDRS, user.operand(0), base, offset, Operand.NONE);
        folded.setAttachment(load.access());
        user.erase();
        return folded;
    }

    @Override
    public RegisterClass classOf(MachineType type) {
        if (!type.isFloat()) {
            return ArmRegisters.GPR;
        }
        return type == MachineType.F32 ? ArmRegisters.SPR : ArmRegisters.DPR;
    }

    @Override
    public void cleanUp() {
        extensions.removeNeedless();
    }

    int word(long value) {
        return builder.constant(I32, value);
    }

    void symbolAddress(long operand, long offset) {
        Symbol symbol = function.symbolOf(operand);
        boolean throughTable = positionIndependent && !symbol.isNear();
        boolean foldsOffset = positionIndependent ? !throughTable : ArmReferences.fitsHalves(offset);
        long reference = function.symbol(
                symbol, throughTable ? SymbolModifier.GOT : SymbolModifier.NONE, foldsOffset ? (int) offset : 0);
        Opcode opcode = positionIndependent ? ArmOpcodes.ADDRESS : ArmOpcodes.ABSOLUTE_ADDRESS;
        if (foldsOffset || offset == 0) {
            targetForRoot(opcode, reference);
        } else {
            targetForRoot(
                    ArmOpcodes.ADD_OFFSET,
                    use(target(opcode, I32, reference)),
                    immediate(Bits.signExtend(offset, Integer.SIZE)));
        }
    }

    /** Selects a product of which the root wants the high word, and perhaps the low one too. */
    void wideProduct(int left, int right) {
        boolean wantsBoth = root().operation() == Operation.UNSIGNED_MULTIPLY_WIDE;
        int low = wantsBoth ? rootResult() : registers.create(I32);
        int high = rootResult(wantsBoth ? 1 : 0);
        targetEffect(ArmOpcodes.UMULL, Operand.define(low), Operand.define(high), use(left), use(right));
    }

    /** Position-independent code has entries that count from the table's start; other code has addresses. */
    void jumpTable(int index, long label) {
        long scale = immediate(ArmOperands.shift(ArmFormats.LSL, 2));
        if (!positionIndependent) {
            long table = use(target(ArmOpcodes.ABSOLUTE_ADDRESS, I32, label));
            replaceRoot(ArmOpcodes.JUMP_THROUGH, 1, table, scale, use(index));
            return;
        }
        long table = use(target(ArmOpcodes.ADDRESS, I32, label));
        int entry = target(ArmOpcodes.LDR, I32, table, scale, use(index));
        registers.definition(entry).setAttachment(MemoryAccess.of(Integer.BYTES, Integer.BYTES));
        replaceRoot(ArmOpcodes.JUMP_TO_SUM, 1, table, use(entry), Operand.NONE, immediate(0));
    }
}
