package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.physical;
import static dev.lathe.targets.x86.X86FrameLowering.BASE_POINTER;
import static dev.lathe.targets.x86.X86FrameLowering.FAR_OFFSET;
import static dev.lathe.targets.x86.X86Registers.*;

import dev.lathe.frame.CpuFrameLowering;
import dev.lathe.frame.FrameDemands;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.UnwindState;
import dev.lathe.support.Bits;
import dev.lathe.target.FrameLinks;
import dev.lathe.target.FrameLowering;
import dev.lathe.target.FrameLowering.Address;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackProbing;
import java.util.List;
import java.util.Objects;

/** Writes the prologue, the epilogues and the frame addresses of one function, as its {@link X86FrameShape} says. */
final class X86FrameWriter implements FrameLowering.Writer {
    private static final UnwindState AT_ENTRY = new UnwindState(RSP, Long.BYTES, List.of());

    /** More probes than this are made by a loop. */
    private static final int UNROLLED_PROBES = 4;

    private static final int LARGEST_POP = 0xFFFF;

    private final MachineFunction function;
    private final RegisterSet calleeSaved;
    private final X86FrameShape shape;
    private final FrameDemands demands;
    private final StackProbing probing;
    private final boolean hasAvx;

    /** How the prologue leaves the frame. */
    private UnwindState inBody = AT_ENTRY;

    private UnwindState state = AT_ENTRY;
    private Builder builder;

    X86FrameWriter(PassContext context, X86Features features, X86FrameShape shape) {
        this.function = context.function();
        this.calleeSaved = context.target().conventions().calleeSaved(function);
        this.shape = shape;
        this.demands = shape.demands;
        this.probing = StackProbing.of(function);
        this.hasAvx = features.has(X86Feature.AVX);
        this.builder = new Builder(function);
    }

    @Override
    public boolean canShrinkWrap() {
        boolean hasFrame = shape.pushedDepth + shape.adjustment > Long.BYTES;
        return hasFrame && shape.isFixed() && shape.tailCallRoom == 0 && !demands.isHuge() && !needsProbes();
    }

    private boolean needsProbes() {
        return probing.isOn() && shape.tailCallRoom + shape.adjustment + demands.alignment() >= probing.interval();
    }

    @Override
    public void writePrologue(Builder at) {
        builder = at;
        lowerStack(shape.tailCallRoom);
        if (demands.hasFramePointer()) {
            push(RBP, shape.framePointerDepth());
            describe(move(RBP, RSP), state.at(RBP, shape.framePointerDepth()));
        }
        for (int index = 0; index < shape.pushed.size(); index++) {
            push(shape.pushed.get(index), shape.pushedDepth - (shape.pushed.size() - 1L - index) * Long.BYTES);
        }
        allocate();
        if (demands.hasBasePointer()) {
            move(BASE_POINTER, RSP);
        }
        for (int index = 0; index < shape.savedVectors.size(); index++) {
            Opcode store = vectorMove(X86Opcodes.MOVUPSmr, X86Opcodes.VMOVUPSmr, X86Opcodes.VMOVUPSYmr);
            builder.emit(
                    store, X86Places.to(address(shape.savedVector(index)), physical(shape.savedVectors.get(index))));
        }
        inBody = state;
    }

    private void push(int register, long depth) {
        UnwindState lowered = state.base() == RSP ? state.at(RSP, depth) : state;
        describe(builder.emit(X86Opcodes.PUSH64r, physical(register)), lowered.saving(register, -depth));
    }

    private void allocate() {
        if (needsProbes()) {
            probing.checkInline(Objects.requireNonNull(builder.position()));
            if (demands.realigns() || shape.adjustment > UNROLLED_PROBES * probing.interval()) {
                probeInLoop();
            } else {
                probeEachPage();
            }
            return;
        }
        if (demands.realigns()) {
            update(X86Opcodes.AND64ri, RSP, -demands.alignment());
        }
        if (shape.adjustment == Long.BYTES) {
            moved(builder.emit(X86Opcodes.PUSH64r, physical(RAX)), Long.BYTES);
        } else {
            lowerStack(shape.adjustment);
        }
    }

