package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.amdgpu.AmdgpuFormats.*;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.OperandKind;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Makes the sources of a new instruction fit its encoding. Constants become immediates, and negations and absolute
 * values modifiers. A value of the wrong bank is moved, as is one that the <i>constant bus</i> has no room for: a vector
 * instruction can read only one scalar register or literal on gfx9, and two on gfx11.
 */
final class SourceFolding {
    private static final int MOST_SOURCES = 3;

    /** A value, and the modifiers that make the wanted one of it as a first source. */
    private record Source(int register, SourceModifiers modifiers) {}

    private final AmdgpuSelector selector;
    private final LeafMoves leaves;
    private final Builder builder;
    private final RegisterTable registers;
    private final Chip chip;

    /** For each float that a packed instruction repeats, the pair whose low half it is. */
    private final Map<Integer, Integer> lowHalves = new HashMap<>();

    SourceFolding(AmdgpuSelector selector, LeafMoves leaves) {
        this.selector = selector;
        this.leaves = leaves;
        builder = selector.builder();
        registers = selector.registers();
        chip = selector.chip;
    }

    Instruction emit(Opcode requested, long[] operands) {
        boolean makesMask = operands.length > 0
                && Operand.isVirtualDefinition(operands[0])
                && registers.type(Operand.register(operands[0])) == MachineType.I1;
        Opcode opcode = makesMask ? chip.forMasks(requested) : requested;
        classifyResults(opcode, operands);
        if (Recipe.isVectorAlu(opcode)) {
            return emitVector(opcode, operands);
        }
        new Fitting(opcode, operands, Integer.MAX_VALUE, true).run();
        return builder.emit(opcode, operands);
    }

    /** A rule gives its intermediate results the root's type, whatever their size. */
    private void classifyResults(Opcode opcode, long[] operands) {
        for (int index = 0;
                index < opcode.operands().size() && opcode.operands().get(index).isDefinition();
                index++) {
            int result = Operand.register(operands[index]);
            OperandDescriptor descriptor = opcode.operands().get(index);
            if (registers.registerClass(result) != null) {
                continue;
            }
            if (Recipe.codec(opcode, index) == MASK || registers.type(result) == MachineType.I1) {
                registers.setType(result, MachineType.I1);
                registers.setRegisterClass(result, chip.maskClass());
            } else {
                if (Math.max(registers.type(result).bits(), Banks.WORD_BITS) != descriptor.bits()) {
                    registers.setType(result, MachineType.integer(descriptor.bits()));
                }
                registers.setRegisterClass(
                        result, Banks.classOf(Banks.isVector(descriptor.registerClass()), descriptor.bits()));
            }
        }
    }

    private Instruction emitVector(Opcode requested, long[] operands) {
        Source[] sources = new Source[MOST_SOURCES];
        for (int position = 0; position < MOST_SOURCES && Recipe.source(requested, position) >= 0; position++) {
            int index = Recipe.source(requested, position);
            sources[position] = peel(Operand.register(operands[index]), Recipe.codec(requested, index));
        }
        Opcode opcode = putVectorSecond(requested, sources, operands);
        SourceModifiers modifiers = SourceModifiers.NONE;
        for (int position = 0; position < MOST_SOURCES && sources[position] != null; position++) {
            operands[Recipe.source(opcode, position)] = use(sources[position].register);
            modifiers = modifiers.with(position, sources[position].modifiers);
        }
        int busWidth = TABLE.has(opcode, NARROW_BUS) ? 1 : chip.constantBusWidth();
        new Fitting(
                        opcode,
                        operands,
                        busWidth,
                        chip.isGfx11() || (modifiers.isEmpty() && isSurelyShort(opcode, sources)))
                .run();
        if (chip.isGfx11() && (opcode == V_MAD_U64_U32 || opcode == V_MAD_I64_I32)) {
            // gfx1100 writes the low word before it has read all sources.
            operands[0] = Operand.asEarlyClobber(operands[0]);
        }
        Instruction instruction = builder.emit(opcode, operands);
        instruction.setAttachment(modifiers.isEmpty() ? null : modifiers);
        return instruction;
    }

