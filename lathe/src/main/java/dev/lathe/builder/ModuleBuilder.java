package dev.lathe.builder;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Source;
import dev.lathe.pipeline.Host;
import dev.lathe.pipeline.Settings;
import dev.lathe.pipeline.Targets;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.Target;
import dev.lathe.translate.Intrinsic;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects functions and globals into a module. Any number of functions may be under construction at once.
 *
 * {@snippet :
 * ModuleBuilder module = new ModuleBuilder("demo");
 * FunctionBuilder add = module.define("add", Signature.of(Type.I64, Type.I64, Type.I64));
 * add.returnValue(add.add(add.parameter(0), add.parameter(1)));
 * BuiltModule built = module.build();
 * }
 */
public final class ModuleBuilder {
    private static final int DEFAULT_PRIORITY = 65535;
    private static final int LARGEST_GROUP = 1024;

    /** That of the widest access that a GPU has. */
    private static final int SHARED_ALIGNMENT = 16;

    private record IntrinsicKey(String name, FunctionType type) {}

    private final String name;
    private final String triple;
    private final DataLayout layout;
    private final @Nullable GpuTarget gpu;
    private final Source source;
    private final Map<String, Global> globals = new LinkedHashMap<>();
    private final Map<String, BodyWriter> bodies = new LinkedHashMap<>();
    private final Map<IntrinsicKey, GlobalValue> intrinsics = new HashMap<>();
    private final List<Value> constructors = new ArrayList<>();
    private @Nullable SourceUnit sourceUnit;
    private boolean built;

    /** Starts a module for this computer's processor. The name appears in diagnostics and in the object file. */
    public ModuleBuilder(String name) {
        this(name, Objects.requireNonNullElse(Host.triple(), Targets.DEFAULT_TRIPLE));
    }

    /** Starts a module for a target, such as {@code x86_64-linux-gnu}, which decides the sizes of its types. */
    public ModuleBuilder(String name, String triple) {
        this.name = name;
        this.triple = triple;
        Target target = Misuse.checked(() -> Targets.select(new Settings.Machine("", "", "", ""), triple));
        this.layout = target.dataLayout();
        this.gpu = target instanceof GpuTarget machine ? machine : null;
        this.source = _ -> Position.of(name);
    }

    /** {@return a builder for the body of a new function, which other modules can call unless its linkage is changed} */
    public FunctionBuilder define(String functionName, Signature signature) {
        Misuse.require(!functionName.startsWith(IrFunction.INTRINSIC_PREFIX), "an intrinsic cannot be defined");
        GlobalValue address = declare(functionName, signature);
        BodyWriter body = new BodyWriter(this, (IrFunction) address.global);
        bodies.put(address.global.name(), body);
        return new FunctionBuilder(body, address);
    }

    /**
     * {@return a builder for the body of a function that the host launches on a GPU} Its pointer parameters point to the
     * GPU's global memory. {@link FunctionBuilder#gpu} gives it its position in the launch.
     *
     * @param signature has no result and is not variadic; its convention is replaced
     * @param largestGroup the most threads in a group of any launch, from 1 to 1024; fewer leave each more registers
     * @throws IllegalStateException unless the module is for a GPU
     */
    public FunctionBuilder defineKernel(String kernelName, Signature signature, int largestGroup) {
        requireGpu();
        FunctionType type = signature.ir.type();
        Misuse.require(
                type.result() == MarkerType.VOID && !type.variadic(), "a kernel has no result and is not variadic");
        Misuse.require(
                largestGroup >= 1 && largestGroup <= LARGEST_GROUP,
                "a group has from 1 to " + LARGEST_GROUP + " threads");
        Attributes.Attribute limit = Objects.requireNonNull(gpu).groupLimit(largestGroup);
        return define(
                kernelName,
                signature
                        .withConvention(GpuTarget.PORTABLE_KERNEL)
                        .withAttributes(Attribute.string(limit.name(), limit.value())));
    }

