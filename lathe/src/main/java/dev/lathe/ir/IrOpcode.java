package dev.lathe.ir;

/**
 * The instructions of LLVM IR. Operands are in the order of the text, except that a call's callee comes first. {@link
 * IrInstruction#block} gives the successors in the order of the text (a switch's default first), and a phi's incoming
 * blocks. A switch's operands are its value and then one constant for each case.
 */
public enum IrOpcode {
    RET,
    BR,
    SWITCH,
    INDIRECTBR,
    INVOKE,
    CALLBR,
    RESUME,
    UNREACHABLE,
    FNEG,
    ADD,
    FADD,
    SUB,
    FSUB,
    MUL,
    FMUL,
    UDIV,
    SDIV,
    FDIV,
    UREM,
    SREM,
    FREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,
    EXTRACTELEMENT,
    INSERTELEMENT,
    SHUFFLEVECTOR,
    EXTRACTVALUE,
    INSERTVALUE,
    ALLOCA,
    LOAD,
    STORE,
    FENCE,
    CMPXCHG,
    ATOMICRMW,
    GETELEMENTPTR,
    TRUNC,
    ZEXT,
    SEXT,
    FPTRUNC,
    FPEXT,
    FPTOUI,
    FPTOSI,
    UITOFP,
    SITOFP,
    PTRTOINT,
    PTRTOADDR,
    INTTOPTR,
    BITCAST,
    ADDRSPACECAST,
    ICMP,
    FCMP,
    PHI,
    SELECT,
    FREEZE,
    CALL,
    VA_ARG,
    LANDINGPAD;

    public boolean isTerminator() {
        return ordinal() <= UNREACHABLE.ordinal();
    }

    public boolean isBinary() {
        return ordinal() >= ADD.ordinal() && ordinal() <= XOR.ordinal();
    }

    public boolean isCast() {
        return ordinal() >= TRUNC.ordinal() && ordinal() <= ADDRSPACECAST.ordinal();
    }

    public boolean isCall() {
        return this == CALL || this == INVOKE || this == CALLBR;
    }
}
