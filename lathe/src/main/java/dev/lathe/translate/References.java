package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.Value;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.object.Symbol.ThreadModel;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GlobalSymbols;
import dev.lathe.target.GpuTarget;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The globals and labels that one machine function names. */
final class References {
    private final Translation translation;
    private final Map<Global, Symbol> symbols = new HashMap<>();
    private final Map<Symbol, Global> globals = new HashMap<>();

    References(Translation translation) {
        this.translation = translation;
    }

    /** Whether no other definition can take the place of this one, unless it means the same. */
    static boolean isFinalDefinition(Global global) {
        return switch (global.placement().linkage()) {
            case LINKONCE, WEAK, COMMON, APPENDING, EXTERN_WEAK -> false;
            default -> !global.isDeclaration();
        };
    }

    /** The global that a symbol of this function stands for, unless it is a label or a routine of the runtime. */
    @Nullable
    Global globalOf(Symbol symbol) {
        return globals.get(symbol);
    }

    Symbol symbolOf(Global global) {
        Symbol symbol = symbols.get(global);
        if (symbol == null) {
            if (global instanceof IrFunction function && function.isIntrinsic()) {
                throw new InvalidInputException(null, "the address of an intrinsic cannot be taken");
            }
            symbol = translation.module.symbols().of(global);
            symbols.put(global, symbol);
            globals.put(symbol, global);
        }
        return symbol;
    }

    /** The function that a call of this address reaches, where that is known. */
    @Nullable
    IrFunction functionAt(int address) {
        Instruction leaf = translation.registers.definition(address);
        Value target = leaf.operation() == Operation.SYMBOL_ADDRESS && leaf.immediate(2) == 0
                ? globalOf(leaf.symbol(1))
                : null;
        if (target instanceof GlobalAlias alias && !alias.isIndirectFunction() && isFinalDefinition(alias)) {
            target = alias.target();
        }
        return target instanceof IrFunction function ? function : null;
    }

    int addressOf(Global global) {
        Symbol symbol = symbolOf(global);
        MachineType type = translation.types.of(global.type());
        if (translation.target instanceof GpuTarget && isGenericVariable(global, symbol)) {
            MachineType inGlobalMemory = MachineType.pointer(AddressSpace.GLOBAL, type.bits());
            int address = translation.builder.symbolAddress(inGlobalMemory, symbol, 0);
            return translation.builder.convert(Operation.ADDRESS_SPACE_CAST, type, address);
        }
        return symbol.threadModel() == ThreadModel.NONE
                ? translation.builder.symbolAddress(type, symbol, 0)
                : translation.builder.value(
                        Operation.THREAD_LOCAL_ADDRESS, type, 0, translation.function.symbol(symbol));
    }

    /** A GPU's generic address space holds nothing of its own, so such a variable lies in global memory. */
    private static boolean isGenericVariable(Global global, Symbol symbol) {
        return global instanceof GlobalVariable
                && global.type().addressSpace() == AddressSpace.GENERIC
                && symbol.threadModel() == ThreadModel.NONE;
    }

    int addressOf(Constant.BlockAddress address) {
        return translation.builder.symbolAddress(translation.types.of(address.type()), GlobalSymbols.of(address), 0);
    }

    Symbol labelOf(IrBlock block) {
        return GlobalSymbols.of(new Constant.BlockAddress(translation.root.function(), block.name()));
    }
}
