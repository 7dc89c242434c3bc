package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I64;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Replaces a kernel's parameters by loads from the segment of its arguments, up to four words at a time.
 *
 * <p>It needs generic SSA whose calls are not lowered yet, and leaves a kernel without parameters.
 *
 * <pre>
 * %n:i32, %s:i16 = parameters    =>    %words:v2i32 = load kernarg.segment.ptr
 *                                      %n = extract_lane %words, 0
 *                                      %s = trunc (extract_lane %words, 1)
 * </pre>
 */
final class KernelArguments {
    private static final int SEGMENT_ALIGNMENT = 16;
    private static final int MOST_WORDS = 4;

    /** The value of a parameter, or of one of an aggregate's fields. */
    private record Field(int register, MachineType type, long offset) {
        int firstWord() {
            return (int) (offset / Banks.WORD_BYTES);
        }

        int wordCount() {
            return Math.ceilDiv(type.bytes(), Banks.WORD_BYTES);
        }

        /** Whether it is a part of one word, or two whole ones. */
        boolean isInWords() {
            long shift = offset % Banks.WORD_BYTES;
            return !type.isVector() && (shift + type.bytes() <= Banks.WORD_BYTES || (shift == 0 && type.bits() == 64));
        }
    }

    private final Builder builder;
    private final RegisterTable registers;
    private final ArgumentLayout layout;
    private final int segment;
    private final Map<Integer, Integer> words = new HashMap<>();

    private KernelArguments(PassContext context, Instruction parameters) {
        AmdgpuTarget target = (AmdgpuTarget) context.target();
        builder = new Builder(context.function()).after(parameters);
        registers = context.function().registers();
        layout = target.plan().argumentsOf(context.function());
        segment = new IntrinsicBuilder(target, builder).input(WaveInput.ARGUMENT_POINTER);
    }

    static void run(PassContext context) {
        if (GpuTarget.isKernel(context.function())) {
            Instruction parameters =
                    Objects.requireNonNull(context.function().entry().first());
            new KernelArguments(context, parameters).lower(parameters);
        }
    }

    private void lower(Instruction parameters) {
        Prototype prototype = parameters.attachment(Prototype.class);
        if (!prototype.results().isEmpty() || prototype.isVariadic()) {
            throw parameters.unsupported("a kernel has no result and no variadic arguments");
        }
        List<Field> fields = fieldsOf(parameters, prototype);
        BitSet needed = new BitSet();
        for (Field field : fields) {
            if (field.isInWords()) {
                needed.set(field.firstWord(), field.firstWord() + field.wordCount());
            }
        }
        loadWords(needed);
        for (Field field : fields) {
            registers.replaceUses(
                    field.register, field.isInWords() ? fromWords(field) : load(field.type, field.offset));
        }
        while (parameters.operandCount() > 0) {
            parameters.swapRemoveOperand(parameters.operandCount() - 1);
        }
        parameters.setAttachment(Prototype.EMPTY);
    }

    /** Gives those that are used and must be loaded. An argument that stays in the segment gets its address at once. */
    private List<Field> fieldsOf(Instruction parameters, Prototype prototype) {
        Iterator<ArgumentLayout.Slot> slots = layout.slots().stream()
                .filter(slot -> slot.size() > 0 || slot.isInPlace())
                .iterator();
        List<Field> fields = new ArrayList<>();
        ArgumentLayout.Slot slot = null;
        for (int index = 0; index < parameters.operandCount(); index++) {
            Passing passing = prototype.parameters().get(index);
            slot = slot == null || passing.offset() == 0 ? slots.next() : slot;
            int register = parameters.register(index);
            if (passing.role() == Passing.Role.BY_VALUE
                    || (slot.isInPlace() && passing.type() != builder.type(segment))) {
                throw parameters.unsupported("a kernel takes an argument in memory only as 'ptr addrspace(4) byref'");
            } else if (slot.isInPlace()) {
                registers.replaceUses(register, builder.offset(segment, slot.offset()));
            } else if (registers.useCount(register) > 0) {
                fields.add(new Field(register, passing.type(), slot.offset() + passing.offset()));
            }
        }
        return fields;
    }

    /** A wide load starts at an even word, so that a pair in it is a pair of registers. */
    private void loadWords(BitSet needed) {
        long limit = Math.ceilDiv(layout.size(), Banks.WORD_BYTES);
        for (int word = needed.nextSetBit(0); word >= 0; ) {
            int start = word & -2;
            int last = needed.previousSetBit(start + MOST_WORDS - 1);
            int count = last >= start + 2 && start + MOST_WORDS <= limit ? MOST_WORDS : 2;
            if (last == word || (count == 2 && (word != start || !needed.get(start + 1)))) {
                words.put(word, load(I32, (long) word * Banks.WORD_BYTES));
                word = needed.nextSetBit(word + 1);
                continue;
            }
            long vector = Operand.use(load(I32.withLanes(count), (long) start * Banks.WORD_BYTES));
            for (int lane = 0; lane < count; lane++) {
                long index = Operand.use(builder.constant(I64, lane));
                words.put(start + lane, builder.value(Operation.EXTRACT_LANE, I32, 0, vector, index));
            }
            word = needed.nextSetBit(start + count);
        }
    }

    private int load(MachineType type, long offset) {
        long alignment = Bits.alignmentAt(SEGMENT_ALIGNMENT, offset);
        return builder.load(type, builder.offset(segment, offset), IntrinsicBuilder.constantAccess(type, alignment));
    }

    private int fromWords(Field field) {
        int low = Objects.requireNonNull(words.get(field.firstWord()));
        if (field.wordCount() == 1) {
            return IntrinsicBuilder.partOfWord(builder, low, field.offset, field.type);
        }
        long high = Operand.use(Objects.requireNonNull(words.get(field.firstWord() + 1)));
        return builder.bitcast(
                field.type, builder.value(Operation.BUILD_VECTOR, I32.withLanes(2), 0, Operand.use(low), high));
    }
}
