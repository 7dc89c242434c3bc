package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;
import static dev.lathe.ir.verify.Rules.requireType;

import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Limits;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Value;
import dev.lathe.support.Bits;
import java.util.Objects;

/** The rules of the instructions that reserve, read and write memory. */
final class MemoryRules {
    private MemoryRules() {}

    static void checkAlloca(IrInstruction instruction, DataLayout layout) {
        IrType element = IrTypes.requireSized(instruction.allocation().elementType());
        require(instruction.operand(0).type() instanceof IntegerType, "the number of elements must be an integer");
        if (element.isAggregate()) {
            Limits.check(layout.allocationSize(element), Limits.OBJECT_BYTES, "the size of the stack slot");
        }
    }

    static void checkLoadOrStore(IrInstruction instruction, DataLayout layout) {
        boolean loads = instruction.opcode() == IrOpcode.LOAD;
        IrType type = loads ? instruction.type() : instruction.operand(0).type();
        requireAddress(instruction.operand(loads ? 0 : 1));
        IrTypes.requireSized(type);
        Ordering ordering = instruction.access().ordering();
        if (ordering != Ordering.NOT_ATOMIC) {
            require(
                    ordering != Ordering.ACQ_REL && ordering != (loads ? Ordering.RELEASE : Ordering.ACQUIRE),
                    loads ? "a load cannot release" : "a store cannot acquire");
            requireAtomicSize(type, layout);
        }
    }

    static void checkFence(IrInstruction instruction) {
        require(instruction.access().ordering().compareTo(Ordering.ACQUIRE) >= 0, "a fence must acquire or release");
    }

    static void checkCompareExchange(IrInstruction instruction, DataLayout layout) {
        IrType type = instruction.operand(1).type();
        require(type instanceof IntegerType || type instanceof PointerType, "cmpxchg takes integers or pointers");
        requireType(instruction.operand(2), type, "the new value");
        Ordering failure = checkExchange(instruction, layout).failureOrdering();
        require(
                failure == Ordering.MONOTONIC || failure == Ordering.ACQUIRE || failure == Ordering.SEQ_CST,
                "the ordering on failure must be monotonic, acquire or seq_cst");
    }

    static void checkAtomicUpdate(IrInstruction instruction, DataLayout layout) {
        IrType type = instruction.type();
        boolean fits = switch (Objects.requireNonNull(
                checkExchange(instruction, layout).update())) {
            case XCHG -> !(type instanceof VectorType);
            case FADD, FSUB, FMAX, FMIN, FMAXIMUM, FMINIMUM -> type.scalar() instanceof FloatType;
            default -> type instanceof IntegerType;
        };
        require(fits, "this atomic operation does not take values of this type");
    }

    private static Detail.Access checkExchange(IrInstruction instruction, DataLayout layout) {
        requireAddress(instruction.operand(0));
        requireAtomicSize(instruction.operand(1).type(), layout);
        Detail.Access access = instruction.access();
        require(access.ordering().compareTo(Ordering.MONOTONIC) >= 0, "the ordering must be at least monotonic");
        return access;
    }

    static void requireAddress(Value address) {
        require(address.type() instanceof PointerType, "the address must be a pointer");
    }

    private static void requireAtomicSize(IrType type, DataLayout layout) {
        require(type.isSized() && !type.isAggregate(), "an atomic access takes an integer, a float or a pointer");
        long bits = layout.sizeInBits(type);
        require(
                bits >= Byte.SIZE && Bits.isPowerOfTwo(bits),
                "the size of an atomic access must be a power of two bytes");
    }
}
