package dev.lathe.verify;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Stage;
import dev.lathe.mirtext.MirPrinter;
import dev.lathe.target.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies a function against the rules of its stage, in time near linear in its size. */
public final class MirVerifier {
    private MirVerifier() {}

    /** For what a pass made: a broken rule is a fault of the compiler, and throws {@link IllegalStateException}. */
    public static void verify(MachineFunction function, Target target) {
        verifyOutput(function, target);
    }

    /** The same, but for the rules that only a target can state. */
    public static void verify(MachineFunction function) {
        verifyOutput(function, null);
    }

    /** For what was read from text: a broken rule is an {@link InvalidInputException} at its instruction. */
    public static void verifyInput(MachineFunction function, @Nullable Target target) {
        try {
            check(function, target);
        } catch (Violation violation) {
            Instruction instruction = violation.instruction();
            throw new InvalidInputException(
                    function.source().position(instruction == null ? 0 : instruction.location()),
                    String.valueOf(violation.getMessage()));
        }
    }

    private static void verifyOutput(MachineFunction function, @Nullable Target target) {
        try {
            check(function, target);
        } catch (Violation violation) {
            Instruction instruction = violation.instruction();
            String place =
                    instruction == null ? "" : ", in " + instruction.block() + ": " + MirPrinter.print(instruction);
            throw new IllegalStateException("invalid machine IR: " + violation.getMessage() + place, violation);
        }
    }

    /** Each family of rules relies on those before it. */
    private static void check(MachineFunction function, @Nullable Target target) {
        List<Instruction> instructions = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                instructions.add(cursor);
            }
        }
        instructions.forEach(ShapeRules::check);
        BlockRules.check(function);
        if (function.registers().isInSsa()) {
            SsaRules.check(function, instructions);
        }
        StageRules stageRules = new StageRules(function, target);
        for (Instruction instruction : instructions) {
            stageRules.check(instruction);
            if (function.stage().compareTo(Stage.SELECTED) < 0 && instruction.operation() != Operation.TARGET) {
                TypeRules.check(instruction);
            }
        }
    }
}
