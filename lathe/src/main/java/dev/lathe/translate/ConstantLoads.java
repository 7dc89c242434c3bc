package dev.lathe.translate;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a load can know from reading a {@code constant} global: that it never changes, and often what it gives. */
final class ConstantLoads {
    private final Translation translation;
    private final Values values;

    ConstantLoads(Translation translation, Values values) {
        this.translation = translation;
        this.values = values;
    }

    /** The constant that an address points into, if its definition shows one. */
    @Nullable
    GlobalVariable constantAt(int address) {
        Instruction base = translation.registers.definition(address);
        for (int steps = 0; steps < 2 && base.operation() == Operation.POINTER_ADD; steps++) {
            base = base.source(1);
        }
        return base.operation() == Operation.SYMBOL_ADDRESS
                        && translation.references.globalOf(base.symbol(1)) instanceof GlobalVariable variable
                        && variable.isConstant()
                        && References.isFinalDefinition(variable)
                ? variable
                : null;
    }

    /** The value at a fixed place in a constant, or {@link Operand#NO_REGISTER} if it is not at hand. */
    int fold(GlobalVariable variable, int address, IrType type) {
        Instruction leaf = translation.registers.definition(address);
        if (leaf.operation() != Operation.SYMBOL_ADDRESS) {
            return NO_REGISTER;
        }
        DataLayout layout = translation.layout;
        Constant part = Objects.requireNonNull(variable.initializer());
        long offset = leaf.immediate(2);
        while (offset >= 0 && offset <= layout.storeSize(part.type()) - layout.storeSize(type)) {
            if (offset == 0 && part.type().equals(type)) {
                return values.of(part);
            } else if (part instanceof Constant.Zero) {
                return translation.builder.constant(translation.types.of(type), 0);
            } else if (part instanceof Constant.Bytes bytes && type.equals(IntegerType.I8)) {
                return translation.builder.constant(
                        MachineType.I8, bytes.bytes().charAt((int) offset));
            } else if (!(part instanceof Constant.Aggregate aggregate
                    && part.type().isAggregate())) {
                break;
            } else {
                int member = memberAt(aggregate.type(), offset);
                offset -= translation.types.memberOffset(aggregate.type(), member);
                part = aggregate.elements().get(member);
            }
        }
        return NO_REGISTER;
    }

    /** The last member that starts at or before an offset. */
    private int memberAt(IrType aggregate, long offset) {
        int low = 0;
        int high = (int) IrTypes.memberCount(aggregate) - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (translation.types.memberOffset(aggregate, middle) <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
