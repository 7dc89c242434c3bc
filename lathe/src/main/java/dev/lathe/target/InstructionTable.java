package dev.lathe.target;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operand.Constraint;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.support.Bits;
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

    private record Operands(List<OperandDescriptor> descriptors, List<OperandKind> kinds, int addressIndex) {}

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
    private final @Nullable Opcode[] opcodes;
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
        opcodes = new Opcode[rows.length() / ROW_LENGTH];
    }

    private synchronized Opcode unpackOpcode(int id) {
        Opcode opcode = opcodes[id];
        if (opcode == null) {
            int row = id * ROW_LENGTH;
            int nameStart = rows.charAt(row + NAME) | rows.charAt(row + NAME + 1) << Character.SIZE;
            opcode = new Opcode(
                    id,
                    names.substring(nameStart, names.indexOf(' ', nameStart)),
                    propertySets[rows.charAt(row + PROPERTIES)],
                    signature(id).descriptors,
                    rows.charAt(row + LATENCY));
            opcodes[id] = opcode;
        }
        return opcode;
    }

    private Operands signature(int id) {
        int number = rows.charAt(id * ROW_LENGTH + SIGNATURE);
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
        return new Operands(List.of(descriptors), List.of(wholes), addressIndex);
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
        return opcodes.length;
    }

    public Opcode opcode(int id) {
        Opcode opcode = opcodes[id];
        return opcode != null ? opcode : unpackOpcode(id);
    }

    public @Nullable Opcode named(String name) {
        Map<String, Opcode> index = byName;
        if (index == null) {
            index = new HashMap<>();
            for (int id = 0; id < opcodes.length; id++) {
                index.put(opcode(id).name(), opcode(id));
            }
            byName = index;
        }
        return index.get(name);
    }

    /** Whether the opcode, which may be generic, has any of the given traits. */
    public boolean has(Opcode opcode, int traits) {
        return opcode.id() >= 0 && (column(opcode, TRAITS) & traits) != 0;
    }

    /** The names of the features that a processor needs to run the instruction. */
    public List<String> features(Opcode opcode) {
        int start = column(opcode, FEATURES);
        String[] names = new String[lists.charAt(start)];
        for (int index = 0; index < names.length; index++) {
            names[index] = words[lists.charAt(start + 1 + index)];
        }
        return List.of(names);
    }

    /** The kind of an operand; for each part of a compound operand, the kind of the whole. */
    public OperandKind kind(Opcode opcode, int index) {
        return signature(opcode.id()).kinds.get(index);
    }

    /** The opcode that takes the same operands under one of the target's {@code twin} relations, if there is one. */
    public @Nullable Opcode twin(Opcode opcode, int relation) {
        if (opcode.id() < 0) {
            return null;
        }
        int start = column(opcode, TWINS);
        for (int entry = start + 1; entry < start + lists.charAt(start); entry += 2) {
            if (lists.charAt(entry) == relation) {
                return opcode(lists.charAt(entry + 1));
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
        return opcode.id() < 0 ? -1 : signature(opcode.id()).addressIndex;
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
        long bits = 0;
        for (int part = 0; part < Long.SIZE / Character.SIZE; part++) {
            bits |= (long) column(opcode, ENCODING + part) << (part * Character.SIZE);
        }
        return bits;
    }

    /** The bits that an operand adds to the {@link #encoding}, given the value that its codec yields. */
    public long place(Opcode opcode, int index, long value) {
        int start = column(opcode, PLACEMENTS);
        long bits = 0;
        for (int entry = start + 1; entry < start + lists.charAt(start); entry += 4) {
            if (lists.charAt(entry) == index) {
                bits |= (value >> lists.charAt(entry + 1) & Bits.mask(lists.charAt(entry + 2)))
                        << lists.charAt(entry + 3);
            }
        }
        return bits;
    }

    private int column(Opcode opcode, int column) {
        return rows.charAt(opcode.id() * ROW_LENGTH + column);
    }
}
