package dev.lathe.target;

import dev.lathe.mir.MachineType;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What every GPU can do, under names of Lathe's own: {@code THREAD_ID_X} is {@code llvm.lathe.thread.id.x}. The builder
 * calls these, and {@link GpuTarget#expand} gives them their meaning. Unless stated, one takes nothing and gives an
 * {@code i32}.
 */
public enum PortableIntrinsic {
    /** The thread's position in its group. */
    THREAD_ID_X,
    THREAD_ID_Y,
    THREAD_ID_Z,
    /** The group's position in the launch. */
    GROUP_ID_X,
    GROUP_ID_Y,
    GROUP_ID_Z,
    /** In threads. */
    GROUP_SIZE_X,
    GROUP_SIZE_Y,
    GROUP_SIZE_Z,
    GROUP_COUNT_X,
    GROUP_COUNT_Y,
    GROUP_COUNT_Z,
    /** The thread's position in its wave. */
    LANE_ID,
    WAVE_SIZE,
    /** {@code void ()}: waits for the whole group, whose earlier writes are then visible to it. */
    BARRIER(List.of(), List.of()),
    /** {@code i32 (i32 value, i32 lane)}: the value in that lane, modulo the wave's size. All lanes must take part. */
    SHUFFLE(List.of(MachineType.I32), List.of(MachineType.I32, MachineType.I32)),
    /** {@code i64 (i1)}: a bit for each lane in which the condition holds. All lanes must take part. */
    BALLOT(List.of(MachineType.I64), List.of(MachineType.I1));

    private static final String PREFIX = "llvm.lathe.";

    @SuppressWarnings("ImmutableEnumChecker") // Neither the lists nor the types can change.
    private final List<MachineType> results;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<MachineType> parameters;

    PortableIntrinsic() {
        this(List.of(MachineType.I32), List.of());
    }

    PortableIntrinsic(List<MachineType> results, List<MachineType> parameters) {
        this.results = results;
        this.parameters = parameters;
    }

    public static @Nullable PortableIntrinsic named(String name) {
        if (name.startsWith(PREFIX)) {
            for (PortableIntrinsic intrinsic : values()) {
                if (intrinsic.spelling().equals(name)) {
                    return intrinsic;
                }
            }
        }
        return null;
    }

    public String spelling() {
        return PREFIX + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    public List<MachineType> results() {
        return results;
    }

    public List<MachineType> parameters() {
        return parameters;
    }

    /** 0 for x, 1 for y and 2 for z. Only for those that end in an axis. */
    public int axis() {
        return ordinal() % 3;
    }
}