    /** The short forms need a vector register as their second source. */
    private Opcode putVectorSecond(Opcode opcode, Source[] sources, long[] operands) {
        if (sources[1] == null || selector.isVector(sources[1].register) || !selector.isVector(sources[0].register)) {
            return opcode;
        }
        int condition = Op.extra(TABLE.encoding(opcode));
        Opcode reversed = opcode.has(Property.COMMUTES) || condition >= 0 ? opcode : TABLE.twin(opcode, REVERSED);
        if (reversed == null) {
            return opcode;
        }
        if (condition >= 0) {
            operands[condition] =
                    Operand.immediate(MaskConditions.swapped(builder.function().immediateValue(operands[condition])));
        }
        Collections.swap(Arrays.asList(sources), 0, 1);
        return reversed;
    }

    /** On gfx9 only the short forms take a literal, and those with a mask depend on the allocator. */
    private boolean isSurelyShort(Opcode opcode, Source[] sources) {
        boolean hasMask = Recipe.family(opcode) == VOPC || Op.carry(TABLE.encoding(opcode)) >= 0 || sources[2] != null;
        return Recipe.hasShortForm(opcode, chip)
                && !hasMask
                && (sources[1] == null || selector.isVector(sources[1].register));
    }

    boolean hasModifier(int value) {
        return peel(value, FLOAT).register != value;
    }

    private Source peel(int value, int codec) {
        int register = value;
        int negated = 0;
        int absolute = 0;
        while (codec == FLOAT || codec == FLOAT_PAIR) {
            Instruction negation = selector.madeBy(Operation.FLOAT_NEGATE, register);
            Instruction change = negation != null ? negation : selector.madeBy(Operation.FLOAT_ABSOLUTE, register);
            if (change == null) {
                break;
            }
            negated ^= negation != null && absolute == 0 ? 1 : 0;
            absolute |= negation == null ? 1 : 0;
            register = change.register(1);
        }
        SourceModifiers signs = new SourceModifiers(negated, absolute, 0, 0);
        return codec == FLOAT_PAIR ? peelHalves(register, signs) : new Source(register, signs);
    }

    /** Each half of a packed result may take either half of a source, so a repeated or swapped float needs no move. */
    private Source peelHalves(int pair, SourceModifiers signs) {
        Instruction splat = selector.madeBy(Operation.SPLAT, pair);
        Instruction maker = splat != null ? splat : selector.madeBy(Operation.BUILD_VECTOR, pair);
        if (maker == null) {
            return new Source(pair, signs);
        }
        int low = maker.register(1);
        int high = maker.register(maker.operandCount() - 1);
        Instruction first = selector.madeBy(Operation.EXTRACT_LANE, low);
        Instruction second = selector.madeBy(Operation.EXTRACT_LANE, high);
        if (first != null && second != null && first.register(1) == second.register(1)) {
            int lowLane = (int) registers.constantValue(first.register(2));
            int highLane = (int) registers.constantValue(second.register(2));
            if (lowLane / 2 == highLane / 2) {
                SourceModifiers halves = new SourceModifiers(0, 0, lowLane % 2, 1 - highLane % 2);
                return new Source(selector.words.pair(first.register(1), lowLane / 2), signs.with(0, halves));
            }
        }
        if (low != high || registers.isLeaf(low)) {
            return new Source(pair, signs);
        }
        return new Source(
                lowHalves.computeIfAbsent(low, this::asLowHalf), signs.with(0, new SourceModifiers(0, 0, 0, 1)));
    }

    /** The pair is made where the float is, so that it can take the float's place. */
    private int asLowHalf(int value) {
        Instruction definition = registers.definition(value);
        boolean opensBlock = definition.isPhi() || definition.operation() == Operation.PARAMETERS;
        builder.before(Objects.requireNonNull(opensBlock ? definition.block().firstOrdinary() : definition.next()));
        int pair =
                leaves.sequence(MachineType.I64, selector.isVector(value), value, builder.undefined(MachineType.I32));
        builder.before(selector.root());
        return pair;
    }

