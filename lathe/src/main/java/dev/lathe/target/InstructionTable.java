package dev.lathe.target;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operand.Constraint;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.support.Bits;
import dev.lathe.support.FixedList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a target's description, as the generator packs them. {@code docs/instruction-tables.md} explains what
 * they hold.
 *
 * <p>A row stays packed until it is asked for, since a compilation looks at few of them. Rows with equal operands share one signature.
 */
public final class InstructionTable {
    private static final int SIGNATURE = 0;
    private static final int PROPERTIES = 1;
    private static final int LATENCY = 2;
    private static final int TRAITS = 3;
    private static final int TWINS = 4;
    private static final int FEATURES = 5;
    private static final int PLACEMENTS = 6;
    private static final int ENCODING = 7;
    private static final int NAME = 11;
    private static final int ROW_LENGTH = 13;

    /** An operand in a signature is its name, its kind, the kind that it is part of, its role and a fixed register. */
    private static final int OPERAND_LENGTH = 5;

    private static final Constraint[] CONSTRAINTS = Constraint.values();

    private record Operands(List<OperandDescriptor> descriptors, FixedList<OperandKind> kinds, int addressIndex) {}

    /** What is asked for each instruction that is selected or encoded, and so is not read from the strings each time. */
    private static final class Row {
        final Opcode opcode;
        final Operands operands;
        final long encoding;
        final int traits;

        /** Pairs of a relation and a row. */
        final char[] twins;

        /** For each field: its operand, the lowest bit and the number of bits that it takes, and where they go. */
        final char[] placements;

        Row(Opcode opcode, Operands operands, long encoding, int traits, char[] twins, char[] placements) {
            this.opcode = opcode;
            this.operands = operands;
            this.encoding = encoding;
            this.traits = traits;
            this.twins = twins;
            this.placements = placements;
        }
    }

    private final OperandKind[] kinds;
    private final int[] propertySets;
    private final String[] words;
    private final String names;
    private final String rows;
    private final String lists;
    /** Where each signature starts in the lists. */
    private final String signatureStarts;

    // These two are filled on demand. What they hold is immutable, so reading them needs no lock.
    private final @Nullable Operands[] signatures;
    private final @Nullable Row[] unpacked;
    private volatile @Nullable Map<String, Opcode> byName;

    /** Only generated code calls this. */
    public InstructionTable(
            OperandKind[] kinds,
            int[] propertySets,
            String words,
            String signatureStarts,
            String names,
            String rows,
            String lists) {
        this.kinds = kinds;
        this.propertySets = propertySets;
        this.words = words.split(" ", -1);
        this.signatureStarts = signatureStarts;
        this.names = names;
        this.rows = rows;
        this.lists = lists;
        signatures = new Operands[signatureStarts.length()];
        unpacked = new Row[rows.length() / ROW_LENGTH];
    }

    private Row row(int id) {
        Row row = unpacked[id];
        return row != null ? row : unpackOnce(id);
    }

    private synchronized Row unpackOnce(int id) {
        Row row = unpacked[id];
        if (row == null) {
            row = unpackRow(id);
            unpacked[id] = row;
        }
        return row;
    }

    private Row unpackRow(int id) {
        int nameStart = column(id, NAME) | column(id, NAME + 1) << Character.SIZE;
        String name = names.substring(nameStart, names.indexOf(' ', nameStart));
        Operands operands = signature(column(id, SIGNATURE));
        Opcode opcode =
                new Opcode(id, name, propertySets[column(id, PROPERTIES)], operands.descriptors, column(id, LATENCY));
        long encoding = 0;
        for (int part = 0; part < Long.SIZE / Character.SIZE; part++) {
            encoding |= (long) column(id, ENCODING + part) << (part * Character.SIZE);
        }
        return new Row(opcode, operands, encoding, column(id, TRAITS), list(id, TWINS), list(id, PLACEMENTS));
    }

    private int column(int id, int column) {
        return rows.charAt(id * ROW_LENGTH + column);
    }

    /** A column that says where a list starts. Its length comes first there. */
    private char[] list(int id, int column) {
        int start = column(id, column) + 1;
        char[] list = new char[lists.charAt(start - 1)];
        lists.getChars(start, start + list.length, list, 0);
        return list;
    }

    private Operands signature(int number) {
        Operands signature = signatures[number];
        if (signature == null) {
            signature = unpackSignature(signatureStarts.charAt(number));
            signatures[number] = signature;
        }
        return signature;
    }

