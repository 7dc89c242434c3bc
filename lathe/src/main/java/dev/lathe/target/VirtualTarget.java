package dev.lathe.target;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.Instruction;
import dev.lathe.object.RelocationRules;

/**
 * A GPU whose code is text that the vendor's own compiler goes on from. The pipeline ends with its passes {@link
 * Slot#BEFORE_ALLOCATION}, and it lowers its calls {@link #beforeCallLowering} and writes its own output, so the stages
 * that would ask about conventions, allocation, frames and encodings never run.
 */
public interface VirtualTarget extends GpuTarget {
    ModuleOutput newOutput(IrModule module, GlobalSymbols symbols);

    static UnsupportedInputException onlyText() {
        return new UnsupportedInputException(null, "this target has no machine code: ask for assembly");
    }

    /** Which threads run together is the vendor's choice, so nothing is sure to be uniform. */
    @Override
    default Divergence divergenceOf(Instruction instruction) {
        return Divergence.ALWAYS;
    }

    @Override
    default CallingConventions conventions() {
        throw onlyText();
    }

    @Override
    default AllocationSupport allocation() {
        throw onlyText();
    }

    @Override
    default FrameLowering frames() {
        throw onlyText();
    }

    @Override
    default InstructionEmitter emitter() {
        throw onlyText();
    }

    @Override
    default RelocationRules relocationRules() {
        throw onlyText();
    }

    @Override
    default StackMapSupport stackMaps() {
        throw new UnsupportedInputException(null, "a GPU has no stack maps");
    }
}
