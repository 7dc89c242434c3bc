package dev.lathe.translate;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Value;
import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.support.IntList;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The registers that hold the values of one walk of a body.
 *
 * <p>A large aggregate that was loaded stays in memory, as a copy that nothing else writes. Its fields are only loaded
 * where they are needed.
 */
final class Values {
    private final Translation translation;
    private final Builder builder;
    private final Types types;
    private final Computations computations;
    /** For a scalar or a vector, its register. For an aggregate in memory, its address. */
    private final int[] registers;

    private int @Nullable [] @Nullable [] fields;

    Values(Translation translation, int valueCount) {
        this.translation = translation;
        builder = translation.builder;
        types = translation.types;
        computations = new Computations(translation, this);
        registers = new int[valueCount];
    }

    Computations computations() {
        return computations;
    }

    void set(LocalValue value, int register) {
        registers[value.id()] = register;
    }

    /** Sets a value of any type. The array must not change afterwards. */
    void setFields(LocalValue value, int[] parts) {
        if (Types.isSingle(value.type())) {
            set(value, parts[0]);
        } else if (value.type() != MarkerType.VOID) {
            if (fields == null) {
                fields = new int[registers.length][];
            }
            fields[value.id()] = parts;
        }
    }

    /** Where an aggregate lies, if it stays in memory; otherwise {@link Operand#NO_REGISTER}. */
    int addressInMemory(Value aggregate) {
        return aggregate instanceof LocalValue local ? registers[local.id()] : NO_REGISTER;
    }

    /** The register of a scalar or a vector. A constant may take instructions, which go where the builder is. */
    int of(Value value) {
        if (value instanceof LocalValue local) {
            return registers[local.id()];
        } else if (value instanceof Constant.Scalar scalar) {
            BigInteger wide = scalar.wide();
            MachineType type = types.of(scalar.type());
            return wide == null ? builder.constant(type, scalar.bits()) : builder.constant(type, wide);
        } else if (value instanceof Global global) {
            return translation.references.addressOf(global);
        }
        return ofRareConstant(value);
    }

    int of(IrInstruction instruction, int operand) {
        return of(instruction.operand(operand));
    }

    private int ofRareConstant(Value value) {
        MachineType type = types.of(value.type());
        if (value instanceof Constant.Zero) {
            return builder.constant(type, 0);
        } else if (value instanceof Constant.Undefined) {
            return builder.undefined(type);
        } else if (value instanceof Constant.Expression expression) {
            return computations.compute(expression.instruction());
        } else if (value instanceof Constant.Splat splat) {
            return translation.lanes.spread(of(splat.element()), type);
        } else if (value instanceof Constant.Aggregate vector) {
            return vector(type, vector.elements());
        } else if (value instanceof Constant.BlockAddress address) {
            return translation.references.addressOf(address);
        }
        throw new InvalidInputException(null, "inline assembly and metadata cannot be used as values");
    }

    private int vector(MachineType type, List<Constant> elements) {
        int[] lanes = new int[elements.size()];
        boolean allNumbers = type.scalarBits() <= Long.SIZE;
        long filler = 0;
        for (int lane = lanes.length - 1; lane >= 0; lane--) {
            lanes[lane] = of(elements.get(lane));
            if (translation.registers.isConstant(lanes[lane])) {
                filler = translation.registers.constantValue(lanes[lane]);
            } else {
                allNumbers &= elements.get(lane) instanceof Constant.Undefined;
            }
        }
        if (!allNumbers) {
            return translation.lanes.join(lanes);
        }
        // An undefined lane copies a defined one, so that a splat with holes is still a splat.
        long[] bits = new long[lanes.length];
        for (int lane = 0; lane < lanes.length; lane++) {
            boolean defined = translation.registers.isConstant(lanes[lane]);
            bits[lane] = defined ? translation.registers.constantValue(lanes[lane]) : filler;
        }
        return builder.vectorConstant(type, bits);
    }

    /** The registers of a value of any type. The caller must not change the array. */
    int[] fieldsOf(Value value) {
        if (Types.isSingle(value.type())) {
            return new int[] {of(value)};
        }
        if (value instanceof LocalValue local) {
            int[] known = fields == null ? null : fields[local.id()];
            return known != null ? known : load(value.type(), registers[local.id()], MemoryAccess.of(1, 1));
        }
        IntList parts = new IntList();
        addFields(value, parts);
        return parts.toArray();
    }

    private void addFields(Value constant, IntList parts) {
        if (Types.isSingle(constant.type())) {
            parts.add(of(constant));
        } else if (constant instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                addFields(element, parts);
            }
        } else if (constant instanceof Constant.Bytes bytes) {
            for (int index = 0; index < bytes.bytes().length(); index++) {
                parts.add(builder.constant(MachineType.I8, bytes.bytes().charAt(index)));
            }
        } else {
            boolean undefined = constant instanceof Constant.Undefined;
            for (Types.Field field : types.fieldsOf(constant.type())) {
                parts.add(undefined ? builder.undefined(field.type()) : builder.constant(field.type(), 0));
            }
        }
    }

    /** Loads each field of a type, with the properties of {@code access}. */
    int[] load(IrType type, int address, MemoryAccess access) {
        List<Types.Field> layout = types.fieldsOf(type);
        int[] parts = new int[layout.size()];
        for (int index = 0; index < parts.length; index++) {
            Types.Field field = layout.get(index);
            parts[index] = builder.load(
                    field.type(),
                    builder.offset(address, field.offset()),
                    access.part(field.offset(), field.type().bytes()));
        }
        return parts;
    }

    /** The registers of {@code count} operands in a row, of any types. */
    int[] fieldsOf(IrInstruction instruction, int first, int count) {
        IntList parts = new IntList(count);
        for (int index = first; index < first + count; index++) {
            Value operand = instruction.operand(index);
            if (Types.isSingle(operand.type())) {
                parts.add(of(operand));
            } else {
                for (int field : fieldsOf(operand)) {
                    parts.add(field);
                }
            }
        }
        return parts.toArray();
    }
}
