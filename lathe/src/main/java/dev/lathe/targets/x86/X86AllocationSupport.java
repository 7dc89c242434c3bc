package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Builder;
import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Property;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.target.AllocationSupport;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves values on x86-64, and folds slots into instructions through the memory twins of the instruction table.
 *
 * <p>Every move writes at least 32 bits of a general register or all of a vector register, so none waits for what the
 * register held before.
 */
final class X86AllocationSupport implements AllocationSupport {
    private static final int XMM_BYTES = 16;
    private static final int YMM_BYTES = 32;
    private static final int ADDRESS_PARTS = 4;

    private static final List<Opcode> PLAIN_LOADS = List.of(
            X86Opcodes.MOV64rm,
            X86Opcodes.MOV32rm,
            X86Opcodes.MOVZX32rm16,
            X86Opcodes.MOVZX32rm8,
            X86Opcodes.MOVSDrm,
            X86Opcodes.MOVSSrm,
            X86Opcodes.MOVAPSrm,
            X86Opcodes.MOVUPSrm,
            X86Opcodes.MOVDQArm,
            X86Opcodes.MOVDQUrm);

    private final boolean hasAvx;

    X86AllocationSupport(X86Features features) {
        hasAvx = features.has(X86Feature.AVX);
    }

    private static boolean isVector(int register) {
        return X86Registers.XMM.contains(register);
    }

    @Override
    public int registerBytes(int register) {
        if (!isVector(register)) {
            return Long.BYTES;
        }
        return hasAvx ? YMM_BYTES : XMM_BYTES;
    }

    @Override
    public void copy(Builder builder, int destination, int source, int bytes) {
        boolean isWide = bytes > Integer.BYTES;
        Opcode opcode;
        if (isVector(destination) && isVector(source)) {
            opcode = bytes > XMM_BYTES ? X86Opcodes.VMOVAPSYrr : encoded(X86Opcodes.MOVAPSrr);
        } else if (isVector(destination)) {
            opcode = encoded(isWide ? X86Opcodes.MOVQxr : X86Opcodes.MOVDxr);
        } else if (isVector(source)) {
            opcode = encoded(isWide ? X86Opcodes.MOVQrx : X86Opcodes.MOVDrx);
        } else {
            opcode = isWide ? X86Opcodes.MOV64rr : X86Opcodes.MOV32rr;
        }
        builder.emit(opcode, Operand.physical(destination), Operand.physical(source));
    }

    @Override
    public void load(Builder builder, int destination, FrameObject slot) {
        Opcode opcode = switch ((int) slot.size()) {
            case Integer.BYTES -> isVector(destination) ? encoded(X86Opcodes.MOVSSrm) : X86Opcodes.MOV32rm;
            case Long.BYTES -> isVector(destination) ? encoded(X86Opcodes.MOVSDrm) : X86Opcodes.MOV64rm;
            case XMM_BYTES -> encoded(X86Opcodes.MOVAPSrm);
            default -> X86Opcodes.VMOVUPSYrm;
        };
        builder.emit(
                        opcode,
                        splice(new long[] {Operand.physical(destination)}, 1, X86Places.at(Operand.frame(slot, 0), 0)))
                .setAttachment(accessTo(slot, (int) slot.size()));
    }

    @Override
    public void store(Builder builder, FrameObject slot, int source) {
        Opcode opcode = switch ((int) slot.size()) {
            case Integer.BYTES -> isVector(source) ? encoded(X86Opcodes.MOVSSmr) : X86Opcodes.MOV32mr;
            case Long.BYTES -> isVector(source) ? encoded(X86Opcodes.MOVSDmr) : X86Opcodes.MOV64mr;
            case XMM_BYTES -> encoded(X86Opcodes.MOVAPSmr);
            default -> X86Opcodes.VMOVUPSYmr;
        };
        builder.emit(opcode, splice(new long[] {Operand.physical(source)}, 0, X86Places.at(Operand.frame(slot, 0), 0)))
                .setAttachment(accessTo(slot, (int) slot.size()));
    }

    private Opcode encoded(Opcode legacy) {
        return hasAvx ? Objects.requireNonNull(TABLE.twin(legacy, X86Opcodes.VEX)) : legacy;
    }

    @Override
    public void rematerialize(Builder builder, Instruction original, int destination) {
        if (original.opcode() == X86Opcodes.ZERO32r && ConditionFlags.areLiveBefore(builder.position())) {
            builder.emit(X86Opcodes.MOV32ri, Operand.physical(destination), Operand.immediate(0));
        } else {
            AllocationSupport.super.rematerialize(builder, original, destination);
        }
    }

    @Override
    public boolean canFoldSlot(Instruction instruction, int index, int bytes) {
        boolean writes = Operand.isDefinition(instruction.operand(index));
        if (writes && constantStore(instruction, bytes) != null) {
            return true;
        }
        Opcode twin = twinFor(instruction, index);
        return twin != null
                && (writes ? TABLE.accessBytes(twin) == bytes : TABLE.accessBytes(twin) <= bytes)
                && TABLE.accessAlignment(twin) <= Math.min(bytes, XMM_BYTES);
    }

    /** The store that fills a slot with what a 32-bit move of a constant leaves in a register. */
    private static @Nullable Opcode constantStore(Instruction instruction, int bytes) {
        boolean fits = instruction.opcode() == X86Opcodes.ZERO32r
                || (instruction.opcode() == X86Opcodes.MOV32ri
                        && Operand.isImmediate(instruction.operand(1))
                        && Bits.fitsUnsigned(instruction.immediate(1), Integer.SIZE - 1));
        if (!fits) {
            return null;
        }
        return bytes == Long.BYTES ? X86Opcodes.MOV64mi : X86Opcodes.MOV32mi;
    }

