package dev.lathe.regalloc;

import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import org.jspecify.annotations.Nullable;

/** Knows which registers an interval may have, and what moves each of them would save. */
final class Preferences {
    /** A partner that has no register yet passes its own wishes on, if it has no more uses than this. */
    private static final int MOST_INDIRECT_USES = 6;

    private static final float INDIRECT_SHARE = 0.5f;
    /** The pull of the register that another piece of the variable has: less than any move costs. */
    private static final float SIBLING_PULL = 1f / 128;

    /** An interval with fewer uses than one in so many positions leaves the compact registers to others. */
    private static final int SPARSE = 16 * Timeline.STEP;

    private final RegisterFile file;
    private final Occupancy occupancy;
    private final RegisterSet calleeSaved;
    private final RegisterSet compact;
    private final float prologueFrequency;
    private final int[] @Nullable [] orders;
    private final int[] @Nullable [] ordersBySize;
    private final float[] savings;
    /** The registers that have savings, the best first. */
    private final int[] favourites;

    private int favouriteCount;

    Preferences(
            RegisterFile file,
            Occupancy occupancy,
            RegisterSet calleeSaved,
            RegisterSet compact,
            float prologueFrequency) {
        this.compact = compact;
        this.prologueFrequency = prologueFrequency;
        this.file = file;
        this.occupancy = occupancy;
        this.calleeSaved = calleeSaved;
        orders = new int[file.classes().size()][];
        ordersBySize = new int[2 * file.classes().size()][];
        savings = new float[file.limit()];
        favourites = new int[file.limit()];
    }

    /** Saving and restoring one more callee-saved register counts as one instruction, since later intervals share it. */
    float costOfSaving() {
        return prologueFrequency;
    }

    /** The registers of a class that are not reserved, the callee-saved ones last. The array is shared. */
    int[] order(RegisterClass registerClass) {
        int[] order = orders[registerClass.id()];
        if (order == null) {
            IntList usable = new IntList(registerClass.size());
            addUsable(registerClass, false, usable);
            addUsable(registerClass, true, usable);
            order = usable.toArray();
            orders[registerClass.id()] = order;
        }
        return order;
    }

    /** The {@link #order} of the interval's class, with the compact registers first or last. */
    private int[] orderFor(Interval interval) {
        RegisterClass registerClass = interval.variable.registerClass;
        if (compact.isEmpty()) {
            return order(registerClass);
        }
        boolean isDense = (long) interval.uses.length * SPARSE >= interval.length;
        int index = 2 * registerClass.id() + (isDense ? 1 : 0);
        int[] order = ordersBySize[index];
        if (order == null) {
            IntList sorted = new IntList(registerClass.size());
            for (boolean isCompact : new boolean[] {isDense, !isDense}) {
                for (int register : order(registerClass)) {
                    if (compact.contains(register) == isCompact) {
                        sorted.add(register);
                    }
                }
            }
            order = sorted.toArray();
            ordersBySize[index] = order;
        }
        return order;
    }

    private void addUsable(RegisterClass registerClass, boolean isCalleeSaved, IntList usable) {
        for (int index = 0; index < registerClass.size(); index++) {
            int register = registerClass.register(index);
            if (calleeSaved.contains(register) == isCalleeSaved && !occupancy.isReserved(register)) {
                usable.add(register);
            }
        }
    }

    /** Makes the other methods speak about this interval. */
    void consider(Interval interval) {
        while (favouriteCount > 0) {
            savings[favourites[--favouriteCount]] = 0;
        }
        RegisterClass registerClass = interval.variable.registerClass;
        for (Use use : interval.uses) {
            if (use.fixedRegister != Operand.NO_REGISTER) {
                credit(registerClass, use.fixedRegister, use.cost);
            } else if (use.partner != null && use.partner.interval != interval) {
                considerPartner(registerClass, use, use.partner);
            }
        }
        if (interval.generation > 0 && interval.register == Operand.NO_REGISTER) {
            credit(registerClass, interval.variable.lastRegister, SIBLING_PULL);
        }
    }

    private void considerPartner(RegisterClass registerClass, Use use, Use partner) {
        Interval other = partner.interval;
        if (other == null) {
            return;
        }
        if (other.register != Operand.NO_REGISTER) {
            credit(registerClass, counterpart(registerClass, other.register, use.part), partner.cost);
        } else if (other.uses.length <= MOST_INDIRECT_USES) {
            for (Use further : other.uses) {
                if (further.fixedRegister != Operand.NO_REGISTER) {
                    float saving = INDIRECT_SHARE * Math.min(use.cost, further.cost);
                    credit(registerClass, counterpart(registerClass, further.fixedRegister, use.part), saving);
                }
            }
        }
    }

    /** The register that stands to the partner's as {@link Use#part} says. */
    private int counterpart(RegisterClass registerClass, int register, int part) {
        if (part >= 0) {
            return file.subRegister(register, part);
        }
        for (int tuple : order(registerClass)) {
            if (file.subRegister(tuple, -part) == register) {
                return tuple;
            }
        }
        return Operand.NO_REGISTER;
    }

    private void credit(RegisterClass registerClass, int register, float saving) {
        int place = 0;
        if (savings[register] > 0) {
            while (favourites[place] != register) {
                place++;
            }
        } else if (registerClass.contains(register) && !occupancy.isReserved(register)) {
            place = favouriteCount++;
        } else {
            return;
        }
        savings[register] += saving;
        for (; place > 0 && savings[favourites[place - 1]] < savings[register]; place--) {
            favourites[place] = favourites[place - 1];
        }
        favourites[place] = register;
    }

    float saving(int register) {
        return savings[register];
    }

    int favouriteCount() {
        return favouriteCount;
    }

    int favourite(int rank) {
        return favourites[rank];
    }

    /** The best register that the considered interval can have without evicting any, or none. */
    int bestFree(Interval interval, boolean maySaveAnother) {
        for (int rank = 0; rank < favouriteCount; rank++) {
            if (occupancy.isFree(interval, favourites[rank])) {
                return favourites[rank];
            }
        }
        int unsaved = Operand.NO_REGISTER;
        for (int register : orderFor(interval)) {
            if (!occupancy.isUnsaved(register)) {
                if (occupancy.isFree(interval, register)) {
                    return register;
                }
            } else if (maySaveAnother && unsaved == Operand.NO_REGISTER && occupancy.isFree(interval, register)) {
                unsaved = register;
            }
        }
        return unsaved;
    }
}
