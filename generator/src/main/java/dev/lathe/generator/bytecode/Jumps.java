package dev.lathe.generator.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Removes the detours that inlining leaves, above all a boolean that is made only to be tested.
 *
 * <pre>
 *     if_acmpne no
 *     iconst_1; goto end      =>      if_acmpne elsewhere
 * no: iconst_0
 * end: ifeq elsewhere
 * </pre>
 */
final class Jumps {
    private static final List<Opcode> OPPOSITE_PAIRS = List.of(
            Opcode.IFEQ,
            Opcode.IFNE,
            Opcode.IFLT,
            Opcode.IFGE,
            Opcode.IFGT,
            Opcode.IFLE,
            Opcode.IFNULL,
            Opcode.IFNONNULL,
            Opcode.IF_ICMPEQ,
            Opcode.IF_ICMPNE,
            Opcode.IF_ICMPLT,
            Opcode.IF_ICMPGE,
            Opcode.IF_ICMPGT,
            Opcode.IF_ICMPLE,
            Opcode.IF_ACMPEQ,
            Opcode.IF_ACMPNE);

    /** A bound for a chain of jumps, which could be a circle. */
    private static final int LONGEST_CHAIN = 8;

    private final List<CodeElement> code = new ArrayList<>();
    private final Map<Label, Integer> places = new HashMap<>();

    private Jumps() {}

    static List<CodeElement> simplify(List<CodeElement> original, CodeBuilder builder) {
        Jumps jumps = new Jumps();
        for (CodeElement element : original) {
            jumps.code.add(element);
            if (testsBoolean(element)) {
                jumps.code.add(bindingOf(builder.newLabel()));
            }
        }
        jumps.thread();
        while (jumps.removeUnreachable() || jumps.shorten()) {
            jumps.thread();
        }
        return jumps.code;
    }

    /** The API has no factory for the element that places a label, but a label is that element. */
    static LabelTarget bindingOf(Label label) {
        return (LabelTarget) label;
    }

    private static boolean testsBoolean(CodeElement element) {
        return is(element, Opcode.IFEQ) || is(element, Opcode.IFNE);
    }

    private static boolean is(CodeElement element, Opcode opcode) {
        return element instanceof Instruction instruction && instruction.opcode() == opcode;
    }

    private void findPlaces() {
        for (int index = 0; index < code.size(); index++) {
            if (code.get(index) instanceof LabelTarget target) {
                places.put(target.label(), index);
            }
        }
    }

    private int instructionFrom(int start) {
        int index = start;
        while (index < code.size() && !(code.get(index) instanceof Instruction)) {
            index++;
        }
        return index;
    }

    private int instructionAt(Label label) {
        return instructionFrom(Objects.requireNonNull(places.get(label)));
    }

    private Label destinationOf(Label start) {
        Label label = start;
        for (int step = 0; step < LONGEST_CHAIN && is(code.get(instructionAt(label)), Opcode.GOTO); step++) {
            label = branchAt(instructionAt(label)).target();
        }
        return label;
    }

    private BranchInstruction branchAt(int index) {
        return (BranchInstruction) code.get(index);
    }

    private void thread() {
        findPlaces();
        for (int index = 0; index < code.size(); index++) {
            CodeElement element = code.get(index);
            if (is(element, Opcode.ICONST_0) || is(element, Opcode.ICONST_1)) {
                threadConstant(index, is(element, Opcode.ICONST_1));
            } else if (element instanceof BranchInstruction branch) {
                code.set(index, BranchInstruction.of(branch.opcode(), destinationOf(branch.target())));
            }
        }
    }

    private void threadConstant(int index, boolean value) {
        int next = instructionFrom(index + 1);
        int test = is(code.get(next), Opcode.GOTO)
                ? instructionAt(destinationOf(branchAt(next).target()))
                : next;
        if (testsBoolean(code.get(test)) && code.get(test + 1) instanceof LabelTarget after) {
            boolean isTaken = value == is(code.get(test), Opcode.IFNE);
            code.set(
                    index,
                    BranchInstruction.of(Opcode.GOTO, isTaken ? branchAt(test).target() : after.label()));
        }
    }

    private Set<Label> entries() {
        Set<Label> entries = new HashSet<>();
        for (CodeElement element : code) {
            switch (element) {
                case BranchInstruction branch -> entries.add(branch.target());
                case ExceptionCatch handler -> entries.add(handler.handler());
                case TableSwitchInstruction table -> addTargets(table.defaultTarget(), table.cases(), entries);
                case LookupSwitchInstruction lookup -> addTargets(lookup.defaultTarget(), lookup.cases(), entries);
                default -> {}
            }
        }
        return entries;
    }

    private static void addTargets(Label otherwise, List<SwitchCase> cases, Set<Label> entries) {
        entries.add(otherwise);
        cases.forEach(choice -> entries.add(choice.target()));
    }

    private boolean removeUnreachable() {
        Set<Label> entries = entries();
        int size = code.size();
        boolean isReached = true;
        for (Iterator<CodeElement> walk = code.iterator(); walk.hasNext(); ) {
            CodeElement element = walk.next();
            if (element instanceof LabelTarget target) {
                isReached |= entries.contains(target.label());
            } else if (isReached) {
                isReached = !endsFlow(element);
            } else if (element instanceof Instruction || element instanceof LineNumber) {
                walk.remove();
            }
        }
        return code.size() < size;
    }

    private static boolean endsFlow(CodeElement element) {
        return switch (element) {
            case ReturnInstruction _, ThrowInstruction _, TableSwitchInstruction _, LookupSwitchInstruction _ -> true;
            default -> is(element, Opcode.GOTO);
        };
    }

    /** Drops jumps to the next instruction, and turns a branch over a jump around. */
    private boolean shorten() {
        Set<Label> entries = entries();
        List<Integer> dropped = new ArrayList<>();
        for (int index = 0; index < code.size(); index++) {
            if (!(code.get(index) instanceof BranchInstruction branch)) {
                continue;
            }
            int next = instructionFrom(index + 1);
            int target = instructionAt(branch.target());
            if (branch.opcode() == Opcode.GOTO) {
                if (target == next) {
                    dropped.add(index);
                }
            } else if (is(code.get(next), Opcode.GOTO)
                    && target == instructionFrom(next + 1)
                    && !isEntered(index, next, entries)) {
                Opcode opposite = OPPOSITE_PAIRS.get(OPPOSITE_PAIRS.indexOf(branch.opcode()) ^ 1);
                code.set(index, BranchInstruction.of(opposite, branchAt(next).target()));
                dropped.add(next);
                index = next;
            }
        }
        dropped.reversed().forEach(index -> code.remove((int) index));
        return !dropped.isEmpty();
    }

    private boolean isEntered(int from, int to, Set<Label> entries) {
        return code.subList(from, to).stream()
                .anyMatch(element -> element instanceof LabelTarget target && entries.contains(target.label()));
    }
}
