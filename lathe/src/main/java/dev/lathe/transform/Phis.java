package dev.lathe.transform;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import java.util.ArrayList;
import java.util.List;

/** Finds phis that merge only one value. */
public final class Phis {
    /** How many phis a search for a cycle follows. */
    private static final int LARGEST_WEB = 16;
    /** How many inputs it reads. */
    private static final int MOST_INPUTS = 128;

    private Phis() {}

    /** The one value, besides its own, that a phi takes; {@link Operand#NO_REGISTER} if there are more, or none. */
    public static int onlyInput(Instruction phi) {
        int only = NO_REGISTER;
        for (int index = 1; index < phi.operandCount(); index++) {
            int input = phi.register(index);
            if (input != only && input != phi.result()) {
                if (only != NO_REGISTER) {
                    return NO_REGISTER;
                }
                only = input;
            }
        }
        return only;
    }

    /** As {@link #onlyInput}, but also where a small web of phis passes one value around. */
    public static int onlyValue(Instruction phi) {
        int only = onlyInput(phi);
        if (only != NO_REGISTER || phi.operandCount() > MOST_INPUTS || !hasPhiInput(phi)) {
            return only;
        }
        List<Instruction> web = new ArrayList<>();
        web.add(phi);
        int inputCount = 0;
        for (int next = 0; next < web.size(); next++) {
            Instruction member = web.get(next);
            inputCount += member.operandCount();
            if (web.size() > LARGEST_WEB || inputCount > MOST_INPUTS) {
                return NO_REGISTER;
            }
            for (int index = 1; index < member.operandCount(); index++) {
                Instruction source = member.source(index);
                if (!source.isPhi()) {
                    if (only != NO_REGISTER && only != member.register(index)) {
                        return NO_REGISTER;
                    }
                    only = member.register(index);
                } else if (!web.contains(source)) {
                    web.add(source);
                }
            }
        }
        return only;
    }

    private static boolean hasPhiInput(Instruction phi) {
        for (int index = 1; index < phi.operandCount(); index++) {
            if (phi.source(index).isPhi()) {
                return true;
            }
        }
        return false;
    }
}
