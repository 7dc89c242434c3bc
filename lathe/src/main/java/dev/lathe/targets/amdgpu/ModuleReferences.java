package dev.lathe.targets.amdgpu;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which globals each function of a module can come to use, by itself or through its callees. */
final class ModuleReferences {
    private final IdentityHashMap<Global, Set<Global>> named = new IdentityHashMap<>();
    private final Set<Global> callingIndirectly = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The functions that a call through a pointer may reach. */
    private final Set<Global> addressTaken = new LinkedHashSet<>();

    ModuleReferences(List<Global> globals) {
        for (Global global : globals) {
            Set<Global> found = new LinkedHashSet<>();
            named.put(global, found);
            if (global instanceof IrFunction function && !function.isDeclaration()) {
                for (IrBlock block : function.body().blocks()) {
                    block.instructions().forEach(instruction -> visit(function, instruction, found));
                }
            } else if (global instanceof GlobalVariable variable
                    && !global.name().startsWith(IrFunction.INTRINSIC_PREFIX)) {
                collect(variable.initializer(), found);
            } else if (global instanceof GlobalAlias alias) {
                collect(alias.target(), found);
            }
        }
    }

    private void visit(IrFunction function, IrInstruction instruction, Set<Global> found) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            Value operand = instruction.operand(index);
            boolean isCallee = instruction.opcode().isCall() && index == 0;
            if (isCallee && operand instanceof IrFunction callee) {
                found.add(callee);
                continue;
            }
            if (isCallee) {
                callingIndirectly.add(function);
            }
            if (operand instanceof Constant constant && !(operand instanceof Constant.Scalar)) {
                collect(constant, found);
            }
        }
    }

    private void collect(@Nullable Constant root, Set<Global> found) {
        List<Value> pending = root == null ? new ArrayList<>() : new ArrayList<>(List.of(root));
        while (!pending.isEmpty()) {
            Value value = pending.removeLast();
            if (value instanceof Global global) {
                found.add(global);
                if (global instanceof IrFunction) {
                    addressTaken.add(global);
                }
            } else if (value instanceof Constant.Aggregate aggregate) {
                pending.addAll(aggregate.elements());
            } else if (value instanceof Constant.Splat splat) {
                pending.add(splat.element());
            } else if (value instanceof Constant.Expression expression) {
                pending.addAll(expression.instruction().operands());
            }
        }
    }

    /** Those that its own body or initializer names. */
    Set<Global> namedBy(Global global) {
        return named.getOrDefault(global, Set.of());
    }

    boolean callsIndirectly(Global function) {
        return callingIndirectly.contains(function);
    }

    /** With the function itself, in an order that depends only on the module. */
    List<Global> reachableFrom(Global function) {
        Set<Global> seen = new HashSet<>(List.of(function));
        List<Global> reached = new ArrayList<>(seen);
        for (int next = 0; next < reached.size(); next++) {
            Global user = reached.get(next);
            namedBy(user).stream().filter(seen::add).forEach(reached::add);
            if (callsIndirectly(user)) {
                addressTaken.stream().filter(seen::add).forEach(reached::add);
            }
        }
        return reached;
    }
}
