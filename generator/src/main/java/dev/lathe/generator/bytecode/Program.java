package dev.lathe.generator.bytecode;

import java.lang.classfile.AccessFlags;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.classfile.attribute.ModuleExportInfo;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The classes that are optimized together: which method a call runs, and what code may name once it has moved.
 *
 * <p>Inlined code names things that were private to its old place, so those are <i>opened</i>: made public. Nothing of an
 * exported package is, so users see no difference.
 */
final class Program {
    private static final int VISIBILITY = ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED | ClassFile.ACC_PRIVATE;

    /** A field or a method, or with an empty signature the class itself. */
    record Member(ClassDesc owner, String signature) {}

    private final Map<ClassDesc, ClassModel> classes = new HashMap<>();
    private final Map<Member, Integer> flags = new HashMap<>();
    private final Map<Member, MethodModel> methods = new HashMap<>();
    private final Set<String> exported = new HashSet<>();
    private final Set<Member> opened = new HashSet<>();
    private final ClassFile.Option hierarchy = newHierarchy();

    Program(Collection<ClassModel> models) {
        for (ClassModel model : models) {
            ClassDesc name = model.thisClass().asSymbol();
            classes.put(name, model);
            flags.put(new Member(name, ""), model.flags().flagsMask());
            model.fields()
                    .forEach(field -> flags.put(memberOf(field), field.flags().flagsMask()));
            for (MethodModel method : model.methods()) {
                flags.put(memberOf(method), method.flags().flagsMask());
                methods.put(memberOf(method), method);
            }
            for (ModuleAttribute module : model.findAttributes(Attributes.module())) {
                for (ModuleExportInfo export : module.exports()) {
                    exported.add(export.exportedPackage().asSymbol().name());
                }
            }
        }
    }

    private static Member memberOf(FieldModel field) {
        return new Member(nameOf(field.parent().orElseThrow()), field.fieldName() + ":" + field.fieldType());
    }

    private static Member memberOf(MethodModel method) {
        return new Member(nameOf(method.parent().orElseThrow()), method.methodName() + ":" + method.methodType());
    }

    private static ClassDesc nameOf(ClassModel model) {
        return model.thisClass().asSymbol();
    }

    /** What a writer needs to compute the types at a method's joins. */
    ClassFile.Option hierarchy() {
        return hierarchy;
    }

    private ClassFile.Option newHierarchy() {
        ClassHierarchyResolver own = name -> {
            ClassModel model = classes.get(name);
            if (model == null) {
                return null;
            }
            return model.flags().has(AccessFlag.INTERFACE)
                    ? ClassHierarchyResolver.ClassHierarchyInfo.ofInterface()
                    : ClassHierarchyResolver.ClassHierarchyInfo.ofClass(
                            model.superclass().orElseThrow().asSymbol());
        };
        return ClassFile.ClassHierarchyResolverOption.of(
                own.orElse(ClassHierarchyResolver.defaultResolver()).cached());
    }

    /** Null if no class of the program declares it, from the one named upward. */
    private @Nullable Member resolve(MemberRefEntry reference) {
        String signature = reference.name() + ":" + reference.type();
        for (ClassModel model = classes.get(reference.owner().asSymbol()); model != null; ) {
            Member member = new Member(nameOf(model), signature);
            if (flags.containsKey(member)) {
                return member;
            }
            model = classes.get(model.superclass().orElseThrow().asSymbol());
        }
        return null;
    }

    private boolean has(Member member, int anyOf) {
        return (flags.getOrDefault(member, 0) & anyOf) != 0;
    }

    private boolean isFinal(ClassDesc name) {
        return has(new Member(name, ""), ClassFile.ACC_FINAL);
    }

    /** The method of the program that a call runs whatever its receiver, if there is one. */
    @Nullable
    MethodModel targetOf(InvokeInstruction call) {
        Member member = call.opcode() == Opcode.INVOKESPECIAL ? null : resolve(call.method());
        int bound = ClassFile.ACC_STATIC | ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL;
        return member != null && (has(member, bound) || isFinal(call.owner().asSymbol())) ? methods.get(member) : null;
    }

