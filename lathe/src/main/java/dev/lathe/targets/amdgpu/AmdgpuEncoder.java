package dev.lathe.targets.amdgpu;

import static dev.lathe.targets.amdgpu.AmdgpuFormats.*;
import static dev.lathe.targets.amdgpu.AmdgpuOpcodes.TABLE;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import java.util.OptionalInt;

/** Encodes one allocated instruction for one generation, by the recipe of its row. */
final class AmdgpuEncoder {
    /** What stands for a scalar operand that is absent. */
    private static final int GFX9_NO_SCALAR = 0x7f;

    private static final int GFX11_NO_SCALAR = 0x7c;

    /** In {@code s_waitcnt}: exports, of which a kernel has none, are not awaited. */
    private static final int ANY_EXPORTS = 7;

    private final Instruction instruction;
    private final Opcode opcode;
    private final Chip chip;
    private final boolean isGfx11;
    private final long recipe;
    private OptionalInt literal = OptionalInt.empty();

    private AmdgpuEncoder(Instruction instruction, Chip chip) {
        this.instruction = instruction;
        this.chip = chip;
        opcode = instruction.opcode();
        isGfx11 = chip.isGfx11();
        recipe = TABLE.encoding(opcode);
    }

    static void encode(Instruction instruction, Chip chip, ByteList code) {
        if (Recipe.family(instruction.opcode()) == 0 || Recipe.number(instruction.opcode(), chip) == ABSENT) {
            throw new IllegalStateException(chip.name() + " has no instruction " + instruction);
        }
        AmdgpuEncoder encoder = new AmdgpuEncoder(instruction, chip);
        int family = Op.family(encoder.recipe);
        boolean isShort = family < SMEM || (Recipe.isVectorAlu(encoder.opcode) && Recipe.isShort(instruction, chip));
        code.add(isShort ? encoder.oneWord(family) : encoder.twoWords(family), isShort ? Integer.BYTES : Long.BYTES);
        if (encoder.literal.isPresent()) {
            if (!isShort && !encoder.isGfx11) {
                throw new IllegalStateException(instruction + " has no room for its literal");
            }
            code.add(encoder.literal.getAsInt(), Integer.BYTES);
        }
    }

    /** An instruction of the family {@code SOPP}, which has only a number. */
    static int control(Opcode opcode, Chip chip, long number) {
        return (int) (0x17fL << 23 | (long) Recipe.number(opcode, chip) << 16 | Bits.zeroExtend(number, Short.SIZE));
    }

    private long oneWord(int family) {
        long number = Recipe.number(opcode, chip) + condition();
        long first = source(Op.a(recipe));
        long second = source(Op.b(recipe)) % Banks.FIRST_VECTOR;
        long result = field(Op.d(recipe));
        return switch (family) {
            case SOP1 -> 0x17dL << 23 | result << 16 | number << 8 | first;
            case SOP2 -> 0x2L << 30 | number << 23 | result << 16 | second << 8 | first;
            case SOPC -> 0x17eL << 23 | number << 16 | second << 8 | first;
            case SOPK -> 0xbL << 28 | number << 23 | scalarOrNone(Op.d(recipe)) << 16 | field(Op.extra(recipe));
            case SOPP -> control(opcode, chip, field(Op.extra(recipe)));
            case WAIT -> control(opcode, chip, counts(field(Op.a(recipe)), field(Op.b(recipe))));
            case VOP1 -> 0x3fL << 25 | result << 17 | number << 9 | first;
            case VOP2 -> number << 25 | result << 17 | second << 9 | first;
            default -> 0x3eL << 25 | number << 17 | second << 9 | first;
        };
    }

    private long counts(long vector, long other) {
        if (isGfx11) {
            return vector << 10 | other << 4 | ANY_EXPORTS;
        }
        return vector >> 4 << 14
                | Math.min(other, WaitCounts.GFX9_LAST_OTHER_COUNT) << 8
                | ANY_EXPORTS << 4
                | (vector & 0xf);
    }

