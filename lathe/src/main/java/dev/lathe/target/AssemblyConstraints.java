package dev.lathe.target;

import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the constraints of inline assembly mean on a machine. A code is a letter, or a name in braces. */
public interface AssemblyConstraints {
    /**
     * The registers that a code asks for.
     *
     * @param carrier the legal type in which the value, or each part of it, is held
     * @param fixed the physical register of each part, lowest first; empty for any registers of the class
     */
    record Registers(MachineType carrier, int parts, RegisterClass registerClass, List<Integer> fixed) {}

    /** What stands between the braces of a code; empty for a letter. */
    static String nameIn(String code) {
        return code.startsWith("{") ? code.substring(1, code.length() - 1) : "";
    }

    /** How an output such as <code>{&#64;cceq}</code> spells the condition that it tests; empty for any other code. */
    static String conditionIn(String code) {
        return code.startsWith("{@cc") ? nameIn(code).substring("@cc".length()) : "";
    }

    /** Null if the code names no register that can hold the type. */
    @Nullable
    Registers registers(String code, MachineType type);

    /**
     * Whether the code names a register that the allocator does not manage, and that can hold the type. The value waits
     * in memory, and the emitter moves it in before the text and out after it.
     */
    default boolean passesThroughMemory(String code, MachineType type) {
        return false;
    }

    /** Whether the text finds an integer of this type with its sign, rather than zeros, in the rest of its register. */
    default boolean extendsSignOf(MachineType type) {
        return false;
    }

    /** The letters of the machine's own that ask for memory. */
    default String memoryCodes() {
        return "";
    }

    /** The letters of the machine's own that ask for a symbol. */
    default String symbolCodes() {
        return "";
    }

    /** How the text gets a constant of this width under a code of the machine's own, if the code allows it. */
    OptionalLong immediate(String code, long value, int bits);

    /** The register that a clobber names, with a type that it holds; null if the allocator does not manage it. */
    @Nullable
    Registers clobbered(String code);

    /** The operands of the address that a register holds. */
    default long[] address(int register, int addressSpace) {
        return new long[] {Operand.use(register)};
    }
}
