package dev.lathe.legalize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.support.Bits;
import dev.lathe.target.Legality;

/** Turns a load or store that is not atomic into those that the machine has. No byte beyond its own is touched. */
final class MemoryAccesses {
    private final LegalBuilder code;
    private final Values values;
    private final Legality legality;

    MemoryAccesses(LegalBuilder code) {
        this.code = code;
        this.values = code.values();
        this.legality = code.legality();
    }

    int rewrite(Instruction instruction) {
        MachineType type = instruction.type(0);
        int address = instruction.register(1);
        MemoryAccess access = instruction.access();
        if (access.size() > type.bytes()) {
            access = access.part(0, type.bytes());
        }
        if (instruction.operation() == Operation.STORE) {
            store(instruction.register(0), address, access);
            return NO_REGISTER;
        }
        if (type.isVector()) {
            return loadVector(type, address, access);
        }
        return type.isFloat()
                ? loadBits(type, address, access)
                : loadInteger(kindOf(instruction), type, address, access);
    }

    /** A narrow integer may fill its register with its sign, if that is what its users ask for. */
    private Operation kindOf(Instruction load) {
        MachineType type = load.type(0);
        Layout layout = code.layout(type);
        boolean hasChoice = load.operation() == Operation.LOAD
                && layout.kind() == Layout.Kind.WIDENED
                && legality.has(Operation.SIGN_EXTENDING_LOAD, layout.part(), type);
        if (!hasChoice) {
            return load.operation();
        }
        int lead = 0;
        for (int use = 0; use < code.registers().useCount(load.result()); use++) {
            Instruction user = code.registers().user(load.result(), use);
            lead += switch (user.operation()) {
                case SIGN_EXTEND, ARITHMETIC_SHIFT_RIGHT, SIGNED_TO_FLOAT, ABSOLUTE, SIGNED_MINIMUM, SIGNED_MAXIMUM ->
                    1;
                case ZERO_EXTEND, LOGICAL_SHIFT_RIGHT, UNSIGNED_TO_FLOAT -> -1;
                case COMPARE -> user.predicate().isSigned() ? 1 : 0;
                default -> 0;
            };
        }
        return lead > 0 ? Operation.SIGN_EXTENDING_LOAD : Operation.LOAD;
    }

    private void store(int value, int address, MemoryAccess access) {
        MachineType type = code.type(value);
        if (type.isVector()) {
            storeVector(value, address, access);
        } else if (type.isFloat()) {
            storeBits(value, address, access);
        } else {
            storeInteger(value, address, access);
        }
    }

    private int loadBits(MachineType type, int address, MemoryAccess access) {
        return code.bitcast(type, code.load(bitsType(type), address, access));
    }

    private void storeBits(int value, int address, MemoryAccess access) {
        code.store(code.bitcast(bitsType(code.type(value)), value), address, access);
    }

    private MachineType bitsType(MachineType type) {
        return code.kind(type) == Layout.Kind.BITS ? type.asInteger() : MachineType.integer(type.bits());
    }

    private int loadPart(Operation kind, MachineType type, int address, MemoryAccess access, int offset, int size) {
        Operation operation = size < type.bytes() ? kind : Operation.LOAD;
        return code.load(operation, type, code.offset(address, offset), access.part(offset, size));
    }

    private void storePart(int value, int address, MemoryAccess access, int offset, int size) {
        code.store(value, code.offset(address, offset), access.part(offset, size));
    }

    // Integers.

    private int loadInteger(Operation kind, MachineType type, int address, MemoryAccess access) {
        Layout layout = code.layout(type);
        int size = access.size();
        if (layout.kind() == Layout.Kind.WIDENED || type == MachineType.I1) {
            // A boolean in memory is 0 or 1, or else it was not stored as one, and its value is undefined.
            Operation extending = kind == Operation.LOAD ? Operation.ZERO_EXTENDING_LOAD : kind;
            boolean isFilled = size * Byte.SIZE <= type.bits() || type == MachineType.I1;
            MachineType carrier = code.isLegal(type) ? Layout.widerInteger(type, legality) : layout.part();
            int loaded = loadPart(extending, carrier, address, access, 0, size);
            return code.truncate(type, loaded, isFilled ? Fill.of(extending) : Fill.ANY);
        }
        if (layout.kind() == Layout.Kind.WORDS) {
            return loadWords(kind, type, address, access);
        }
        if (!isOneAccess(access)) {
            int lowSize = Integer.highestOneBit(size - 1);
            int low = loadPart(Operation.ZERO_EXTENDING_LOAD, type, address, access, 0, lowSize);
            int high = loadPart(kind, type, address, access, lowSize, size - lowSize);
            return code.or(code.shiftLeft(high, lowSize * Byte.SIZE), low);
        }
        return size < type.bytes() ? loadAndExtend(kind, type, address, access) : code.load(type, address, access);
    }

    private boolean isOneAccess(MemoryAccess access) {
        return Bits.isPowerOfTwo(access.size()) && legality.allowsAccess(storedType(access), access.alignment());
    }

    private static MachineType storedType(MemoryAccess access) {
        return MachineType.integer(access.size() * Byte.SIZE);
    }

