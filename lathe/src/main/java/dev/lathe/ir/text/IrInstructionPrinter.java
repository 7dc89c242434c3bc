package dev.lathe.ir.text;

import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.ir.debug.DebugRecord;
import java.util.List;

/** Prints instructions, a line each. */
final class IrInstructionPrinter {
    private final StringBuilder out;
    private final IrValuePrinter values;

    IrInstructionPrinter(StringBuilder out, IrValuePrinter values) {
        this.out = out;
        this.values = values;
    }

    void print(IrInstruction instruction) {
        instruction.debugRecords().forEach(this::print);
        out.append("  ");
        if (instruction.type() != MarkerType.VOID) {
            values.printValue(instruction);
            out.append(" = ");
        }
        if (instruction.detail() instanceof Detail.Call call && call.tail() != Detail.TailKind.NONE) {
            out.append(IrSpelling.keyword(call.tail())).append(' ');
        }
        values.printOpcode(instruction);
        if (instruction.opcode() != IrOpcode.UNREACHABLE) {
            out.append(' ');
            printOperands(instruction);
        }
        values.printAttachments(instruction.metadata(), ", ");
        out.append('\n');
    }

    private void print(DebugRecord record) {
        out.append("    #dbg_").append(IrSpelling.keyword(record.kind())).append('(');
        boolean isList = record.values().size() != 1;
        values.printList(isList ? "!DIArgList(" : "", record.values(), isList ? "), " : ", ");
        values.printEach(List.of(record.variable(), record.expression()), values::printValue);
        DebugRecord.Store store = record.store();
        if (store != null) {
            out.append(", ");
            values.printValue(store.id());
            values.printList(", ", List.of(store.address()), ", ");
            values.printValue(store.expression());
        }
        out.append(", ");
        values.printValue(record.location());
        out.append(")\n");
    }

    private void printOperands(IrInstruction instruction) {
        switch (instruction.opcode()) {
            case CALL, INVOKE, CALLBR -> printCall(instruction, instruction.callDetail());
            case LOAD, STORE, FENCE, CMPXCHG, ATOMICRMW -> printAccess(instruction, instruction.access());
            case ALLOCA -> printAlloca(instruction, instruction.allocation());
            case PHI -> printPhi(instruction);
            case LANDINGPAD -> printLandingPad(instruction);
            case SWITCH -> printSwitch(instruction);
            case BR -> {
                values.printList("", instruction.operands(), instruction.operandCount() == 0 ? "" : ", ");
                printLabels(instruction, 0, instruction.blockCount());
            }
            case INDIRECTBR -> {
                values.printList("", instruction.operands(), ", [");
                printLabels(instruction, 0, instruction.blockCount());
                out.append(']');
            }
            case RET -> values.printList(instruction.operandCount() == 0 ? "void" : "", instruction.operands(), "");
            case VA_ARG -> {
                values.printList("", instruction.operands(), ", ");
                values.printType(instruction.type());
            }
            default -> printComputation(instruction);
        }
    }

    private void printComputation(IrInstruction instruction) {
        if (instruction.opcode().isBinary() || instruction.detail() instanceof Predicate) {
            values.printTyped(instruction.operand(0));
            out.append(", ");
            values.printValue(instruction.operand(1));
        } else {
            values.printTypedOperands(instruction);
        }
    }

    private void printLabels(IrInstruction instruction, int from, int to) {
        for (int index = from; index < to; index++) {
            out.append(index == from ? "label %b" : ", label %b")
                    .append(instruction.block(index).id());
        }
    }

    private void printSwitch(IrInstruction instruction) {
        for (int index = 0; index < instruction.operandCount(); index++) {
            out.append(index == 0 ? "" : "    ");
            values.printTyped(instruction.operand(index));
            out.append(", ");
            printLabels(instruction, index, index + 1);
            out.append(index == 0 ? " [\n" : "\n");
        }
        out.append("  ]");
    }

    private void printPhi(IrInstruction phi) {
        values.printType(phi.type());
        for (int index = 0; index < phi.operandCount(); index++) {
            out.append(index == 0 ? " [ " : ", [ ");
            values.printValue(phi.operand(index));
            out.append(", %b").append(phi.block(index).id()).append(" ]");
        }
    }

