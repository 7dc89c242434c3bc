package dev.lathe.targets.nvptx;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.OperandDescriptor;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.Scope;
import dev.lathe.select.SelectionRules;
import dev.lathe.target.OperandKind;
import dev.lathe.target.PassContext;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of selection for PTX that is not rules: constants as operands, intrinsics, calls and memory ordering. */
abstract class NvptxSelector extends SelectionRules {
    NvptxSelector(PassContext context) {
        super(context);
    }

    static RegisterClass classOfBits(int bits) {
        return switch (bits) {
            case 1 -> NvptxRegisters.PREDICATE;
            case Short.SIZE -> NvptxRegisters.B16;
            case Integer.SIZE -> NvptxRegisters.B32;
            default -> NvptxRegisters.B64;
        };
    }

    @Override
    public RegisterClass classOf(MachineType type) {
        return classOfBits(type.bits());
    }

    @Override
    public boolean select(Instruction instruction) {
        builder.before(instruction);
        if (instruction.attachment() instanceof MemoryAccess access && access.ordering() == Ordering.SEQ_CST) {
            fence(access.ordering(), Scope.named(access.scope()));
        }
        switch (instruction.operation()) {
            case INTRINSIC -> {
                return selectIntrinsic(instruction);
            }
            case FENCE -> fence(Ordering.values()[(int) instruction.immediate(0)], Scope.ofFence(instruction));
            case COMPARE_EXCHANGE -> selectCompareExchange(instruction);
            case CALL -> selectCall(instruction);
            case RETURN -> builder.emit(NvptxOpcodes.RET);
            default -> {
                return super.select(instruction);
            }
        }
        instruction.erase();
        return true;
    }

    private void fence(Ordering ordering, Scope scope) {
        builder.emit(NvptxAtomics.fence(ordering, scope));
    }

    private void selectCompareExchange(Instruction exchange) {
        boolean isWide = exchange.type(0) == MachineType.I64;
        long[] values = {exchange.operand(0), exchange.operand(3), exchange.operand(4)};
        long[] address = NvptxAddresses.match(
                function, exchange.register(2), exchange.access().addressSpace());
        emit(isWide ? NvptxOpcodes.ATOM_CAS64 : NvptxOpcodes.ATOM_CAS32, joined(values, address))
                .setAttachment(exchange.access());
        if (registers.useCount(exchange.register(1)) > 0) {
            emit(
                    isWide ? NvptxOpcodes.SETP_U64 : NvptxOpcodes.SETP_U32,
                    exchange.operand(1),
                    Operand.use(exchange.result()),
                    exchange.operand(3),
                    Operand.immediate(Predicate.EQ.ordinal()));
        }
    }

    private void selectCall(Instruction call) {
        Instruction callee = call.source(0);
        boolean isDirect = callee.operation() == Operation.SYMBOL_ADDRESS && callee.immediate(2) == 0;
        builder.emit(NvptxOpcodes.CALL, isDirect ? callee.operand(1) : call.operand(0))
                .setAttachment(call.attachment());
    }

    private boolean selectIntrinsic(Instruction call) {
        Opcode row = NvptxIntrinsics.rowOf(call.symbol(0).name());
        if (row == null) {
            return false;
        }
        if (!fits(call, row.operands())) {
            throw new InvalidInputException(
                    function.source().position(call.location()),
                    "the intrinsic '" + call.symbol(0).name() + "' has the wrong type, or lacks a constant argument");
        }
        emit(row, Arrays.copyOfRange(call.operands(), 1, call.operandCount()));
        call.erase();
        return true;
    }

    private boolean fits(Instruction call, List<OperandDescriptor> wanted) {
        boolean fits = call.operandCount() == 1 + wanted.size();
        for (int index = 1; fits && index < call.operandCount(); index++) {
            OperandDescriptor descriptor = wanted.get(index - 1);
            fits = descriptor.isDefinition() == Operand.isDefinition(call.operand(index))
                    && (descriptor.registerClass() == null
                            ? registers.isConstant(call.register(index))
                            : descriptor.registerClass() == classOf(call.type(index)));
        }
        return fits;
    }

    @Override
    public Instruction targetEffect(Opcode opcode, long... operands) {
        Instruction made = emit(opcode, operands);
        if (NvptxOpcodes.TABLE.addressIndex(opcode) >= 0) {
            made.setAttachment(root().access());
        }
        return made;
    }

    /** Makes an instruction, with each constant in its operand's place where PTX allows that. */
    private Instruction emit(Opcode opcode, long... operands) {
        for (int index = 0; index < operands.length; index++) {
            OperandKind kind = NvptxOpcodes.TABLE.kind(opcode, index);
            if (Operand.isVirtualUse(operands[index])
                    && registers.isConstant(Operand.register(operands[index]))
                    && !kind.isCompound()
                    && kind.codec() != NvptxFormats.REGISTER_ONLY) {
                operands[index] = function.immediate(registers.constantValue(Operand.register(operands[index])));
            }
        }
        return builder.emit(opcode, operands);
    }

    final long[] memory(Instruction access) {
        return NvptxAddresses.match(
                function, access.register(1), access.access().addressSpace());
    }

    final void symbolAddress(long symbol, long offset) {
        if (offset == 0) {
            targetForRoot(NvptxOpcodes.SET64, symbol);
        } else {
            int start = target(NvptxOpcodes.SET64, MachineType.I64, symbol);
            targetForRoot(NvptxOpcodes.ADD64, Operand.use(start), function.immediate(offset));
        }
    }

    static boolean isSigned(long predicate) {
        return Predicate.ofOrdinal((int) predicate).isSigned();
    }

    @Override
    public @Nullable Instruction foldLoad(Instruction load, Instruction user, int operandIndex) {
        return null;
    }

    @Override
    public void foldIntoAssembly(Instruction assembly) {}

    @Override
    public void cleanUp() {}
}
