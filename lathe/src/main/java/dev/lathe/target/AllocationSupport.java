package dev.lathe.target;

/** What the register allocator asks of a machine. */
public interface AllocationSupport {}