    /** What is left at the end is less than a page, and the next call or probe touches the stack below that. */
    private void probeEachPage() {
        long left = shape.adjustment;
        for (; left >= probing.interval(); left -= probing.interval()) {
            lowerStack(probing.interval());
            touch();
        }
        lowerStack(left);
    }

    /** The loop stops within a page of the bottom. Without a frame pointer, the unwinder goes by its limit. */
    private void probeInLoop() {
        int limit = scratchRegister();
        long page = probing.interval();
        findBottom(limit);
        Instruction raised = update(X86Opcodes.ADD64ri, limit, page);
        UnwindState before = state;
        if (before.base() == RSP) {
            describe(raised, before.at(limit, before.offset() + shape.adjustment - page));
        }
        Block head = builder.block();
        Block step = function.newBlock();
        Block test = function.newBlock();
        Block rest = head.splitBefore(Objects.requireNonNull(builder.position()));
        builder.atEnd(head).jump(test);
        builder.atEnd(step);
        update(X86Opcodes.SUB64ri, RSP, page);
        touch();
        builder.jump(test);
        builder.atEnd(test).emit(X86Opcodes.CMP64rr, physical(RSP), physical(limit));
        builder.emit(X86Opcodes.JCC, immediate(X86Condition.ABOVE_OR_EQUAL));
        test.addSuccessor(step, 0.9f);
        test.addSuccessor(rest, 0.1f);
        Instruction last = loadAddress(builder.at(rest, rest.first()), RSP, limit, -page);
        if (before.base() == RSP) {
            describe(last, before.at(RSP, before.offset() + shape.adjustment));
        }
    }

    /** Works out from the stack pointer after the pushes, or else from the frame pointer, where the frame ends. */
    private void findBottom(int register) {
        int base = demands.hasFramePointer() ? RBP : RSP;
        long below = shape.adjustment + (base == RBP ? shape.pushedDepth - shape.framePointerDepth() : 0);
        if (Bits.fitsSigned(-below, Integer.SIZE)) {
            loadAddress(builder, register, base, -below);
        } else {
            farAddress(register, base, -below);
        }
        if (demands.realigns()) {
            update(X86Opcodes.AND64ri, register, -demands.alignment());
        }
    }

    private void touch() {
        builder.emit(X86Opcodes.MOV64mi, X86Places.to(X86Places.at(physical(RSP), 0), immediate(0)));
    }

    /** A register that holds nothing once the pushes are done. */
    private int scratchRegister() {
        Instruction parameters = Objects.requireNonNull(function.entry().first());
        for (int register : new int[] {R11, RAX, R10}) {
            if ((!calleeSaved.contains(register) || shape.pushed.contains(register)) && !names(parameters, register)) {
                return register;
            }
        }
        throw parameters.unsupported("no register is free for setting up a frame of this size");
    }

    private static boolean names(Instruction instruction, int register) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            if (Operand.isPhysical(instruction.operand(index)) && instruction.register(index) == register) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void writeEpilogue(Builder at) {
        builder = at;
        state = inBody;
        Instruction exit = Objects.requireNonNull(at.position());
        for (int index = 0; index < shape.savedVectors.size(); index++) {
            Opcode load = vectorMove(X86Opcodes.MOVUPSrm, X86Opcodes.VMOVUPSrm, X86Opcodes.VMOVUPSYrm);
            builder.emit(
                    load, X86Places.from(physical(shape.savedVectors.get(index)), address(shape.savedVector(index))));
        }
        boolean stackHasMoved = !shape.isFixed() || shape.adjustment > 0;
        boolean leaves = demands.hasFramePointer() && shape.pushed.isEmpty() && stackHasMoved;
        if (!leaves) {
            deallocate(exit);
        }
        for (int index = shape.pushed.size() - 1; index >= 0; index--) {
            moved(builder.emit(X86Opcodes.POP64r, physical(shape.pushed.get(index))), -Long.BYTES);
        }
        if (demands.hasFramePointer()) {
            Instruction last = leaves ? builder.emit(X86Opcodes.LEAVE) : builder.emit(X86Opcodes.POP64r, physical(RBP));
            describe(last, state.at(RSP, Long.BYTES + shape.tailCallRoom));
        }
        long shift = exit.has(Property.CALLS) ? CpuFrameLowering.stackChange(exit) : 0;
        if (shape.tailCallRoom + shift != 0) {
            // The return address is on top again, and the frame is then the callee's.
            describe(update(X86Opcodes.ADD64ri, RSP, shape.tailCallRoom + shift), AT_ENTRY);
        } else if (!state.equals(AT_ENTRY) && (shift != 0 || !exit.has(Property.RETURNS))) {
            describe(Objects.requireNonNull(exit.previous()), AT_ENTRY);
        }
    }

