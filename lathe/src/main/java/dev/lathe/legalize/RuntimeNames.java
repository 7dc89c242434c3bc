package dev.lathe.legalize;

import dev.lathe.mir.MachineType;
import dev.lathe.target.Legality;

/** How libgcc and the maths library spell types in the names of their routines. */
final class RuntimeNames {
    private RuntimeNames() {}

    /** GCC's machine mode of a scalar, as in {@code __fixdfti}. */
    static String mode(MachineType type) {
        if (type.isFloat()) {
            return switch (type.floatFormat()) {
                case HALF -> "hf";
                case BFLOAT -> "bf";
                case FLOAT -> "sf";
                case DOUBLE -> "df";
                case X86_FP80 -> "xf";
                case FP128 -> "tf";
            };
        }
        return switch (type.bits()) {
            case 32 -> "si";
            case 64 -> "di";
            case 128 -> "ti";
            default -> throw new IllegalArgumentException("the library has no routines for " + type);
        };
    }

    /** The maths function for a float type, from the name of that for {@code double}. */
    static String math(String name, MachineType type, Legality legality) {
        if (type == MachineType.F64) {
            return name;
        }
        if (type == MachineType.F32) {
            return name + "f";
        }
        return name + (type == legality.longDoubleType() ? "l" : "f128");
    }
}
