package dev.lathe.ir.link;

import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rewrites references to the globals that linking has dropped. Safe to share between threads. */
final class Redirection {
    private final Map<Global, Global> replacements;

    Redirection(Map<Global, Global> replacements) {
        this.replacements = replacements;
    }

    void applyTo(Global global) {
        switch (global) {
            case GlobalVariable variable -> variable.setInitializer(redirectOptional(variable.initializer()));
            case GlobalAlias alias -> alias.setTarget(redirect(alias.target()));
            case IrFunction function -> {
                function.setPersonality(redirectOptional(function.personality()));
                function.editBodyOnReading(this::applyTo);
            }
        }
    }

    private void applyTo(Body body) {
        for (IrBlock block : body.blocks()) {
            for (IrInstruction instruction : block.instructions()) {
                for (int index = 0; index < instruction.operandCount(); index++) {
                    if (instruction.operand(index) instanceof Constant constant) {
                        instruction.setOperand(index, redirect(constant));
                    }
                }
            }
        }
    }

    private @Nullable Constant redirectOptional(@Nullable Constant constant) {
        return constant == null ? null : redirect(constant);
    }

    /** Never changes its argument, which other bodies may share. */
    private Constant redirect(Constant constant) {
        if (constant instanceof IrFunction function && function.isIntrinsic()) {
            // Its type may differ between versions of LLVM, so a call keeps the declaration that it was written for.
            return function;
        } else if (constant instanceof Global global) {
            return replacements.getOrDefault(global, global);
        } else if (constant instanceof Constant.Aggregate aggregate) {
            return new Constant.Aggregate(
                    aggregate.type(),
                    aggregate.elements().stream().map(this::redirect).toList());
        } else if (constant instanceof Constant.Splat splat) {
            return new Constant.Splat(splat.type(), redirect(splat.element()));
        } else if (constant instanceof Constant.Expression expression) {
            return redirectExpression(expression.instruction());
        } else if (constant instanceof Constant.BlockAddress address && replacements.containsKey(address.function())) {
            // Only the dropped body could have jumped there.
            return Constants.undefined(address.type(), false);
        }
        return constant;
    }

    private Constant redirectExpression(IrInstruction expression) {
        Value[] operands = new Value[expression.operandCount()];
        for (int index = 0; index < operands.length; index++) {
            operands[index] = redirect((Constant) expression.operand(index));
        }
        return new Constant.Expression(new IrInstruction(
                expression.opcode(), expression.type(), operands, expression.flags(), expression.detail()));
    }
}
