package dev.lathe.targets.x86;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.BranchForm;
import dev.lathe.object.Expression;
import dev.lathe.object.FixupKind;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.SymbolModifier;
import org.jspecify.annotations.Nullable;

/** Chooses the relocations of the System V ABI for x86-64, for fields in instructions and in data. */
final class X86Relocations {
    private static final FixupKind ABSOLUTE_64 = new FixupKind(8, false, 1);
    private static final FixupKind ABSOLUTE_32 = new FixupKind(4, false, 10);
    private static final FixupKind ABSOLUTE_32_SIGNED = new FixupKind(4, false, 11);
    private static final FixupKind ABSOLUTE_16 = new FixupKind(2, false, 12);
    private static final FixupKind ABSOLUTE_8 = new FixupKind(1, false, 14);
    private static final FixupKind RELATIVE_64 = new FixupKind(8, true, 24);
    private static final FixupKind RELATIVE_32 = new FixupKind(4, true, 2);
    private static final FixupKind RELATIVE_16 = new FixupKind(2, true, 13);
    private static final FixupKind RELATIVE_8 = new FixupKind(1, true, 15);
    private static final FixupKind PLT_32 = new FixupKind(4, true, 4);
    private static final FixupKind GOT_32 = new FixupKind(4, true, 9);
    private static final FixupKind GOT_64 = new FixupKind(8, true, 28);
    private static final FixupKind GOT_RELAXABLE = new FixupKind(4, true, 41);
    private static final FixupKind GOT_RELAXABLE_WITH_REX = new FixupKind(4, true, 42);
    private static final FixupKind GENERAL_DYNAMIC = new FixupKind(4, true, 19);
    private static final FixupKind LOCAL_DYNAMIC = new FixupKind(4, true, 20);
    private static final FixupKind GOT_THREAD_OFFSET = new FixupKind(4, true, 22);
    private static final FixupKind MODULE_OFFSET_32 = new FixupKind(4, false, 21);
    private static final FixupKind MODULE_OFFSET_64 = new FixupKind(8, false, 17);
    private static final FixupKind THREAD_OFFSET_32 = new FixupKind(4, false, 23);
    private static final FixupKind THREAD_OFFSET_64 = new FixupKind(8, false, 18);

    private static final int CALL_OPCODE = 0xE8;
    private static final int JUMP_OPCODE = 0xE9;
    private static final int FIRST_CONDITIONAL_OPCODE = 0x0F80;
    private static final BranchForm JUMP =
            new BranchForm(0xEB, 1, RELATIVE_8, new BranchForm(JUMP_OPCODE, 1, PLT_32, null));
    private static final BranchForm[] CONDITIONAL = new BranchForm[X86Condition.GREATER + 1];

    static {
        for (int condition = 0; condition < CONDITIONAL.length; condition++) {
            BranchForm far = new BranchForm(0x800F + (condition << Byte.SIZE), 2, PLT_32, null);
            CONDITIONAL[condition] = new BranchForm(0x70 + condition, 1, RELATIVE_8, far);
        }
    }

    private X86Relocations() {}

    /** Writes a whole call or branch, given the opcode of its longest form. */
    static void transfer(int opcode, Expression target, ObjectOutput output) {
        if (target.modifier() != SymbolModifier.NONE && target.modifier() != SymbolModifier.PLT) {
            throw noRelocation(target);
        }
        if (opcode == CALL_OPCODE) {
            output.code().add(opcode);
            output.fixup(PLT_32, target.plus(-Integer.BYTES));
        } else if (opcode == JUMP_OPCODE) {
            output.branch(JUMP, target);
        } else if (opcode >= FIRST_CONDITIONAL_OPCODE) {
            output.branch(CONDITIONAL[opcode - FIRST_CONDITIONAL_OPCODE], target);
        } else {
            output.branch(new BranchForm(opcode, 1, RELATIVE_8, null), target);
        }
    }

    /** Writes the displacement from RIP, which {@code following} more bytes of the instruction come after. */
    static void fromInstructionEnd(
            Expression value, int following, boolean relaxable, boolean hasRex, ObjectOutput output) {
        FixupKind kind = kind(Integer.BYTES, value.modifier(), true);
        if (kind == null) {
            throw noRelocation(value);
        }
        if (value.modifier() == SymbolModifier.GOT && relaxable && value.addend() == 0) {
            kind = hasRex ? GOT_RELAXABLE_WITH_REX : GOT_RELAXABLE;
        }
        output.fixup(kind, value.plus(-Integer.BYTES - following));
    }

    static void absolute(Expression value, int size, boolean signExtended, ObjectOutput output) {
        FixupKind kind = kind(size, value.modifier(), false);
        if (kind == null || kind.relative()) {
            throw noRelocation(value);
        }
        output.fixup(signExtended && value.modifier() == SymbolModifier.NONE ? ABSOLUTE_32_SIGNED : kind, value);
    }

    private static UnsupportedInputException noRelocation(Expression value) {
        return new UnsupportedInputException(null, "no relocation puts " + suffix(value.modifier()) + " in this place");
    }

    /** A reference to the GOT is relative even where it is not written so. */
    static @Nullable FixupKind kind(int size, SymbolModifier modifier, boolean relative) {
        if (modifier == SymbolModifier.NONE) {
            return switch (size) {
                case 1 -> relative ? RELATIVE_8 : ABSOLUTE_8;
                case 2 -> relative ? RELATIVE_16 : ABSOLUTE_16;
                case 4 -> relative ? RELATIVE_32 : ABSOLUTE_32;
                default -> relative ? RELATIVE_64 : ABSOLUTE_64;
            };
        }
        boolean wide = size == Long.BYTES;
        FixupKind kind = switch (modifier) {
            case GOT -> wide ? GOT_64 : GOT_32;
            case TLS_GENERAL_DYNAMIC -> GENERAL_DYNAMIC;
            case TLS_LOCAL_DYNAMIC -> LOCAL_DYNAMIC;
            case TLS_GOT_OFFSET -> GOT_THREAD_OFFSET;
            case TLS_MODULE_OFFSET -> wide ? MODULE_OFFSET_64 : MODULE_OFFSET_32;
            case TLS_THREAD_OFFSET -> wide ? THREAD_OFFSET_64 : THREAD_OFFSET_32;
            case PLT, NONE -> PLT_32;
        };
        boolean suits = kind.relative() == relative || modifier == SymbolModifier.GOT;
        return suits && kind.size() == size ? kind : null;
    }

    static String suffix(SymbolModifier modifier) {
        return switch (modifier) {
            case NONE -> "";
            case PLT -> "@PLT";
            case GOT -> "@GOTPCREL";
            case TLS_GENERAL_DYNAMIC -> "@TLSGD";
            case TLS_LOCAL_DYNAMIC -> "@TLSLD";
            case TLS_MODULE_OFFSET -> "@DTPOFF";
            case TLS_GOT_OFFSET -> "@GOTTPOFF";
            case TLS_THREAD_OFFSET -> "@TPOFF";
        };
    }
}
