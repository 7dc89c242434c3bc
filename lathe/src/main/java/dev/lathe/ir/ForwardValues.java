package dev.lathe.ir;

import dev.lathe.diagnostic.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of a body that a reader meets before their definitions. A stand-in takes their place until the end. */
public final class ForwardValues {
    private static final int FIRST_ID = -2;

    private final List<@Nullable Value> definitions = new ArrayList<>();
    private final List<IrInstruction> users = new ArrayList<>();
    private boolean used;

    public static boolean isStandIn(@Nullable Object value) {
        return value instanceof Argument argument && argument.id() <= FIRST_ID;
    }

    public Argument newStandIn(IrType type) {
        Argument standIn = new Argument(type);
        standIn.setId(FIRST_ID - definitions.size());
        definitions.add(null);
        used = true;
        return standIn;
    }

    /** Says that the instruction being read has a stand-in among its operands. */
    public void noteUse() {
        used = true;
    }

    /** To be called with each instruction once its operands have been read. */
    public void finish(IrInstruction instruction) {
        if (used) {
            users.add(instruction);
            used = false;
        }
    }

    public void define(Argument standIn, Value definition) {
        if (!standIn.type().equals(definition.type())) {
            throw new InvalidInputException(
                    null, "this value has type '" + definition.type() + "', but was used as '" + standIn.type() + "'");
        }
        definitions.set(FIRST_ID - standIn.id(), definition);
    }

    /** The number, in the order of creation, of the first stand-in that has no definition; or -1. */
    public int firstUndefined() {
        return definitions.indexOf(null);
    }

    /** What a value stands for, once all are defined. */
    public Value resolve(Value value) {
        return value instanceof Argument standIn && standIn.id() <= FIRST_ID
                ? Objects.requireNonNull(definitions.get(FIRST_ID - standIn.id()))
                : value;
    }

    /** Replaces the stand-ins, all of which are defined by now. */
    public void replaceAll() {
        for (IrInstruction user : users) {
            for (int index = 0; index < user.operandCount(); index++) {
                user.setOperand(index, resolve(user.operand(index)));
            }
        }
    }
}