    /**
     * {@return the address of a new variable of which each group of a GPU's threads has its own} It is a constant of
     * {@link Type#POINTER}, and a multiple of 16. The variable holds nothing until a thread of the group writes it.
     *
     * @throws IllegalStateException unless the module is for a GPU
     */
    public Value sharedVariable(String variableName, Type type) {
        requireGpu();
        long alignment = Math.max(alignmentOf(type), SHARED_ALIGNMENT);
        GlobalVariable variable = new GlobalVariable(
                Misuse.bytesOf(variableName), IrTypes.pointer(AddressSpace.SHARED), type.ir, false, source, 0);
        variable.setInitializer(new Constant.Undefined(type.ir, false));
        add(variable).linkage(GlobalValue.Linkage.INTERNAL).aligned(alignment);
        dev.lathe.ir.Value[] operands = {variable};
        return new Value(
                new Constant.Expression(
                        new IrInstruction(IrOpcode.ADDRSPACECAST, PointerType.DEFAULT, operands, 0, null)),
                this);
    }

    /** {@return a function that is defined elsewhere} */
    public GlobalValue declare(String functionName, Signature signature) {
        IrFunction function =
                new IrFunction(Misuse.bytesOf(functionName), PointerType.DEFAULT, signature.ir, source, 0);
        if (function.isIntrinsic()) {
            Misuse.check(() -> Intrinsic.checkType(function));
        }
        return add(function);
    }

    /** {@return a new global variable with its first value, a constant} */
    public GlobalValue variable(String variableName, Value first) {
        return addVariable(variableName, first.ir.type(), constantOf(first), false);
    }

    /** {@return a new global that is never written} */
    public GlobalValue constant(String constantName, Value value) {
        return addVariable(constantName, value.ir.type(), constantOf(value), true);
    }

    /** {@return a variable that is defined elsewhere} */
    public GlobalValue declareVariable(String variableName, Type type) {
        return addVariable(variableName, type.ir, null, false);
    }

    /** {@return the address of a text in UTF-8, with a zero byte after it} */
    public GlobalValue string(String text) {
        Value bytes = Value.bytes((text + '\0').getBytes(StandardCharsets.UTF_8));
        return constant(unusedName(".string"), bytes).linkage(GlobalValue.Linkage.PRIVATE);
    }

    /** Has a function without parameters run when the module is loaded, after those that were added before it. */
    public void addConstructor(GlobalValue function) {
        requireOpen();
        Misuse.require(
                constantOf(function) instanceof IrFunction named
                        && named.signature().type().parameters().isEmpty(),
                "a constructor is a function without parameters");
        constructors.add(
                Value.aggregate(constructorType(), Value.i32(DEFAULT_PRIORITY), function, Value.zero(Type.POINTER)));
    }

    /** {@return the distance in bytes between neighbours in an array of a type} */
    public long sizeOf(Type type) {
        return Misuse.checked(() -> layout.allocationSize(IrTypes.requireSized(type.ir)));
    }

    /** {@return the number of bytes that the address of a value of a type is a multiple of} */
    public long alignmentOf(Type type) {
        return Misuse.checked(() -> layout.alignment(IrTypes.requireSized(type.ir)));
    }

    /** {@return how many bytes into a structure a field lies} */
    public long offsetOf(Type struct, int field) {
        if (!(struct.ir instanceof StructType fields)
                || field < 0
                || field >= fields.fields().size()) {
            throw new IllegalArgumentException("'" + struct + "' has no field " + field);
        }
        return layout.fieldOffset(fields, field);
    }

