package dev.lathe.conformance.gpu.amdgpu;

/** One numbering of all registers: that of a source operand's field, followed by the accumulation registers. */
final class WaveRegisters {
    static final int VCC = 106;
    static final int EXEC = 126;
    static final int SCALAR_COUNT = 128;
    static final int FIRST_VECTOR = 256;
    static final int FIRST_ACCUMULATION = 512;
    static final int COUNT = 768;

    private WaveRegisters() {}

    static boolean isScalar(int register) {
        return register < SCALAR_COUNT;
    }

    static boolean isVcc(int register) {
        return register / 2 == VCC / 2;
    }

    static boolean isExec(int register) {
        return register / 2 == EXEC / 2;
    }

    static String name(int register) {
        if (!isScalar(register)) {
            return (register < FIRST_ACCUMULATION ? "v" : "a") + register % FIRST_VECTOR;
        }
        return isVcc(register) ? "vcc" : isExec(register) ? "exec" : "s" + register;
    }
}
