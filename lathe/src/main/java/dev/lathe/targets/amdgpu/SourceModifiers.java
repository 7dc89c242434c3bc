package dev.lathe.targets.amdgpu;

import dev.lathe.mir.Attachment;
import dev.lathe.mir.Instruction;

/**
 * What a vector instruction does to its float sources on the way in. Each component has a bit for each source.
 *
 * @param lowFromHigh of a pair of floats, the low result takes the source's high half
 * @param highFromLow and the high result its low half
 */
public record SourceModifiers(int negated, int absolute, int lowFromHigh, int highFromLow) implements Attachment {
    static final SourceModifiers NONE = new SourceModifiers(0, 0, 0, 0);

    static SourceModifiers of(Instruction instruction) {
        return instruction.attachment() instanceof SourceModifiers modifiers ? modifiers : NONE;
    }

    boolean isEmpty() {
        return (negated | absolute | lowFromHigh | highFromLow) == 0;
    }

    /** With those of another, whose first source is this one's at {@code position}. */
    SourceModifiers with(int position, SourceModifiers other) {
        return new SourceModifiers(
                negated | other.negated << position,
                absolute | other.absolute << position,
                lowFromHigh | other.lowFromHigh << position,
                highFromLow | other.highFromLow << position);
    }
}
