package dev.lathe.regalloc;

import dev.lathe.mir.Block;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.AllocationSupport;
import dev.lathe.target.PassContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which operand a two-address instruction overwrites, and ends that value's life where its successor starts.
 *
 * <p>An operand that dies is better than one that lives on. Where both die, the better one is that which leads back to
 * the phi that the result flows into, so that a sum stays in one register around its loop:
 *
 * <pre>
 * %s = phi %start, %t              %s = phi %start, %t
 * %t = add tied %x, %s      =>     %t = add tied %s, %x
 * </pre>
 */
final class TiedOperands {
    /** How many instructions the search from one input of a phi may visit. */
    private static final int MOST_VISITS = 48;

    private final RegisterTable registers;
    private final Timeline timeline;
    private final Lifetimes lifetimes;
    private final AllocationSupport support;
    private int visitsLeft;

    private TiedOperands(PassContext context, Timeline timeline, Lifetimes lifetimes) {
        this.registers = context.function().registers();
        this.timeline = timeline;
        this.lifetimes = lifetimes;
        this.support = context.target().allocation();
    }

    static void run(PassContext context, Timeline timeline, Lifetimes lifetimes) {
        TiedOperands tied = new TiedOperands(context, timeline, lifetimes);
        for (Instruction instruction : lifetimes.tiedInstructions()) {
            tied.preferDyingOperand(instruction);
        }
        for (int block = 0; context.optimizes() && block < timeline.blockCount(); block++) {
            tied.closeCycles(timeline.block(block));
        }
        for (Instruction instruction : lifetimes.tiedInstructions()) {
            tied.endTiedUses(instruction);
        }
    }

    static boolean isTied(long operand) {
        return Operand.isVirtual(operand) && Operand.constraint(operand) == Operand.Constraint.TIED;
    }

    /** The tied use of a tied definition, or the reverse. */
    static int partner(Instruction instruction, int index) {
        boolean isDefinition = Operand.isDefinition(instruction.operand(index));
        int rank = 0;
        for (int other = 0; other < index; other++) {
            long operand = instruction.operand(other);
            rank += isTied(operand) && Operand.isDefinition(operand) == isDefinition ? 1 : 0;
        }
        for (int other = 0; other < instruction.operandCount(); other++) {
            long operand = instruction.operand(other);
            if (isTied(operand) && Operand.isDefinition(operand) != isDefinition && rank-- == 0) {
                return other;
            }
        }
        throw new IllegalStateException("a tied operand of " + instruction + " has no partner");
    }

    /** The tied definition whose register also serves a plain use, as in {@code add x, x}; or -1. */
    static int sharedDefinition(RegisterTable registers, Instruction instruction, int index) {
        int value = instruction.register(index);
        for (int other = 0;
                instruction.operand(index) == Operand.use(value) && other < instruction.operandCount();
                other++) {
            long operand = instruction.operand(other);
            if (Operand.isVirtualUse(operand) && Operand.register(operand) == value && isTied(operand)) {
                int definition = partner(instruction, other);
                RegisterClass resultClass = Preparation.classOf(registers, instruction.register(definition));
                boolean fits =
                        registers.file().common(resultClass, Preparation.classOf(registers, value)) == resultClass;
                return fits && !Operand.isEarlyClobber(instruction.operand(definition)) ? definition : -1;
            }
        }
        return -1;
    }

    private void preferDyingOperand(Instruction instruction) {
        int tied = tiedUseOfResult(instruction);
        if (tied >= 0 && !dies(instruction, tied)) {
            int other = alternative(instruction, tied);
            if (other >= 0) {
                commute(instruction, tied, other);
            }
        }
    }

    private static int tiedUseOfResult(Instruction instruction) {
        return isTied(instruction.operand(0)) && Operand.isDefinition(instruction.operand(0))
                ? partner(instruction, 0)
                : -1;
    }

    /** The operand that dies here and could be the tied one, or -1. */
    private int alternative(Instruction instruction, int tied) {
        int other = support.commutableOperand(instruction, tied);
        boolean isUsable = other >= 0
                && instruction.operand(other) == Operand.use(instruction.register(other))
                && classOf(instruction, other) != null
                && dies(instruction, other);
        if (!isUsable) {
            return -1;
        }
        // Each must fit where the other was.
        List<OperandDescriptor> descriptors = instruction.opcode().operands();
        return descriptors.get(tied).registerClass() == descriptors.get(other).registerClass() ? other : -1;
    }

    private @Nullable RegisterClass classOf(Instruction instruction, int index) {
        return registers
                .file()
                .common(
                        Preparation.classOf(registers, instruction.result()),
                        Preparation.classOf(registers, instruction.register(index)));
    }

    private boolean dies(Instruction instruction, int index) {
        int position = timeline.positionOf(instruction);
        Variable variable = lifetimes.variableOf(instruction.register(index));
        return variable.to(variable.segmentAfter(position)) == position + 1;
    }

    private void commute(Instruction instruction, int tied, int other) {
        int value = instruction.register(tied);
        instruction.setRegister(tied, instruction.register(other));
        instruction.setRegister(other, value);
        support.commuted(instruction);
    }

    private void closeCycles(Block block) {
        for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            for (int index = 1; index < phi.operandCount(); index++) {
                if (lifetimes.birthOf(phi.register(index)) > timeline.positionOf(phi)) {
                    visitsLeft = MOST_VISITS;
                    leadsBack(phi.register(index), phi);
                }
            }
        }
    }

    /** Whether the value can be made in the register of the phi; commutes the instructions on the way if so. */
    private boolean leadsBack(int value, Instruction phi) {
        Instruction definition = registers.definition(value);
        if (definition == phi) {
            return true;
        }
        if (--visitsLeft < 0 || lifetimes.birthOf(value) <= timeline.positionOf(phi)) {
            return false;
        }
        if (definition.isPhi()) {
            boolean found = false;
            for (int index = 1; index < definition.operandCount() && visitsLeft > 0; index++) {
                int input = definition.register(index);
                found |= lifetimes.birthOf(input) < lifetimes.birthOf(value) && leadsBack(input, phi);
            }
            return found;
        }
        int tied = tiedUseOfResult(definition);
        if (tied < 0 || (dies(definition, tied) && leadsBack(definition.register(tied), phi))) {
            return tied >= 0;
        }
        int other = alternative(definition, tied);
        if (other < 0 || !leadsBack(definition.register(other), phi)) {
            return false;
        }
        commute(definition, tied, other);
        return true;
    }

    private void endTiedUses(Instruction instruction) {
        int position = timeline.positionOf(instruction);
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isVirtualUse(operand) && isTied(operand)) {
                Variable variable = lifetimes.variableOf(Operand.register(operand));
                int segment = variable.segmentAfter(position - 1);
                if (variable.to(segment) == position + 1 && !isReadInPlace(instruction, Operand.register(operand))) {
                    variable.setTo(segment, position);
                }
            }
        }
    }

    private boolean isReadInPlace(Instruction instruction, int value) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isVirtualUse(operand)
                    && Operand.register(operand) == value
                    && Operand.constraint(operand) != Operand.Constraint.FIXED
                    && !isTied(operand)
                    && sharedDefinition(registers, instruction, index) < 0) {
                return true;
            }
        }
        return false;
    }
}
