package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.List;
import java.util.function.Consumer;

/** Branches, calls and the stack. */
final class PtxControlSteps {
    private PtxControlSteps() {}

    static Consumer<PtxThread> decode(PtxStatement statement) {
        statement.take("uni");
        return switch (statement.opcode) {
            case "bra" -> {
                String label = label(statement, 0);
                yield thread -> thread.frame.next = statement.labels.position(label);
            }
            case "brx" -> {
                statement.take("idx");
                String table = label(statement, 1);
                yield thread -> thread.frame.next =
                        statement.labels.position(table, statement.operand(0).read(thread));
            }
            case "call" -> call(statement);
            case "ret" -> PtxThread::leave;
            case "exit" -> PtxThread::exit;
            case "trap" ->
                _ -> {
                    throw new DeviceFault("trap");
                };
            default -> stack(statement);
        };
    }

    private static String label(PtxStatement statement, int operand) {
        if (statement.operand(operand) instanceof PtxTerm.Label label) {
            return label.name();
        }
        throw statement.unknown();
    }

    private static Consumer<PtxThread> call(PtxStatement statement) {
        int callee = statement.operand(0) instanceof PtxTerm.Several ? 1 : 0;
        List<PtxTerm> results = callee == 1 ? statement.operand(0).members() : List.of();
        List<PtxTerm> arguments = statement.optionalOperand(callee + 1) instanceof PtxTerm.Several several
                ? several.members()
                : List.of();
        PtxTerm address = statement.operand(callee);
        return thread -> thread.call(thread.group.launch.program.functionAt(address.read(thread)), arguments, results);
    }

    private static Consumer<PtxThread> stack(PtxStatement statement) {
        statement.takeType();
        PtxTerm first = statement.operand(0);
        return switch (statement.opcode) {
            case "stacksave" -> thread -> first.write(thread, thread.stackTop);
            case "stackrestore" -> thread -> thread.stackTop = first.read(thread);
            default ->
                thread -> {
                    long alignment = Math.max(8, statement.optionalOperand(2).read(thread));
                    first.write(thread, thread.allocate(statement.operand(1).read(thread), alignment));
                };
        };
    }
}
