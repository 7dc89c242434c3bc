package dev.lathe.builder;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Placement;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.Limits;
import org.jspecify.annotations.Nullable;

/** The address of a function or a global variable. Its setters return it, so that they can be chained. */
public final class GlobalValue extends Value implements Callee {
    /** Who else may see a global, and what happens when two modules define it. */
    public enum Linkage {
        /** Visible to other modules; this is the default. */
        EXTERNAL,
        /** Only this module sees it, so it may be inlined away. */
        INTERNAL,
        /** As {@link #INTERNAL}, and left out of the symbol table. */
        PRIVATE,
        /** Another module's definition may replace it. */
        WEAK,
        /** All definitions of this name are equivalent, and one of them is kept. */
        WEAK_ODR,
        /** As {@link #WEAK_ODR}, and dropped if nothing here uses it. */
        LINKONCE_ODR,
        /** A declaration whose address is null if nothing defines it. */
        EXTERN_WEAK
    }

    final Global global;
    private final ModuleBuilder module;

    GlobalValue(Global global, ModuleBuilder module) {
        super(global, module);
        this.global = global;
        this.module = module;
    }

    /** {@return this, with another linkage} */
    public GlobalValue linkage(Linkage linkage) {
        boolean declared = global.isDeclaration() && !module.isBeingDefined(global);
        Misuse.require(
                linkage == Linkage.EXTERNAL || declared == (linkage == Linkage.EXTERN_WEAK),
                linkage + " does not suit a " + (declared ? "declaration" : "definition"));
        Placement old = global.placement();
        Global.Linkage chosen = Global.Linkage.valueOf(linkage.name());
        return place(
                chosen,
                chosen.isLocal() ? Global.Visibility.DEFAULT : old.visibility(),
                old.threadLocality(),
                old.section(),
                old.alignment());
    }

    /** {@return this, hidden from other shared libraries} */
    public GlobalValue hidden() {
        Placement old = global.placement();
        Misuse.require(!old.linkage().isLocal(), "an internal or private global has no visibility");
        return place(old.linkage(), Global.Visibility.HIDDEN, old.threadLocality(), old.section(), old.alignment());
    }

    /** {@return this variable, with a copy for each thread} Code takes its address by {@code llvm.threadlocal.address}. */
    public GlobalValue threadLocal() {
        Misuse.require(global instanceof GlobalVariable, "only a variable can be thread-local");
        Placement old = global.placement();
        return place(
                old.linkage(), old.visibility(), Global.ThreadLocality.GENERAL_DYNAMIC, old.section(), old.alignment());
    }

    /** {@return this, placed in a named section} */
    public GlobalValue section(String name) {
        Placement old = global.placement();
        return place(old.linkage(), old.visibility(), old.threadLocality(), Misuse.bytesOf(name), old.alignment());
    }

    /** {@return this, at a multiple of so many bytes} */
    public GlobalValue aligned(long bytes) {
        Placement old = global.placement();
        return place(
                old.linkage(),
                old.visibility(),
                old.threadLocality(),
                old.section(),
                Misuse.checked(() -> Limits.checkAlignment(bytes)));
    }

    /** {@return this variable, with another first value} This is how variables come to refer to each other. */
    public GlobalValue initialize(Value constant) {
        module.requireOpen();
        if (!(global instanceof GlobalVariable variable) || variable.isDeclaration()) {
            throw new IllegalArgumentException("'" + global.name() + "' is not a variable that this module defines");
        }
        Misuse.require(
                constant.ir.type().equals(global.valueType()),
                "the variable has type '{}', not '{}'",
                global.valueType(),
                constant.type());
        variable.setInitializer(module.constantOf(constant));
        return this;
    }

    /** {@return the constant address that lies so many bytes further} */
    public Value plus(long bytes) {
        dev.lathe.ir.Value[] operands = {global, Value.i64(bytes).ir};
        IrInstruction sum = new IrInstruction(
                IrOpcode.GETELEMENTPTR, global.type(), operands, 0, new Detail.Indexing(IntegerType.I8));
        return new Value(new Constant.Expression(sum), module);
    }

    private GlobalValue place(
            Global.Linkage linkage,
            Global.Visibility visibility,
            Global.ThreadLocality locality,
            @Nullable String section,
            long alignment) {
        module.requireOpen();
        global.setPlacement(new Placement(
                linkage, visibility, false, locality, global.placement().unnamedAddress(), section, null, alignment));
        return this;
    }
}
