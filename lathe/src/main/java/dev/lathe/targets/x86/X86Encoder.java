package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Code.ABSENT;
import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Property;
import dev.lathe.object.Expression;
import dev.lathe.object.ObjectOutput;
import dev.lathe.support.ByteList;
import dev.lathe.target.OperandKind;
import dev.lathe.targets.x86.X86Formats.Op;
import java.util.Objects;

/**
 * Encodes one instruction by the recipe in its row, the format {@code op} of {@code machine.desc}.
 *
 * <pre>
 * segment 67 66 lock mandatory-prefix REX escapes | opcode ModRM SIB displacement immediate
 * segment 67 VEX                                  |
 * </pre>
 *
 * <p>It takes the same short forms as llvm-mc, so an object file equals the assembled text.
 */
final class X86Encoder {
    private static final int REX = 0x40;
    private static final int REX_W = 8;
    private static final int REX_R = 4;
    private static final int REX_X = 2;
    private static final int REX_B = 1;

    /** In ModRM, says that a SIB byte follows; in that, says that there is no index. */
    private static final int ESCAPE_TO_SIB = 4;
    /** As a base without a displacement, means RIP in ModRM and no base at all in SIB. */
    private static final int NO_BASE = 5;

    private static final int MODE_BYTE = 0x40;
    private static final int MODE_LONG = 0x80;
    private static final int MODE_REGISTER = 0xC0;
    private static final int[] SEGMENT_PREFIXES = {0, 0x64, 0x65, 0x26, 0x2E, 0x36, 0x3E};

    private final X86Code instruction;
    private final ObjectOutput output;
    private final ByteList bytes;
    private final long recipe;
    /** Where the address starts among the operands, or -1. */
    private final int address;

    private int code;
    private int prefix;
    private int rex;
    private int reg;
    private int rm;
    private int vvvv;
    private int base = ABSENT;
    private int index = ABSENT;
    private boolean hasModRm;
    private int immediateSize;
    private long immediate;

    private X86Encoder(X86Code instruction, ObjectOutput output) {
        this.instruction = instruction;
        this.output = output;
        bytes = output.code();
        recipe = instruction.row.recipe();
        address = instruction.row.address();
        code = Op.code(recipe);
        prefix = Op.prefix(recipe);
    }

    static void encode(X86Code instruction, ObjectOutput output) {
        X86Encoder encoder = new X86Encoder(instruction, output);
        encoder.readOperands();
        OperandKind immediate = instruction.row.immediate();
        if (immediate != null && immediate.codec() == X86Formats.RELATIVE) {
            X86Relocations.transfer(encoder.code, Objects.requireNonNull(instruction.immediate), output);
        } else {
            if (immediate != null) {
                encoder.readImmediate(Op.imm(encoder.recipe), immediate);
            }
            encoder.shorten();
            encoder.write();
        }
    }

    private void readOperands() {
        hasModRm = Op.rm(recipe) >= 0;
        reg = Op.reg(recipe) < 0 ? Op.digit(recipe) : register(Op.reg(recipe));
        vvvv = Op.vvvv(recipe) < 0 ? 0 : register(Op.vvvv(recipe));
        if (address >= 0) {
            base = (int) instruction.values[address + X86Code.BASE];
            index = (int) instruction.values[address + X86Code.INDEX];
        } else if (hasModRm) {
            rm = register(Op.rm(recipe));
        } else if (Op.reg(recipe) >= 0) {
            moveIntoOpcode(code, reg);
        }
        if (Op.cond(recipe) >= 0) {
            code += (int) Objects.checkIndex(instruction.values[Op.cond(recipe)], X86Condition.GREATER + 1);
        }
    }

    private int register(int operand) {
        int number = (int) instruction.values[operand];
        if (number >>> 2 == 1 && (instruction.row.bytes() >> operand & 1) != 0) {
            // Without a REX prefix these numbers mean AH to BH.
            rex |= REX;
        } else if (number == ABSENT || number == X86Code.RIP) {
            throw new IllegalStateException(instruction.opcode + " lacks a register as operand " + operand);
        }
        return number & ~X86Code.HIGH_BYTE;
    }

    private void moveIntoOpcode(int opcode, int register) {
        code = opcode + (register & 7);
        rm = register;
        reg = 0;
        hasModRm = false;
    }

