package dev.lathe.target;

import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.RegisterSet;

/** Where a machine's conventions pass arguments and results. */
public interface CallingConventions {
    /** The registers that a function of this convention must give back as it found them. */
    RegisterSet calleeSaved(MachineFunction function);
}