    private void deallocate(Instruction exit) {
        if (!shape.isFixed() || demands.isHuge()) {
            loadAddress(builder, RSP, RBP, shape.framePointerDepth() - shape.pushedDepth);
        } else if (shape.adjustment == Long.BYTES
                && exit.has(Property.RETURNS)
                && !calleeSaved.contains(RCX)
                && !names(exit, RCX)) {
            moved(builder.emit(X86Opcodes.POP64r, physical(RCX)), -Long.BYTES);
        } else if (shape.adjustment > 0) {
            moved(update(X86Opcodes.ADD64ri, RSP, shape.adjustment), -shape.adjustment);
        }
    }

    @Override
    public void replaceFrameOperand(Instruction instruction, int index, boolean hasFrame) {
        int displacement = index + X86Places.DISPLACEMENT;
        long offset = Operand.offset(instruction.operand(index)) + instruction.immediate(displacement);
        FrameObject object = instruction.frameObject(index);
        Address place =
                hasFrame ? shape.of(object, offset) : new Address(RSP, AT_ENTRY.offset() + object.offset() + offset);
        if (!Bits.fitsSigned(place.offset(), Integer.SIZE)) {
            if (!demands.isHuge() || names(instruction, FAR_OFFSET)) {
                throw instruction.unsupported("this address lies too far from the stack frame");
            }
            builder.before(instruction);
            farAddress(FAR_OFFSET, place.base(), place.offset());
            place = new Address(FAR_OFFSET, 0);
        }
        instruction.setOperand(index, physical(place.base()));
        instruction.setOperand(displacement, immediate(place.offset()));
        boolean isBaseAlone = place.offset() == 0 && instruction.operand(index + 1) == Operand.NONE;
        if (instruction.opcode() == X86Opcodes.LEA64rm && isBaseAlone) {
            while (instruction.operandCount() > 2) {
                instruction.swapRemoveOperand(2);
            }
            instruction.setOpcode(X86Opcodes.MOV64rr);
        }
    }

    @Override
    public Address describedAddress(FrameObject object, long offset) {
        Address place = shape.of(object, offset);
        long framePointerHeight = shape.pushedDepth + shape.adjustment - shape.framePointerDepth();
        return place.base() == RBP && shape.isFixed() ? new Address(RSP, place.offset() + framePointerHeight) : place;
    }

    @Override
    public long describedSize() {
        return shape.isFixed() ? shape.pushedDepth + shape.adjustment - Long.BYTES : -1;
    }

    /** Leaves the flags alone. */
    private void farAddress(int register, int base, long offset) {
        builder.emit(X86Opcodes.MOVABS64ri, physical(register), function.immediate(offset));
        builder.emit(
                X86Opcodes.LEA64rm, physical(register), physical(base), physical(register), immediate(1), immediate(0));
    }

    @Override
    public void finish(Instruction instruction) {
        if (!instruction.isPlaced()) {
            return;
        }
        if (instruction.opcode() == X86Opcodes.RESUME_POINT) {
            CpuFrameLowering.expandResumePoint(builder, instruction);
            if (demands.hasBasePointer()) {
                findBottom(BASE_POINTER);
            }
            return;
        }
        checkReservedRegisters(instruction);
        if (instruction.opcode() == X86Opcodes.TLS_CALL) {
            X86ThreadLocals.expandCall(builder, instruction);
        } else if (instruction.opcode() == X86Opcodes.LONG_JUMP) {
            expandLongJump(instruction);
        } else if (instruction.opcode() == X86Opcodes.RET) {
            popOnReturn(instruction, CpuFrameLowering.stackChange(instruction));
        } else if (instruction.has(Property.CALLS) && !instruction.has(Property.RETURNS)) {
            undoPop(instruction, CpuFrameLowering.stackChange(instruction));
        }
    }

