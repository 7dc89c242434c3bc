package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Frame;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.object.Symbol;
import dev.lathe.target.GpuTarget;
import java.util.Arrays;

/** One call of an intrinsic: it hands the call to its family, and gives that its arguments. */
final class IntrinsicCall {
    final BodyTranslator walk;
    final Translation translation;
    final Builder builder;
    final IrInstruction instruction;
    final Intrinsic intrinsic;

    private final IrFunction declaration;
    private final Detail.Call detail;

    IntrinsicCall(BodyTranslator walk, IrInstruction instruction, IrFunction declaration) {
        this.walk = walk;
        this.instruction = instruction;
        this.declaration = declaration;
        translation = walk.translation;
        builder = translation.builder;
        intrinsic = translation.module.intrinsic(declaration);
        detail = instruction.callDetail();
    }

    void translate() {

        if (intrinsic.family() != Intrinsic.Family.IGNORED) {
            Calls.refuseBundles(detail);
        }
        switch (intrinsic.family()) {
            case PLAIN -> plain();
            case IGNORED -> {}
            case IDENTITY -> setResults(walk.values.fieldsOf(operand(0)));
            case INTEGER -> setResult(new IntegerIntrinsics(this).translate());
            case FLOAT -> new FloatIntrinsics(this).translate();
            case VECTOR -> new VectorIntrinsics(this).translate();
            case MASKED -> new MaskedMemory(this).translate();
            case PREDICATED -> new PredicatedIntrinsics(this).translate();
            case MEMORY -> new MemoryIntrinsics(this).translate();
            case MISCELLANEOUS -> miscellaneous();
            case MACHINE -> {
                if (Calls.returnsTwice(instruction)) {
                    translation.function.frame().require(Frame.Need.RETURNS_TWICE);
                }
                leaveToTarget("llvm." + name(), InstructionFlags.PINNED);
            }
            case FOREIGN -> leaveToTarget(declaration.name(), isPure() ? 0 : InstructionFlags.PINNED);
        }
    }

    private void plain() {
        int[] arguments = arguments();
        if (arguments.length > 0 && Types.isSingle(instruction.type())) {
            setResult(apply(intrinsic.operation(), type(), arguments));
            return;
        }
        int[] results = translation.newRegisters(instruction.type());
        if (results.length == 2 && intrinsic.operation().opcode().has(Property.COMMUTES) && isConstant(arguments[0])) {
            arguments = new int[] {arguments[1], arguments[0]};
        }
        long[] operands = Translation.callOperands(Operand.NONE, results, arguments);
        builder.emit(intrinsic.operation(), Arrays.copyOfRange(operands, 1, operands.length));
        setResults(results);
    }

    private void miscellaneous() {
        switch (name()) {
            case "is.constant" ->
                setResult(
                        builder.truth(MachineType.I1, Types.isSingle(operand(0).type()) && isNumber(argument(0))));
            case "allow.ubsan.check", "allow.runtime.check", "experimental.widenable.condition" ->
                setResult(builder.truth(MachineType.I1, true));
            case "invariant.start", "get.dynamic.area.offset" ->
                setResults(walk.values.fieldsOf(new Constant.Zero(instruction.type())));
            case "eh.typeid.for" -> setResult(builder.constant(type(), Unwinding.typeId(translation, operand(0))));
            case "trap", "debugtrap", "ubsantrap" -> trap();
            default -> namedRegister();
        }
    }

    /** {@code -ftrap-function} names a routine that is called instead. */
    private void trap() {
        String routine = detail.signature().attributes().value("trap-func-name");
        if (routine.isEmpty()) {
            builder.emit(intrinsic.operation());
        } else {
            translation.callRuntime(Symbol.external(routine), arguments());
        }
    }

    private boolean isNumber(int register) {
        Operation operation = translation.registers.definition(register).operation();
        return operation == Operation.CONSTANT
                || operation == Operation.WIDE_CONSTANT
                || operation == Operation.VECTOR_CONSTANT;
    }

    /** The register's name follows the other operands, as a symbol. */
    private void namedRegister() {
        int[] results = translation.newRegisters(instruction.type());
        int[] arguments = walk.values.fieldsOf(instruction, 2, argumentCount() - 1);
        translation
                .targetIntrinsic("llvm." + name(), InstructionFlags.PINNED, results, arguments)
                .addOperand(translation.function.symbol(Symbol.external(text(0))));
        setResults(results);
    }