    /** What an instruction needs access to. Null if that cannot be given to every class. */
    @Nullable
    List<Member> needsOf(CodeElement element) {
        List<Member> needs = switch (element) {
            case FieldInstruction access -> needsOf(access.field());
            case InvokeInstruction call -> isSuperCall(call) ? null : needsOf(call.method());
            case TypeCheckInstruction check -> List.of(classOf(check.type()));
            case NewObjectInstruction creation -> List.of(classOf(creation.className()));
            case NewReferenceArrayInstruction creation -> List.of(classOf(creation.componentType()));
            case ConstantInstruction constant -> constant.constantValue() instanceof ClassDesc ? null : List.of();
            case InvokeDynamicInstruction _, NewMultiArrayInstruction _ -> null;
            default -> List.of();
        };
        return needs != null && needs.stream().allMatch(this::canOpen) ? needs : null;
    }

    private static boolean isSuperCall(InvokeInstruction call) {
        return call.opcode() == Opcode.INVOKESPECIAL && !call.name().equalsString("<init>");
    }

    private @Nullable List<Member> needsOf(MemberRefEntry reference) {
        Member owner = classOf(reference.owner());
        Member member = resolve(reference);
        if (member != null) {
            return List.of(owner, member);
        }
        // Of the JDK's members, only a subclass may use the protected ones, and an enum's are all public.
        ClassModel model = classes.get(reference.owner().asSymbol());
        boolean isPublic = model == null
                ? !reference.name().equalsString("clone")
                        || reference.owner().asSymbol().isArray()
                : model.flags().has(AccessFlag.ENUM) || model.flags().has(AccessFlag.INTERFACE);
        return isPublic ? List.of(owner) : null;
    }

    private static Member classOf(ClassEntry entry) {
        ClassDesc type = entry.asSymbol();
        while (type.isArray()) {
            type = type.componentType();
        }
        return new Member(type, "");
    }

    /** A method that a subclass cannot see must stay so, or one of the same name there would override it. */
    private boolean canOpen(Member member) {
        if (!flags.containsKey(member) || has(member, ClassFile.ACC_PUBLIC)) {
            return true;
        }
        boolean couldBeOverridden = methods.containsKey(member)
                && !has(member, ClassFile.ACC_STATIC | ClassFile.ACC_PROTECTED)
                && !member.signature().startsWith("<init>")
                && !isFinal(member.owner());
        return !couldBeOverridden && !exported.contains(member.owner().packageName());
    }

    void openFor(CodeElement element) {
        opened.addAll(Objects.requireNonNull(needsOf(element)));
    }

    byte[] withOpenedMembers(ClassModel model) {
        // A new pool of constants leaves out those that the rewrites have made useless.
        return ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL, hierarchy())
                .transformClass(model, (builder, element) -> {
                    switch (element) {
                        case AccessFlags access -> builder.withFlags(flagsOf(new Member(nameOf(model), ""), access));
                        case FieldModel field ->
                            builder.transformField(field, (copy, part) -> {
                                if (part instanceof AccessFlags access) {
                                    copy.withFlags(flagsOf(memberOf(field), access));
                                } else {
                                    copy.with(part);
                                }
                            });
                        case MethodModel method ->
                            builder.transformMethod(method, (copy, part) -> {
                                if (part instanceof AccessFlags access) {
                                    copy.withFlags(flagsOf(memberOf(method), access));
                                } else {
                                    copy.with(part);
                                }
                            });
                        default -> builder.with(element);
                    }
                });
    }

    private int flagsOf(Member member, AccessFlags access) {
        return opened.contains(member) ? (access.flagsMask() & ~VISIBILITY) | ClassFile.ACC_PUBLIC : access.flagsMask();
    }
}
