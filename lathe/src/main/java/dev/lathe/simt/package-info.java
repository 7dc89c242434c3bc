/**
 * The stage that only GPUs have: passes for machines that run one function in many threads.
 *
 * <p>They ask a {@link dev.lathe.target.GpuTarget} about the machine, and {@link dev.lathe.analysis.Uniformity} about
 * where threads part. Three rules hold for a GPU's function:
 *
 * <ul>
 *   <li><b>A convergent operation stays under its branches.</b> It is a pinned intrinsic, an instruction with side
 *       effects, or a call marked {@code convergent}; no pass moves or copies those. The passes that would change where
 *       threads meet again, such as jump threading and tail merging, do not run.
 *   <li><b>A pointer's type names its address space,</b> and so does each access. Once pointers are integers only the
 *       accesses tell, so casts between spaces are lowered before then.
 *   <li><b>A stack object's address is private.</b> A generic pointer to it is a cast.
 * </ul>
 */
@NullMarked
package dev.lathe.simt;

import org.jspecify.annotations.NullMarked;
