package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterSet;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.StackMapSite;
import dev.lathe.mir.StackMapSite.Entry;
import dev.lathe.mir.StackMapSite.Form;
import dev.lathe.mir.StackMapSite.Kind;
import dev.lathe.target.PassContext;
import dev.lathe.target.StackMapSupport;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies the calling convention to the stack maps, patchpoints and statepoints of one function, and tells the
 * allocator where their recorded values may be.
 *
 * <p>A constant or the address of a stack object needs no place. A value that fits a register may be anywhere, but at a
 * statepoint only on the stack, since it is read while the callee runs. Any other value is stored in the frame, whole.
 */
final class StackMapLowering {
    /** Counts and sizes have 16 bits in a record. */
    private static final int RECORD_LIMIT = 0xffff;

    private final PassContext context;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final MachineType addressType;
    private final StackMapSupport support;
    private final ArgumentReshaping reshaping;

    /** The room for values that fit no register. Each site uses it from the start again. */
    private final List<FrameObject> wideSlots = new ArrayList<>();

    private StackMapLowering(PassContext context, MachineType addressType) {
        this.context = context;
        this.addressType = addressType;
        function = context.function();
        registers = function.registers();
        builder = context.newBuilder();
        support = context.target().stackMaps();
        reshaping = new ArgumentReshaping(context, addressType);
    }

    static void lowerAll(PassContext context, MachineType addressType) {
        List<Instruction> sites = StackMapSite.allIn(context.function());
        if (!sites.isEmpty()) {
            StackMapLowering lowering = new StackMapLowering(context, addressType);
            for (Instruction site : sites) {
                lowering.new Site(site).lower();
            }
        }
    }

    /** The lowering of one instruction. */
    private final class Site {
        private final Instruction instruction;
        private final StackMapSite site;
        private final List<Long> operands = new ArrayList<>();
        private final List<Entry> entries = new ArrayList<>();
        private int wideCount;
        private long calleeAddress;

        Site(Instruction instruction) {
            this.instruction = instruction;
            site = instruction.attachment(StackMapSite.class);
        }

        void lower() {
            builder.before(instruction);
            operands.add(calleeOperand());
            boolean takesAnyRegisters =
                    site.kind() == Kind.PATCHPOINT && site.call().convention().equals(StackMapSite.ANY_REGISTERS);
            if (takesAnyRegisters) {
                passInAnyRegisters();
            }
            for (Entry entry : site.entries()) {
                entries.add(lowerEntry(entry));
            }
            if (entries.size() > RECORD_LIMIT) {
                throw instruction.unsupported("a stack map cannot record more than " + RECORD_LIMIT + " values");
            }
            RegisterSet clobbers = site.kind() == Kind.PATCHPOINT ? reserveScratch() : RegisterSet.EMPTY;
            if (site.kind() != Kind.STACK_MAP && !takesAnyRegisters) {
                clobbers = clobbers.union(passByConvention(clobbers));
            }
            Boundary boundary = new Boundary(builder, context.target().conventions());
            operands.forEach(boundary::add);
            boundary.applyTo(instruction);
            CallSite call =
                    CallSite.lowered(site.call().convention(), site.call().attributes(), clobbers);
            instruction.setAttachment(site.withEntries(entries).lowered(call, calleeAddress));
        }

        private long calleeOperand() {
            if (site.kind() == Kind.STACK_MAP || (site.kind() == Kind.STATEPOINT && site.bytes() > 0)) {
                return Operand.NONE;
            }
            Instruction callee = instruction.source(0);
            boolean isSymbol = callee.operation() == Operation.SYMBOL_ADDRESS && callee.immediate(2) == 0;
            if (site.kind() == Kind.STATEPOINT) {
                return isSymbol ? callee.operand(1) : instruction.operand(0);
            }
            if (!isSymbol && callee.operation() != Operation.CONSTANT) {
                throw instruction.unsupported("the target of a patchpoint must be null, a number or a function");
            }
            calleeAddress = isSymbol ? 0 : callee.immediate(1);
            if ((isSymbol || calleeAddress != 0) && site.bytes() < support.callSequenceBytes()) {
                throw instruction.unsupported(
                        "a patchpoint with a target needs at least " + support.callSequenceBytes() + " bytes");
            }
            return isSymbol ? callee.operand(1) : Operand.NONE;
        }

        private int callOperandCount() {
            Prototype prototype = site.call().prototype();
            return 1 + prototype.results().size() + prototype.parameters().size();
        }

