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
 * <p>The rows stay packed, since a compilation looks at few of them. Rows with equal operands share one signature.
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
    private static final int ROW_LENGTH = 11;

    /** An operand in a signature is its name, its kind, the kind that it is part of, its role and a fixed register. */
    private static final int OPERAND_LENGTH = 5;

    private record Operands(List<OperandDescriptor> descriptors, List<OperandKind> kinds, int addressIndex) {}

    private final String[] words;
    private final char[] rows;
    private final char[] lists;
    private final Operands[] signatures;
    private final Opcode[] opcodes;
    private volatile @Nullable Map<String, Opcode> byName;

    /** Only generated code calls this. */
    public InstructionTable(
            OperandKind[] kinds,
            int[] propertySets,
            String words,
            String signatureData,
            String names,
            String rows,
            String lists) {
        this.words = words.split(" ", -1);
        this.rows = rows.toCharArray();
        this.lists = lists.toCharArray();
        char[] data = signatureData.toCharArray();
        signatures = new Operands[data[0]];
        int position = 1;
        for (int index = 0; index < signatures.length; index++) {
            signatures[index] = unpackSignature(kinds, data, position);
            position += 1 + data[position];
        }
        opcodes = new Opcode[this.rows.length / ROW_LENGTH];
        String[] opcodeNames = names.split(" ", -1);
        for (int id = 0; id < opcodes.length; id++) {
            int row = id * ROW_LENGTH;
            opcodes[id] = new Opcode(
                    id,
                    opcodeNames[id],
                    propertySets[this.rows[row + PROPERTIES]],
                    signatures[this.rows[row + SIGNATURE]].descriptors,
                    this.rows[row + LATENCY]);
        }
    }

    private Operands unpackSignature(OperandKind[] kinds, char[] data, int start) {
        int count = data[start] / OPERAND_LENGTH;
        OperandDescriptor[] descriptors = new OperandDescriptor[count];
        OperandKind[] wholes = new OperandKind[count];
        int addressIndex = -1;
        for (int index = 0; index < count; index++) {
            int entry = start + 1 + index * OPERAND_LENGTH;
            OperandKind kind = kinds[data[entry + 1]];
            wholes[index] = kinds[data[entry + 2]];
            long role = kind.registerClass() == null ? Operand.NONE : role(data[entry + 3], data[entry + 4]);
            descriptors[index] = new OperandDescriptor(words[data[entry]], kind.registerClass(), role, kind.bits());
            if (addressIndex < 0 && wholes[index].isCompound()) {
                addressIndex = index;
            }
        }
        return new Operands(List.of(descriptors), List.of(wholes), addressIndex);
    }

    private static long role(int code, int fixedRegister) {
        long role = Operand.constrained(Operand.use(Operand.NO_REGISTER), Constraint.values()[code >> 2]);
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
        return opcodes[id];
    }

    public @Nullable Opcode named(String name) {
        Map<String, Opcode> index = byName;
        if (index == null) {
            index = new HashMap<>();
            for (Opcode opcode : opcodes) {
                index.put(opcode.name(), opcode);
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
        String[] names = new String[lists[start]];
        for (int index = 0; index < names.length; index++) {
            names[index] = words[lists[start + 1 + index]];
        }
        return List.of(names);
    }

    /** The kind of an operand; for each part of a compound operand, the kind of the whole. */
    public OperandKind kind(Opcode opcode, int index) {
        return signatures[column(opcode, SIGNATURE)].kinds.get(index);
    }

    /** The opcode that takes the same operands under one of the target's {@code twin} relations, if there is one. */
    public @Nullable Opcode twin(Opcode opcode, int relation) {
        if (opcode.id() < 0) {
            return null;
        }
        int start = column(opcode, TWINS);
        for (int entry = start + 1; entry < start + lists[start]; entry += 2) {
            if (lists[entry] == relation) {
                return opcodes[lists[entry + 1]];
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
        return opcode.id() < 0 ? -1 : signatures[column(opcode, SIGNATURE)].addressIndex;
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
        int start = opcode.id() * ROW_LENGTH + ENCODING;
        return rows[start] | (long) rows[start + 1] << 16 | (long) rows[start + 2] << 32 | (long) rows[start + 3] << 48;
    }

    /** The bits that an operand adds to the {@link #encoding}, given the value that its codec yields. */
    public long place(Opcode opcode, int index, long value) {
        int start = column(opcode, PLACEMENTS);
        long bits = 0;
        for (int entry = start + 1; entry < start + lists[start]; entry += 4) {
            if (lists[entry] == index) {
                bits |= (value >> lists[entry + 1] & Bits.mask(lists[entry + 2])) << lists[entry + 3];
            }
        }
        return bits;
    }

    private int column(Opcode opcode, int column) {
        return rows[opcode.id() * ROW_LENGTH + column];
    }
}
