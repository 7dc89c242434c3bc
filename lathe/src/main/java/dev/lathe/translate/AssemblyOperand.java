package dev.lathe.translate;

import dev.lathe.mir.AssemblyText.Form;
import dev.lathe.mir.MachineType;
import dev.lathe.target.AssemblyConstraints.Registers;
import dev.lathe.translate.AssemblyConstraint.Role;
import org.jspecify.annotations.Nullable;

/** One constraint of inline assembly that is no clobber, with what the call gives for it and the place that it gets. */
final class AssemblyOperand {
    final AssemblyConstraint constraint;
    final MachineType type;
    /** An input, the address of an indirect value, or none. */
    final int given;

    Form form = Form.REGISTER;
    String code = "";

    @Nullable
    Registers registers;

    /** The input that shares the place of this output. */
    @Nullable
    AssemblyOperand partner;

    int address;
    int firstOperand;
    long[] operands = {};

    AssemblyOperand(AssemblyConstraint constraint, MachineType type, int given) {
        this.constraint = constraint;
        this.type = type;
        this.given = given;
    }

    void setImmediate(long operand) {
        form = Form.IMMEDIATE;
        operands = new long[] {operand};
    }

    boolean isOutput() {
        return constraint.role() == Role.OUTPUT;
    }
}
