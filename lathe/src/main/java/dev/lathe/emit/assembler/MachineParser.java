package dev.lathe.emit.assembler;

/** A machine's part of the assembler. It serves one text, and reads from the {@link Assembler}'s current scanner. */
public interface MachineParser {
    /** Reads the operands after a mnemonic, which is in lower case and starts at {@code start}, and writes the bytes. */
    void instruction(String mnemonic, int start);

    /** Reads the rest of a directive of this machine's own, if the name is one. */
    boolean directive(String name);

    /** Reads the name of a register, and gives its number in DWARF. */
    int dwarfRegister();
}
