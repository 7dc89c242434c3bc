package dev.lathe.target;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterFile;
import dev.lathe.object.RelocationRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A machine, with one choice of processor and features. It is immutable, and shared by all workers. */
public interface Target {
    /** The places in the pipeline where a target may run passes of its own. */
    enum Slot {
        BEFORE_SELECTION,
        BEFORE_ALLOCATION,
        AFTER_ALLOCATION,
        AFTER_LAYOUT
    }

    /** The layout of a module that states none. */
    DataLayout dataLayout();

    /** This machine as a function's {@code target-cpu} and {@code target-features} refine it. */
    Target forFunction(Attributes attributes);

    /** What {@code -mattr} and {@code -target-abi} asked for that this machine ignores. */
    default List<String> warnings() {
        return List.of();
    }

    RegisterFile registers();

    /** The opcode that MIR text names. */
    @Nullable
    Opcode opcodeNamed(String name);

    CallingConventions conventions();

    Legality legality();

    Costs costs();

    /** A selector for one function. */
    Selector newSelector(PassContext context);

    AllocationSupport allocation();

    FrameLowering frames();

    InstructionEmitter emitter();

    /** What the constraints of inline assembly mean. */
    AssemblyConstraints assemblyConstraints();

    RelocationRules relocationRules();

    StackMapSupport stackMaps();

    List<Pass> passes(Slot slot);
}