    private boolean isPure() {
        if (translation.target instanceof GpuTarget gpu) {
            return gpu.isPure(declaration.name());
        }
        return declaration.signature().attributes().value("memory").equals("none");
    }

    private void leaveToTarget(String name, int flags) {
        for (int index = 0; index < argumentCount(); index++) {
            if (operand(index).type() instanceof MarkerType) {
                throw Intrinsic.unsupported(declaration);
            }
        }
        int[] results = translation.newRegisters(instruction.type());
        translation.targetIntrinsic(name, flags, results, arguments());
        setResults(results);
    }

    String name() {
        return intrinsic.name();
    }

    /** The type of a result that is no aggregate. */
    MachineType type() {
        return translation.types.of(instruction.type());
    }

    int flags() {
        return instruction.flags() | (intrinsic.strict() ? InstructionFlags.PINNED : 0);
    }

    /** An operation with the call's flags. A strict one is never folded, since it may raise an exception. */
    int apply(Operation operation, MachineType type, int... sources) {
        if (intrinsic.strict() || sources.length > 2) {
            return builder.value(operation, type, flags(), Translation.uses(sources));
        }
        return sources.length == 1
                ? builder.convert(operation, type, sources[0], flags())
                : builder.binary(operation, sources[0], sources[1], flags());
    }

    int argumentCount() {
        return detail.argumentCount() - (intrinsic.form() == Intrinsic.Form.PREDICATED ? 2 : 0);
    }

    Value operand(int index) {
        return instruction.operand(1 + index);
    }

    int argument(int index) {
        return walk.values.of(operand(index));
    }

    /** All but the metadata at the end. */
    int[] arguments() {
        int count = argumentCount();
        while (count > 0 && operand(count - 1) instanceof Metadata) {
            count--;
        }
        return walk.values.fieldsOf(instruction, 1, count);
    }

    boolean isConstant(int register) {
        return translation.registers.isConstant(register);
    }

    /** An argument that must be a constant, sign-extended. */
    long immediate(int index) {
        if (operand(index) instanceof Constant.Scalar scalar) {
            return scalar.bits();
        }
        throw invalid("needs a constant as argument " + (index + 1));
    }

    /** An argument that must be a constant within bounds, both of which it may reach. */
    int immediate(int index, long least, long most) {
        long value = immediate(index);
        require(value >= least && value <= most, "has argument " + (index + 1) + " out of range");
        return (int) value;
    }

    boolean isSet(int index) {
        return immediate(index) != 0;
    }

    /** An argument that must be a metadata string, or a node that holds one. */
    String text(int index) {
        Value value = operand(index);
        if (value instanceof Metadata.Node node && node.operands().size() == 1) {
            value = node.operands().getFirst();
        }
        if (value instanceof Metadata.Text text) {
            return text.text();
        }
        throw invalid("needs a string as argument " + (index + 1));
    }

    /** An argument that must be a string which spells a comparison of floats, or one of integers. */
    Predicate predicate(int index, boolean ofFloats) {
        for (Predicate predicate : Predicate.values()) {
            if (predicate.isFloat() == ofFloats && predicate.spelling().equals(text(index))) {
                return predicate;
            }
        }
        throw invalid("has an unknown predicate");
    }

    /** What a pointer argument's {@code align} attribute says, or 1. */
    long alignment(int index) {
        return alignmentIn(detail.signature().parameterAttributes().get(index));
    }

    static long alignmentIn(Attributes attributes) {
        String stated = attributes.value("align");
        return stated.isEmpty() ? 1 : Long.parseLong(stated);
    }

    MemoryAccess access(int address, int size, long alignment, boolean isVolatile, Ordering ordering) {
        return new MemoryAccess(size, alignment, builder.type(address).addressSpace(), isVolatile, ordering, "", false);
    }

    void setResult(int register) {
        walk.values.set(instruction, register);
    }

    void setResults(int... registers) {
        walk.values.setFields(instruction, registers);
    }

    void require(boolean condition, String complaint) {
        if (!condition) {
            throw invalid(complaint);
        }
    }

    InvalidInputException invalid(String complaint) {
        return new InvalidInputException(null, "the intrinsic '" + declaration.name() + "' " + complaint);
    }
}
