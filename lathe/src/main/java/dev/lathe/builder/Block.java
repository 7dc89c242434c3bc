package dev.lathe.builder;

import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A basic block: a place to jump to. It is filled once, from {@link FunctionBuilder#begin} to its terminator. */
public final class Block {
    final IrBlock ir;
    final BodyWriter body;
    final List<Phi> phis = new ArrayList<>();
    final List<IrInstruction> instructions = new ArrayList<>();
    /** One for each edge. */
    final List<Block> predecessors = new ArrayList<>();
    /** The value of each variable at the block's end so far, as far as anyone has asked or said. */
    final Map<Variable, dev.lathe.ir.Value> variables = new HashMap<>();

    boolean begun;

    Block(String name, BodyWriter body) {
        this.ir = new IrBlock(name);
        this.body = body;
    }

    /** {@return the name that the block has in printed IR} */
    @Override
    public String toString() {
        return ir.name();
    }
}