    private void readImmediate(int operand, OperandKind kind) {
        boolean isRegister = kind.sort() == OperandKind.Sort.REGISTER;
        immediateSize = isRegister ? 1 : kind.bits() / Byte.SIZE;
        immediate = isRegister ? register(operand) << 4 : instruction.constant(operand, kind);
    }

    private void shorten() {
        boolean isKnown = instruction.immediate == null;
        boolean fitsByte = isKnown && immediateSize > 1 && immediate == (byte) immediate;
        boolean onAccumulator = address < 0 && rm == 0;
        switch (Op.shortcut(recipe)) {
            case X86Formats.ARITHMETIC, X86Formats.BYTE -> {
                if (fitsByte) {
                    code += 2;
                    immediateSize = 1;
                } else if (onAccumulator
                        && (isKnown || immediateSize == 1)
                        && Op.shortcut(recipe) == X86Formats.ARITHMETIC) {
                    moveIntoOpcode(reg << 3 | 4 | (code & 1), 0);
                }
            }
            case X86Formats.ACCUMULATOR -> {
                if (onAccumulator) {
                    moveIntoOpcode(0xA8 | (code & 1), 0);
                }
            }
            case X86Formats.SHIFT -> dropImmediateIf(isKnown && immediate == 1, code + 0x10);
            case X86Formats.BREAKPOINT -> dropImmediateIf(isKnown && immediate == 3, 0xCC);
            case X86Formats.EXCHANGE -> shortenExchange();
            default -> {
                if (Op.vex(recipe) != 0 && address < 0 && rm >= 8) {
                    shortenVex();
                }
            }
        }
    }

    private void dropImmediateIf(boolean implied, int shortCode) {
        if (implied) {
            code = shortCode;
            immediateSize = 0;
        }
    }

    /** The one-byte exchange of EAX with itself is the no-operation, and would not clear the upper half. */
    private void shortenExchange() {
        boolean clearsUpper = reg == rm && Op.size(recipe) == X86Formats.W32;
        if ((code & 1) == 1 && (reg == 0 || rm == 0) && !clearsUpper) {
            moveIntoOpcode(0x90, reg + rm);
        }
    }

    /** The VEX prefix of two bytes cannot extend ModRM's rm, so this moves a high register out of there. */
    private void shortenVex() {
        int high = rm;
        if (Op.shortcut(recipe) == X86Formats.VECTOR_MOVE && reg < 8) {
            if (code == 0x0F7E) {
                prefix = 0x66;
                code = 0x0FD6;
            } else {
                code += code == 0x0F6F ? 0x10 : 1;
            }
            rm = reg;
            reg = high;
        } else if (vvvv < 8 && code >>> 8 == 0x0F && commutesInAllLanes()) {
            rm = vvvv;
            vvvv = high;
        }
    }

    private boolean commutesInAllLanes() {
        // The predicates 0, 3, 4 and 7 are equal, unordered and their negations.
        boolean comparesSymmetrically = code == 0x0FC2 && prefix <= 0x66 && (immediate & 3) % 3 == 0;
        return (instruction.opcode.has(Property.COMMUTES) || (comparesSymmetrically && instruction.immediate == null))
                && TABLE.kind(instruction.opcode, 0).bits() >= 128;
    }

    private void write() {
        int extended = address < 0 ? rm : base == ABSENT ? 0 : base;
        boolean isNop = code == 0x90 && rm == 0;
        rex |= (Op.size(recipe) == X86Formats.W64 && !isNop ? REX_W : 0)
                | ((reg & 8) != 0 ? REX_R : 0)
                | (index >= 8 ? REX_X : 0)
                | ((extended & 8) != 0 ? REX_B : 0);
        if (address >= 0) {
            writeAddressPrefixes();
        }
        if (Op.vex(recipe) != 0) {
            writeVex();
        } else {
            writePrefixesAndEscapes();
        }
        bytes.add(code);
        if (address >= 0) {
            writeAddress();
        } else if (hasModRm) {
            bytes.add(MODE_REGISTER | (reg & 7) << 3 | (rm & 7));
        }
        if (instruction.immediate != null) {
            boolean signed = TABLE.kind(instruction.opcode, Op.imm(recipe)).codec() == X86Formats.SIGN_EXTENDED;
            X86Relocations.absolute(instruction.immediate, immediateSize, signed, output);
        } else if (immediateSize > 0) {
            bytes.add(immediate, immediateSize);
        }
    }

