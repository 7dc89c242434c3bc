package dev.lathe.targets.arm;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.arm.ArmFormats.*;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.RegisterFile;
import dev.lathe.support.Bits;
import dev.lathe.target.FlagCondition;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.InstructionTable;
import dev.lathe.target.OperandKind;
import dev.lathe.targets.EncodingSamples;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** Joins ARM to the test of all encodings. */
public final class ArmSamples implements EncodingSamples {
    @Override
    public List<String> assemblerArguments() {
        return List.of("-triple=armv7-linux-gnueabihf");
    }

    @Override
    public InstructionTable table() {
        return ArmOpcodes.TABLE;
    }

    @Override
    public RegisterFile registers() {
        return ArmRegisters.FILE;
    }

    @Override
    public InstructionEmitter emitter() {
        return new ArmEmitter(true);
    }

    @Override
    public boolean hasIntelSyntax() {
        return false;
    }

    /** The core registers of an instruction all differ, as those of a base that is written back must. */
    @Override
    public boolean adjust(Opcode opcode, long[] operands, Random random) {
        List<Integer> unused = new ArrayList<>();
        for (int register = ArmRegisters.R0; register <= ArmRegisters.R11; register += 2) {
            unused.add(register);
        }
        Collections.shuffle(unused, random);
        Deque<Long> tied = new ArrayDeque<>();
        for (int index = 0; index < operands.length; index++) {
            OperandDescriptor descriptor = opcode.operands().get(index);
            OperandKind kind = table().kind(opcode, index);
            boolean isTied = Operand.constraint(descriptor.role()) == Operand.Constraint.TIED;
            if (kind.codec() == LABEL) {
                return false;
            } else if (descriptor.registerClass() == null) {
                operands[index] = immediate(number(opcode, kind, random));
            } else if (isTied && !descriptor.isDefinition()) {
                operands[index] = tied.remove();
            } else if (kind.codec() == ODD) {
                operands[index] = physical(Operand.register(operands[index - 1]) + 1);
            } else if (descriptor.registerClass() == ArmRegisters.GPR) {
                operands[index] = physical(unused.removeLast() + (kind.codec() == EVEN ? 0 : random.nextInt(2)));
            }
            if (isTied && descriptor.isDefinition()) {
                tied.add(operands[index]);
            }
        }
        int compound = table().addressIndex(opcode);
        if (compound >= 0) {
            adjustCompound(opcode, operands, compound, random);
        }
        if (opcode.name().matches("(LD|ST)M.*")) {
            int others = ~ArmOperands.bitOf(Operand.register(operands[0]));
            operands[operands.length - 1] = immediate((random.nextInt(1 << 12) & others) | 0x5000);
        }
        return true;
    }

    private static long number(Opcode opcode, OperandKind kind, Random random) {
        int lowest = random.nextInt(16);
        return switch (kind.codec()) {
            case POSITIVE, LESS_ONE -> random.nextInt(1, 33);
            case NONZERO -> random.nextInt(1, 32);
            case FIELD_WIDTH, FIELD_TOP, DOUBLE_LIST -> Bits.mask(random.nextInt(1, 17)) << lowest;
            case CORE_LIST -> random.nextInt(1, 1 << 12) | 1 << (opcode == ArmOpcodes.POP_RETURN ? 15 : 14);
            case BARRIER -> random.nextInt(4) * 4 + random.nextInt(2, 4);
            case COPROCESSOR -> random.nextInt(14, 16);
            default ->
                kind.name().equals("condition")
                        ? random.nextInt(FlagCondition.ALWAYS)
                        : random.nextInt(1 << Math.min(kind.bits(), 24));
        };
    }

    private void adjustCompound(Opcode opcode, long[] operands, int first, Random random) {
        int codec = table().kind(opcode, first).codec();
        int shift = random.nextInt(1 << 7);
        if (codec == FLEXIBLE) {
            int form = random.nextInt(opcode == ArmOpcodes.JUMP_TO_SUM ? 2 : 3);
            operands[first] = form == 0 ? Operand.NONE : operands[first];
            operands[first + 1] = form == 2 ? operands[first + 1] : Operand.NONE;
            int constant = Integer.rotateLeft(random.nextInt(256), 2 * random.nextInt(16));
            operands[first + 2] = immediate(form == 0 ? constant : form == 1 ? shift : shift & 3);
            return;
        }
        int offset = ArmOperands.isStep(opcode, first) ? first : first + 1;
        if (codec == FLOAT_OFFSET || random.nextBoolean()) {
            operands[offset] = immediate(ArmOperands.lowOffset(codec, random.nextInt()));
            operands[offset + 1] = Operand.NONE;
        } else {
            operands[offset] =
                    immediate((codec == WORD_OFFSET ? shift : 0) | random.nextInt(2) * ArmOperands.SUBTRACTED);
        }
    }
}
