package dev.lathe.frame;

import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.Block;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Property;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.RegisterSet;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What an allocated function does with its frame and its callee-saved registers, found in one walk. */
final class FrameUsage {
    private final MachineFunction function;
    private final boolean[] isCalleeSaved;
    private final boolean[] isWritten;
    private final int[] referenceCounts;
    private final BitSet framedBlocks = new BitSet();
    private final List<Instruction> referrers = new ArrayList<>();
    private final List<Instruction> markers = new ArrayList<>();
    private final List<Instruction> exits = new ArrayList<>();
    private final List<Instruction> unfinished = new ArrayList<>();
    private RegisterSet lastClobbers = RegisterSet.EMPTY;
    private boolean calls;
    private boolean hasAssembly;

    FrameUsage(MachineFunction function, RegisterSet calleeSaved) {
        this.function = function;
        int registerLimit = function.registers().file().limit();
        this.isCalleeSaved = new boolean[registerLimit];
        this.isWritten = new boolean[registerLimit];
        this.referenceCounts = new int[function.frame().objects().size()];
        for (int register = calleeSaved.next(0); register >= 0; register = calleeSaved.next(register + 1)) {
            isCalleeSaved[register] = true;
        }
        for (Block block : function.blocks()) {
            boolean needsFrame = false;
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                needsFrame |= visit(cursor);
            }
            framedBlocks.set(block.id(), needsFrame);
        }
    }

    static boolean isMarker(Instruction instruction) {
        Operation operation = instruction.operation();
        return operation == Operation.LIFETIME_START || operation == Operation.LIFETIME_END;
    }

    /** Tells whether the instruction needs the frame. Stack parameters can be reached without one. */
    private boolean visit(Instruction instruction) {
        if (isMarker(instruction)) {
            markers.add(instruction);
            return false;
        }
        if (instruction.operation() == Operation.PARAMETERS) {
            return false;
        }
        boolean needsFrame = visitOperands(instruction);
        if (instruction.has(Property.RETURNS)) {
            exits.add(instruction);
            unfinished.add(instruction);
        } else if (instruction.has(Property.CALLS) || instruction.operation() == Operation.INLINE_ASSEMBLY) {
            calls |= instruction.has(Property.CALLS)
                    || instruction.attachment(AssemblyText.class).alignsStack();
            hasAssembly |= !instruction.has(Property.CALLS);
            unfinished.add(instruction);
            noteClobbers(instruction.clobbers());
            return true;
        }
        return needsFrame;
    }

    private boolean visitOperands(Instruction instruction) {
        boolean namesFrame = false;
        boolean needsFrame = false;
        for (int index = 0; index < instruction.operandCount(); index++) {
            long operand = instruction.operand(index);
            if (Operand.isPhysical(operand)) {
                int register = Operand.register(operand);
                needsFrame |= isCalleeSaved[register];
                isWritten[register] |= Operand.isDefinition(operand);
            } else if (Operand.isFrame(operand)) {
                FrameObject object = instruction.frameObject(index);
                referenceCounts[object.id()]++;
                needsFrame |= object.kind() != FrameObject.Kind.INCOMING;
                namesFrame = true;
            }
        }
        if (namesFrame) {
            referrers.add(instruction);
        }
        return needsFrame;
    }

    private void noteClobbers(RegisterSet clobbers) {
        if (clobbers.equals(lastClobbers)) {
            return;
        }
        lastClobbers = clobbers;
        for (int register = clobbers.next(0); register >= 0; register = clobbers.next(register + 1)) {
            isWritten[register] = true;
        }
    }

    /** The callee-saved registers that the function changes, other than to return its results in them. */
    RegisterSet registersToSave() {
        boolean savesAll = function.frame().needs(Frame.Need.SAVES_ALL);
        RegisterFile file = function.registers().file();
        boolean[] isUnitWritten = new boolean[file.unitCount()];
        for (int register = 1; register < isWritten.length; register++) {
            if (isWritten[register]) {
                for (int unit : file.units(register)) {
                    isUnitWritten[unit] = true;
                }
            }
        }
        IntList saved = new IntList();
        BitSet results = resultRegisters();
        for (int register = 1; register < isWritten.length; register++) {
            if (isCalleeSaved[register]
                    && !results.get(register)
                    && (savesAll || hasAny(isUnitWritten, file.units(register)))) {
                saved.add(register);
            }
        }
        return RegisterSet.of(saved.toArray());
    }

    private BitSet resultRegisters() {
        BitSet results = new BitSet();
        for (Instruction exit : exits) {
            for (int index = 0; index < exit.operandCount() && !exit.has(Property.CALLS); index++) {
                if (Operand.isPhysical(exit.operand(index))) {
                    results.set(exit.register(index));
                }
            }
        }
        return results;
    }

    private static boolean hasAny(boolean[] marks, int[] indices) {
        for (int index : indices) {
            if (marks[index]) {
                return true;
            }
        }
        return false;
    }

    /** How many operands name the object, lifetime markers aside. */
    int referenceCount(FrameObject object) {
        return referenceCounts[object.id()];
    }

    boolean needsFrame(Block block) {
        return framedBlocks.get(block.id());
    }

    /** The instructions that have frame operands, lifetime markers aside. */
    List<Instruction> referrers() {
        return referrers;
    }

    /** The lifetime markers, in the order of the code. */
    List<Instruction> markers() {
        return markers;
    }

    List<Instruction> exits() {
        return exits;
    }

    /** The calls, exits and inline assembly. */
    List<Instruction> unfinished() {
        return unfinished;
    }

    boolean calls() {
        return calls;
    }

    boolean hasAssembly() {
        return hasAssembly;
    }
}
