package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.F32;
import static dev.lathe.mir.MachineType.F64;
import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.analysis.BitAnalysis;
import dev.lathe.analysis.Loop;
import dev.lathe.analysis.Loops;
import dev.lathe.ir.Flags;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/** What the rules of {@code select.desc} extend. Every register that it meets already has its bank. */
abstract class AmdgpuSelector extends SelectionRules {
    final Chip chip;
    final BitAnalysis bits;
    final TupleWords words;
    final SourceFolding sources;
    final MaskConditions conditions;
    final WideArithmetic wide;
    final MemorySelection memory;
    private final LeafMoves leaves;
    private final Loops loops;

    AmdgpuSelector(PassContext context) {
        super(context);
        chip = AmdgpuTarget.chipOf(context);
        bits = new BitAnalysis(function);
        loops = Loops.of(function);
        leaves = new LeafMoves(builder, chip);
        words = new TupleWords(this, leaves);
        sources = new SourceFolding(this, leaves);
        conditions = new MaskConditions(this);
        wide = new WideArithmetic(this);
        memory = new MemorySelection(this);
    }

    Builder builder() {
        return builder;
    }

    RegisterTable registers() {
        return registers;
    }

    boolean isVector(int register) {
        return Banks.isVector(registers, register);
    }

    /** A leaf waits until it has its user, which tells its bank. */
    @Override
    public boolean select(Instruction instruction) {
        if (!instruction.operation().isLeaf()) {
            return super.select(instruction);
        }
        if (registers.useCount(instruction.result()) > 0) {
            leaves.replace(instruction);
        }
        return true;
    }

    /** After a loop, a scalar that the definition read may hold the value of another lane's later iteration. */
    @Override
    public boolean canLookInto(Instruction definition) {
        Loop loop = definition.isPlaced() ? loops.loopOf(definition.block()) : null;
        return !definition.has(Property.READS_MEMORY)
                && !definition.hasSideEffects()
                && (loop == null || loop.contains(root().block()));
    }

    /** The definition of a register, if it is that operation and the root may read its operands. */
    @Nullable
    Instruction madeBy(Operation operation, int register) {
        Instruction definition = registers.definition(register);
        return definition.operation() == operation && canLookInto(definition) ? definition : null;
    }

    @Override
    protected int generic(Operation operation, MachineType type, long... operands) {
        int result = super.generic(operation, type, operands);
        if (!registers.isLeaf(result) && registers.registerClass(result) == null) {
            registers.setRegisterClass(result, Banks.classOf(isVector(Operand.register(operands[0])), type.bits()));
        }
        return result;
    }

    @Override
    public Instruction targetEffect(Opcode opcode, long... operands) {
        return sources.emit(opcode, operands);
    }

    /** An instruction with one word as its result, from registers. */
    int word(Opcode opcode, int... values) {
        return value(opcode, I32, values);
    }

    int value(Opcode opcode, MachineType type, int... values) {
        long[] operands = new long[values.length];
        for (int index = 0; index < values.length; index++) {
            operands[index] = use(values[index]);
        }
        return target(opcode, type, operands);
    }

    /** {@code and}, {@code or} or {@code xor} of two words. It makes nothing if a constant decides the result. */
    int logic(Operation operation, int left, int right, boolean inVectors) {
        if (registers.isConstant(left) && !registers.isConstant(right)) {
            return logic(operation, /* left= */ right, /* right= */ left, inVectors);
        }
        boolean isAnd = operation == Operation.AND;
        if (registers.isConstant(right, isAnd ? -1 : 0)) {
            return left;
        } else if (operation != Operation.XOR && registers.isConstant(right, isAnd ? 0 : -1)) {
            return right;
        }
        Opcode scalar = isAnd ? S_AND_B32 : operation == Operation.OR ? S_OR_B32 : S_XOR_B32;
        Opcode vector = isAnd ? V_AND_B32 : operation == Operation.OR ? V_OR_B32 : V_XOR_B32;
        return word(inVectors ? vector : scalar, left, right);
    }

    int inBankOfRoot(int vector) {
        return isVector(rootResult()) ? vector : word(V_READFIRSTLANE_B32, vector);
    }

    /** What depends on which lanes are active must stay where it is. */
    int pin(int value) {
        registers.definition(value).setFlags(InstructionFlags.PINNED);
        return value;
    }

    /** The hardware leaves the other axes zero unless the kernel asks for them. */
    boolean isWholeThreadId(int register, long mask) {
        return registers.definition(register).attachment() instanceof KernelInputs inputs
                && isVector(register)
                && inputs.lastThreadAxis() == 0
                && mask == Bits.mask(WaveInput.THREAD_ID_BITS);
    }

