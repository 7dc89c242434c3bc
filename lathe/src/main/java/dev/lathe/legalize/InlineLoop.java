package dev.lathe.legalize;

import dev.lathe.ir.Predicate;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;

/**
 * A loop at the builder's position. Code that is made between its construction and {@link
 * #repeatWhile} is its body.
 */
final class InlineLoop {
    private static final int BACK_EDGE_OPERAND = 2;
    private static final float LIKELY = 0.9f;

    private final LegalBuilder code;
    private final Instruction following;
    private final Block body;
    private final Instruction branch;

    InlineLoop(LegalBuilder code, float probabilityOfRepeat) {
        this(code, probabilityOfRepeat, Operand.NO_REGISTER);
    }

    /** A loop that is skipped unless a condition holds. No value of its body can be used after it. */
    static InlineLoop onlyIf(LegalBuilder code, int condition) {
        return new InlineLoop(code, LIKELY, code.zeroExtend(code.legality().booleanType(), condition));
    }

    private InlineLoop(LegalBuilder code, float probabilityOfRepeat, int guard) {
        this.code = code;
        code.count("legalize.loops");
        following = code.position();
        Block before = following.block();
        body = before.function().newBlock();
        Block exit = before.splitBefore(following);
        Builder builder = code.rawBuilder();
        if (guard == Operand.NO_REGISTER) {
            builder.atEnd(before).jump(body);
        } else {
            builder.atEnd(before).branch(guard, body, exit, LIKELY);
        }
        int undecided = code.undefined(code.legality().booleanType());
        branch = builder.atEnd(body).branch(undecided, body, exit, probabilityOfRepeat);
        code.moveBefore(branch);
        code.settle();
    }

    /** A phi that starts as {@code initial}, a value from before the loop. */
    Instruction variable(int initial) {
        Instruction phi = code.rawBuilder().phi(body, code.type(initial));
        phi.addOperand(Operand.use(initial));
        phi.addOperand(Operand.use(initial));
        code.legalizePhi(phi);
        return phi;
    }

    /** Says what a variable is in the next round. */
    void advance(Instruction variable, int next) {
        variable.setRegister(BACK_EDGE_OPERAND, next);
    }

    /** Ends the body. Its values can be used after the loop. */
    void repeatWhile(int condition) {
        branch.setRegister(0, code.zeroExtend(code.legality().booleanType(), condition));
        code.moveBefore(following);
    }

    /** Ends a body that runs a fixed number of times. */
    void repeat(int times) {
        Instruction remaining = variable(code.constant(code.legality().wordType(), times));
        int next = code.with(Operation.ADD, remaining.result(), -1);
        advance(remaining, next);
        repeatWhile(code.compareWith(Predicate.NE, next, 0));
    }
}
