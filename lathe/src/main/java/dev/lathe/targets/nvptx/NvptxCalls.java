package dev.lathe.targets.nvptx;

import static dev.lathe.targets.nvptx.NvptxAddresses.GENERIC_POINTER;
import static dev.lathe.targets.nvptx.NvptxAddresses.PRIVATE_POINTER;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.List;
import java.util.Objects;

/**
 * Applies PTX's calling convention, in which every value travels through a named variable of the {@code .param} space.
 * It also lowers variadic arguments and dynamic stack allocation.
 *
 * <p>It takes generic instructions at any types, and leaves the loads and stores to the legalizer. Afterwards
 * parameters, calls and returns have no values among their operands.
 *
 * <pre>
 *                                 CALL_BEGIN
 *                                 store %x, @$argument0
 * %r:i32 = call @f, %x     =>     call @f
 *                                 %r:i32 = load @$result
 *                                 CALL_END
 * </pre>
 */
final class NvptxCalls {
    private static final MemoryAccess POINTER_ACCESS = MemoryAccess.of(Long.BYTES, Long.BYTES);

    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final Instruction entry;
    private final Prototype prototype;

    /** The address of the arguments that follow the function's own {@code ...}. */
    private int unnamedArguments = Operand.NO_REGISTER;

    private NvptxCalls(MachineFunction function) {
        this.function = function;
        registers = function.registers();
        builder = new Builder(function);
        entry = Objects.requireNonNull(function.entry().first());
        prototype = entry.attachment(Prototype.class);
    }

    static void run(PassContext context) {
        NvptxCalls pass = new NvptxCalls(context.function());
        pass.lowerParameters();
        for (Block block : context.function().blocks()) {
            Instruction cursor = block.first();
            while (cursor != null) {
                Instruction next = cursor.next();
                pass.lower(cursor);
                cursor = next;
            }
        }
    }

    private void lower(Instruction instruction) {
        builder.before(instruction);
        switch (instruction.operation()) {
            case CALL -> lowerCall(instruction);
            case RETURN -> lowerReturn(instruction);
            case VARIADIC_START -> startArgumentList(instruction);
            case VARIADIC_ARGUMENT -> takeArgument(instruction);
            case STACK_ALLOCATE -> {
                int size = builder.resize(Operation.ZERO_EXTEND, MachineType.I64, instruction.register(1));
                int room =
                        builder.value(NvptxOpcodes.ALLOCA, PRIVATE_POINTER, Operand.use(size), instruction.operand(2));
                instruction.replaceWith(as(instruction.type(0), room));
            }
            case STACK_SAVE ->
                instruction.replaceWith(
                        as(instruction.type(0), builder.value(NvptxOpcodes.STACK_SAVE, PRIVATE_POINTER)));
            case STACK_RESTORE -> {
                builder.emit(NvptxOpcodes.STACK_RESTORE, Operand.use(as(PRIVATE_POINTER, instruction.register(0))));
                instruction.erase();
            }
            case INTRINSIC -> {
                if (instruction.symbol(0).name().equals("llvm.va_copy")) {
                    storePointer(loadPointer(instruction.register(2)), instruction.register(1));
                    instruction.erase();
                }
            }
            default -> {}
        }
    }

    private int as(MachineType type, int pointer) {
        return type == registers.type(pointer) ? pointer : NvptxAddresses.cast(builder, pointer, type);
    }

    private int variable(String name) {
        return builder.symbolAddress(NvptxAddresses.pointerInto(NvptxAddresses.PARAMETER), Symbol.external(name), 0);
    }

    // The function's own boundary.

    private void lowerParameters() {
        boolean isKernel = GpuTarget.isKernel(function);
        requireSupported(entry, prototype);
        if (isKernel && (prototype.isVariadic() || !prototype.results().isEmpty())) {
            throw entry.unsupported("a kernel has no result and no variadic arguments");
        }
        builder.after(entry);
        List<NvptxParameter> parameters = NvptxParameter.of(prototype, isKernel);
        for (int index = 0; index < parameters.size(); index++) {
            NvptxParameter parameter = parameters.get(index);
            int variable = variable(NvptxParameter.nameOf(function.name(), index));
            if (parameter.firstField() == entry.operandCount()) {
                unnamedArguments = builder.load(
                        GENERIC_POINTER,
                        variable,
                        parameter.access(0, Long.BYTES).asInvariant());
            } else if (parameter.isByValue()) {
                NvptxByValue.receive(builder, parameter, variable, entry.register(parameter.firstField()));
            } else {
                receive(parameter, variable, entry, parameter.firstField());
            }
        }
        builder.before(entry).emit(Operation.PARAMETERS);
        entry.erase();
    }

    private static void requireSupported(Instruction instruction, Prototype called) {
        for (Passing value : called.parameters()) {
            if (value.role() == Passing.Role.UNSUPPORTED) {
                throw instruction.unsupported("a parameter has an attribute that PTX cannot honour");
            }
        }
    }

    private void lowerReturn(Instruction exit) {
        for (NvptxParameter result : NvptxParameter.resultOf(prototype)) {
            send(result, variable(NvptxParameter.RESULT), exit, 0);
        }
        builder.emit(Operation.RETURN);
        exit.erase();
    }

