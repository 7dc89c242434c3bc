package dev.lathe.legalize.calls;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Attributes;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.object.Symbol;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls of runtime routines once the calling convention has been applied and addresses are integers.
 *
 * <p>The values may have any types. The call itself is lowered; the instructions around it, which cut and join values,
 * are generic and may still need to be legalized.
 */
public final class LibraryCalls {
    private LibraryCalls() {}

    /** Calls a routine with at most one result and no extended values. Gives the result, or no register. */
    public static int emit(
            PassContext context, Builder builder, String name, @Nullable MachineType result, int... arguments) {
        List<Passing> parameters = new ArrayList<>(arguments.length);
        for (int argument : arguments) {
            parameters.add(Passing.plain(builder.type(argument)));
        }
        List<Passing> results = result == null ? List.of() : List.of(Passing.plain(result));
        int[] values = emit(context, builder, name, results, parameters, arguments);
        return result == null ? NO_REGISTER : values[0];
    }

    /** Calls a routine, and gives its results. */
    public static int[] emit(
            PassContext context,
            Builder builder,
            String name,
            List<Passing> results,
            List<Passing> parameters,
            int... arguments) {
        MachineType word = context.target().conventions().linkage().word();
        CallingConventions.Routine routine = context.target().conventions().routine(name);
        long[] operands = new long[1 + results.size() + arguments.length];
        operands[0] = Operand.use(builder.symbolAddress(word, Symbol.external(routine.name()), 0));
        for (int index = 0; index < results.size(); index++) {
            int result =
                    builder.function().registers().create(results.get(index).type());
            operands[1 + index] = Operand.define(result);
        }
        for (int index = 0; index < arguments.length; index++) {
            operands[1 + results.size() + index] = Operand.use(arguments[index]);
        }
        Block block = builder.block();
        Instruction position = builder.position();
        Instruction call = builder.emit(Operation.CALL, operands);
        Prototype prototype = new Prototype(results, parameters, Prototype.NOT_VARIADIC);
        call.setAttachment(CallSite.of(routine.convention(), Attributes.NONE, prototype, CallSite.Tail.FORBIDDEN));
        OutgoingCall lowering = new OutgoingCall(context, builder, word, call);
        int[] values = lowering.lower();
        if (lowering.shape().arguments().stackBytes() == 0
                && !lowering.shape().results().usesFloatStack()) {
            call.setAttachment(new CallSite(
                    routine.convention(), Attributes.NONE, Prototype.EMPTY, CallSite.Tail.ALLOWED, call.clobbers()));
        }
        builder.at(block, position);
        return values;
    }
}
