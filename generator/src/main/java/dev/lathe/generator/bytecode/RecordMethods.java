package dev.lathe.generator.bytecode;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.RecordAttribute;
import java.lang.classfile.attribute.RecordComponentInfo;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.List;

/**
 * Gives compiled records plain {@code equals} and {@code hashCode} methods.
 *
 * <p>javac leaves those to be assembled from method handles at their first call. The AOT cache cannot keep the result, so
 * every run would spend a tenth of a second of CPU on it. The methods written here mean the same.
 */
final class RecordMethods {
    private static final ClassDesc OBJECTS = ClassDesc.of("java.util.Objects");
    private static final ClassDesc BOOTSTRAP = ClassDesc.of("java.lang.runtime.ObjectMethods");

    private final ClassDesc record;
    private final List<RecordComponentInfo> components;

    private RecordMethods(ClassDesc record, List<RecordComponentInfo> components) {
        this.record = record;
        this.components = components;
    }

    static byte[] rewrite(byte[] classFile) {
        ClassModel model = ClassFile.of().parse(classFile);
        if (model.methods().stream().noneMatch(RecordMethods::isLeftToBootstrap)) {
            return classFile;
        }
        RecordAttribute attribute = model.findAttribute(Attributes.record()).orElseThrow();
        RecordMethods writer = new RecordMethods(model.thisClass().asSymbol(), attribute.components());
        return ClassFile.of().transformClass(model, (builder, element) -> {
            if (element instanceof MethodModel method && isLeftToBootstrap(method)) {
                builder.withMethodBody(
                        method.methodName(),
                        method.methodType(),
                        method.flags().flagsMask(),
                        method.methodName().equalsString("equals") ? writer::writeEquals : writer::writeHashCode);
            } else {
                builder.with(element);
            }
        });
    }

    private static boolean isLeftToBootstrap(MethodModel method) {
        boolean compares = method.methodName().equalsString("equals")
                || method.methodName().equalsString("hashCode");
        return compares
                && method.code().stream()
                        .flatMap(code -> code.elementStream())
                        .anyMatch(element -> element instanceof InvokeDynamicInstruction call
                                && call.bootstrapMethod().owner().equals(BOOTSTRAP));
    }

    private void writeEquals(CodeBuilder code) {
        Label differs = code.newLabel();
        code.aload(1).instanceOf(record).ifeq(differs);
        code.aload(1).checkcast(record).astore(2);
        for (RecordComponentInfo component : components) {
            load(code, 0, component);
            load(code, 2, component);
            compare(code, component.descriptorSymbol(), differs);
        }
        code.iconst_1().ireturn();
        code.labelBinding(differs).iconst_0().ireturn();
    }

    private static void compare(CodeBuilder code, ClassDesc type, Label differs) {
        switch (TypeKind.from(type).asLoadable()) {
            case INT -> code.branch(Opcode.IF_ICMPNE, differs);
            case LONG -> code.lcmp().ifne(differs);
            case REFERENCE ->
                code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object))
                        .ifeq(differs);
            default ->
                code.invokestatic(boxOf(type), "compare", MethodTypeDesc.of(CD_int, type, type))
                        .ifne(differs);
        }
    }

    private void writeHashCode(CodeBuilder code) {
        code.iconst_0();
        for (RecordComponentInfo component : components) {
            code.bipush(31).imul();
            load(code, 0, component);
            ClassDesc type = component.descriptorSymbol();
            if (!type.isPrimitive()) {
                code.invokestatic(OBJECTS, "hashCode", MethodTypeDesc.of(CD_int, CD_Object));
            } else if (TypeKind.from(type).asLoadable() != TypeKind.INT) {
                code.invokestatic(boxOf(type), "hashCode", MethodTypeDesc.of(CD_int, type));
            }
            code.iadd();
        }
        code.ireturn();
    }

    private void load(CodeBuilder code, int slot, RecordComponentInfo component) {
        code.aload(slot).getfield(record, component.name().stringValue(), component.descriptorSymbol());
    }

    private static ClassDesc boxOf(ClassDesc type) {
        return switch (TypeKind.from(type)) {
            case LONG -> ConstantDescs.CD_Long;
            case FLOAT -> ConstantDescs.CD_Float;
            default -> ConstantDescs.CD_Double;
        };
    }
}