    boolean mayContract(Instruction sum, Instruction product) {
        return sum.hasFlag(Flags.ALLOW_CONTRACTION) && product.hasFlag(Flags.ALLOW_CONTRACTION);
    }

    int one(MachineType type) {
        return builder.constant(type, type == F64 ? Double.doubleToRawLongBits(1) : Float.floatToRawIntBits(1));
    }

    /** The form that accumulates is shorter, and is taken if the addend's register is free for the result. */
    int fusedMultiplyAdd(int left, int right, int addend) {
        MachineType type = registers.type(addend);
        boolean accumulates = isVector(addend) && registers.hasOneUse(addend) && !sources.hasModifier(addend);
        if (accumulates && (type == F32 || (type == F64 && !chip.isGfx11()))) {
            return value(type == F32 ? V_FMAC_F32 : V_FMAC_F64, type, addend, left, right);
        }
        Opcode opcode = type.isVector() ? V_PK_FMA_F32 : type == F64 ? V_FMA_F64 : type == F32 ? V_FMA_F32 : V_FMA_F16;
        return value(opcode, type, left, right, addend);
    }

    /** For a negation or an absolute value that no user has taken as a modifier. */
    int changeSign(Instruction change) {
        MachineType type = change.type(0);
        boolean negates = change.operation() == Operation.FLOAT_NEGATE;
        long sign = 1L << (Math.min(type.scalarBits(), Banks.WORD_BITS) - 1);
        int mask = builder.constant(I32, negates ? sign : sign - 1);
        int[] parts = new int[Math.ceilDiv(type.bits(), Banks.WORD_BITS)];
        for (int index = 0; index < parts.length; index++) {
            int part = words.word(change.register(1), index);
            boolean hasSign = type != F64 || index == 1;
            parts[index] = hasSign
                    ? logic(negates ? Operation.XOR : Operation.AND, part, mask, isVector(change.result()))
                    : part;
        }
        return words.tuple(change.result(), parts);
    }

    void divisionScale(Instruction scale) {
        long dividend = use(sources.inVectors(scale.register(3)));
        long divisor = use(sources.inVectors(scale.register(4)));
        long scaled = registers.isConstant(scale.register(5), 0) ? divisor : dividend;
        Opcode opcode = scale.type(1) == F64 ? V_DIV_SCALE_F64 : V_DIV_SCALE_F32;
        targetEffect(opcode, scale.operand(1), scale.operand(2), scaled, divisor, dividend);
    }

    void divisionStep(Instruction step) {
        Opcode opcode = step.type(1) == F64 ? V_DIV_FMAS_F64 : V_DIV_FMAS_F32;
        Instruction selected =
                targetForRoot(opcode, step.operand(2), step.operand(3), step.operand(4), step.operand(5));
        selected.setOperand(4, Operand.fixed(selected.operand(4), chip.vcc()));
    }

    void call(Instruction call) {
        Instruction callee = call.source(0);
        long name = callee.operation() == Operation.SYMBOL_ADDRESS ? callee.operand(1) : Operand.NONE;
        replaceRoot(S_SWAPPC_B64, 1, define(registers.create(MachineType.I64)), call.operand(0), name);
    }

    void exit(Instruction exit) {
        replaceRoot(exit.operandCount() == 0 ? S_ENDPGM : S_SETPC_B64, 0);
    }

    int stackPointer() {
        return target(S_MOV_B32, I32, Operand.physical(AmdgpuFrameLowering.STACK_POINTER));
    }

    void setStackPointer(int value) {
        builder.emit(S_MOV_B32, Operand.physical(AmdgpuFrameLowering.STACK_POINTER), use(leaves.inBank(value, false)))
                .setFlags(InstructionFlags.PINNED);
    }

    /** A hint that the machine has no use for. */
    void ignore() {}

    @Override
    public @Nullable Instruction foldLoad(Instruction load, Instruction user, int operandIndex) {
        return null;
    }

    @Override
    public void foldIntoAssembly(Instruction assembly) {
        throw assembly.unsupported("inline assembly is not supported on AMDGPU");
    }

    @Override
    public RegisterClass classOf(MachineType type) {
        return type == MachineType.I1 ? chip.maskClass() : Banks.scalarClass(type.bits());
    }

    @Override
    public void cleanUp() {
        BankRepair.run(function, leaves);
        PartFolding.run(function);
    }
}
