package dev.lathe.object;

/**
 * One change to the call frame information, as a {@code .cfi_} directive states it.
 *
 * @param register a DWARF number; 0 if the kind takes none
 * @param operand an offset in bytes, a second register or a raw byte; 0 if the kind takes none
 */
public record FrameStep(Kind kind, int register, long operand) {
    /** In lower case, and after {@code .cfi_}, these are the directives. */
    public enum Kind {
        DEF_CFA(true, true),
        DEF_CFA_REGISTER(true, false),
        DEF_CFA_OFFSET(false, true),
        ADJUST_CFA_OFFSET(false, true),
        OFFSET(true, true),
        REL_OFFSET(true, true),
        REGISTER(true, true),
        RESTORE(true, false),
        UNDEFINED(true, false),
        SAME_VALUE(true, false),
        REMEMBER_STATE(false, false),
        RESTORE_STATE(false, false),
        SIGNAL_FRAME(false, false),
        /** One raw byte. */
        ESCAPE(false, true);

        private final boolean takesRegister;
        private final boolean takesOperand;

        Kind(boolean takesRegister, boolean takesOperand) {
            this.takesRegister = takesRegister;
            this.takesOperand = takesOperand;
        }

        public boolean takesRegister() {
            return takesRegister;
        }

        public boolean takesOperand() {
            return takesOperand;
        }
    }
}
