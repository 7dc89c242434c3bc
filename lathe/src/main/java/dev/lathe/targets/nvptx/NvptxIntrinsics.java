package dev.lathe.targets.nvptx;

import dev.lathe.mir.Builder;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.simt.IntrinsicCalls;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PortableIntrinsic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the rows of NVIDIA's intrinsics, and says what the portable ones are in their terms. */
final class NvptxIntrinsics {
    private static final String PREFIX = "llvm.nvvm.";
    private static final int WARP_SIZE = 32;
    private static final Map<String, Opcode> ROWS = findRows();

    private NvptxIntrinsics() {}

    private static Map<String, Opcode> findRows() {
        Map<String, Opcode> rows = new HashMap<>();
        for (int id = 0; id < NvptxOpcodes.TABLE.size(); id++) {
            List<String> templates = NvptxTemplates.ALL.of(id);
            for (int alias = 1; alias < templates.size(); alias++) {
                rows.put(templates.get(alias), NvptxOpcodes.TABLE.opcode(id));
            }
        }
        return rows;
    }

    static @Nullable Opcode rowOf(String intrinsic) {
        return ROWS.get(intrinsic);
    }

    static int expand(GpuTarget target, PortableIntrinsic intrinsic, Builder builder, int[] arguments) {
        String axis = "." + "xyz".charAt(intrinsic.axis());
        MachineType word = MachineType.I32;
        int allLanes = builder.constant(word, -1);
        return switch (intrinsic) {
            case THREAD_ID_X, THREAD_ID_Y, THREAD_ID_Z -> read(target, builder, "tid" + axis);
            case GROUP_ID_X, GROUP_ID_Y, GROUP_ID_Z -> read(target, builder, "ctaid" + axis);
            case GROUP_SIZE_X, GROUP_SIZE_Y, GROUP_SIZE_Z -> read(target, builder, "ntid" + axis);
            case GROUP_COUNT_X, GROUP_COUNT_Y, GROUP_COUNT_Z -> read(target, builder, "nctaid" + axis);
            case LANE_ID -> read(target, builder, "laneid");
            case WAVE_SIZE -> builder.constant(word, WARP_SIZE);
            case BARRIER -> IntrinsicCalls.emit(target, builder, PREFIX + "barrier0", null);
            case SHUFFLE -> {
                int lastLane = builder.constant(word, WARP_SIZE - 1);
                yield IntrinsicCalls.emit(
                        target,
                        builder,
                        PREFIX + "shfl.sync.idx.i32",
                        word,
                        allLanes,
                        arguments[0],
                        arguments[1],
                        lastLane);
            }
            case BALLOT -> {
                int votes =
                        IntrinsicCalls.emit(target, builder, PREFIX + "vote.ballot.sync", word, allLanes, arguments[0]);
                yield builder.convert(Operation.ZERO_EXTEND, MachineType.I64, votes);
            }
        };
    }

    private static int read(GpuTarget target, Builder builder, String specialRegister) {
        return IntrinsicCalls.emit(target, builder, PREFIX + "read.ptx.sreg." + specialRegister, MachineType.I32);
    }
}
