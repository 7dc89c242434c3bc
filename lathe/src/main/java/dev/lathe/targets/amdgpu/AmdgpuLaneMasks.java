package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I1;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.*;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterTable;
import dev.lathe.simt.LaneMasks;
import dev.lathe.target.PassContext;

/** Masks are scalar registers of the wave's size, and {@code exec} has the lanes that are active. */
record AmdgpuLaneMasks(Chip chip) implements LaneMasks {
    @Override
    public boolean isLaneBranch(Instruction terminator) {
        return terminator.opcode() == LANE_BRANCH;
    }

    @Override
    public Bits bitsOf(Instruction definition) {
        if (definition.opcode() == chip.forMasks(S_MOV_B64) && Operand.isImmediate(definition.operand(1))) {
            return definition.immediate(1) == 0 ? Bits.NONE : Bits.ALL;
        }
        return Recipe.family(definition.opcode()) == AmdgpuFormats.VOPC ? Bits.ONLY_ACTIVE : Bits.ANY;
    }

    @Override
    public long activeLanes() {
        return Operand.physical(chip.exec());
    }

    /** It is pinned if it reads {@code exec}, or the allocator would repeat it under other lanes. */
    @Override
    public int move(Builder builder, long source) {
        int mask = newMask(builder);
        Instruction move = builder.emit(chip.forMasks(S_MOV_B64), Operand.define(mask), source);
        move.setFlags(Operand.isPhysical(source) ? InstructionFlags.PINNED : 0);
        return mask;
    }

    @Override
    public int combine(Builder builder, Logic logic, long left, long right) {
        Opcode opcode = switch (logic) {
            case AND -> S_AND_B64;
            case AND_NOT -> S_AND_NOT_B64;
            case OR -> S_OR_B64;
            case OR_NOT -> S_OR_NOT_B64;
        };
        int mask = newMask(builder);
        builder.emit(chip.forMasks(opcode), Operand.define(mask), left, right);
        return mask;
    }

    private int newMask(Builder builder) {
        return builder.function().registers().create(I1, chip.maskClass());
    }

    @Override
    public void rejoin(Builder builder, int lanes) {
        builder.emit(REJOIN, Operand.use(lanes));
    }

    /**
     * Gives masks the type of their size, by which the allocator moves them. One that the vector unit makes and that does
     * not leave its block may have VCC, the only mask of the short encodings.
     */
    static void giveSizes(PassContext context) {
        Chip chip = AmdgpuTarget.chipOf(context);
        RegisterTable registers = context.function().registers();
        for (int register = 1; register < registers.limit(); register++) {
            if (registers.type(register) == I1 && registers.isDefined(register) && !registers.isLeaf(register)) {
                registers.setType(register, MachineType.integer(chip.waveSize()));
                if (wantsVcc(registers, register)) {
                    registers.setRegisterClass(
                            register, chip.isWave32() ? AmdgpuRegisters.SHORT_MASK32 : AmdgpuRegisters.SHORT_MASK64);
                }
            }
        }
    }

    private static boolean wantsVcc(RegisterTable registers, int mask) {
        Instruction definition = registers.definition(mask);
        boolean isLocal = true;
        boolean shortens =
                Recipe.isVectorAlu(definition.opcode()) && Recipe.family(definition.opcode()) != AmdgpuFormats.VOP3;
        for (int use = 0; use < registers.useCount(mask); use++) {
            Instruction user = registers.user(mask, use);
            if (Operand.fixedRegister(user.operand(registers.useOperandIndex(mask, use))) != Operand.NO_REGISTER) {
                return true;
            }
            isLocal &= user.isIn(definition.block()) && !user.isPhi();
            shortens |= Recipe.isVectorAlu(user.opcode());
        }
        return isLocal && shortens;
    }
}
