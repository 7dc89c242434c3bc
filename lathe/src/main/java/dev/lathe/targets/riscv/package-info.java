/**
 * RISC-V: RV64GC under the lp64d ABI, with Zba and Zbb if the processor has them. {@code docs/adding-a-target.md} walks
 * through it.
 */
@NullMarked
package dev.lathe.targets.riscv;

import org.jspecify.annotations.NullMarked;
