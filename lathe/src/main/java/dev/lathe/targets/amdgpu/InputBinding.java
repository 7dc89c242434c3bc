package dev.lathe.targets.amdgpu;

import static dev.lathe.mir.Operand.define;
import static dev.lathe.mir.Operand.fixed;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Gives a function the registers that it gets besides its arguments, and passes them on to the callees that need them.
 *
 * <p>It needs lowered calls and assigned banks. Afterwards no intrinsic of a {@link WaveInput} is left, a kernel's
 * parameters have its {@link KernelInputs}, and a device function's return has its address as the first operand.
 *
 * <pre>
 * parameters                              %x = parameters fixed s2
 * %x = intrinsic workgroup.id.x     =>    call @f, %x fixed s12
 * call @f
 * </pre>
 */
final class InputBinding {
    private final AmdgpuTarget target;
    private final MachineFunction function;
    private final RegisterTable registers;
    private final Instruction parameters;
    private final boolean isKernel;
    private final List<Instruction> readers = new ArrayList<>();
    private final List<Instruction> calls = new ArrayList<>();
    private final Set<WaveInput> needed = EnumSet.noneOf(WaveInput.class);
    private final Map<Integer, Integer> valuesByRegister = new HashMap<>();

    private InputBinding(PassContext context) {
        target = (AmdgpuTarget) context.target();
        function = context.function();
        registers = function.registers();
        parameters = Objects.requireNonNull(function.entry().first());
        isKernel = GpuTarget.isKernel(function);
    }

    static void run(PassContext context) {
        InputBinding pass = new InputBinding(context);
        AllInstructions.of(context.function()).forEach(pass::visit);
        pass.bind();
    }

    private void visit(Instruction instruction) {
        if (instruction.operation() == Operation.CALL) {
            calls.add(instruction);
            needed.addAll(inputsOf(instruction));
        } else if (instruction.operation() == Operation.RETURN && !isKernel) {
            addReturnAddress(instruction);
        } else if (instruction.operation() == Operation.INTRINSIC && !instruction.isDead()) {
            WaveInput input = WaveInput.named(instruction.symbol(0).name());
            if (input != null) {
                readers.add(instruction);
                needed.add(input);
            }
        }
    }

    private Set<WaveInput> inputsOf(Instruction call) {
        Instruction callee = call.source(0);
        boolean isDirect = callee.operation() == Operation.SYMBOL_ADDRESS;
        return isDirect ? target.plan().inputsOf(callee.symbol(1)) : WaveInput.ofFunctions();
    }

    private void addReturnAddress(Instruction exit) {
        int address = valueIn(AmdgpuRegisters.S30_2);
        exit.addOperand(exit.operandCount() == 0 ? Operand.NONE : exit.operand(0));
        exit.setOperand(0, fixed(use(address), AmdgpuRegisters.S30_2));
    }

    private void bind() {
        if (isKernel) {
            needed.add(WaveInput.GROUP_X);
            if (needed.contains(WaveInput.HIDDEN_POINTER)) {
                needed.add(WaveInput.ARGUMENT_POINTER);
            }
            parameters.setAttachment(KernelInputs.of(needed));
        }
        for (Instruction reader : readers) {
            WaveInput input =
                    Objects.requireNonNull(WaveInput.named(reader.symbol(0).name()));
            registers.replaceUses(reader.register(1), valueOf(input, reader));
            reader.erase();
        }
        for (Instruction call : calls) {
            Set<Integer> passed = new HashSet<>();
            for (WaveInput input : inputsOf(call)) {
                if (passed.add(input.functionRegister())) {
                    call.addOperand(fixed(use(valueOf(input, call)), input.functionRegister()));
                }
            }
        }
    }

    private int valueOf(WaveInput input, Instruction user) {
        if (!isKernel) {
            return valueIn(input.functionRegister());
        }
        if (input != WaveInput.HIDDEN_POINTER) {
            return valueIn(parameters.attachment(KernelInputs.class).registerOf(input, target.chip()));
        }
        long offset = target.plan().argumentsOf(function).hiddenOffset();
        int pointer = new Builder(function).before(user).offset(valueOf(WaveInput.ARGUMENT_POINTER, user), offset);
        registers.setRegisterClass(pointer, AmdgpuRegisters.SCALAR64);
        return pointer;
    }

    private int valueIn(int register) {
        return valuesByRegister.computeIfAbsent(register, _ -> {
            int bits = Banks.wordCount(register) * Banks.WORD_BITS;
            int value = registers.create(MachineType.integer(bits), Banks.classOf(Banks.isVector(register), bits));
            parameters.addOperand(fixed(define(value), register));
            return value;
        });
    }
}
