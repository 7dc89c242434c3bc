package dev.lathe.targets;

import dev.lathe.mir.Opcode;
import dev.lathe.mir.RegisterFile;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.InstructionTable;
import java.util.List;
import java.util.Random;

/** What {@link EncodingTest} must know of a target. */
public interface EncodingSamples {
    /** The arguments that make llvm-mc assemble for this machine with all its features. */
    List<String> assemblerArguments();

    InstructionTable table();

    RegisterFile registers();

    /** An emitter for a processor that has every feature. */
    InstructionEmitter emitter();

    /** Whether the machine has a second syntax, which {@code intelSyntax} chooses. */
    boolean hasIntelSyntax();

    /** Corrects random operands that the machine cannot encode; false if the opcode needs a symbol or is a prefix. */
    boolean adjust(Opcode opcode, long[] operands, Random random);
}
