package dev.lathe.conformance.gpu.device;

/** The size of a grid in groups, or of a group in threads. */
public record GridSize(int x, int y, int z) {
    public int count() {
        return x * y * z;
    }

    /** The size along an axis, where x is 0. */
    public int along(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    /** One coordinate of the member with this index. The x coordinate changes fastest. */
    public int coordinate(int index, int axis) {
        return axis == 0 ? index % x : axis == 1 ? index / x % y : index / x / y;
    }
}