    private void printLandingPad(IrInstruction pad) {
        values.printType(pad.type());
        out.append(pad.isCleanup() ? " cleanup" : "");
        for (Value clause : pad.operands()) {
            out.append(clause.type() instanceof ArrayType ? " filter " : " catch ");
            values.printTyped(clause);
        }
    }

    private void printAlloca(IrInstruction alloca, Detail.Allocation allocation) {
        values.printType(allocation.elementType());
        if (!(alloca.operand(0) instanceof Constant.Scalar count && count.bits() == 1 && count.wide() == null)) {
            values.printList(", ", alloca.operands(), "");
        }
        out.append(", align ").append(allocation.alignment());
        int space = ((PointerType) alloca.type()).addressSpace();
        out.append(space == 0 ? "" : ", addrspace(" + space + ")");
    }

    private void printAccess(IrInstruction instruction, Detail.Access access) {
        IrOpcode opcode = instruction.opcode();
        boolean atomic = access.ordering() != Ordering.NOT_ATOMIC;
        out.append(atomic && (opcode == IrOpcode.LOAD || opcode == IrOpcode.STORE) ? "atomic " : "");
        out.append(access.weak() ? "weak " : "").append(access.isVolatile() ? "volatile " : "");
        if (access.update() != null) {
            out.append(IrSpelling.keyword(access.update())).append(' ');
        }
        if (opcode == IrOpcode.LOAD) {
            values.printType(instruction.type());
            out.append(", ");
        }
        values.printList("", instruction.operands(), atomic && opcode != IrOpcode.FENCE ? " " : "");
        if (atomic) {
            out.append(access.scope().isEmpty() ? "" : "syncscope(" + IrSpelling.quoted(access.scope()) + ") ");
            out.append(IrSpelling.keyword(access.ordering()));
        }
        out.append(opcode == IrOpcode.CMPXCHG ? " " + IrSpelling.keyword(access.failureOrdering()) : "");
        out.append(opcode == IrOpcode.FENCE ? "" : ", align " + access.alignment());
    }

    private void printCall(IrInstruction instruction, Detail.Call call) {
        Signature signature = call.signature();
        values.printConventionAndResultAttributes(signature);
        int space = ((PointerType) instruction.operand(0).type()).addressSpace();
        out.append(space == 0 ? "" : "addrspace(" + space + ") ");
        values.printType(signature.type().variadic() ? signature.type() : instruction.type());
        out.append(' ');
        values.printValue(instruction.operand(0));
        printArguments(instruction, call);
        values.printAttributes(signature.attributes());
        if (!call.bundles().isEmpty()) {
            out.append(" [ ");
            values.printEach(call.bundles(), bundle -> printBundle(instruction, bundle));
            out.append(" ]");
        }
        if (instruction.opcode() != IrOpcode.CALL) {
            boolean invokes = instruction.opcode() == IrOpcode.INVOKE;
            out.append(" to ");
            printLabels(instruction, 0, 1);
            out.append(invokes ? " unwind " : " [");
            printLabels(instruction, 1, instruction.blockCount());
            out.append(invokes ? "" : "]");
        }
    }

    private void printArguments(IrInstruction instruction, Detail.Call call) {
        out.append('(');
        for (int index = 0; index < call.argumentCount(); index++) {
            Value argument = instruction.operand(index + 1);
            out.append(index == 0 ? "" : ", ");
            values.printType(argument.type());
            values.printAttributes(call.signature().parameterAttributes().get(index));
            out.append(' ');
            values.printValue(argument);
        }
        if (call.tail() == Detail.TailKind.MUSTTAIL && call.signature().type().variadic()) {
            out.append(call.argumentCount() == 0 ? "..." : ", ...");
        }
        out.append(')');
    }

    private void printBundle(IrInstruction instruction, Detail.Bundle bundle) {
        int first = bundle.firstOperand();
        values.printList(
                IrSpelling.quoted(bundle.tag()) + "(",
                instruction.operands().subList(first, first + bundle.operandCount()),
                ")");
    }
}
