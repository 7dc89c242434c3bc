package dev.lathe.target;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.MachineFunction;

/** Reads the attributes of a function whose values are numbers. */
public final class NumberAttributes {
    private NumberAttributes() {}

    /** The attribute's value, or {@code otherwise} if it has none. One that is no number is a diagnostic. */
    public static long value(MachineFunction function, String name, long otherwise) {
        String text = function.attributes().value(name);
        try {
            return text.isEmpty() ? otherwise : Long.parseLong(text);
        } catch (NumberFormatException _) {
            throw new InvalidInputException(
                    null, "the attribute " + name + " of @" + function.name() + " is not a number: " + text);
        }
    }
}
