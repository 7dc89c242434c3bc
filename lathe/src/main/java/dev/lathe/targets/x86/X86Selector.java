package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.FrameObject;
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
import dev.lathe.object.SymbolModifier;
import dev.lathe.select.SelectionRules;
import dev.lathe.select.VectorBytes;
import dev.lathe.target.PassContext;
import org.jspecify.annotations.Nullable;

/** What the rules in {@code select-*.desc} build on: their helpers, and the parts of selection that are algorithms. */
abstract class X86Selector extends SelectionRules {
    final X86AddressMatcher addresses;
    final X86Comparisons comparisons;
    final X86Constants constants;
    final X86ControlSelection control;
    final X86Shuffles shuffles;
    final X86Lanes lanes;
    final X87Selection x87;
    final VectorBytes vectorBytes;

    final X86Features features;
    private final X86Extensions extensions;
    /** The access that belongs to the address that was last asked for, until an instruction takes it. */
    private @Nullable MemoryAccess pendingAccess;

    X86Selector(PassContext context) {
        super(context);
        features = ((X86Target) context.target()).features();
        addresses = new X86AddressMatcher(context, builder);
        comparisons = new X86Comparisons(this, registers);
        constants = new X86Constants(this, addresses, context);
        control = new X86ControlSelection(this, context);
        shuffles = new X86Shuffles(this, builder);
        lanes = new X86Lanes(this, shuffles, builder);
        x87 = new X87Selection(this, builder);
        vectorBytes = new VectorBytes(builder);
        extensions = new X86Extensions(registers);
    }

    boolean has(X86Feature feature) {
        return features.has(feature);
    }

    @Override
    public Instruction targetEffect(Opcode opcode, long... operands) {
        Opcode chosen = has(X86Feature.AVX) ? withAvx(opcode, operands) : opcode;
        if (root().operation() == Operation.INTRINSIC) {
            requireFeatures(chosen);
            requireClasses(chosen, operands);
        }
        Instruction instruction = emitAsRoot(chosen, operands);
        if (chosen.has(Property.READS_MEMORY | Property.WRITES_MEMORY)) {
            instruction.setAttachment(pendingAccess);
            pendingAccess = null;
        }

        extensions.notice(instruction);
        return instruction;
    }

    /** Rules name SSE instructions. With AVX their VEX forms are used, and the 256-bit ones for operands that wide. */
    private Opcode withAvx(Opcode opcode, long[] operands) {
        int relation = X86Opcodes.VEX;
        for (long operand : operands) {
            if (Operand.isVirtual(operand) && isWide(registers.type(Operand.register(operand)))) {
                relation = X86Opcodes.WIDE;
            }
        }
        Opcode twin = X86Opcodes.TABLE.twin(opcode, relation);
        twin = twin != null ? twin : X86Opcodes.TABLE.twin(opcode, X86Opcodes.VEX);
        return twin != null ? twin : opcode;
    }

    /** Nothing has checked an intrinsic's operands against its name yet. */
    private void requireClasses(Opcode opcode, long[] operands) {
        for (int index = 0; index < opcode.operands().size(); index++) {
            RegisterClass wanted = opcode.operands().get(index).registerClass();
            if (Operand.isVirtual(operands[index])
                    && wanted != null
                    && registers.file().common(wanted, classOf(registers.type(Operand.register(operands[index]))))
                            == null) {
                throw root().unsupported("'" + root().symbol(0).name() + "' does not take these types");
            }
        }
    }

    private void requireFeatures(Opcode opcode) {
        for (String name : X86Opcodes.TABLE.features(opcode)) {
            if (!has(X86Feature.valueOf(name))) {
                String feature = X86Feature.valueOf(name).spelling();
                throw root().unsupported(
                                "'" + root().symbol(0).name() + "' needs the target feature '" + feature + "'");
            }
        }
    }

