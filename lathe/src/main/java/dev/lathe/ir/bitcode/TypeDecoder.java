package dev.lathe.ir.bitcode;

import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.OpaqueType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import java.util.ArrayList;
import java.util.List;

/** Decodes the table of types. */
final class TypeDecoder {
    private static final int ENTRY_COUNT = 1;
    private static final int VOID = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int LABEL = 5;
    private static final int OPAQUE = 6;
    private static final int INTEGER = 7;
    private static final int TYPED_POINTER = 8;
    private static final int HALF = 10;
    private static final int ARRAY = 11;
    private static final int VECTOR = 12;
    private static final int X86_FP80 = 13;
    private static final int FP128 = 14;
    private static final int PPC_FP128 = 15;
    private static final int METADATA = 16;
    private static final int X86_MMX = 17;
    private static final int LITERAL_STRUCT = 18;
    private static final int NAME = 19;
    private static final int NAMED_STRUCT = 20;
    private static final int FUNCTION = 21;
    private static final int TOKEN = 22;
    private static final int BFLOAT = 23;
    private static final int X86_AMX = 24;
    private static final int POINTER = 25;
    private static final int TARGET_EXTENSION = 26;

    private final BitcodeTables tables;
    private final BitstreamBlock block;
    private final BitcodeRecord record;
    private String pendingName = "";
    private int unnamedCount;

    TypeDecoder(BitcodeTables tables, BitstreamBlock.Extent extent) {
        this.tables = tables;
        this.block = tables.open(extent);
        this.record = block.record;
    }

    void decode() {
        while (block.nextRecord()) {
            if (record.code == NAME) {
                pendingName = record.restAsString();
            } else if (record.code != ENTRY_COUNT) {
                tables.types.add(decodeType());
            }
        }
    }

    private IrType decodeType() {
        return switch (record.code) {
            case VOID -> MarkerType.VOID;
            case LABEL -> MarkerType.LABEL;
            case METADATA -> MarkerType.METADATA;
            case TOKEN -> MarkerType.TOKEN;
            case HALF -> FloatType.HALF;
            case BFLOAT -> FloatType.BFLOAT;
            case FLOAT -> FloatType.FLOAT;
            case DOUBLE -> FloatType.DOUBLE;
            case X86_FP80 -> FloatType.X86_FP80;
            case FP128 -> FloatType.FP128;
            case X86_MMX -> new VectorType(IntegerType.I64, 1);
            case INTEGER -> IrTypes.integer(record.next());
            case POINTER -> IrTypes.pointer(record.next());
            case TYPED_POINTER -> {
                record.next();
                yield IrTypes.pointer(record.nextOrZero());
            }
            case ARRAY, VECTOR -> decodeSequence();
            case OPAQUE -> new OpaqueType(takeName());
            case LITERAL_STRUCT, NAMED_STRUCT -> {
                boolean packed = record.next() != 0;
                yield IrTypes.struct(record.code == NAMED_STRUCT ? takeName() : null, restAsTypes(), packed);
            }
            case FUNCTION -> {
                boolean variadic = record.next() != 0;
                yield IrTypes.function(tables.nextType(record), restAsTypes(), variadic);
            }
            case PPC_FP128 -> throw BitcodeTables.unsupported("the type ppc_fp128");
            case X86_AMX -> throw BitcodeTables.unsupported("the type x86_amx");
            case TARGET_EXTENSION -> throw BitcodeTables.unsupported("target extension types");
            default -> throw BitcodeTables.unsupported("the type of code " + record.code);
        };
    }

    private IrType decodeSequence() {
        long length = record.next();
        IrType element = tables.nextType(record);
        if (record.code == ARRAY) {
            return IrTypes.array(element, length);
        } else if (record.nextOrZero() != 0) {
            throw BitcodeTables.unsupported("scalable vectors");
        }
        return IrTypes.vector(element, length);
    }

    private String takeName() {
        String name = pendingName.isEmpty() ? Integer.toString(unnamedCount++) : pendingName;
        pendingName = "";
        return name;
    }

    private List<IrType> restAsTypes() {
        List<IrType> types = new ArrayList<>(record.remaining());
        while (record.hasMore()) {
            types.add(tables.nextType(record));
        }
        return types;
    }
}
