package dev.lathe.translate;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.mir.MachineType;
import java.util.ArrayList;
import java.util.List;

/** The machine types of IR types. An aggregate is the list of its scalar and vector fields, in memory order. */
final class Types {

    /** One of the values that an aggregate consists of, and its distance in bytes from the start. */
    record Field(MachineType type, long offset) {}

    private final DataLayout layout;
    private final MachineType pointer;

    Types(DataLayout layout) {
        this.layout = layout;
        this.pointer = MachineType.pointer(0, layout.pointerBits(0));
    }

    /** A pointer of the default address space. */
    MachineType pointer() {
        return pointer;
    }

    /** The integer of a pointer's width, which sizes and lane indices have. */
    MachineType word() {
        return pointer.asInteger();
    }

    /** Whether a value of the type is one register, and not a list of any number of fields. */
    static boolean isSingle(IrType type) {
        return !(type instanceof StructType || type instanceof ArrayType || type instanceof MarkerType);
    }

    MachineType of(IrType type) {
        if (type instanceof IntegerType integer) {
            return MachineType.integer(integer.bits());
        } else if (type instanceof PointerType address) {
            int space = address.addressSpace();
            return space == 0 ? pointer : MachineType.pointer(space, layout.pointerBits(space));
        } else if (type instanceof FloatType format) {
            return MachineType.floating(format);
        } else if (type instanceof VectorType vector) {
            return of(vector.element()).withLanes(vector.lanes());
        }
        throw new UnsupportedInputException(null, "a value of this type cannot be held in registers");
    }

    List<Field> fieldsOf(IrType type) {
        if (isSingle(type)) {
            return List.of(new Field(of(type), 0));
        }

        List<Field> fields = new ArrayList<>();
        addFields(type, 0, fields);
        return fields;
    }

    private void addFields(IrType type, long offset, List<Field> fields) {
        if (isSingle(type)) {
            fields.add(new Field(of(type), offset));
        } else if (fieldCount(type) > 0) {

            for (int index = 0; index < IrTypes.memberCount(type); index++) {
                addFields(IrTypes.member(type, index), offset + memberOffset(type, index), fields);
            }
        }
    }

    /** Unlike {@link IrType#leafCount}, it gives an empty aggregate none. */
    static int fieldCount(IrType type) {
        if (type instanceof ArrayType array) {
            return array.length() == 0 ? 0 : (int) array.length() * fieldCount(array.element());
        } else if (type instanceof StructType struct) {
            return fieldsBefore(struct, struct.fields().size());
        }
        return type instanceof MarkerType ? 0 : 1;
    }

    /** How many of an aggregate's fields come before one of its members. */
    static int fieldsBefore(IrType aggregate, int member) {
        if (aggregate instanceof ArrayType array) {
            return member * fieldCount(array.element());
        }
        int count = 0;
        for (int index = 0; index < member; index++) {
            count += fieldCount(IrTypes.member(aggregate, index));
        }
        return count;
    }

    long memberOffset(IrType aggregate, int index) {
        return aggregate instanceof ArrayType array
                ? index * layout.allocationSize(array.element())
                : layout.fieldOffset((StructType) aggregate, index);
    }
}