    @Override
    public @Nullable Instruction foldLoad(Instruction load, Instruction user, int operandIndex) {
        if (load.type(1) != MachineType.I64) {
            return null; // Its address would need an instruction of its own.
        }
        if (!X86LoadFolding.canFold(user, operandIndex, load.access())) {
            return null;
        }
        builder.before(user);
        return X86LoadFolding.fold(
                user,
                operandIndex,
                load.access(),
                addresses.forAccess(load.register(1), load.access().addressSpace()));
    }

    @Override
    public void foldIntoAssembly(Instruction assembly) {
        X86InlineAssembly.foldAddresses(assembly);
    }

    @Override
    public RegisterClass classOf(MachineType type) {
        return isInteger(type) ? X86Registers.GPR : X86Registers.XMM;
    }

    @Override
    public void cleanUp() {
        extensions.removeNeedless();
    }

    static boolean isInteger(MachineType type) {
        return !type.isVector() && !type.isFloat();
    }

    static boolean isWide(MachineType type) {
        return type.bits() == 256;
    }

    /** The upper four bytes of each 64-bit lane. */
    static long upperHalves(MachineType type) {
        return VectorBytes.upperBytes(type, Integer.BYTES);
    }

    // Memory.

    /** The address of a load, a store or an atomic operation; the next instruction that touches memory gets its access. */
    long[] memory(Instruction instruction) {
        MemoryAccess access = instruction.access();
        pendingAccess = access;
        int address = instruction.register(instruction.operation() == Operation.COMPARE_EXCHANGE ? 2 : 1);
        return addresses.forAccess(address, access.addressSpace());
    }

    /** Whether a load or store moves all of its value. */
    boolean isWhole(Instruction instruction) {
        return instruction.access().size() == instruction.type(0).bytes();
    }

    /** Whether a store and a load can become one instruction that updates memory. */
    boolean isUpdate(Instruction store, Instruction load) {
        return !store.hasSideEffects()
                && store.access().size() == load.access().size()
                && store.access().addressSpace() == load.access().addressSpace()
                && isWhole(store);
    }

    long[] literal(byte[] bytes) {
        return constantMemory(
                X86AddressMatcher.relativeTo(function.symbol(function.literal(Literal.of(bytes)))), bytes.length);
    }

    long[] globalOffsetEntry(Symbol symbol) {
        return constantMemory(X86AddressMatcher.relativeTo(function.symbol(symbol, SymbolModifier.GOT, 0)), Long.BYTES);
    }

    long[] constantMemory(long[] address, int size) {
        pendingAccess = MemoryAccess.constant(size, size);
        return address;
    }

    /** An address at which an intrinsic reads or writes who knows how much. */
    long[] unknownMemory(long[] address) {
        pendingAccess = null;
        return address;
    }

    long[] inFrame(FrameObject object) {
        pendingAccess = MemoryAccess.of((int) object.size(), object.alignment());
        return X86AddressMatcher.of(Operand.frame(object, 0), Operand.NONE, 1, immediate(0));
    }

    long[] scaled(int base, int index, long scale) {
        return X86AddressMatcher.of(use(base), use(index), (int) scale, immediate(0));
    }

    // Integers.

    /** A generic comparison of vectors with its operands in exactly this order. */
    int compared(int left, int right, long predicate) {
        return builder.value(Operation.COMPARE, registers.type(left), 0, use(left), use(right), immediate(predicate));
    }

    /** The 64-bit value of two halves, whose registers are otherwise zero. */
    int joinedHalves(int low, int high) {
        return builder.binary(Operation.OR, builder.binaryWith(Operation.SHIFT_LEFT, high, Integer.SIZE), low);
    }

    /** The second result of the instruction that defines a register. */
    int second(int first) {
        return registers.definition(first).register(1);
    }

    /** Gives the root's second result the value of another register, and passes {@code first} on. */
    int withSecond(int first, int second) {
        if (registers.useCount(rootResult(1)) > 0) {
            builder.copy(rootResult(1), second);
        }
        return first;
    }
}