        private void passInAnyRegisters() {
            for (int index = 1; index < callOperandCount(); index++) {
                MachineType type = instruction.type(index);
                if (!fitsRegister(type)) {
                    throw instruction.unsupported("anyregcc cannot pass a value of type " + type);
                }
                long operand = instruction.operand(index);
                entries.add(valueEntry(
                        Operand.isDefinition(operand) ? operand : use(withWholeBytes(instruction.register(index)))));
            }
        }

        /** Lets the instruction be an ordinary call for a moment. Gives what that destroys. */
        private RegisterSet passByConvention(RegisterSet scratch) {
            while (instruction.operandCount() > callOperandCount()) {
                instruction.swapRemoveOperand(instruction.operandCount() - 1);
            }
            instruction.setAttachment(site.call());
            reshaping.reshapeArguments(instruction);
            new OutgoingCall(context, builder, addressType, instruction).lower();
            for (int index = 1; index < instruction.operandCount(); index++) {
                long operand = instruction.operand(index);
                if (Operand.isRegister(operand) && scratch.contains(Operand.fixedRegister(operand))) {
                    throw instruction.unsupported("a patchpoint cannot pass a value in its scratch register");
                }
                operands.add(operand);
            }
            return instruction.clobbers();
        }

        /** An early definition keeps the recorded values out of a register, which a clobber does not. */
        private RegisterSet reserveScratch() {
            RegisterSet scratch = support.scratchRegisters();
            for (int register : scratch.toArray()) {
                int unused = registers.create(context.target().conventions().wholeType(register));
                operands.add(Operand.asEarlyClobber(Operand.fixed(Operand.define(unused), register)));
            }
            return scratch;
        }

        private Entry lowerEntry(Entry entry) {
            if (entry.form() == Form.CONSTANT) {
                return entry;
            }
            int value = instruction.register(entry.operand());
            MachineType type = registers.type(value);
            Instruction source = registers.definition(value);
            if (source.operation() == Operation.FRAME_ADDRESS) {
                long offset = source.immediate(2) + entry.number();
                return entry.form() == Form.CONTENTS
                        ? frameEntry(Form.CONTENTS, entry.size(), source.frameObject(1), offset)
                        : frameEntry(Form.ADDRESS, type.bytes(), source.frameObject(1), offset);
            }
            if (registers.isConstant(value) && !type.isVector() && type.bits() <= Long.SIZE) {
                long bits = registers.constantValue(value);
                return Entry.constant(type == MachineType.I1 ? bits & 1 : bits);
            }
            if (!fitsRegister(type)) {
                return storeWhole(value);
            }
            Operand.Constraint where =
                    site.kind() == Kind.STATEPOINT ? Operand.Constraint.STACK : Operand.Constraint.ANYWHERE;
            return valueEntry(Operand.constrained(use(withWholeBytes(value)), where));
        }

        private Entry valueEntry(long operand) {
            MachineType type = registers.type(Operand.register(operand));
            if (type.bits() > MachineType.I128.bits()) {
                instruction.setFlags(instruction.flags() | InstructionFlags.PASSES_WIDE_VECTORS);
            }
            operands.add(operand);
            return Entry.of(Form.VALUE, type.bytes(), operands.size() - 1, 0);
        }

        private Entry frameEntry(Form form, int size, FrameObject object, long offset) {
            operands.add(Operand.frame(object, 0));
            return Entry.of(form, size, operands.size() - 1, offset);
        }

        private Entry storeWhole(int value) {
            int size = registers.type(value).bytes();
            if (size > RECORD_LIMIT) {
                throw instruction.unsupported("a stack map cannot record a value of " + size + " bytes");
            }
            if (wideCount == wideSlots.size()) {
                wideSlots.add(function.frame().create(FrameObject.Kind.LOCAL, size, addressType.bytes()));
            }
            FrameObject slot = wideSlots.get(wideCount++);
            slot.grow(size, slot.alignment());
            builder.store(
                    withWholeBytes(value),
                    builder.frameAddress(addressType, slot, 0),
                    MemoryAccess.of(size, slot.alignment()));
            return frameEntry(Form.CONTENTS, size, slot, 0);
        }
    }

    private boolean fitsRegister(MachineType type) {
        MachineType plain = type.isPointer() ? type.asInteger() : type;
        return (plain.isInteger() && !plain.isVector())
                ? plain.bits() <= addressType.bits()
                : plain.scalarBits() > 1 && context.target().legality().isLegal(plain);
    }

    /** A record counts in bytes, so an integer that ends within one is extended with zeros. */
    private int withWholeBytes(int value) {
        MachineType type = registers.type(value);
        return type.isVector() || type.bits() % Byte.SIZE == 0
                ? value
                : builder.convert(Operation.ZERO_EXTEND, MachineType.integer(type.bytes() * Byte.SIZE), value);
    }
}