    private long twoWords(int family) {
        long number = Recipe.number(opcode, chip);
        long cache = field(Op.extra(recipe));
        return switch (family) {
            case SMEM -> {
                long fixed = isGfx11 ? (long) GFX11_NO_SCALAR << 57 | 0x3dL << 26 : 0x30L << 26 | 1 << 17;
                yield fixed
                        | field(Op.extra(recipe)) << 32
                        | number << 18
                        | field(Op.d(recipe)) << 6
                        | field(Op.a(recipe)) / 2;
            }
            case DS ->
                registers()
                        | field(Op.c(recipe)) << 48
                        | 0x36L << 26
                        | number << (isGfx11 ? 18 : 17)
                        | field(Op.offset(recipe));
            case FLAT, SCRATCH, GLOBAL -> laneAccess(family - FLAT, number, cache);
            case CACHE_CONTROL -> 0x38L << 26 | number << 18 | cache << 14;
            default -> longVector(family);
        };
    }

    private long registers() {
        return field(Op.d(recipe)) << 56 | field(Op.b(recipe)) << 40 | field(Op.a(recipe)) << 32;
    }

    private long laneAccess(long segment, long number, long cache) {
        long common = registers()
                | 0x37L << 26
                | number << 18
                | Bits.zeroExtend(field(Op.offset(recipe)), AddressModes.OFFSET_BITS);
        long hasLanePart = Op.family(recipe) == SCRATCH && instruction.operand(Op.a(recipe)) != Operand.NONE ? 1 : 0;
        long first = cache & MemoryOrdering.FIRST_BIT;
        long second = cache / MemoryOrdering.SECOND_BIT;
        if (isGfx11) {
            return common
                    | hasLanePart << 55
                    | scalarOrNone(Op.c(recipe)) << 48
                    | segment << 16
                    | first << 14
                    | second << 13;
        }
        long base = segment == 0 ? 0 : scalarOrNone(Op.c(recipe));
        return common | base << 48 | second << 25 | first << 16 | segment << 14 | hasLanePart << 13;
    }

    private long longVector(int family) {
        SourceModifiers modifiers = SourceModifiers.of(instruction);
        long sources = source(Op.c(recipe)) << 18 | source(Op.b(recipe)) << 9 | source(Op.a(recipe));
        long number = Recipe.longNumber(opcode, chip) + condition();
        long word = (long) modifiers.negated() << 61
                | sources << 32
                | (isGfx11 ? 0x35L : 0x34L) << 26
                | number << 16
                | field(Op.d(recipe));
        if (family != VOP3P) {
            return word | (Op.carry(recipe) >= 0 ? field(Op.carry(recipe)) : modifiers.absolute()) << 8;
        }
        long highFromHigh = ~modifiers.highFromLow() & 7;
        return word
                | (highFromHigh & 3) << 59
                | highFromHigh >> 2 << 14
                | (long) modifiers.lowFromHigh() << 11
                | (long) modifiers.negated() << 8;
    }

    private long condition() {
        int index = Op.extra(recipe);
        return index >= 0 && Recipe.codec(opcode, index) == CONDITION ? instruction.immediate(index) : 0;
    }

    /** A register's number in its bank, or an immediate as it is; zero if the operand is absent. */
    private long field(int index) {
        if (index < 0 || instruction.operand(index) == Operand.NONE) {
            return 0;
        }
        return Operand.isPhysical(instruction.operand(index))
                ? Banks.numberOf(instruction.register(index))
                : instruction.immediate(index);
    }

    private long scalarOrNone(int index) {
        boolean isAbsent = index < 0 || instruction.operand(index) == Operand.NONE;
        return !isAbsent ? field(index) : isGfx11 ? GFX11_NO_SCALAR : GFX9_NO_SCALAR;
    }

    /** The nine bits of a source, which may ask for a literal. */
    private long source(int index) {
        if (index < 0 || opcode.operands().get(index).registerClass() == null) {
            return 0;
        } else if (Operand.isPhysical(instruction.operand(index))) {
            return AmdgpuRegisters.encoding(instruction.register(index));
        }
        int bits = opcode.operands().get(index).bits();
        int code = InlineConstants.codeOf(instruction.immediate(index), bits);
        if (code == InlineConstants.LITERAL) {
            literal = OptionalInt.of((int) Bits.zeroExtend(instruction.immediate(index), bits));
        }
        return code;
    }
}
