package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.TernaryFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that is being decoded. A decoder takes the modifiers that it understands; one that is left over makes
 * the instruction unknown, so that none is ignored by accident.
 */
final class PtxStatement {
    private static final Pattern TYPE = Pattern.compile("[bsu](8|16|32|64)|f(16|32|64)|bf16");

    final String opcode;
    final PtxLabels labels;
    private final String mnemonic;
    private final List<String> modifiers;
    private final List<PtxTerm> operands;

    PtxStatement(String mnemonic, List<PtxTerm> operands, PtxLabels labels) {
        this.mnemonic = mnemonic;
        this.operands = operands;
        this.labels = labels;
        modifiers = new ArrayList<>(Arrays.asList(mnemonic.split("\\.")));
        opcode = modifiers.removeFirst();
    }

    Consumer<PtxThread> decode() {
        Consumer<PtxThread> action = switch (opcode) {
            case "ld", "ldu", "st", "atom", "red", "cvta", "isspacep", "fence", "membar" -> PtxMemorySteps.decode(this);
            case "bra", "brx", "call", "ret", "exit", "trap", "alloca", "stacksave", "stackrestore" ->
                PtxControlSteps.decode(this);
            case "bar", "barrier", "shfl", "vote", "activemask" -> PtxCollectiveSteps.decode(this);
            case "mov", "selp", "setp", "cvt" -> PtxMoveSteps.decode(this);
            default -> isOnFloats() ? PtxFloatSteps.decode(this) : PtxIntegerSteps.decode(this);
        };
        if (!modifiers.isEmpty()) {
            throw unknown();
        }
        return action;
    }

    private boolean isOnFloats() {
        return !modifiers.isEmpty() && modifiers.getLast().matches("b?f.*");
    }

    DeviceFault unknown() {
        return new DeviceFault("unknown instruction " + mnemonic);
    }

    boolean take(String modifier) {
        return modifiers.remove(modifier);
    }

    /** Takes the first modifier that is one of these; the empty string if there is none. */
    String takeOneOf(String... choices) {
        return takeFirst(Arrays.asList(choices)::contains);
    }

    String takeFirst(Predicate<String> wanted) {
        for (int i = 0; i < modifiers.size(); i++) {
            if (wanted.test(modifiers.get(i))) {
                return modifiers.remove(i);
            }
        }
        return "";
    }

    /** Takes the next type. A predicate is treated as a byte, of which its register keeps one bit. */
    ElementType takeType() {
        String name = takeFirst(word -> TYPE.matcher(word).matches());
        if (name.isEmpty() && !take("pred")) {
            throw unknown();
        }
        return name.isEmpty() ? ElementType.U8 : ElementType.named(name);
    }

    /** Takes the state space; there is none for a generic address. */
    @Nullable
    PtxSpace takeSpace() {
        return PtxSpace.named(takeFirst(word -> PtxSpace.named(word) != null));
    }

    int operandCount() {
        return operands.size();
    }

    PtxTerm operand(int index) {
        if (index >= operands.size()) {
            throw new DeviceFault(mnemonic + " lacks an operand");
        }
        return operands.get(index);
    }

    /** An operand that some forms lack, and which then counts as 0. */
    PtxTerm optionalOperand(int index) {
        return index < operands.size() ? operands.get(index) : new PtxTerm.Computed(_ -> 0);
    }

    /** A step that writes to the first operand a function of the next ones. */
    Consumer<PtxThread> computing(TernaryFunction formula) {
        PtxTerm result = operand(0);
        PtxTerm a = operand(1);
        PtxTerm b = optionalOperand(2);
        PtxTerm c = optionalOperand(3);
        return thread -> result.write(thread, formula.of(a.read(thread), b.read(thread), c.read(thread)));
    }
}
