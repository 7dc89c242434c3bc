package dev.lathe.ir.bitcode;

import dev.lathe.ir.Argument;
import dev.lathe.ir.ForwardValues;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the operands of instructions from the current record. A value is named by its distance from the next one. */
final class BodyOperands {
    final BitcodeTables tables;
    final BitcodeRecord record;
    final ValueTable values;
    final MetadataTable metadata;
    final List<IrBlock> blocks = new ArrayList<>();
    final ForwardValues forward = new ForwardValues();

    private final Map<Long, Argument> standIns = new HashMap<>();

    BodyOperands(BitcodeTables tables, BitcodeRecord record, MetadataTable metadata) {
        this.tables = tables;
        this.record = record;
        this.values = new ValueTable(tables.values);
        this.metadata = metadata;
    }

    IrType type() {
        return tables.nextType(record);
    }

    IrBlock block() {
        return record.nextOf(blocks, "block");
    }

    /** The distance is an unsigned 32-bit number, which wraps around for a later value. */
    private long absolute(long distance) {
        return Integer.toUnsignedLong(values.size() - (int) distance);
    }

    /** A value whose type follows it only if the value is a later one. */
    Value typed() {
        return typed(record.next());
    }

    Value typed(long distance) {
        long number = absolute(distance);
        return number < values.size() ? values.get(number) : numbered(number, type());
    }

    Value of(IrType type) {
        long number = absolute(record.next());
        return type == MarkerType.METADATA ? metadata.get(number) : numbered(number, type);
    }

    Value incoming(IrType type) {
        return numbered(values.size() - record.nextSigned(), type);
    }

    Value numbered(long number, IrType type) {
        Value value = number < values.size() ? values.get(number) : standIn(number, type);
        if (!IrTypes.areEqual(value.type(), type)) {
            throw BitCursor.malformed("an operand has type '" + value.type() + "', not '" + type + "'");
        }
        return value;
    }

    private Value standIn(long number, IrType type) {
        Argument standIn = standIns.get(number);
        if (standIn == null) {
            standIn = forward.newStandIn(type);
            standIns.put(number, standIn);
        }
        forward.noteUse();
        return standIn;
    }

    void define(LocalValue value) {
        Argument standIn = standIns.isEmpty() ? null : standIns.remove((long) values.size());
        if (standIn != null) {
            forward.define(standIn, value);
        }
        values.add(value);
    }

    void close() {
        if (forward.firstUndefined() >= 0) {
            throw BitCursor.malformed("a value is used but never defined");
        }
        forward.replaceAll();
    }
}
