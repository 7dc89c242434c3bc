package dev.lathe.ir.verify;

import static dev.lathe.ir.verify.Rules.require;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Limits;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.support.FixedList;

/** Checks the globals of a module. Bodies are checked as they are read. */
public final class ModuleVerifier {
    private ModuleVerifier() {}

    public static void verify(IrModule module) {
        for (Global global : module.globals()) {
            try {
                checkLinkage(global);
                if (global instanceof IrFunction function) {
                    checkFunction(function);
                } else if (global instanceof GlobalVariable variable) {
                    checkVariable(variable, module.dataLayout());
                } else {
                    checkAlias((GlobalAlias) global);
                }
            } catch (CompileException failure) {
                throw failure.orAt(global.position());
            }
        }
    }

    private static void checkLinkage(Global global) {
        Global.Placement placement = global.placement();
        Linkage linkage = placement.linkage();
        if (global.isDeclaration()) {
            require(
                    linkage == Linkage.EXTERNAL || linkage == Linkage.EXTERN_WEAK,
                    "a declaration must have external or extern_weak linkage");
            require(placement.comdat() == null, "a declaration cannot be in a comdat");
        } else {
            require(linkage != Linkage.EXTERN_WEAK, "a definition cannot have extern_weak linkage");
        }
        require(
                !linkage.isLocal() || placement.visibility() == Global.Visibility.DEFAULT,
                "a private or internal global must have default visibility");
        require(
                global instanceof GlobalVariable || (linkage != Linkage.COMMON && linkage != Linkage.APPENDING),
                "only a variable can have common or appending linkage");
    }

    private static void checkFunction(IrFunction function) {
        Signature signature = function.signature();
        if (function.isIntrinsic()) {
            require(function.isDeclaration(), "an intrinsic cannot be defined");
            return;
        }
        IrType result = signature.type().result();
        require(result != MarkerType.TOKEN, "only an intrinsic gives a token");
        if (result != MarkerType.VOID && !function.isDeclaration()) {
            Rules.requireValueType(result);
        }
        FixedList<IrType> parameters = signature.type().parameters();
        for (int index = 0; index < parameters.size(); index++) {
            IrType parameter = parameters.get(index);
            require(!(parameter instanceof MarkerType), "only an intrinsic takes metadata or tokens");
            CallRules.checkAttributes(signature.parameterAttributes().get(index), parameter);
            if (!function.isDeclaration()) {
                Rules.requireValueType(parameter);
            }
        }
        Constant personality = function.personality();
        require(personality == null || personality.type() instanceof PointerType, "a personality must be a pointer");
    }

    private static void checkVariable(GlobalVariable variable, DataLayout layout) {
        IrType type = variable.valueType();
        require(!(type instanceof MarkerType || type instanceof FunctionType), "invalid type for a variable");
        Constant initializer = variable.initializer();
        if (initializer == null) {
            return;
        }
        Rules.requireType(initializer, type, "the initializer");
        Limits.check(
                layout.allocationSize(IrTypes.requireSized(type)), Limits.OBJECT_BYTES, "the size of the variable");
        Global.Placement placement = variable.placement();
        if (placement.linkage() == Linkage.COMMON) {
            require(
                    isZero(initializer) && !variable.isConstant() && placement.comdat() == null,
                    "a common variable must be zero, writable, and in no comdat");
        }
        require(
                placement.linkage() != Linkage.APPENDING || type instanceof ArrayType,
                "only an array can have appending linkage");
        if (variable.name().equals("llvm.global_ctors") || variable.name().equals("llvm.global_dtors")) {
            require(
                    type instanceof ArrayType array && isConstructorEntry(array.element()),
                    "the list of constructors or destructors must be an array of { i32, ptr, ptr }");
        }
    }

    private static boolean isConstructorEntry(IrType type) {
        return type instanceof StructType struct
                && struct.fields().size() == 3
                && struct.fields().get(0).equals(IntegerType.I32)
                && struct.fields().get(1) instanceof PointerType
                && struct.fields().get(2) instanceof PointerType;
    }

    private static boolean isZero(Constant constant) {
        return switch (constant) {
            case Constant.Scalar scalar -> scalar.bits() == 0 && scalar.wide() == null;
            case Constant.Splat splat -> isZero(splat.element());
            case Constant.Bytes bytes -> bytes.bytes().chars().allMatch(character -> character == 0);
            case Constant.Aggregate aggregate -> aggregate.elements().stream().allMatch(ModuleVerifier::isZero);
            default -> constant instanceof Constant.Zero;
        };
    }

    /** Follows the chain of aliases and offsets to its end. */
    private static void checkAlias(GlobalAlias alias) {
        Value target = alias.target();
        require(target.type() instanceof PointerType, "an alias must stand for a pointer");
        for (int steps = 0; ; steps++) {
            require(target != alias, "this alias stands for itself");
            Limits.check(steps, Limits.NESTING, "the length of the chain of aliases");
            if (target instanceof Constant.Expression expression) {
                target = expression.instruction().operand(0);
            } else if (target instanceof GlobalAlias next && !next.isIndirectFunction()) {
                target = next.target();
            } else {
                break;
            }
        }
        require(!(target instanceof Global global && global.isDeclaration()), "an alias must stand for a definition");
        require(
                !alias.isIndirectFunction() || target instanceof IrFunction,
                "the resolver of an ifunc must be a function");
    }
}
