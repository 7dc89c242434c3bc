package dev.lathe.mir;

import dev.lathe.diagnostic.Position;
import dev.lathe.ir.Attributes;
import dev.lathe.object.Symbol;
import java.util.List;
import java.util.stream.Stream;

/** Functions for tests that need no target. */
public final class Functions {
    public static final RegisterClass ALL = new RegisterClass(0, "ALL", 1, 2, 3);
    public static final RegisterClass LOW = new RegisterClass(1, "LOW", 1, 2);
    public static final RegisterClass LAST = new RegisterClass(2, "LAST", 3);

    private Functions() {}

    /** A function without blocks, on a machine with three registers. */
    public static MachineFunction empty() {
        List<RegisterFile.Register> registers = Stream.of(0, 1, 2)
                .map(unit -> new RegisterFile.Register("r" + unit, unit, List.of(unit), List.of()))
                .toList();
        return new MachineFunction(
                new MachineFunction.Header(
                        Symbol.external("f"), 0, "ccc", Attributes.NONE, null, _ -> Position.of("test")),
                new RegisterFile(registers, List.of(ALL, LOW, LAST)));
    }
}