    private int loadWords(Operation kind, MachineType type, int address, MemoryAccess access) {
        MachineType word = legality.wordType();
        int[] words = new int[Math.ceilDiv(access.size(), word.bytes())];
        for (int index = 0; index < words.length; index++) {
            int offset = index * word.bytes();
            words[index] =
                    loadPart(kind, word, address, access, offset, Math.min(access.size() - offset, word.bytes()));
        }
        return code.extend(
                Fill.of(kind), type, values.assemble(MachineType.integer(words.length * word.bits()), words));
    }

    /** Also serves atomic loads. */
    int loadAndExtend(Operation kind, MachineType type, int address, MemoryAccess access) {
        MachineType stored = storedType(access);
        Operation other =
                kind == Operation.ZERO_EXTENDING_LOAD ? Operation.SIGN_EXTENDING_LOAD : Operation.ZERO_EXTENDING_LOAD;
        int narrow;
        if (code.isLegal(stored) && (kind != Operation.LOAD || !legality.has(other, type, stored))) {
            narrow = code.load(stored, address, access);
        } else if (legality.has(other, type, stored)) {
            int loaded = code.load(other, type, address, access);
            if (kind == Operation.LOAD) {
                return loaded;
            }
            narrow = code.truncate(stored, loaded, Fill.of(other));
        } else if (code.layout(stored).part() != type) {
            narrow = code.truncate(stored, code.load(kind, code.layout(stored).part(), address, access), Fill.of(kind));
        } else {
            throw Arithmetic.lacking(code.position(), stored);
        }
        return code.extend(Fill.of(kind), type, narrow);
    }

    private void storeInteger(int value, int address, MemoryAccess access) {
        MachineType type = code.type(value);
        Layout layout = code.layout(type);
        int size = access.size();
        if (layout.kind() == Layout.Kind.WIDENED || type == MachineType.I1) {
            MachineType carrier = code.isLegal(type) ? Layout.widerInteger(type, legality) : layout.part();
            int fill = size * Byte.SIZE > type.bits() ? Fill.ZEROS : Fill.ANY;
            code.store(code.extend(fill, carrier, value), address, access);
        } else if (layout.kind() == Layout.Kind.WORDS) {
            int step = layout.part().bytes();
            int[] words = values.parts(value);
            for (int offset = 0; offset < size; offset += step) {
                storePart(words[offset / step], address, access, offset, Math.min(size - offset, step));
            }
        } else if (!isOneAccess(access)) {
            int lowSize = Integer.highestOneBit(size - 1);
            storePart(value, address, access, 0, lowSize);
            storePart(code.shiftRight(value, lowSize * Byte.SIZE), address, access, lowSize, size - lowSize);
        } else {
            truncateAndStore(value, address, access);
        }
    }

    /** Also serves atomic stores. */
    void truncateAndStore(int value, int address, MemoryAccess access) {
        MachineType narrow = code.layout(storedType(access)).part();
        if (narrow == code.type(value) && !legality.has(Operation.STORE, narrow, storedType(access))) {
            throw Arithmetic.lacking(code.position(), storedType(access));
        }
        code.store(code.truncate(narrow, value, Fill.ANY), address, access);
    }

    // Vectors.

    /**
     * The number of lanes that each access moves, but for the last; or 0 if the vector is best moved as an integer,
     * which is how a short one becomes one scalar access.
     */
    private int lanesPerAccess(MachineType type) {
        Layout layout = code.layout(type);
        if (type.scalarBits() % Byte.SIZE != 0 || layout.kind() == Layout.Kind.BITS || code.isLegal(type)) {
            return 0;
        }
        if (layout.kind() != Layout.Kind.PIECES) {
            return 1;
        }
        if (layout.count() > 1) {
            return layout.part().lanes();
        }
        int head = Integer.highestOneBit(type.lanes());
        return code.isLegal(type.withLanes(head)) ? head : 0;
    }

    private int loadVector(MachineType type, int address, MemoryAccess access) {
        int step = lanesPerAccess(type);
        if (step == 0) {
            return loadBits(type, address, access);
        }
        int laneBytes = type.scalar().bytes();
        int[] parts = new int[Math.ceilDiv(type.lanes(), step)];
        for (int index = 0; index < parts.length; index++) {
            int lanes = Math.min(type.lanes() - index * step, step);
            MachineType part = step == 1 ? type.scalar() : type.withLanes(lanes);
            parts[index] = loadPart(Operation.LOAD, part, address, access, index * step * laneBytes, part.bytes());
        }
        return step == 1 ? code.vector(type, parts) : new Shuffles(code).join(type, parts, step);
    }

    private void storeVector(int value, int address, MemoryAccess access) {
        MachineType type = code.type(value);
        int step = lanesPerAccess(type);
        if (step == 0) {
            storeBits(value, address, access);
            return;
        }
        for (int lane = 0; lane < type.lanes(); lane += step) {
            int part =
                    step == 1 ? code.lane(value, lane) : code.slice(value, lane, Math.min(type.lanes() - lane, step));
            storePart(
                    part,
                    address,
                    access,
                    lane * type.scalar().bytes(),
                    code.type(part).bytes());
        }
    }
}