    private Operands unpackSignature(int start) {
        int count = lists.charAt(start) / OPERAND_LENGTH;
        OperandDescriptor[] descriptors = new OperandDescriptor[count];
        OperandKind[] wholes = new OperandKind[count];
        int addressIndex = -1;
        for (int index = 0; index < count; index++) {
            int entry = start + 1 + index * OPERAND_LENGTH;
            OperandKind kind = kinds[lists.charAt(entry + 1)];
            wholes[index] = kinds[lists.charAt(entry + 2)];
            long role = kind.registerClass() == null
                    ? Operand.NONE
                    : role(lists.charAt(entry + 3), lists.charAt(entry + 4));
            descriptors[index] =
                    new OperandDescriptor(words[lists.charAt(entry)], kind.registerClass(), role, kind.bits());
            if (addressIndex < 0 && wholes[index].isCompound()) {
                addressIndex = index;
            }
        }
        return new Operands(List.of(descriptors), FixedList.of(wholes), addressIndex);
    }

    private static long role(int code, int fixedRegister) {
        long role = Operand.constrained(Operand.use(Operand.NO_REGISTER), CONSTRAINTS[code >> 2]);
        if (fixedRegister != Operand.NO_REGISTER) {
            role = Operand.fixed(role, fixedRegister);
        }
        if ((code & 2) != 0) {
            return Operand.asEarlyClobber(role);
        }
        return (code & 1) != 0 ? Operand.asDefinition(role) : role;
    }

    public int size() {
        return unpacked.length;
    }

    public Opcode opcode(int id) {
        return row(id).opcode;
    }

    public @Nullable Opcode named(String name) {
        Map<String, Opcode> index = byName;
        if (index == null) {
            index = new HashMap<>();
            for (int id = 0; id < size(); id++) {
                index.put(opcode(id).name(), opcode(id));
            }
            byName = index;
        }
        return index.get(name);
    }

    /** Whether the opcode, which may be generic, has any of the given traits. */
    public boolean has(Opcode opcode, int traits) {
        return opcode.id() >= 0 && (row(opcode.id()).traits & traits) != 0;
    }

    /** The names of the features that a processor needs to run the instruction. */
    public List<String> features(Opcode opcode) {
        char[] features = list(opcode.id(), FEATURES);
        String[] names = new String[features.length];
        for (int index = 0; index < names.length; index++) {
            names[index] = words[features[index]];
        }
        return List.of(names);
    }

    /** The kind of an operand; for each part of a compound operand, the kind of the whole. */
    public OperandKind kind(Opcode opcode, int index) {
        return row(opcode.id()).operands.kinds.get(index);
    }

    /** The opcode that takes the same operands under one of the target's {@code twin} relations, if there is one. */
    public @Nullable Opcode twin(Opcode opcode, int relation) {
        if (opcode.id() < 0) {
            return null;
        }
        char[] twins = row(opcode.id()).twins;
        for (int entry = 0; entry < twins.length; entry += 2) {
            if (twins[entry] == relation) {
                return opcode(twins[entry + 1]);
            }
        }
        return null;
    }

    /**
     * The opcode that has memory in place of a register operand, if there is one. It takes the other operands in the
     * same order, and the address at its {@link #addressIndex}. If the operand is tied, the twin updates the memory in
     * place, and both operands of the pair go.
     */
    public @Nullable Opcode memoryTwin(Opcode opcode, int index) {
        return opcode.id() >= 0 && index < opcode.operands().size() ? twin(opcode, index) : null;
    }

    /** Where the first compound operand starts; -1 if there is none, or the opcode is generic. */
    public int addressIndex(Opcode opcode) {
        return opcode.id() < 0 ? -1 : row(opcode.id()).operands.addressIndex;
    }

    /** How many bytes the instruction accesses at its address. */
    public int accessBytes(Opcode opcode) {
        return kind(opcode, addressIndex(opcode)).bits() / Byte.SIZE;
    }

    /** The alignment that its address must have, in bytes. */
    public int accessAlignment(Opcode opcode) {
        return kind(opcode, addressIndex(opcode)).alignment();
    }

    /** The fields of the row's format that are the same in every instruction; zero for a pseudo-instruction. */
    public long encoding(Opcode opcode) {
        return row(opcode.id()).encoding;
    }

    /** The bits that an operand adds to the {@link #encoding}, given the value that its codec yields. */
    public long place(Opcode opcode, int index, long value) {
        char[] fields = row(opcode.id()).placements;
        long bits = 0;
        for (int entry = 0; entry < fields.length; entry += 4) {
            if (fields[entry] == index) {
                bits |= (value >> fields[entry + 1] & Bits.mask(fields[entry + 2])) << fields[entry + 3];
            }
        }
        return bits;
    }
}