    /** The frame is gone by the time that a tail call jumps. */
    private static @Nullable Opcode twinFor(Instruction instruction, int index) {
        return instruction.has(Property.RETURNS) ? null : TABLE.memoryTwin(instruction.opcode(), index);
    }

    @Override
    public void foldSlot(Instruction instruction, int index, FrameObject slot) {
        Opcode store = constantStore(instruction, (int) slot.size());
        if (store != null) {
            long value = instruction.operandCount() > 1 ? instruction.operand(1) : Operand.immediate(0);
            replace(
                    instruction,
                    store,
                    splice(new long[] {value}, 0, X86Places.at(Operand.frame(slot, 0), 0)),
                    accessTo(slot, (int) slot.size()));
        } else {
            Opcode twin = Objects.requireNonNull(twinFor(instruction, index));
            fold(instruction, twin, X86Places.at(Operand.frame(slot, 0), 0), accessTo(slot, TABLE.accessBytes(twin)));
        }
    }

    @Override
    public boolean canFoldLoad(Instruction instruction, int index, Instruction load) {
        Opcode twin = twinFor(instruction, index);
        return twin != null
                && Operand.constraint(instruction.operand(index)) == Operand.Constraint.REGISTER
                && isPlainLoad(load.opcode())
                && TABLE.accessBytes(twin) <= TABLE.accessBytes(load.opcode())
                && load.attachment() instanceof MemoryAccess access
                && TABLE.accessAlignment(twin) <= access.alignment()
                && !hasRelaxableAddress(load);
    }

    /** Whether the low bytes of the result are the bytes in memory. */
    private static boolean isPlainLoad(Opcode opcode) {
        for (Opcode load : PLAIN_LOADS) {
            if (opcode == load
                    || opcode == TABLE.twin(load, X86Opcodes.VEX)
                    || opcode == TABLE.twin(load, X86Opcodes.WIDE)) {
                return true;
            }
        }
        return false;
    }

    /** Linkers rewrite the instructions that read thread-local entries of the global offset table, and know only a few. */
    private static boolean hasRelaxableAddress(Instruction load) {
        long displacement = load.operand(ADDRESS_PARTS);
        return Operand.isSymbol(displacement)
                && Operand.modifier(displacement) != SymbolModifier.NONE
                && Operand.modifier(displacement) != SymbolModifier.GOT;
    }

    @Override
    public void foldLoad(Instruction instruction, int index, Instruction load) {
        Opcode twin = Objects.requireNonNull(twinFor(instruction, index));
        long[] address = Arrays.copyOfRange(load.operands(), 1, 1 + ADDRESS_PARTS);
        fold(instruction, twin, address, load.access().part(0, TABLE.accessBytes(twin)));
    }

    private static void fold(Instruction instruction, Opcode twin, long[] address, MemoryAccess access) {
        long[] kept = new long[instruction.operandCount()];
        int count = 0;
        for (int other = 0; other < kept.length; other++) {
            long operand = instruction.operand(other);
            if (!Operand.isVirtual(operand)) {
                kept[count++] = operand;
            }
        }
        replace(instruction, twin, splice(Arrays.copyOf(kept, count), TABLE.addressIndex(twin), address), access);
    }

    private static void replace(Instruction instruction, Opcode opcode, long[] operands, MemoryAccess access) {
        Instruction replacement = instruction.copyWith(operands);
        replacement.setOpcode(opcode);
        // A call keeps its own attachment, and is taken to touch all memory anyway.
        if (instruction.attachment() == null) {
            replacement.setAttachment(access);
        }
        replacement.moveBefore(instruction);
        instruction.erase();
    }

    private static long[] splice(long[] operands, int start, long[] address) {
        long[] all = Arrays.copyOf(operands, operands.length + address.length);
        System.arraycopy(address, 0, all, start, address.length);
        System.arraycopy(operands, start, all, start + address.length, operands.length - start);
        return all;
    }

    private static MemoryAccess accessTo(FrameObject slot, int bytes) {
        return MemoryAccess.of(bytes, slot.alignment());
    }

    @Override
    public boolean canUntie(Instruction instruction) {
        return X86AddressArithmetic.addressOf(instruction) != null && !ConditionFlags.areProducedBy(instruction);
    }

    @Override
    public void untie(Instruction instruction) {
        long[] address = Objects.requireNonNull(X86AddressArithmetic.addressOf(instruction));
        boolean isWide = instruction.opcode().operands().getFirst().bits() == Long.SIZE;
        new Builder(instruction.function())
                .before(instruction)
                .emit(
                        isWide ? X86Opcodes.LEA64rm : X86Opcodes.LEA32rm,
                        splice(new long[] {Operand.plain(instruction.operand(0))}, 1, address));
        instruction.erase();
    }

    @Override
    public int commutableOperand(Instruction instruction, int index) {
        return isConditionalMove(instruction) ? 2 : AllocationSupport.super.commutableOperand(instruction, index);
    }

    @Override
    public void commuted(Instruction instruction) {
        if (isConditionalMove(instruction)) {
            instruction.setOperand(3, Operand.immediate(X86Condition.inverse((int) instruction.immediate(3))));
        }
    }

    private static boolean isConditionalMove(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return opcode == X86Opcodes.CMOV64rr || opcode == X86Opcodes.CMOV32rr || opcode == X86Opcodes.CMOV16rr;
    }
}
