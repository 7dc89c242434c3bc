package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The name of an instruction, taken apart. That of {@code v_cvt_f32_u32} has the stem {@code cvt} and two types.
 *
 * @param shown the name in the GPU's own assembly language; the other parts follow RDNA 3, whose names are regular
 */
record OpcodeName(String shown, String stem, List<ElementType> types) {
    private static final Pattern TYPE = Pattern.compile("[biuf](8|16|32|64)");

    static OpcodeName of(String name, String shown) {
        List<String> words =
                new ArrayList<>(Arrays.asList(name.replace("v_dual_", "v_").split("_")));
        List<ElementType> types = new ArrayList<>();
        while (TYPE.matcher(words.getLast()).matches()) {
            types.addFirst(ElementType.named(words.removeLast()));
        }
        return new OpcodeName(shown, String.join("_", words.subList(1, words.size())), types);
    }

    /** The type of the sources. */
    ElementType type() {
        return types.isEmpty() ? ElementType.U32 : types.getLast();
    }

    ElementType resultType() {
        return types.isEmpty() ? ElementType.U32 : types.getFirst();
    }
}
