package dev.lathe.emit;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.IntegerType;
import java.util.ArrayList;
import java.util.List;

/** What the choice of a section must know about a variable's initial value. */
public final class Initializers {
    /** Who is the first to know all of a value's bytes, in position-independent code. */
    enum Filler {
        COMPILER,
        LINKER,
        LOADER
    }

    private Initializers() {}

    static boolean isZero(Constant value) {
        if (value instanceof Constant.Scalar scalar) {
            return scalar.bits() == 0 && scalar.wide() == null;
        } else if (value instanceof Constant.Splat splat) {
            return isZero(splat.element());
        } else if (value instanceof Constant.Bytes bytes) {
            return bytes.bytes().replace("\0", "").isEmpty();
        } else if (value instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                if (!isZero(element)) {
                    return false;
                }
            }
            return true;
        }
        return value instanceof Constant.Zero || value instanceof Constant.Undefined;
    }

    static Filler fillerOf(Constant value) {
        if (value instanceof Global || value instanceof Constant.BlockAddress) {
            return Filler.LOADER;
        } else if (value instanceof Constant.Splat splat) {
            return fillerOf(splat.element());
        }
        Filler last = Filler.COMPILER;
        if (value instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                last = later(last, fillerOf(element));
            }
        } else if (value instanceof Constant.Expression expression) {
            IrInstruction instruction = expression.instruction();
            for (int index = 0; index < instruction.operandCount(); index++) {
                Filler operand = fillerOf((Constant) instruction.operand(index));
                if (instruction.opcode() == IrOpcode.SUB && operand == Filler.LOADER && last == Filler.LOADER) {
                    // The distance between two addresses is the same wherever the image is loaded.
                    return Filler.LINKER;
                }
                last = later(last, operand);
            }
        }
        return last;
    }

    private static Filler later(Filler one, Filler other) {
        return one.compareTo(other) >= 0 ? one : other;
    }

    /** The bytes in a character, if the value is a string whose only zero ends it; otherwise 0. */
    static int characterSize(Constant value) {
        if (!(value.type() instanceof ArrayType array && array.element() instanceof IntegerType character)
                || array.length() == 0
                || (character.bits() != Byte.SIZE
                        && character.bits() != Short.SIZE
                        && character.bits() != Integer.SIZE)) {
            return 0;
        }
        return firstZero(value) == array.length() - 1 ? character.bits() / Byte.SIZE : 0;
    }

    /** -1 if there is none, or if an element before it is not a plain number. */
    private static int firstZero(Constant array) {
        if (array instanceof Constant.Bytes bytes) {
            return bytes.bytes().indexOf(0);
        } else if (array instanceof Constant.Aggregate aggregate) {
            List<Constant> elements = aggregate.elements();
            for (int index = 0; index < elements.size(); index++) {
                if (isZero(elements.get(index))) {
                    return index;
                } else if (!(elements.get(index) instanceof Constant.Scalar)) {
                    return -1;
                }
            }
            return -1;
        }
        return 0;
    }

    /** The globals that a list such as {@code llvm.used} names. */
    public static List<Global> globalsOf(GlobalVariable list) {
        List<Global> globals = new ArrayList<>();
        if (list.initializer() instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                if (withoutCasts(element) instanceof Global global) {
                    globals.add(global);
                }
            }
        }
        return globals;
    }

    static Constant withoutCasts(Constant value) {
        Constant inner = value;
        while (inner instanceof Constant.Expression cast && cast.instruction().operandCount() == 1) {
            inner = (Constant) cast.instruction().operand(0);
        }
        return inner;
    }
}
