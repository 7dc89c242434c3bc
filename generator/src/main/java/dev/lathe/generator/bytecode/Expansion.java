package dev.lathe.generator.bytecode;

import java.lang.classfile.Attributes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The code of one method, with its callees put in.
 *
 * <p>An argument that was just loaded, or is a constant, is taken back and loaded where the callee wants it. Others are
 * stored in new local variables, unless the callee starts by loading them and never does so again.
 */
final class Expansion {
    private final CodeBuilder builder;
    private final Function<CodeElement, @Nullable MethodModel> callees;
    private final Program program;
    private final List<CodeElement> code = new ArrayList<>();

    Expansion(CodeBuilder builder, Function<CodeElement, @Nullable MethodModel> callees, Program program) {
        this.builder = builder;
        this.callees = callees;
        this.program = program;
    }

    List<CodeElement> copy(CodeAttribute original) {
        for (CodeElement element : original) {
            add(element, original.maxLocals());
        }
        return Jumps.simplify(code, builder);
    }

    private void add(CodeElement element, int freeSlot) {
        MethodModel callee = callees.apply(element);
        if (callee != null) {
            new Copy(callee, freeSlot).write();
        } else if (element instanceof InvokeInstruction call && requiresNonNull(call)) {
            addNullCheck();
        } else {
            code.add(element);
        }
    }

    private static boolean requiresNonNull(InvokeInstruction call) {
        return call.owner().name().equalsString("java/util/Objects")
                && call.name().equalsString("requireNonNull")
                && call.typeSymbol().parameterCount() == 1;
    }

    /** Throwing null throws a {@link NullPointerException}. */
    private void addNullCheck() {
        Label present = builder.newLabel();
        code.add(StackInstruction.of(Opcode.DUP));
        code.add(BranchInstruction.of(Opcode.IFNONNULL, present));
        code.add(ConstantInstruction.ofIntrinsic(Opcode.ACONST_NULL));
        code.add(ThrowInstruction.of());
        code.add(Jumps.bindingOf(present));
    }

    /** One inlined body. */
    private final class Copy {
        private final MethodModel method;
        private final CodeAttribute body;
        private final List<CodeElement> elements;
        private final int base;
        private final Label end = builder.newLabel();
        private final Map<Label, Label> labels = new HashMap<>();

        /** What stands for a load of a parameter, by its slot. */
        private final Map<Integer, CodeElement> substitutes = new HashMap<>();

        private boolean leavesEarly;

        Copy(MethodModel method, int base) {
            this.method = method;
            this.base = base;
            body = method.findAttribute(Attributes.code()).orElseThrow();
            elements = body.elementStream()
                    .filter(element -> element instanceof Instruction || element instanceof LabelTarget)
                    .toList();
        }

        void write() {
            int consumed = takeArguments();
            boolean endsInReturn = elements.getLast() instanceof ReturnInstruction;
            elements.subList(consumed, elements.size() - (endsInReturn ? 1 : 0)).forEach(this::write);
            if (leavesEarly) {
                code.add(Jumps.bindingOf(end));
            }
        }

        private List<LoadInstruction> parameters() {
            List<LoadInstruction> parameters = new ArrayList<>();
            int slot = 0;
            if (!method.flags().has(AccessFlag.STATIC)) {
                parameters.add(LoadInstruction.of(TypeKind.REFERENCE, slot++));
            }
            for (ClassDesc type : method.methodTypeSymbol().parameterList()) {
                parameters.add(LoadInstruction.of(TypeKind.from(type).asLoadable(), slot));
                slot += TypeKind.from(type).slotSize();
            }
            return parameters;
        }

        /** Gives the number of the body's first instructions that the stack already stands for. */
        private int takeArguments() {
            List<LoadInstruction> parameters = parameters();
            while (!parameters.isEmpty()
                    && isRepeatable(code.getLast())
                    && !isWritten(parameters.getLast().slot())) {
                substitutes.put(parameters.removeLast().slot(), code.removeLast());
            }
            int left = 0;
            while (left < parameters.size()
                    && isOnlyLoad(elements.get(left), parameters.get(left).slot())) {
                left++;
            }
            for (LoadInstruction parameter :
                    parameters.subList(left, parameters.size()).reversed()) {
                code.add(StoreInstruction.of(parameter.typeKind(), base + parameter.slot()));
            }
            return left;
        }

        /** The variables from {@link #base} on were those of the body before this one, and may be overwritten. */
        private boolean isRepeatable(CodeElement element) {
            return (element instanceof LoadInstruction load && load.slot() < base)
                    || element instanceof ConstantInstruction;
        }

        private boolean isWritten(int slot) {
            return elements.stream()
                    .anyMatch(element -> (element instanceof StoreInstruction store && store.slot() == slot)
                            || (element instanceof IncrementInstruction increment && increment.slot() == slot));
        }

        private boolean isOnlyLoad(CodeElement element, int slot) {
            Predicate<CodeElement> loadsIt = other -> other instanceof LoadInstruction load && load.slot() == slot;
            return loadsIt.test(element) && elements.stream().filter(loadsIt).count() == 1 && !isWritten(slot);
        }

        private void write(CodeElement element) {
            switch (element) {
                case LabelTarget target -> code.add(Jumps.bindingOf(labelFor(target.label())));
                case BranchInstruction branch ->
                    code.add(BranchInstruction.of(branch.opcode(), labelFor(branch.target())));
                case ReturnInstruction _ -> leave();
                case LoadInstruction load ->
                    code.add(substitutes.getOrDefault(
                            load.slot(), LoadInstruction.of(load.typeKind(), base + load.slot())));
                case StoreInstruction store -> code.add(StoreInstruction.of(store.typeKind(), base + store.slot()));
                case IncrementInstruction increment ->
                    code.add(IncrementInstruction.of(base + increment.slot(), increment.constant()));
                default -> {
                    if (callees.apply(element) == null) {
                        program.openFor(element);
                    }
                    add(element, base + body.maxLocals());
                }
            }
        }

        private void leave() {
            leavesEarly = true;
            code.add(BranchInstruction.of(Opcode.GOTO, end));
        }

        private Label labelFor(Label original) {
            return labels.computeIfAbsent(original, _ -> builder.newLabel());
        }
    }
}
