package dev.lathe.mir;

import static dev.lathe.mir.MachineType.I32;
import static dev.lathe.mir.MachineType.I8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Predicate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The builder, the register table and the edges. */
final class MachineFunctionTest {
    private final MachineFunction function = Functions.empty();
    private final RegisterTable registers = function.registers();
    private final Block entry = function.newBlock();
    private final Builder builder = new Builder(function).reusing(true).atEnd(entry);
    private final int x = registers.create(I32);
    private final int y = registers.create(I32);
    private final Instruction parameters = builder.emit(Operation.PARAMETERS, Operand.define(x), Operand.define(y));

    @Test
    void constantsAreUniqueAndFoldAtTheirWidth() {
        assertThat(builder.constant(I8, 255))
                .isEqualTo(builder.constant(I8, -1))
                .isNotEqualTo(builder.constant(I32, -1));
        assertThat(builder.binaryWith(Operation.ADD, builder.constant(I8, 127), 1))
                .isEqualTo(builder.constant(I8, -128));
        assertThat(builder.binaryWith(Operation.UNSIGNED_DIVIDE, builder.constant(I8, -2), 2))
                .isEqualTo(builder.constant(I8, 127));
        assertThat(builder.convert(Operation.ZERO_EXTEND, I32, builder.constant(I8, -1)))
                .isEqualTo(builder.constant(I32, 255));
        assertThat(builder.compare(Predicate.ULT, builder.constant(I8, 1), builder.constant(I8, -1)))
                .isEqualTo(builder.truth(MachineType.I1, true));
        assertThat(entry.last()).isSameAs(parameters);
    }

    @Test
    void identitiesMakeNothingButDivisionByZeroStays() {
        assertThat(builder.binary(Operation.MULTIPLY, builder.constant(I32, 1), x))
                .isEqualTo(x);
        assertThat(builder.binary(Operation.XOR, x, x)).isEqualTo(builder.constant(I32, 0));
        assertThat(entry.last()).isSameAs(parameters);
        assertThat(registers.isLeaf(builder.binaryWith(Operation.SIGNED_DIVIDE, builder.constant(I32, 1), 0)))
                .isFalse();
    }

    @Test
    void anEarlierEqualInstructionIsReusedWithTheFlagsOfBoth() {
        int sum = builder.binary(Operation.ADD, x, y, Flags.NO_SIGNED_WRAP | Flags.NO_UNSIGNED_WRAP);
        assertThat(builder.binary(Operation.ADD, x, y, Flags.NO_SIGNED_WRAP)).isEqualTo(sum);
        assertThat(registers.definition(sum).flags()).isEqualTo(Flags.NO_SIGNED_WRAP);
        assertThat(builder.before(registers.definition(sum)).binary(Operation.ADD, x, y))
                .isNotEqualTo(sum);
        assertThat(builder.atEnd(function.newBlock()).binary(Operation.ADD, x, y))
                .isNotEqualTo(sum);
    }

    @Test
    void usesFollowReplacementAndErasure() {
        Instruction square = registers.definition(builder.binary(Operation.MULTIPLY, x, x));
        Instruction sum = registers.definition(builder.binary(Operation.ADD, x, y));
        registers.replaceUses(x, y);
        assertThat(List.of(registers.useCount(x), registers.useCount(y))).containsExactly(0, 4);
        square.erase();
        assertThat(registers.isDefined(square.result())).isFalse();
        assertThat(List.of(registers.user(y, 0), registers.user(y, 1))).containsOnly(sum);
        assertThat(registers.useOperandIndex(y, 0) + registers.useOperandIndex(y, 1))
                .isEqualTo(3);
    }

    @Test
    void aClassOnlyNarrows() {
        assertThat(registers.constrain(x, Functions.LOW) && registers.constrain(x, Functions.ALL))
                .isTrue();
        assertThat(registers.constrain(x, Functions.LAST)).isFalse();
        assertThat(registers.registerClass(x)).isSameAs(Functions.LOW);
    }

    @Test
    void orderSurvivesManyInsertionsAtOnePlace() {
        builder.emit(Operation.UNREACHABLE);
        for (int count = 0; count < 5000; count++) {
            builder.after(parameters).copy(registers.create(I32), x);
        }
        for (Instruction cursor = parameters; cursor.next() != null; cursor = cursor.next()) {
            assertThat(cursor.comesBefore(cursor.next())).isTrue();
        }
    }

    @Test
    void phiInputsStayWithTheirEdges() {
        Block join = function.newBlock();
        builder.branch(builder.compare(Predicate.EQ, x, y), join, join, 0.25f);
        Instruction phi = builder.phi(join, I32);
        phi.addOperand(Operand.use(x));
        phi.addOperand(Operand.use(y));
        Block middle = entry.successorEdge(1).split();
        assertThat(phi.phiInput(middle.successorEdge(0))).isEqualTo(y);
        entry.removeSuccessor(0);
        assertThat(phi.operandCount()).isEqualTo(2);
        assertThat(phi.phiInput(middle.successorEdge(0))).isEqualTo(y);
        assertThat(entry.successorEdge(0).probability()).isEqualTo(0.75f);
    }

    @Test
    void factsAboutControlFlowEndWithAChangeOfIt() {
        BlockOrder before = BlockOrder.of(function);
        assertThat(BlockOrder.of(function)).isSameAs(before);
        builder.jump(function.newBlock());
        assertThat(BlockOrder.of(function).blocks()).hasSize(2);
    }
}
