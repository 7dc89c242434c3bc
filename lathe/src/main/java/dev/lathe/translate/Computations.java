package dev.lathe.translate;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Flags;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.GpuTarget;
import java.util.Arrays;
import java.util.List;

/** Translates the instructions that only compute a value, which are also all that a constant expression can be. */
final class Computations {
    private final Translation translation;
    private final Builder builder;
    private final Types types;
    private final Values values;

    Computations(Translation translation, Values values) {
        this.translation = translation;
        this.values = values;
        builder = translation.builder;
        types = translation.types;
    }

    /** An instruction whose result is a scalar or a vector. */
    int compute(IrInstruction instruction) {
        int first = values.of(instruction, 0);
        int flags = instruction.flags();
        return switch (instruction.opcode()) {
            case GETELEMENTPTR -> address(instruction, first);
            case ICMP, FCMP ->
                builder.compare(
                        types.of(instruction.type()), instruction.predicate(), first, values.of(instruction, 1), flags);
            case SELECT ->
                builder.select(
                        first,
                        values.of(instruction, 1),
                        values.of(instruction, 2),
                        flags | Expectations.predictability(instruction));
            case FREEZE -> freeze(first);
            case FNEG -> builder.convert(Operation.FLOAT_NEGATE, builder.type(first), first, flags);
            case PTRTOINT, PTRTOADDR ->
                builder.resize(Operation.ZERO_EXTEND, types.of(instruction.type()), translation.asInteger(first));
            case INTTOPTR -> toPointer(types.of(instruction.type()), first);
            case ADDRSPACECAST -> changeAddressSpace(types.of(instruction.type()), first);
            case EXTRACTELEMENT -> translation.lanes.extract(first, translation.asWord(values.of(instruction, 1)));
            case INSERTELEMENT ->
                translation.lanes.insert(
                        first, values.of(instruction, 1), translation.asWord(values.of(instruction, 2)));
            case SHUFFLEVECTOR -> shuffle(instruction, first);
            default ->
                instruction.operandCount() == 1
                        ? builder.convert(operationOf(instruction.opcode()), types.of(instruction.type()), first, flags)
                        : builder.binary(operationOf(instruction.opcode()), first, values.of(instruction, 1), flags);
        };
    }

    static Operation operationOf(IrOpcode opcode) {
        return switch (opcode) {
            case ADD -> Operation.ADD;
            case SUB -> Operation.SUBTRACT;
            case MUL -> Operation.MULTIPLY;
            case UDIV -> Operation.UNSIGNED_DIVIDE;
            case SDIV -> Operation.SIGNED_DIVIDE;
            case UREM -> Operation.UNSIGNED_REMAINDER;
            case SREM -> Operation.SIGNED_REMAINDER;
            case SHL -> Operation.SHIFT_LEFT;
            case LSHR -> Operation.LOGICAL_SHIFT_RIGHT;
            case ASHR -> Operation.ARITHMETIC_SHIFT_RIGHT;
            case AND -> Operation.AND;
            case OR -> Operation.OR;
            case XOR -> Operation.XOR;
            case FADD -> Operation.FLOAT_ADD;
            case FSUB -> Operation.FLOAT_SUBTRACT;
            case FMUL -> Operation.FLOAT_MULTIPLY;
            case FDIV -> Operation.FLOAT_DIVIDE;
            case FREM -> Operation.FLOAT_REMAINDER;
            case TRUNC -> Operation.TRUNCATE;
            case ZEXT -> Operation.ZERO_EXTEND;
            case SEXT -> Operation.SIGN_EXTEND;
            case FPTRUNC -> Operation.FLOAT_TRUNCATE;
            case FPEXT -> Operation.FLOAT_EXTEND;
            case FPTOUI -> Operation.FLOAT_TO_UNSIGNED;
            case FPTOSI -> Operation.FLOAT_TO_SIGNED;
            case UITOFP -> Operation.UNSIGNED_TO_FLOAT;
            case SITOFP -> Operation.SIGNED_TO_FLOAT;
            case BITCAST -> Operation.BITCAST;
            default -> throw new IllegalArgumentException(opcode + " is no single operation");
        };
    }

    private int freeze(int value) {
        if (!translation.registers.isLeaf(value)) {
            return builder.unary(Operation.FREEZE, value);
        }
        boolean undefined = translation.registers.definition(value).operation() == Operation.UNDEFINED;
        return undefined ? builder.constant(builder.type(value), 0) : value;
    }

    private int toPointer(MachineType type, int integer) {
        return builder.bitcast(type, builder.resize(Operation.ZERO_EXTEND, type.asInteger(), integer));
    }

    private int changeAddressSpace(MachineType type, int pointer) {
        if (translation.target instanceof GpuTarget) {
            return builder.convert(Operation.ADDRESS_SPACE_CAST, type, pointer);
        }
        if (type.scalarBits() != builder.type(pointer).scalarBits()) {
            throw new UnsupportedInputException(null, "'addrspacecast' between pointers of two sizes is not supported");
        }
        return builder.bitcast(type, pointer);
    }