    /** Loads the fields that an instruction defines, from operand {@code first} on, and that something uses. */
    private void receive(NvptxParameter parameter, int variable, Instruction instruction, int first) {
        for (int index = 0; index < parameter.fields().size(); index++) {
            Passing field = parameter.fields().get(index);
            int value = instruction.register(first + index);
            if (registers.useCount(value) > 0) {
                // A call's result must be read before its scope ends; a parameter may be read anywhere.
                MemoryAccess access =
                        parameter.access(field.offset(), field.type().bytes());
                access = instruction == entry ? access.asInvariant() : access.asVolatile();
                registers.replaceUses(
                        value, builder.load(field.type(), builder.offset(variable, field.offset()), access));
            }
        }
    }

    /** Stores the fields that an instruction uses, from operand {@code first} on. */
    private void send(NvptxParameter parameter, int variable, Instruction instruction, int first) {
        for (int index = 0; index < parameter.fields().size(); index++) {
            Passing field = parameter.fields().get(index);
            int value = instruction.register(first + index);
            if (parameter.isScalar() && field.type().isInteger()) {
                Operation extension =
                        field.extension() == Passing.Extension.SIGN ? Operation.SIGN_EXTEND : Operation.ZERO_EXTEND;
                value = builder.resize(extension, MachineType.integer((int) parameter.size() * Byte.SIZE), value);
            }
            MemoryAccess access =
                    parameter.access(field.offset(), registers.type(value).bytes());
            builder.store(value, builder.offset(variable, field.offset()), access.asVolatile());
        }
    }

    // Calls.

    private void lowerCall(Instruction call) {
        CallSite site = call.attachment(CallSite.class);
        Prototype called = site.prototype();
        requireSupported(call, called);
        if (site.tail() == CallSite.Tail.REQUIRED) {
            throw call.unsupported("PTX has no tail calls, which 'musttail' needs");
        }
        int firstArgument = 1 + called.results().size();
        int unnamed = called.isVariadic() ? packUnnamedArguments(call, called, firstArgument) : Operand.NO_REGISTER;
        builder.emit(NvptxOpcodes.CALL_BEGIN).setAttachment(called);
        List<NvptxParameter> parameters = NvptxParameter.of(called, false);
        for (int index = 0; index < parameters.size(); index++) {
            NvptxParameter parameter = parameters.get(index);
            int variable = variable(NvptxParameter.argumentName(index));
            if (parameter.firstField() == called.fixedCount()) {
                builder.store(unnamed, variable, parameter.access(0, Long.BYTES).asVolatile());
            } else if (parameter.isByValue()) {
                NvptxByValue.send(builder, parameter, variable, call.register(firstArgument + parameter.firstField()));
            } else {
                send(parameter, variable, call, firstArgument + parameter.firstField());
            }
        }
        builder.emit(Operation.CALL, call.operand(0)).setAttachment(site);
        for (NvptxParameter result : NvptxParameter.resultOf(called)) {
            receive(result, variable(NvptxParameter.CALL_RESULT), call, 1);
        }
        builder.emit(NvptxOpcodes.CALL_END);
        call.erase();
    }

    // Variadic arguments. They lie in the caller's frame, each at its own alignment, and a list is a pointer to the
    // next.

    private int packUnnamedArguments(Instruction call, Prototype called, int firstArgument) {
        FrameObject buffer = function.frame().create(FrameObject.Kind.LOCAL, 1, Long.BYTES);
        long start = 0;
        long end = 0;
        for (int index = called.fixedCount(); index < called.parameters().size(); index++) {
            Passing field = called.parameters().get(index);
            if (field.offset() == 0) {
                start = Bits.alignUp(end, field.alignment());
                end = start + field.size();
                buffer.grow(end, field.alignment());
            }
            int place = builder.frameAddress(PRIVATE_POINTER, buffer, start + field.offset());
            int value = call.register(firstArgument + index);
            if (field.role() == Passing.Role.BY_VALUE) {
                NvptxByValue.copy(builder, place, value, field.size(), field.alignment());
            } else {
                MemoryAccess access =
                        MemoryAccess.of(field.type().bytes(), Bits.alignmentAt(field.alignment(), field.offset()));
                builder.store(value, place, access.inSpace(AddressSpace.PRIVATE));
            }
        }
        return as(GENERIC_POINTER, builder.frameAddress(PRIVATE_POINTER, buffer, 0));
    }

    private void startArgumentList(Instruction start) {
        if (unnamedArguments == Operand.NO_REGISTER) {
            throw start.unsupported("'va_start' needs a variadic function");
        }
        storePointer(unnamedArguments, start.register(0));
        start.erase();
    }

    private void takeArgument(Instruction argument) {
        MachineType type = argument.type(0);
        long size = Passing.plain(type).size();
        int next = builder.bitcast(MachineType.I64, loadPointer(argument.register(1)));
        int aligned = builder.binaryWith(Operation.AND, builder.offset(next, size - 1), -size);
        int address = builder.bitcast(GENERIC_POINTER, aligned);
        storePointer(builder.offset(address, size), argument.register(1));
        argument.replaceWith(builder.load(type, address, MemoryAccess.of(type.bytes(), size)));
    }

    private int loadPointer(int list) {
        return builder.load(
                GENERIC_POINTER,
                list,
                POINTER_ACCESS.inSpace(registers.type(list).addressSpace()));
    }

    private void storePointer(int pointer, int list) {
        builder.store(pointer, list, POINTER_ACCESS.inSpace(registers.type(list).addressSpace()));
    }
}
