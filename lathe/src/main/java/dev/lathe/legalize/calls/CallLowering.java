package dev.lathe.legalize.calls;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Frame;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.target.CallingConventions;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Applies the calling convention, and lowers all else that the ABI defines: variadic arguments, thread-local addresses,
 * landing pads, dynamic stack allocation and the stack protector.
 *
 * <p>It takes generic instructions at any types. Afterwards the operands of parameters, calls, returns and landing pads
 * are legal and fixed to their registers, and calls have their clobbers. On x86-64:
 *
 * <pre>
 * %1:i128 = call %f, %0:i1 zeroext    =&gt;    %2:i32 = zext %0
 *                                           %3:i64 in rax, %4:i64 in rdx = call %f, %2 in rdi
 *                                           %1:i128 = (zext %4) shl 64 or (zext %3)
 * </pre>
 *
 * <p>Under a convention in which the callee removes its stack arguments, an immediate follows the other operands: for
 * a call or a return the bytes removed, and for a tail call how far above the caller's arguments the callee's begin.
 */
public final class CallLowering {
    private final PassContext context;
    private final MachineFunction function;
    private final CallingConventions machine;
    private final MachineType addressType;
    private final List<Instruction> calls = new ArrayList<>();
    private final List<Instruction> returns = new ArrayList<>();
    private final List<Instruction> variadicStarts = new ArrayList<>();
    private final List<Instruction> stackMoves = new ArrayList<>();
    private final List<Instruction> definedByAbi = new ArrayList<>();
    private boolean hasMandatoryTailCall;

    private CallLowering(PassContext context) {
        this.context = context;
        this.function = context.function();
        this.machine = context.target().conventions();
        this.addressType = MachineType.pointer(0, machine.linkage().word().bits());
    }

    public static void run(PassContext context) {
        CallLowering lowering = new CallLowering(context);
        List<Block> blocks = context.function().blocks();
        for (int index = 0; index < blocks.size(); index++) {
            for (Instruction cursor = blocks.get(index).first(); cursor != null; cursor = cursor.next()) {
                lowering.collect(cursor);
            }
        }
        lowering.lower();
    }

    private void collect(Instruction instruction) {
        switch (instruction.operation()) {
            case CALL -> {
                calls.add(instruction);
                hasMandatoryTailCall |= instruction.attachment(CallSite.class).tail() == CallSite.Tail.REQUIRED;
            }
            case RETURN -> returns.add(instruction);
            case VARIADIC_START -> variadicStarts.add(instruction);
            case STACK_ALLOCATE, STACK_RESTORE -> {
                function.frame().require(Frame.Need.DYNAMIC_SIZE);
                stackMoves.add(instruction);
            }
            case STACK_SAVE -> stackMoves.add(instruction);
            case VARIADIC_ARGUMENT, THREAD_LOCAL_ADDRESS, INTRINSIC -> definedByAbi.add(instruction);
            case LANDING_PAD -> {
                CallingConventions.Linkage linkage = machine.linkage();
                instruction.setOperand(0, Operand.fixed(instruction.operand(0), linkage.exceptionRegister()));
                instruction.setOperand(1, Operand.fixed(instruction.operand(1), linkage.selectorRegister()));
            }
            default -> {}
        }
    }

    private void lower() {
        Instruction parameters = Objects.requireNonNull(function.entry().first());
        ArgumentReshaping reshaping = new ArgumentReshaping(context, addressType);
        reshaping.reshapeParameters(parameters);
        for (int index = 0; index < calls.size(); index++) {
            reshaping.reshapeArguments(calls.get(index));
        }
        OwnBoundary own = new OwnBoundary(context, addressType, parameters);
        own.lowerParameters(variadicStarts, hasMandatoryTailCall);
        for (Instruction instruction : definedByAbi) {
            machine.lowerByAbi(context, instruction);
        }
        List<Instruction> exits = lowerCalls(own);
        StackMapLowering.lowerAll(context, addressType);
        for (Instruction exit : returns) {
            if (exit.isPlaced()) {
                own.lowerReturn(exit);
                exits.add(exit);
            }
        }
        // These come after the calls, whose arguments say how aligned the stack pointer must stay.
        for (Instruction instruction : stackMoves) {
            new DynamicStack(context).lower(instruction);
        }
        if (StackProtector.isWanted(function)) {
            StackProtector.insert(context, addressType, exits);
        }
    }

    /** Gives those that became tail calls. */
    private List<Instruction> lowerCalls(OwnBoundary own) {
        List<Instruction> jumps = new ArrayList<>();
        TailPositions positions = new TailPositions(function);
        TailCalls tailCalls = new TailCalls(context, own, positions);
        Builder builder = context.newBuilder();
        for (Instruction instruction : calls) {
            OutgoingCall call = new OutgoingCall(context, builder, addressType, instruction);
            if (tailCalls.lower(call)) {
                jumps.add(instruction);
            } else {
                call.lower();
            }
        }
        positions.removeEmptyBlocks();
        return jumps;
    }
}
