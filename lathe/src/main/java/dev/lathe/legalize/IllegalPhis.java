package dev.lathe.legalize;

import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a phi of an illegal type one phi for each part. Their inputs wait until the end of the pass, when those that
 * come around loops have parts too.
 */
final class IllegalPhis {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Split(Instruction whole, Instruction[] parts, int fill) {}

    private final LegalBuilder code;

    /** A phi comes before the phis of its parts, whose inputs it supplies. */
    private final List<Split> waiting = new ArrayList<>();

    IllegalPhis(LegalBuilder code) {
        this.code = code;
    }

    void split(Instruction phi) {
        MachineType type = phi.type(0);
        Layout layout = code.layout(type);
        // Booleans mostly come from comparisons and go to branches, so it costs least to keep them exact.
        boolean isBoolean = layout.kind() == Layout.Kind.WIDENED && type.scalarBits() == 1;
        MachineType partType = isBoolean && type.isVector() ? carrierOfInputs(phi, layout) : layout.part();
        Split split = new Split(phi, new Instruction[layout.count()], isBoolean ? Fill.ofBoolean(type) : Fill.ANY);
        waiting.add(split);
        int[] parts = new int[layout.count()];
        for (int index = parts.length - 1; index >= 0; index--) {
            Instruction part = code.rawBuilder().phi(phi.block(), partType);
            split.parts()[index] = part;
            parts[index] = part.result();
            if (!code.isLegal(partType)) {
                split(part);
            }
        }
        code.values().define(phi.result(), split.fill(), parts);
    }

    /** The inputs that have lost their definition are the ones that were legalized already. */
    private MachineType carrierOfInputs(Instruction phi, Layout layout) {
        for (int index = 1; index < phi.operandCount(); index++) {
            if (!code.registers().isDefined(phi.register(index))) {
                return code.type(code.values().carrier(phi.register(index)));
            }
        }
        return layout.part();
    }

    void connectInputs() {
        for (Split split : waiting) {
            Instruction phi = split.whole();
            for (int index = 0; index < phi.block().predecessorCount(); index++) {
                int[] inputs = inputsOn(split, phi.block().predecessorEdge(index));
                for (int part = 0; part < inputs.length; part++) {
                    split.parts()[part].addOperand(Operand.use(inputs[part]));
                }
            }
        }
        for (Split split : waiting) {
            split.whole().erase();
        }
    }

    private int[] inputsOn(Split split, Edge edge) {
        int input = split.whole().phiInput(edge);
        if (split.fill() == Fill.ANY) {
            return code.values().parts(input);
        }
        boolean mayComeFromTerminator = edge.from().terminator().hasFlag(InstructionFlags.ENDS_BLOCK)
                && edge.canTakeMoves()
                && !code.registers().isLeaf(input);
        code.moveBefore((mayComeFromTerminator ? edge.split() : edge.from()).terminator());
        return new int[] {code.extend(split.fill(), split.parts()[0].type(0), input)};
    }
}