    private void writeAddressPrefixes() {
        int segment = (int) instruction.values[address + X86Code.SCALE] >> X86Code.SEGMENT_SHIFT;
        if (segment != 0) {
            bytes.add(SEGMENT_PREFIXES[segment]);
        }
        if (instruction.narrowAddress) {
            bytes.add(0x67);
        }
    }

    private void writePrefixesAndEscapes() {
        boolean repeats = prefix != 0 && code <= 0xFF;
        if (repeats) {
            bytes.add(prefix);
        }
        if (Op.size(recipe) == X86Formats.W16) {
            bytes.add(0x66);
        }
        if (instruction.locked) {
            bytes.add(0xF0);
        }
        if (prefix != 0 && !repeats) {
            bytes.add(prefix);
        }
        if (rex != 0) {
            bytes.add(REX | rex);
        }
        if (code > 0xFFFF) {
            bytes.add(code >> 16);
        }
        if (code > 0xFF) {
            bytes.add(code >> 8);
        }
    }

    private void writeVex() {
        int impliedPrefix = prefix == 0x66 ? 1 : prefix == 0xF3 ? 2 : prefix == 0xF2 ? 3 : 0;
        int last = (~vvvv & 15) << 3 | (Op.vex(recipe) == X86Formats.V256 ? 4 : 0) | impliedPrefix;
        int map = code >> 8 == 0x0F ? 1 : code >> 8 == 0x0F38 ? 2 : 3;
        if (map == 1 && (rex & (REX_W | REX_X | REX_B)) == 0) {
            bytes.add(0xC5);
            bytes.add((~rex & REX_R) << 5 | last);
        } else {
            bytes.add(0xC4);
            bytes.add((~rex & (REX_R | REX_X | REX_B)) << 5 | map);
            bytes.add((rex & REX_W) << 4 | last);
        }
    }

    private void writeAddress() {
        long displacement = instruction.values[address + X86Code.DISPLACEMENT];
        Expression symbolic = instruction.displacement;
        checkAddress(displacement);
        int field = (reg & 7) << 3;
        int size = Integer.BYTES;
        if (base == X86Code.RIP) {
            bytes.add(field | NO_BASE);
        } else if (base == ABSENT) {
            bytes.add(field | ESCAPE_TO_SIB);
            bytes.add(scaledIndex() | NO_BASE);
        } else {
            if (symbolic == null && displacement == (byte) displacement) {
                size = displacement == 0 && (base & 7) != NO_BASE ? 0 : 1;
            }
            field |= size == 0 ? 0 : size == 1 ? MODE_BYTE : MODE_LONG;
            if (index == ABSENT && (base & 7) != ESCAPE_TO_SIB) {
                bytes.add(field | (base & 7));
            } else {
                bytes.add(field | ESCAPE_TO_SIB);
                bytes.add(scaledIndex() | (base & 7));
            }
        }
        if (symbolic == null) {
            bytes.add(displacement, size);
        } else if (base == X86Code.RIP) {
            X86Relocations.fromInstructionEnd(symbolic, immediateSize, linkerMayRelax(), rex != 0, output);
        } else {
            X86Relocations.absolute(symbolic, size, !instruction.narrowAddress, output);
        }
    }

    private void checkAddress(long displacement) {
        boolean indexIsStackPointer = index == ESCAPE_TO_SIB
                && TABLE.kind(instruction.opcode, address).codec() != X86Formats.VECTOR_INDEX;
        if (displacement != (int) displacement
                || indexIsStackPointer
                || index == X86Code.RIP
                || (base == X86Code.RIP && index != ABSENT)) {
            throw new IllegalStateException("the address of " + instruction.opcode + " has no encoding");
        }
    }

    private int scaledIndex() {
        if (index == ABSENT) {
            return ESCAPE_TO_SIB << 3;
        }
        int scale = (int) instruction.values[address + X86Code.SCALE] & 0xFF;
        if (Integer.bitCount(scale) != 1 || scale > 8) {
            throw new IllegalStateException(instruction.opcode + " has the scale " + scale);
        }
        return Integer.numberOfTrailingZeros(scale) << 6 | (index & 7) << 3;
    }

    /** The linker can turn a load from the GOT into the address itself in a move, test, call, jump or arithmetic. */
    private boolean linkerMayRelax() {
        boolean isArithmetic = code < 0x40 && (code & 7) == 3;
        boolean transfers = code == 0xFF && (reg == 2 || reg == 4);
        return Op.size(recipe) != X86Formats.W16 && (code == 0x8B || code == 0x85 || isArithmetic || transfers);
    }
}