    private void expandLongJump(Instruction jump) {
        long buffer = Operand.plain(jump.operand(0));
        CpuFrameLowering.removeLongJump(builder, jump);
        builder.emit(X86Opcodes.MOV64rm, X86Places.from(physical(RBP), word(buffer, FrameLinks.SAVED_FRAME_POINTER)));
        builder.emit(X86Opcodes.MOV64rm, X86Places.from(physical(RSP), word(buffer, FrameLinks.SAVED_STACK_POINTER)));
        builder.emit(X86Opcodes.TAILJMP64m, word(buffer, FrameLinks.RESUME_ADDRESS));
    }

    private static long[] word(long buffer, long index) {
        return X86Places.at(buffer, index * Long.BYTES);
    }

    private void checkReservedRegisters(Instruction instruction) {
        boolean conflicts = (demands.hasFramePointer() && takes(instruction, RBP))
                || (demands.hasBasePointer() && takes(instruction, BASE_POINTER))
                || (demands.isHuge() && isFixedTo(instruction, FAR_OFFSET));
        if (conflicts) {
            throw instruction.unsupported("this needs a register that the function's stack frame has taken");
        }
    }

    private static boolean takes(Instruction instruction, int register) {
        return instruction.clobbers().contains(register) || isFixedTo(instruction, register);
    }

    /** Whether a call passes a value in the register, or inline assembly writes it. */
    private static boolean isFixedTo(Instruction instruction, int register) {
        boolean isAssembly = instruction.operation() == Operation.INLINE_ASSEMBLY;
        for (int index = instruction.opcode().operands().size(); index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.plain(operand) == physical(register) && (!isAssembly || Operand.isDefinition(operand))) {
                return true;
            }
        }
        return false;
    }

    private void popOnReturn(Instruction exit, long bytes) {
        if (bytes == 0) {
            return;
        }
        if (bytes > LARGEST_POP) {
            throw exit.unsupported("a tailcc function cannot have more than 64 KiB of stack parameters");
        }
        int last = exit.operandCount() - 1;
        exit.setOperand(last, exit.operand(0));
        exit.setOperand(0, immediate(bytes));
        exit.setOpcode(X86Opcodes.RETi);
    }

    /** The outgoing area must be back in place before anything uses the stack pointer. */
    private void undoPop(Instruction call, long bytes) {
        if (bytes == 0) {
            return;
        }
        CpuFrameLowering.afterCall(builder, call);
        update(X86Opcodes.SUB64ri, RSP, bytes);
    }

    private void lowerStack(long bytes) {
        if (!Bits.fitsSigned(bytes, Integer.SIZE)) {
            farAddress(FAR_OFFSET, RSP, -bytes);
            move(RSP, FAR_OFFSET);
        } else if (bytes > 0) {
            moved(update(X86Opcodes.SUB64ri, RSP, bytes), bytes);
        }
    }

    /** Notes that an instruction has lowered the stack pointer. */
    private void moved(Instruction instruction, long bytes) {
        if (state.base() == RSP) {
            describe(instruction, state.at(RSP, state.offset() + bytes));
        }
    }

    private void describe(Instruction instruction, UnwindState after) {
        state = after;
        instruction.setAttachment(after);
    }

    private Instruction update(Opcode opcode, int register, long value) {
        return builder.emit(opcode, physical(register), physical(register), immediate(value));
    }

    private Instruction move(int destination, int source) {
        return builder.emit(X86Opcodes.MOV64rr, physical(destination), physical(source));
    }

    private static Instruction loadAddress(Builder at, int destination, int base, long offset) {
        return at.emit(X86Opcodes.LEA64rm, X86Places.from(physical(destination), X86Places.at(physical(base), offset)));
    }

    private static long[] address(Address place) {
        return X86Places.at(physical(place.base()), place.offset());
    }

    private Opcode vectorMove(Opcode legacy, Opcode vex, Opcode wide) {
        if (shape.vectorBytes > X86FrameLowering.STACK_ALIGNMENT) {
            return wide;
        }
        return hasAvx ? vex : legacy;
    }
}
