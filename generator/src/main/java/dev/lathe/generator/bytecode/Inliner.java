package dev.lathe.generator.bytecode;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.reflect.AccessFlag;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces calls of tiny methods by their bodies.
 *
 * <p>Two calls in three go to accessors and one-line tests. HotSpot inlines them when it compiles a caller, but until then
 * the interpreter pays for each call, and the accessor is compiled too. An inlined method has no frame in a stack trace,
 * and does not initialize its class or test its receiver for null unless it uses them.
 *
 * <pre>
 * aload instruction                  aload instruction
 * invokevirtual operation()    =>    getfield opcode
 *                                    getfield operation
 * </pre>
 */
final class Inliner {
    /** Of a body, with what is inlined into it. */
    private static final int MOST_INSTRUCTIONS = 24;

    private static final int NEVER = Integer.MAX_VALUE;

    private final Program program;
    private final ClassFile writer;
    private final Map<MethodModel, Integer> sizes = new HashMap<>();
    private final Set<MethodModel> measuring = new HashSet<>();

    Inliner(Program program) {
        this.program = program;
        // What it writes is read again, and a method that it only copied still has the names of its variables.
        writer = ClassFile.of(program.hierarchy(), ClassFile.DebugElementsOption.DROP_DEBUG);
    }

    ClassModel rewrite(ClassModel model) {
        return writer.parse(writer.transformClass(
                model, ClassTransform.transformingMethods(this::hasInlinableCall, (method, part) -> {
                    if (part instanceof CodeAttribute code) {
                        method.withCode(builder -> rewrite(code, builder));
                    } else {
                        method.with(part);
                    }
                })));
    }

    /** An initializer of a class runs once. */
    private boolean hasInlinableCall(MethodModel method) {
        return !method.methodName().equalsString("<clinit>")
                && method.code().stream()
                        .flatMap(CodeModel::elementStream)
                        .anyMatch(element -> calleeOf(element) != null);
    }

    private void rewrite(CodeAttribute code, CodeBuilder builder) {
        Expansion expansion = new Expansion(builder, this::calleeOf, program);
        expansion.copy(code).forEach(builder::with);
    }

    /** The method to put in the place of an element, if any. */
    private @Nullable MethodModel calleeOf(CodeElement element) {
        MethodModel target = element instanceof InvokeInstruction call ? program.targetOf(call) : null;
        return target != null && sizeOf(target) <= MOST_INSTRUCTIONS ? target : null;
    }

    private int sizeOf(MethodModel method) {
        Integer known = sizes.get(method);
        if (known != null) {
            return known;
        }
        // A method that is met again while it is measured is recursive, and that verdict comes first.
        int size = measuring.add(method) ? measure(method) : NEVER;
        return Objects.requireNonNullElse(sizes.putIfAbsent(method, size), size);
    }

    private int measure(MethodModel method) {
        CodeModel code = method.code().orElse(null);
        if (code == null
                || method.flags().has(AccessFlag.SYNCHRONIZED)
                || !code.exceptionHandlers().isEmpty()) {
            return NEVER;
        }
        Set<Label> passed = new HashSet<>();
        int size = 0;
        for (CodeElement element : code) {
            if (element instanceof LabelTarget target) {
                passed.add(target.label());
            } else if (element instanceof Instruction instruction) {
                MethodModel callee = calleeOf(instruction);
                if (callee == null && !canMove(instruction, passed)) {
                    return NEVER;
                }
                size += callee != null ? sizeOf(callee) : instruction instanceof ReturnInstruction ? 0 : 1;
            }
        }
        return size;
    }

    /** A loop stays a method: HotSpot cannot enter compiled code in the middle of an expression. */
    private boolean canMove(Instruction instruction, Set<Label> passed) {
        return switch (instruction) {
            case BranchInstruction branch -> !passed.contains(branch.target());
            case LookupSwitchInstruction _, TableSwitchInstruction _, MonitorInstruction _ -> false;
            default -> program.needsOf(instruction) != null;
        };
    }
}
