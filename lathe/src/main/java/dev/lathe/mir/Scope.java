package dev.lathe.mir;

/** The threads towards which an atomic access or a fence is ordered. Stored text holds the ordinals. */
public enum Scope {
    SYSTEM,
    /** The thread itself, and its signal handlers. */
    THREAD,
    WAVE,
    GROUP,
    /** NVIDIA's set of groups. */
    CLUSTER,
    DEVICE;

    /** AMD's promise to order only the access's own address space. Ordering them all keeps it. */
    private static final String ONE_SPACE = "-one-as";

    /** The scope of a {@code syncscope}, in either vendor's spelling. The widest serves for a name that is not known. */
    public static Scope named(String name) {
        return switch (name.endsWith(ONE_SPACE) ? name.substring(0, name.length() - ONE_SPACE.length()) : name) {
            case "singlethread" -> THREAD;
            case "wavefront" -> WAVE;
            case "workgroup", "block" -> GROUP;
            case "cluster" -> CLUSTER;
            case "agent", "device" -> DEVICE;
            default -> SYSTEM;
        };
    }

    public static Scope ofFence(Instruction fence) {
        return values()[(int) fence.immediate(1)];
    }
}
