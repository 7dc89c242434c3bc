/**
 * NVIDIA's GPUs from {@code sm_80} on, as PTX: text with any number of typed registers, which the driver compiles
 * further.
 *
 * <p>So nothing is allocated and nothing is encoded. Before legalization, {@link dev.lathe.targets.nvptx.NvptxCalls}
 * turns parameters and results into accesses of the {@code .param} space, and {@link
 * dev.lathe.targets.nvptx.NvptxVectorAccesses} takes the wide accesses, since no register holds a vector. After
 * selection, {@link dev.lathe.targets.nvptx.NvptxDepot} gives the stack objects their place, and phis become copies.
 * {@link dev.lathe.targets.nvptx.NvptxOutput} then writes the module.
 */
@NullMarked
package dev.lathe.targets.nvptx;

import org.jspecify.annotations.NullMarked;