    /**
     * {@return the finished module} After this, neither this builder nor those of its functions can be used.
     *
     * @throws IllegalStateException if a block is open or was never filled, and then the builders can still mend that;
     *     or if a value is used on a path that does not compute it
     */
    public BuiltModule build() {
        requireOpen();
        bodies.values().forEach(BodyWriter::requireComplete);
        if (!constructors.isEmpty()) {
            Value list = Value.aggregate(
                    Type.array(constructorType(), constructors.size()), constructors.toArray(Value[]::new));
            Global global = variable("llvm.global_ctors", list).global;
            global.setPlacement(new Global.Placement(
                    Global.Linkage.APPENDING,
                    Global.Visibility.DEFAULT,
                    false,
                    Global.ThreadLocality.NONE,
                    Global.UnnamedAddress.NONE,
                    null,
                    null,
                    0));
        }
        built = true;
        bodies.values().forEach(BodyWriter::finish);
        Map<String, List<Metadata.Node>> named = sourceUnit == null ? Map.of() : sourceUnit.namedMetadata();
        return new FinishedModule(
                new IrModule(Misuse.bytesOf(name), triple, layout, List.copyOf(globals.values()), "", named));
    }

    private static Type constructorType() {
        return Type.struct(Type.I32, Type.POINTER, Type.POINTER);
    }

    /** An overloaded intrinsic is known by the start of its name, so any suffix of types keeps its forms apart. */
    GlobalValue intrinsic(String intrinsicName, Signature signature) {
        Misuse.require(
                intrinsicName.startsWith(IrFunction.INTRINSIC_PREFIX), "the name of an intrinsic starts with 'llvm.'");
        return intrinsics.computeIfAbsent(
                new IntrinsicKey(intrinsicName, signature.ir.type()),
                _ -> declare(overloadName(intrinsicName, signature.ir.type()), signature));
    }

    private String overloadName(String intrinsicName, FunctionType type) {
        if (!globals.containsKey(intrinsicName)) {
            return intrinsicName;
        }
        IrType principal =
                type.parameters().isEmpty() ? type.result() : type.parameters().getFirst();
        String lanes = principal instanceof VectorType vector ? "v" + vector.lanes() : "";
        String scalar = principal.scalar() instanceof FloatType format
                ? "f" + format.bits()
                : principal.scalar() instanceof IntegerType integer ? "i" + integer.bits() : "p0";
        return overloadName(intrinsicName + "." + lanes + scalar, type);
    }

    private String unusedName(String wanted) {
        String candidate = wanted;
        for (int number = globals.size(); globals.containsKey(candidate); number++) {
            candidate = wanted + "." + number;
        }
        return candidate;
    }

    private GlobalValue addVariable(String variableName, IrType type, @Nullable Constant first, boolean isConstant) {
        Misuse.check(() -> IrTypes.requireSized(type));
        GlobalVariable variable =
                new GlobalVariable(Misuse.bytesOf(variableName), PointerType.DEFAULT, type, isConstant, source, 0);
        variable.setInitializer(first);
        return add(variable);
    }

    private GlobalValue add(Global global) {
        requireOpen();
        Misuse.require(
                !global.name().isEmpty() && global.name().indexOf('\0') < 0,
                "a name cannot be empty or hold a zero byte");
        Misuse.require(globals.putIfAbsent(global.name(), global) == null, "the name '{}' is taken", global.name());
        return new GlobalValue(global, this);
    }

    Constant constantOf(Value value) {
        Constant constant = value.constant();
        Misuse.require(
                !(value.owner instanceof ModuleBuilder other) || other == this,
                "a global of another module is used in '{}'",
                name);
        return constant;
    }

    /** The first file that is mentioned names it. */
    SourceUnit sourceUnit(String file) {
        if (sourceUnit == null) {
            sourceUnit = new SourceUnit(this, file);
        }
        return sourceUnit;
    }

    boolean isBeingDefined(Global global) {
        return bodies.containsKey(global.name());
    }

    DataLayout layout() {
        return layout;
    }

    void requireGpu() {
        if (gpu == null) {
            throw new IllegalStateException("the module '" + name + "' is for '" + triple + "', which is no GPU");
        }
    }

    void requireOpen() {
        if (built) {
            throw new IllegalStateException("the module '" + name + "' has been built");
        }
    }
}
