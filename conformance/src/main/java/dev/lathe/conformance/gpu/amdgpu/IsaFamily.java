package dev.lathe.conformance.gpu.amdgpu;

/** An instruction set. */
enum IsaFamily {
    /** That of gfx942. */
    CDNA3,
    /** That of gfx1100. */
    RDNA3;

    /** Chooses between a fact of CDNA 3 and the corresponding one of RDNA 3. */
    int pick(int onCdna, int onRdna) {
        return this == CDNA3 ? onCdna : onRdna;
    }
}
