package dev.lathe.targets.aarch64;

import static dev.lathe.mir.MachineType.I64;
import static dev.lathe.mir.MachineType.integer;
import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.use;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.analysis.Loops;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterClass;
import dev.lathe.select.SelectionRules;
import dev.lathe.support.Bits;
import dev.lathe.target.OperandKind;
import dev.lathe.target.PassContext;
import java.util.Locale;

/** What the rules in the {@code select-*.desc} files build on: their helpers, and the way to each form of a row. */
abstract class Aarch64Selector extends SelectionRules {
    final Aarch64Features features;
    final Aarch64Operands operands;
    final Aarch64Addresses addresses;
    final Aarch64Comparisons comparisons;
    final Aarch64Lanes lanes;
    final Aarch64Atomics atomics;

    private final PassContext context;
    private final Aarch64Extensions extensions;
    private boolean makesCalls;

    Aarch64Selector(PassContext context) {
        super(context);
        this.context = context;
        features = ((Aarch64Target) context.target()).features();
        operands = new Aarch64Operands(this, registers);
        addresses = new Aarch64Addresses(this, builder);
        comparisons = new Aarch64Comparisons(this, builder);
        lanes = new Aarch64Lanes(this, builder);
        atomics = new Aarch64Atomics(this, context, builder);
        extensions = new Aarch64Extensions(registers);
    }

    @Override
    public boolean select(Instruction instruction) {
        return apply(instruction)
                || (instruction.operation() == Operation.INTRINSIC && new Aarch64Lists(this).select());
    }

    @Override
    public Instruction targetEffect(Opcode row, long... sources) {
        if (root().operation() == Operation.INTRINSIC) {
            checkIntrinsic(row, sources);
        }
        boolean hasForms = TABLE.twin(row, SHIFTED) != null && Operand.isVirtual(sources[sources.length - 1]);
        return hasForms ? operands.emit(row, sources) : emit(row, sources);
    }

    /** Makes exactly this row. A constant zero becomes the zero register where the row has one. */
    Instruction emit(Opcode row, long... sources) {
        for (int index = 0; index < row.operands().size() && !row.has(Property.CALLS); index++) {
            if (isPlainZero(row, sources, index) && TABLE.kind(row, index).codec() == Aarch64Formats.GENERAL) {
                sources[index] = Operand.physical(Aarch64Registers.ZR);
            }
        }
        Instruction instruction = emitAsRoot(row, sources);
        extensions.notice(instruction);
        return instruction;
    }

    /** The rules for intrinsics take any types and immediates, and the row says which of them exist. */
    private void checkIntrinsic(Opcode row, long[] sources) {
        String name = root().symbol(0).name();
        for (String feature : TABLE.features(row)) {
            if (!features.has(feature.toLowerCase(Locale.ROOT))) {
                throw root().unsupported("'" + name + "' needs the feature " + feature.toLowerCase(Locale.ROOT));
            }
        }
        int count = row.operands().size();
        int shape = Aarch64Shapes.allowedBy(row) == 0 ? 0 : (int) function.immediateValue(sources[count - 1]);
        for (int index = 0; index < count; index++) {
            OperandKind kind = TABLE.kind(row, index);
            boolean fits = Operand.isVirtual(sources[index])
                    ? classOf(registers.type(Operand.register(sources[index]))) == kind.registerClass()
                    : Aarch64Immediates.field(kind, function.immediateValue(sources[index]), shape)
                            != Aarch64Immediates.UNFIT;
            if (!fits) {
                throw root().unsupported("'" + name + "' is not supported with these operands");
            }
        }
    }

    @Override
    public RegisterClass classOf(MachineType type) {
        return type.isFloat() || type.isVector() ? Aarch64Registers.SIMD : Aarch64Registers.GPR;
    }

    @Override
    public void cleanUp() {
        extensions.removeNeedless();
        if (!makesCalls && !function.frame().needs(Frame.Need.STACK_MAPS)) {
            return;
        }
        for (int register = 1; register < registers.limit(); register++) {
            if (registers.type(register).bytes() > Long.BYTES
                    && registers.isDefined(register)
                    && !registers.isLeaf(register)) {
                registers.constrain(register, Aarch64Registers.WHOLE);
            }
        }
    }

    /** Whether what an instruction computes can be computed again at the root, without moving it into a loop. */
    boolean runsAsOftenAsRoot(Instruction definition) {
        if (definition.isIn(root().block())) {
            return true;
        }
        if (!context.optimizes()) {
            return false;
        }
        Loops loops = Loops.of(function);
        return loops.loopOf(definition.block()) == loops.loopOf(root().block());
    }

    /** The root's result, as the low bits of a register of the same kind. */
    int lowBitsOf(int source) {
        return reinterpreted(source);
    }

    // Memory.

    void load(Opcode row) {
        addresses.emit(row, define(rootResult()), root());
    }

    void store(Opcode row, int value) {
        addresses.emit(row, use(value), root());
    }

    // Integers.

    /** Whether two additions of immediates are shorter than building a constant and adding that. */
    static boolean addsInTwoSteps(long value, MachineType type) {
        long low = Bits.zeroExtend(Math.abs(value), 12);
        return low != 0
                && Math.abs(value) != low
                && Aarch64Immediates.fitsLast(Aarch64Opcodes.ADDXh, Math.abs(value) - low)
                && Aarch64Constants.instructionCount(Bits.zeroExtend(value, type.bits())) > 1;
    }

    /** Whether a 64-bit value is the extension of a 32-bit one, or a constant that could be. */
    boolean extendsLanes(int value, Operation extension) {
        Instruction definition = registers.definition(value);
        if (!registers.isConstant(value)) {
            return definition.operation() == extension
                    && definition.type(1).scalarBits() * 2 == definition.type(0).scalarBits();
        }
        int half = registers.type(value).scalarBits() / 2;
        long constant = registers.constantValue(value);
        return extension == Operation.SIGN_EXTEND ? Bits.fitsSigned(constant, half) : Bits.fitsUnsigned(constant, half);
    }

    /** What {@link #extendsLanes} has found to be extended. */
    int narrowOf(int value) {
        MachineType type = registers.type(value);
        return registers.isConstant(value)
                ? builder.constant(type.withScalar(integer(type.scalarBits() / 2)), registers.constantValue(value))
                : registers.definition(value).register(1);
    }

    /** Whether the root is the only user of what an intrinsic of this name gives. */
    boolean isProduct(int value, String name) {
        Instruction definition = registers.definition(value);
        return definition.operation() == Operation.INTRINSIC
                && definition.symbol(0).name().equals(name)
                && definition.operandCount() == 4
                && definition.type(2).bytes() == Long.BYTES
                && definition.isIn(root().block())
                && registers.hasOneUse(value);
    }

    // Control.

    void call() {
        makesCalls = true;
        Instruction callee = root().source(0);
        boolean avoidsStub = root().attachment(CallSite.class).attributes().has("nonlazybind");
        if (avoidsStub && directCallee() != null && !callee.symbol(1).direct()) {
            replaceRoot(BLR, 1, root().operand(0));
        } else {
            transfer(BL, BLR);
        }
    }

    void jumpTable(int index, long label) {
        int table = target(ADDRESS, I64, label);
        replaceRoot(BR, 1, use(destinationIn(table, index, context.options().positionIndependent())));
    }
}
