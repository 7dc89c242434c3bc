package dev.lathe.mir;

/** The physical registers that may stand in an operand, in the order that the allocator tries them. */
public final class RegisterClass {
    private final int id;
    private final String name;
    private final int[] order;
    private final RegisterSet members;

    /** Here {@code id} is the position among the classes of the {@link RegisterFile}. */
    public RegisterClass(int id, String name, int... order) {
        this.id = id;
        this.name = name;
        this.order = order.clone();
        this.members = RegisterSet.of(order);
    }

    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    public int size() {
        return order.length;
    }

    public int register(int position) {
        return order[position];
    }

    public RegisterSet members() {
        return members;
    }

    public boolean contains(int register) {
        return members.contains(register);
    }

    @Override
    public String toString() {
        return name;
    }
}
