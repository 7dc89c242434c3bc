package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.ConditionFlags;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.target.PassContext;
import java.util.Arrays;

/** Puts a leaf, the root of the selector, into its register by the shortest instruction. */
final class X86Constants {
    private static final int XMM_BYTES = 16;

    private final X86Selector selector;
    private final X86AddressMatcher addresses;
    private final MachineFunction function;
    private final boolean positionIndependent;

    X86Constants(X86Selector selector, X86AddressMatcher addresses, PassContext context) {
        this.selector = selector;
        this.addresses = addresses;
        this.function = context.function();
        this.positionIndependent = context.options().positionIndependent();
    }

    void integer(long value) {
        Instruction leaf = selector.root();
        if (value == 0 && !ConditionFlags.areLiveBefore(leaf)) {
            selector.targetForRoot(X86Opcodes.ZERO32r);
        } else if (leaf.type(0) != MachineType.I64 || Bits.fitsUnsigned(value, Integer.SIZE)) {
            selector.targetForRoot(X86Opcodes.MOV32ri, immediate(Bits.signExtend(value, Integer.SIZE)));
        } else if (Bits.fitsSigned(value, Integer.SIZE)) {
            selector.targetForRoot(X86Opcodes.MOV64ri, immediate(value));
        } else {
            selector.targetForRoot(X86Opcodes.MOVABS64ri, function.immediate(value));
        }
    }

    void frameAddress(long object, long offset) {
        if (X86AddressMatcher.isNearFrame(offset)) {
            selector.targetForRoot(
                    X86Opcodes.LEA64rm, X86AddressMatcher.of(object, Operand.NONE, 1, immediate(offset)));
        } else {
            displace(
                    selector.target(
                            X86Opcodes.LEA64rm,
                            MachineType.I64,
                            X86AddressMatcher.of(object, Operand.NONE, 1, immediate(0))),
                    offset);
        }
    }

    void symbolAddress(long operand, long offset) {
        Symbol symbol = function.symbolOf(operand);
        if (offset == 0 || (addresses.isNameable(symbol) && X86AddressMatcher.isNearSymbol(offset))) {
            nearSymbol(selector.rootResult(), symbol, (int) offset);
        } else {
            int start = function.registers().create(MachineType.I64);
            nearSymbol(start, symbol, 0);
            displace(start, offset);
        }
    }

    private void nearSymbol(int result, Symbol symbol, int offset) {
        if (!addresses.isNameable(symbol)) {
            selector.targetInto(result, X86Opcodes.MOV64rm, selector.globalOffsetEntry(symbol));
        } else if (positionIndependent || offset < 0) {
            selector.targetInto(
                    result,
                    X86Opcodes.LEA64rm,
                    X86AddressMatcher.relativeTo(function.symbol(symbol, SymbolModifier.NONE, offset)));
        } else {
            selector.targetInto(result, X86Opcodes.MOV32ri, function.symbol(symbol, SymbolModifier.NONE, offset));
        }
    }

    /** Adds by {@code lea}, since the flags may be live. */
    private void displace(int start, long offset) {
        boolean near = Bits.fitsSigned(offset, Integer.SIZE);
        long index = near
                ? Operand.NONE
                : use(selector.target(X86Opcodes.MOVABS64ri, MachineType.I64, function.immediate(offset)));
        selector.targetForRoot(
                X86Opcodes.LEA64rm, X86AddressMatcher.of(use(start), index, 1, immediate(near ? offset : 0)));
    }

    /** A float or a vector. */
    void inVectorRegister() {
        Instruction leaf = selector.root();
        MachineType type = leaf.type(0);
        boolean wide = type.bytes() > XMM_BYTES;
        boolean uniform = leaf.operation() == Operation.CONSTANT;
        if (uniform && leaf.immediate(1) == 0) {
            selector.targetForRoot(X86Opcodes.ZEROx);
        } else if (uniform && leaf.immediate(1) == -1 && (!wide || selector.has(X86Feature.AVX2))) {
            selector.targetForRoot(X86Opcodes.ONESx);
        } else if (uniform && wide) {
            broadcast(bytesOf(leaf), type.scalarBits() == Long.SIZE ? Long.BYTES : Integer.BYTES);
        } else {
            load(bytesOf(leaf));
        }
    }

    private void broadcast(byte[] bytes, int size) {
        Opcode opcode = size == Long.BYTES ? X86Opcodes.VBROADCASTSDYrm : X86Opcodes.VBROADCASTSSYrm;
        selector.targetForRoot(opcode, selector.literal(Arrays.copyOf(bytes, size)));
    }

    private void load(byte[] bytes) {
        int size = Math.max(Integer.BYTES, 1 << Bits.ceilingLog2(bytes.length));
        Opcode opcode = switch (size) {
            case Float.BYTES -> X86Opcodes.MOVSSrm;
            case Double.BYTES -> X86Opcodes.MOVSDrm;
            case XMM_BYTES -> X86Opcodes.MOVAPSrm;
            default -> X86Opcodes.VMOVAPSYrm;
        };
        selector.targetForRoot(opcode, selector.literal(Arrays.copyOf(bytes, size)));
    }

    private static byte[] bytesOf(Instruction leaf) {
        MachineType type = leaf.type(0);
        byte[] bytes = new byte[type.bytes()];
        int laneBytes = type.scalar().bytes();
        for (int position = 0; position < bytes.length; position++) {
            int byteInLane = position % laneBytes;
            int word = leaf.operation() == Operation.VECTOR_CONSTANT ? position / laneBytes : byteInLane / Long.BYTES;
            int lastWord = leaf.operandCount() - 2;
            int shift = word > lastWord ? Long.SIZE - 1 : byteInLane % Long.BYTES * Byte.SIZE;
            bytes[position] = (byte) (leaf.immediate(1 + Math.min(word, lastWord)) >> shift);
        }
        return bytes;
    }
}
