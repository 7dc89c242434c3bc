package dev.lathe.object;

import dev.lathe.support.ByteList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The call frame information of one routine: its steps and, once their places have settled, their DWARF program. */
final class FrameRecord {
    private static final int ADVANCE = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;
    /** The three opcodes above hold an operand below this in their own byte. */
    private static final int INLINE_LIMIT = 0x40;

    private static final int ADVANCE_1 = 0x02;
    private static final int RESTORE_EXTENDED = 0x06;
    private static final int UNDEFINED = 0x07;
    private static final int SAME_VALUE = 0x08;
    private static final int REGISTER = 0x09;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int DEF_CFA_REGISTER = 0x0d;
    private static final int DEF_CFA_OFFSET = 0x0e;
    private static final int OFFSET_SIGNED = 0x11;

    /** An address in some {@link PointerEncoding}. */
    record Pointer(int encoding, SymbolEntry symbol) {}

    final SymbolEntry start;
    final Place end = new Place();
    final ByteList program = new ByteList();

    @Nullable
    Pointer personality;

    @Nullable
    Pointer exceptionTable;

    boolean signalFrame;

    private final FrameConvention convention;
    private final List<FrameStep> steps = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();
    private final List<Long> rememberedOffsets = new ArrayList<>();
    private long frameOffset;

    FrameRecord(SymbolEntry start, FrameConvention convention) {
        this.start = start;
        this.convention = convention;
        this.frameOffset = convention.pushedByCall();
    }

    /** Adds the instructions that set up the state in which every routine starts. */
    static void addEntryState(ByteList program, FrameConvention convention) {
        add(program, DEF_CFA, convention.stackPointer());
        program.addLeb(convention.pushedByCall(), false);
        if (convention.pushedByCall() > 0) {
            addSaved(program, convention.returnAddress(), -convention.pushedByCall() / convention.dataUnit());
        }
    }

    void add(FrameStep step, Place place) {
        steps.add(step);
        places.add(place);
    }

    /** Turns the steps into the program. */
    void encode() {
        long reached = start.offset();
        for (int index = 0; index < steps.size(); index++) {
            Place place = places.get(index);
            if (place.piece == start.piece) {
                advance((place.offset() - reached) / convention.codeUnit());
                reached = place.offset();
            }
            encode(steps.get(index));
        }
        steps.clear();
        places.clear();
    }

    private void advance(long distance) {
        if (distance >= INLINE_LIMIT) {
            int sizeLog2 = distance < 1 << Byte.SIZE ? 0 : distance < 1 << Short.SIZE ? 1 : 2;
            program.add(ADVANCE_1 + sizeLog2);
            program.add(distance, 1 << sizeLog2);
        } else if (distance > 0) {
            program.add(ADVANCE | (int) distance);
        }
    }

    private void encode(FrameStep step) {
        int register = step.register();
        long operand = step.operand();
        switch (step.kind()) {
            case DEF_CFA, REGISTER -> {
                boolean definesFrame = step.kind() == FrameStep.Kind.DEF_CFA;
                frameOffset = definesFrame ? operand : frameOffset;
                add(program, definesFrame ? DEF_CFA : REGISTER, register);
                program.addLeb(operand, false);
            }
            case DEF_CFA_REGISTER -> add(program, DEF_CFA_REGISTER, register);
            case DEF_CFA_OFFSET -> setFrameOffset(operand);
            case ADJUST_CFA_OFFSET -> setFrameOffset(frameOffset + operand);
            case OFFSET -> addSaved(program, register, operand / convention.dataUnit());
            case REL_OFFSET -> addSaved(program, register, (operand - frameOffset) / convention.dataUnit());
            case RESTORE -> {
                if (register < INLINE_LIMIT) {
                    program.add(RESTORE | register);
                } else {
                    add(program, RESTORE_EXTENDED, register);
                }
            }
            case UNDEFINED -> add(program, UNDEFINED, register);
            case SAME_VALUE -> add(program, SAME_VALUE, register);
            case REMEMBER_STATE -> {
                rememberedOffsets.add(frameOffset);
                program.add(REMEMBER_STATE);
            }
            case RESTORE_STATE -> {
                frameOffset = rememberedOffsets.isEmpty() ? frameOffset : rememberedOffsets.removeLast();
                program.add(RESTORE_STATE);
            }
            case SIGNAL_FRAME -> signalFrame = true;
            case ESCAPE -> program.add((int) operand);
        }
    }

    private void setFrameOffset(long offset) {
        frameOffset = offset;
        add(program, DEF_CFA_OFFSET, offset);
    }

    private static void addSaved(ByteList program, int register, long factoredOffset) {
        if (register < INLINE_LIMIT && factoredOffset >= 0) {
            add(program, OFFSET | register, factoredOffset);
        } else {
            add(program, OFFSET_SIGNED, register);
            program.addLeb(factoredOffset, true);
        }
    }

    private static void add(ByteList program, int opcode, long operand) {
        program.add(opcode);
        program.addLeb(operand, false);
    }
}