    private int shuffle(IrInstruction instruction, int first) {
        List<Integer> mask = instruction.indices();
        int[] lanes = new int[mask.size()];
        boolean onlyFirstLane = true;
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = mask.get(lane);
            onlyFirstLane &= lanes[lane] <= 0;
        }
        // This is how IR spells a splat.
        Instruction source = translation.registers.definition(first);
        if (onlyFirstLane
                && source.operation() == Operation.INSERT_LANE
                && translation.registers.isConstant(source.register(3), 0)) {
            return translation.lanes.spread(source.register(2), types.of(instruction.type()));
        }
        return translation.lanes.shuffle(first, values.of(instruction, 1), lanes);
    }

    /** Adds the variable terms in order and then all the constants at once, which leaves them to an address mode. */
    private int address(IrInstruction instruction, int base) {
        MachineType type = types.of(instruction.type());
        DataLayout layout = translation.layout;
        IrType indexed = instruction.indexedType();
        int address = translation.lanes.spread(base, type);
        int pending = NO_REGISTER;
        int terms = 0;
        long constant = 0;
        for (int index = 1; index < instruction.operandCount(); index++) {
            Value operand = instruction.operand(index);
            if (index > 1 && indexed instanceof StructType struct) {
                int field = operand instanceof Constant.Scalar scalar ? (int) scalar.bits() : fieldNumber(operand);
                constant += layout.fieldOffset(struct, field);
                indexed = struct.fields().get(field);
                continue;
            }
            if (index > 1) {
                indexed = indexed instanceof ArrayType array ? array.element() : indexed.scalar();
            }
            if (operand instanceof Constant.Scalar scalar) {
                constant += scalar.bits() == 0 ? 0 : scalar.bits() * layout.allocationSize(indexed);
                continue;
            }
            int term = scaled(values.of(operand), layout.allocationSize(indexed), type, instruction.flags());
            if (translation.registers.isConstant(term)) {
                constant += translation.registers.constantValue(term);
            } else {
                address = terms++ == 0 ? address : builder.binary(Operation.POINTER_ADD, address, pending);
                pending = term;
            }
        }
        // The promises hold for the steps in their own order, so only for a single step here.
        int flags = terms + (constant == 0 ? 0 : 1) == 1 ? instruction.flags() : 0;
        if (terms > 0) {
            address = builder.binary(Operation.POINTER_ADD, address, pending, flags);
        }
        return constant == 0
                ? address
                : builder.binary(Operation.POINTER_ADD, address, builder.constant(type.asInteger(), constant), flags);
    }

    private int fieldNumber(Value splat) {
        return (int) translation.registers.constantValue(values.of(splat));
    }

    private int scaled(int index, long size, MachineType pointer, int flags) {
        MachineType type = builder.type(index).withScalar(pointer.scalar().asInteger());
        int wide = builder.resize(Operation.SIGN_EXTEND, type, index);
        int wraps = (flags & Flags.NO_UNSIGNED_WRAP)
                | ((flags & (Flags.IN_BOUNDS | Flags.NO_SIGNED_WRAP)) != 0 ? Flags.NO_SIGNED_WRAP : 0);
        int product = Bits.isPowerOfTwo(size)
                ? builder.binary(Operation.SHIFT_LEFT, wide, builder.constant(type, Bits.ceilingLog2(size)), wraps)
                : builder.binary(Operation.MULTIPLY, wide, builder.constant(type, size), wraps);
        return translation.lanes.spread(product, pointer);
    }

    /** A {@code select} or a {@code freeze} of an aggregate. */
    int[] computeFields(IrInstruction instruction) {
        boolean selects = instruction.opcode() == IrOpcode.SELECT;
        int[] fields = values.fieldsOf(instruction.operand(selects ? 1 : 0)).clone();
        int[] others = selects ? values.fieldsOf(instruction.operand(2)) : fields;
        for (int index = 0; index < fields.length; index++) {
            fields[index] = selects
                    ? builder.select(values.of(instruction, 0), fields[index], others[index])
                    : freeze(fields[index]);
        }
        return fields;
    }

    void extractValue(IrInstruction instruction) {
        Value aggregate = instruction.operand(0);
        int address = values.addressInMemory(aggregate);
        if (address != NO_REGISTER) {
            int member = builder.offset(address, memberOffset(instruction));
            if (Types.fieldCount(instruction.type()) > MemoryInstructions.MOST_FIELDS_COPIED_SINGLY) {
                values.set(instruction, member);
            } else {
                values.setFields(instruction, values.load(instruction.type(), member, MemoryAccess.of(1, 1)));
            }
            return;
        }
        int[] fields = values.fieldsOf(aggregate);
        int first = firstField(instruction);
        values.setFields(instruction, Arrays.copyOfRange(fields, first, first + Types.fieldCount(instruction.type())));
    }

    void insertValue(IrInstruction instruction) {
        int[] fields = values.fieldsOf(instruction.operand(0)).clone();
        int[] inserted = values.fieldsOf(instruction.operand(1));
        System.arraycopy(inserted, 0, fields, firstField(instruction), inserted.length);
        values.setFields(instruction, fields);
    }

    private int firstField(IrInstruction instruction) {
        IrType type = instruction.operand(0).type();
        int first = 0;
        for (int member : instruction.indices()) {
            first += Types.fieldsBefore(type, member);
            type = IrTypes.member(type, member);
        }
        return first;
    }

    private long memberOffset(IrInstruction instruction) {
        IrType type = instruction.operand(0).type();
        long offset = 0;
        for (int member : instruction.indices()) {
            offset += types.memberOffset(type, member);
            type = IrTypes.member(type, member);
        }
        return offset;
    }
}
