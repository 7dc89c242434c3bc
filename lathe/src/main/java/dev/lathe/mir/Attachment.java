package dev.lathe.mir;

/** What an instruction says that does not fit in operands. Attachments are immutable values. */
public interface Attachment {
    /** The physical registers that the instruction destroys. */
    default RegisterSet clobbers() {
        return RegisterSet.EMPTY;
    }
}
