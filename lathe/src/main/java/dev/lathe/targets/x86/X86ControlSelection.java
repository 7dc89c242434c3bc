package dev.lathe.targets.x86;

import static dev.lathe.mir.Operand.immediate;
import static dev.lathe.mir.Operand.use;

import dev.lathe.mir.CallSite;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.target.PassContext;

/** Selects the instructions that have any number of operands: calls, returns and jump tables. */
final class X86ControlSelection {
    private final X86Selector selector;
    private final MachineFunction function;
    private final boolean positionIndependent;

    X86ControlSelection(X86Selector selector, PassContext context) {
        this.selector = selector;
        this.function = context.function();
        this.positionIndependent = context.options().positionIndependent();
    }

    void call() {
        transfer(X86Opcodes.CALL64pcrel, X86Opcodes.CALL64r, X86Opcodes.CALL64m);
    }

    void tailCall() {
        transfer(X86Opcodes.TAILJMP64pcrel, X86Opcodes.TAILJMP64r, X86Opcodes.TAILJMP64m);
    }

    private void transfer(Opcode direct, Opcode throughRegister, Opcode throughMemory) {
        Instruction call = selector.root();
        Instruction callee = call.source(0);
        if (callee.operation() != Operation.SYMBOL_ADDRESS || callee.immediate(2) != 0) {
            selector.replaceRoot(throughRegister, 1, call.operand(0));
            return;
        }
        Symbol symbol = callee.symbol(1);
        boolean bound = symbol.isNear();
        if (!bound && call.attachment(CallSite.class).attributes().has("nonlazybind")) {
            selector.replaceRoot(throughMemory, 1, selector.globalOffsetEntry(symbol));
        } else {
            selector.replaceRoot(
                    direct, 1, function.symbol(symbol, bound ? SymbolModifier.NONE : SymbolModifier.PLT, 0));
        }
    }

    void leave() {
        selector.replaceRoot(X86Opcodes.RET, 0);
    }

    /** Position-independent code has entries of 32 bits, counted from the table's start; other code has addresses. */
    void jumpTable(int index, long label) {
        if (!positionIndependent) {
            selector.replaceRoot(
                    X86Opcodes.JMP64m, 1, X86AddressMatcher.of(Operand.NONE, use(index), Long.BYTES, label));
            return;
        }
        int table = selector.target(X86Opcodes.LEA64rm, MachineType.I64, X86AddressMatcher.relativeTo(label));
        long[] entry = selector.constantMemory(
                X86AddressMatcher.of(use(table), use(index), Integer.BYTES, immediate(0)), Integer.BYTES);
        int distance = selector.target(X86Opcodes.MOVSX64rm32, MachineType.I64, entry);
        // The entry is only there for an index in range, so its load must not be hoisted above the check.
        function.registers().definition(distance).setAttachment(MemoryAccess.of(Integer.BYTES, Integer.BYTES));
        selector.replaceRoot(
                X86Opcodes.JMP64r,
                1,
                use(selector.target(X86Opcodes.ADD64rr, MachineType.I64, use(distance), use(table))));
    }
}
