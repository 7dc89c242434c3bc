package dev.lathe.simt;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.target.GpuTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes and reads the instructions that call a GPU's intrinsics. */
public final class IntrinsicCalls {
    private IntrinsicCalls() {}

    /** Calls one, and gives its result. It has none if the type is null. */
    public static int emit(
            GpuTarget target, Builder builder, String name, @Nullable MachineType type, int... arguments) {
        MachineFunction function = builder.function();
        Instruction call = builder.emit(Operation.INTRINSIC, function.symbol(Symbol.external(name)));
        call.setFlags(target.isPure(name) ? 0 : InstructionFlags.PINNED);
        int result = type == null ? Operand.NO_REGISTER : function.registers().create(type);
        if (type != null) {
            call.addOperand(Operand.define(result));
        }
        for (int argument : arguments) {
            call.addOperand(Operand.use(argument));
        }
        return result;
    }

    /** Of an intrinsic or a call. They are its operands from 1 on. */
    public static int resultCount(Instruction call) {
        int count = 0;
        while (1 + count < call.operandCount() && Operand.isDefinition(call.operand(1 + count))) {
            count++;
        }
        return count;
    }

    public static int[] arguments(Instruction call) {
        int first = 1 + resultCount(call);
        int[] arguments = new int[call.operandCount() - first];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = call.register(first + index);
        }
        return arguments;
    }

    /** Refuses an intrinsic that was declared with other types than these. */
    public static void requireTypes(Instruction call, List<MachineType> results, List<MachineType> parameters) {
        boolean fits =
                resultCount(call) == results.size() && call.operandCount() == 1 + results.size() + parameters.size();
        for (int index = 0; fits && index < results.size() + parameters.size(); index++) {
            MachineType wanted = index < results.size() ? results.get(index) : parameters.get(index - results.size());
            fits = Operand.isVirtual(call.operand(1 + index)) && call.type(1 + index) == wanted;
        }
        if (!fits) {
            throw new InvalidInputException(
                    call.function().source().position(call.location()),
                    "the intrinsic '" + call.symbol(0).name() + "' has the wrong type");
        }
    }
}
