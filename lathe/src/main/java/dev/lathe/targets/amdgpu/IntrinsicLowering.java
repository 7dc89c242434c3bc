package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.MachineType.I32;

import dev.lathe.mir.Builder;
import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.simt.IntrinsicCalls;
import dev.lathe.support.Bits;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks a function's intrinsics and calls, and expands what is only arithmetic.
 *
 * <p>It needs generic SSA that still has its pointers. Afterwards every intrinsic is one that selection knows, the
 * variables of shared memory are constants, and no call will become a jump.
 *
 * <pre>
 * %y = intrinsic workitem.id.y    =>    %all = intrinsic workitem.id.y.packed
 *                                       %y = and (lshr %all, 10), 1023
 * </pre>
 */
final class IntrinsicLowering {
    private final AmdgpuTarget target;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Builder builder;
    private final IntrinsicBuilder intrinsics;
    private final List<Instruction> stackMoves = new ArrayList<>();

    private IntrinsicLowering(PassContext context) {
        target = (AmdgpuTarget) context.target();
        function = context.function();
        registers = function.registers();
        builder = context.newBuilder();
        intrinsics = new IntrinsicBuilder(target, builder);
    }

    static void run(PassContext context) {
        IntrinsicLowering pass = new IntrinsicLowering(context);
        pass.placeSharedVariables();
        AllInstructions.of(context.function()).reversed().forEach(pass::visit);
        pass.stackMoves.forEach(new StackGrowth(pass.intrinsics, pass.builder)::lower);
    }

    private void placeSharedVariables() {
        for (Instruction leaf : List.copyOf(function.leaves())) {
            Long address =
                    leaf.operation() == Operation.SYMBOL_ADDRESS ? target.plan().sharedAddressOf(leaf.symbol(1)) : null;
            if (address != null) {
                registers.replaceUses(leaf.result(), builder.constant(leaf.type(0), address + leaf.immediate(2)));
            }
        }
    }

    /** Users come first, so a load still sees the intrinsic that its address comes from. */
    private void visit(Instruction instruction) {
        builder.before(instruction);
        switch (instruction.operation()) {
            case INTRINSIC -> lower(instruction);
            case LOAD -> widenToWord(instruction);
            case CALL -> forbidJump(instruction);
            case STACK_ALLOCATE, STACK_SAVE, STACK_RESTORE -> stackMoves.add(instruction);
            default -> {}
        }
    }

    private static void forbidJump(Instruction call) {
        CallSite site = call.attachment(CallSite.class);
        if (site.tail() == CallSite.Tail.REQUIRED) {
            throw call.unsupported("'musttail' is not supported on AMDGPU");
        }
        call.setAttachment(
                CallSite.of(site.convention(), site.attributes(), site.prototype(), CallSite.Tail.FORBIDDEN));
    }

    private void lower(Instruction call) {
        String name = call.symbol(0).name();
        int[] arguments = IntrinsicCalls.arguments(call);
        for (String stem : AmdgpuIntrinsics.BY_WORDS) {
            if (name.startsWith(AmdgpuIntrinsics.PREFIX + stem) && arguments.length > 0) {
                MachineType type = registers.type(arguments[0]);
                IntrinsicCalls.requireTypes(
                        call, List.of(type), stem.equals("readlane.") ? List.of(type, I32) : List.of(type));
                replace(call, intrinsics.byWords(stem, arguments));
                return;
            }
        }
        AmdgpuIntrinsics.Entry entry = AmdgpuIntrinsics.find(name);
        if (entry == null) {
            throw call.unsupported("the intrinsic '" + name + "' is not supported on AMDGPU");
        }
        IntrinsicCalls.requireTypes(call, entry.results(), entry.parameters());
        WaveInput input = WaveInput.named(name);
        if (input != null) {
            lowerInput(call, input);
        }
        switch (name.substring(AmdgpuIntrinsics.PREFIX.length())) {
            case "wavefrontsize" ->
                replace(call, builder.constant(I32, target.chip().waveSize()));
            case "is.shared" -> replace(call, intrinsics.isInWindow(arguments[0], AddressSpace.SHARED));
            case "is.private" -> replace(call, intrinsics.isInWindow(arguments[0], AddressSpace.PRIVATE));
            default -> {}
        }
    }

    private void lowerInput(Instruction call, WaveInput input) {
        boolean isKernel = GpuTarget.isKernel(function);
        if (input.isThreadId()) {
            int packed = IntrinsicCalls.emit(target, builder, input.asRegister(), I32);
            long position = (long) input.axis() * WaveInput.THREAD_ID_BITS;
            int shifted = builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, packed, position);
            replace(call, builder.binaryWith(Operation.AND, shifted, Bits.mask(WaveInput.THREAD_ID_BITS)));
        } else if (input == WaveInput.ARGUMENT_POINTER && !isKernel) {
            throw call.unsupported("only a kernel has a segment of arguments");
        }
    }

    private void replace(Instruction call, int value) {
        registers.replaceUses(call.register(1), value);
        call.erase();
    }

    /** Scalar loads take whole words, and what the runtime provides is aligned to them. */
    private void widenToWord(Instruction load) {
        Instruction origin = load.source(1);
        long offset = 0;
        if (origin.operation() == Operation.POINTER_ADD && registers.isConstant(origin.register(2))) {
            offset = registers.constantValue(origin.register(2));
            origin = origin.source(1);
        }
        MachineType type = load.type(0);
        if (origin.operation() == Operation.INTRINSIC
                && WaveInput.named(origin.symbol(0).name()) != null
                && load.access().isPlain()
                && !type.isVector()
                && offset >= 0
                && offset % Banks.WORD_BYTES + type.bytes() <= Banks.WORD_BYTES) {
            int address = builder.offset(origin.register(1), offset & -Banks.WORD_BYTES);
            int word = builder.load(I32, address, IntrinsicBuilder.constantAccess(I32, Banks.WORD_BYTES));
            load.replaceWith(IntrinsicBuilder.partOfWord(builder, word, offset, type));
        }
    }
}