    /** Whether three values can be the sources of one instruction without a move to a vector register. */
    boolean fitTogether(int first, int second, int third) {
        int count = takesBus(first) ? 1 : 0;
        count += takesBus(second) && second != first ? 1 : 0;
        count += takesBus(third) && third != first && third != second ? 1 : 0;
        return count <= chip.constantBusWidth();
    }

    private boolean takesBus(int value) {
        boolean isInline =
                registers.isConstant(value) && InlineConstants.has(registers.constantValue(value), Banks.WORD_BITS);
        return !isInline && !selector.isVector(value);
    }

    int inVectors(int value) {
        return leaves.inBank(value, true);
    }

    /** The sources of one instruction, placed from left to right. */
    private final class Fitting {
        private final Opcode opcode;
        private final long[] operands;
        private final IntList onBus = new IntList();
        private final int busWidth;
        private boolean takesLiteral;

        Fitting(Opcode opcode, long[] operands, int busWidth, boolean takesLiteral) {
            this.opcode = opcode;
            this.operands = operands;
            this.busWidth = busWidth;
            this.takesLiteral = takesLiteral;
        }

        /** A mask can be nowhere else, so it gets on the bus first. */
        void run() {
            for (int index = 0; index < opcode.operands().size(); index++) {
                if (Operand.isVirtualUse(operands[index]) && Recipe.codec(opcode, index) == MASK) {
                    onBus.add(Operand.register(operands[index]));
                }
            }
            for (int index = 0; index < opcode.operands().size(); index++) {
                if (Operand.isVirtualUse(operands[index])
                        && Operand.fixedRegister(operands[index]) == Operand.NO_REGISTER) {
                    operands[index] = fit(Operand.register(operands[index]), TABLE.kind(opcode, index));
                }
            }
        }

        private long fit(int value, OperandKind kind) {
            RegisterClass accepted = Objects.requireNonNull(kind.registerClass());
            boolean takesVectors = accepted.contains(AmdgpuRegisters.V0)
                    || accepted.contains(AmdgpuRegisters.V0_2)
                    || Banks.isVector(accepted);
            boolean takesScalars = !Banks.isVector(accepted) && accepted != AmdgpuRegisters.ANY_VECTOR;
            if (kind.codec() >= INTEGER && kind.codec() <= LANE) {
                long immediate = asImmediate(value, kind);
                if (immediate != Operand.NONE) {
                    return immediate;
                }
            }
            if (takesVectors && (selector.isVector(value) || !takesScalars || !boards(value))) {
                return use(inVectors(value));
            }
            return use(leaves.inBank(value, false));
        }

        private long asImmediate(int value, OperandKind kind) {
            if (registers.definition(value).operation() == Operation.UNDEFINED) {
                return Operand.immediate(0);
            } else if (!registers.isConstant(value) || registers.type(value).isVector()) {
                return Operand.NONE;
            }
            long constant = Bits.signExtend(registers.constantValue(value), kind.bits());
            if (InlineConstants.has(constant, kind.bits())) {
                return builder.function().immediate(constant);
            }
            boolean fits = kind.bits() < Long.SIZE
                    || (Recipe.isScalarAlu(opcode) && InlineConstants.fitsLiteral(constant, Long.SIZE));
            if (!takesLiteral || !fits || kind.codec() == LANE || onBus.size() >= busWidth) {
                return Operand.NONE;
            }
            takesLiteral = false;
            onBus.add(Operand.NO_REGISTER);
            return builder.function().immediate(constant);
        }

        /** Each use of a leaf gets a register of its own. */
        private boolean boards(int value) {
            if (onBus.contains(value) && !registers.isLeaf(value)) {
                return true;
            }
            onBus.add(value);
            return onBus.size() <= busWidth;
        }
    }
}
