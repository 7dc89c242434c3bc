package dev.lathe.mirtext;

import dev.lathe.mir.Attachment;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Literal;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.mir.Stage;
import dev.lathe.mir.WideIntegers;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Prints a function, or one instruction of it, as text that {@code MirParser} reads back. */
public final class MirPrinter {
    /** The first line of a file of functions. */
    public static final String FILE_HEADER = "mir " + Spelling.VERSION + "\n";

    private final MachineFunction function;
    private final RegisterTable registers;
    private final RecordPrinter records;
    private final boolean renumbers;
    private final int[] registerNumbers;
    private final int[] blockPositions;
    private final StringBuilder text = new StringBuilder();
    private int registerCount;

    private MirPrinter(MachineFunction function, boolean renumbers) {
        this.function = function;
        this.registers = function.registers();
        this.records = new RecordPrinter(registers.file());
        this.renumbers = renumbers;
        registerNumbers = new int[registers.limit()];
        blockPositions = new int[function.blockIdLimit()];
        for (int position = 0; position < function.blocks().size(); position++) {
            blockPositions[function.blocks().get(position).id()] = position;
        }
    }

    /** Numbers blocks and registers in the order of the text, so that equal functions print alike. */
    public static String print(MachineFunction function) {
        return new MirPrinter(function, true).function();
    }

    /** Keeps the function's own numbers, so that a value can be followed from pass to pass. */
    public static String printWithOwnNumbers(MachineFunction function) {
        return new MirPrinter(function, false).function();
    }

    /** One line, with the function's own numbers. */
    public static String print(Instruction instruction) {
        MirPrinter printer = withOwnNumbers(instruction.function());
        printer.instruction(instruction);
        return printer.text.toString();
    }

    /** A printer of single lines, for as long as the function stays as it is. */
    public static MirPrinter withOwnNumbers(MachineFunction function) {
        return new MirPrinter(function, false);
    }

    /** The line that opens a block. */
    public String lineOf(Block block) {
        text.setLength(0);
        label(block);
        return text.toString();
    }

    /** An instruction's line as it is within its function. */
    public String lineOf(Instruction instruction) {
        text.setLength(0);
        statement(instruction);
        return text.toString();
    }

    private String function() {
        numberDefinitions();
        text.append("function ")
                .append(Spelling.symbol(function.header().symbol(), SymbolModifier.NONE))
                .append(" {\n");
        header();
        frame();
        for (Block block : function.blocks()) {
            block(block);
        }
        return text.append("}\n").toString();
    }

    private void numberDefinitions() {
        for (Block block : function.blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                for (int index = 0; index < cursor.operandCount(); index++) {
                    if (Operand.isVirtualDefinition(cursor.operand(index))) {
                        numberOf(cursor.register(index));
                    }
                }
            }
        }
    }

    private int numberOf(int register) {
        if (registerNumbers[register] == 0) {
            registerNumbers[register] = ++registerCount;
        }
        return renumbers ? registerNumbers[register] : register;
    }

    private void header() {
        MachineFunction.Header header = function.header();

        if (header.number() != 0) {
            line("number " + header.number());
        }
        if (!header.convention().equals("ccc")) {
            line("convention " + Spelling.quoted(header.convention()));
        }
        if (!header.attributes().isEmpty()) {
            line("attributes " + records.value(header.attributes()));
        }
        if (header.personality() != null) {
            line("personality " + records.value(header.personality()));
        }
        if (function.stage() != Stage.GENERIC) {
            line("stage " + Spelling.of(function.stage()));
        }
        if (!registers.isInSsa()) {
            line("left_ssa");
        }
        if (function.labelCount() != 0) {
            line("labels " + function.labelCount());
        }
        for (Literal literal : function.literals()) {
            line("literal " + Spelling.quoted(literal.hex()));
        }
        for (Optional<Symbol> typeInfo : function.typeInfos()) {
            line("type_info " + records.value(typeInfo.orElse(null)));
        }
    }

    private void frame() {
        for (Frame.Need need : Frame.Need.values()) {
            if (function.frame().needs(need)) {
                line("needs " + Spelling.of(need));
            }
        }
        for (FrameObject object : function.frame().objects()) {
            String offset = object.offset() == 0 ? "" : " offset " + object.offset();
            String exposure =
                    object.exposure() == FrameObject.Exposure.NONE ? "" : " exposure " + Spelling.of(object.exposure());
            line("object #" + object.id() + " " + Spelling.of(object.kind()) + " size " + object.size() + " align "
                    + object.alignment() + offset + exposure);
        }
    }

    private void line(String line) {
        text.append("  ").append(line).append('\n');
    }

    private void block(Block block) {
        label(block);
        text.append('\n');
        for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
            statement(cursor);
            text.append('\n');
        }
    }

    private void label(Block block) {
        text.append(nameOf(block)).append(':');
        if (block.label() != null) {
            text.append(" label ").append(records.value(block.label()));
        }
        if (block.alignment() != 1) {
            text.append(" align ").append(block.alignment());
        }
    }

    private void statement(Instruction instruction) {
        text.append("  ");
        instruction(instruction);
        if (instruction.next() == null) {
            successors(instruction.block());
        }
    }

    private String nameOf(Block block) {
        return "b" + (renumbers ? blockPositions[block.id()] : block.id());
    }

    private void successors(Block block) {
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            text.append(index == 0 ? " -> " : ", ").append(nameOf(edge.to()));
            if (edge.kind() != Edge.Kind.NORMAL) {
                text.append(' ').append(Spelling.of(edge.kind()));
            }
            if (edge.probability() != 1f / block.successorCount()) {
                text.append(" (")
                        .append(new BigDecimal(Float.toString(edge.probability())).toPlainString())
                        .append(')');
            }
        }
    }

    private void instruction(Instruction instruction) {
        int results = 0;
        while (results < instruction.operandCount() && Operand.isDefinition(instruction.operand(results))) {
            text.append(results == 0 ? "" : ", ").append(register(instruction.operand(results++)));
        }
        text.append(results == 0 ? "" : " = ").append(instruction.opcode().name());
        for (int bit = 0; bit < Integer.SIZE; bit++) {
            if (instruction.hasFlag(1 << bit)) {
                text.append(' ').append(Spelling.flag(bit));
            }
        }
        if (instruction.isPhi()
                && instruction.isPlaced()
                && instruction.operandCount() == 1 + instruction.block().predecessorCount()) {
            phiInputs(instruction);
        } else {
            for (int index = results; index < instruction.operandCount(); index++) {
                text.append(index == results ? " " : ", ").append(operand(instruction, index));
            }
        }
        Attachment attachment = instruction.attachment();
        if (attachment != null) {
            text.append(' ').append(records.attachment(attachment));
        }
    }

    /** In the order in which the text names the edges, which is the order that they get when it is read. */
    private void phiInputs(Instruction phi) {
        List<Edge> edges = new ArrayList<>();
        for (int index = 0; index < phi.block().predecessorCount(); index++) {
            edges.add(phi.block().predecessorEdge(index));
        }
        edges.sort(Comparator.comparingInt(
                        (Edge edge) -> blockPositions[edge.from().id()])
                .thenComparingInt(Edge::successorIndex));
        String separator = " ";
        for (Edge edge : edges) {
            text.append(separator).append('[').append(operand(phi, 1 + edge.predecessorIndex()));
            text.append(", ").append(nameOf(edge.from())).append(']');
            separator = ", ";
        }
    }

    private String operand(Instruction instruction, int index) {
        long operand = instruction.operand(index);
        if (Operand.isRegister(operand)) {
            return (Operand.isDefinition(operand) ? "def " : "") + register(operand);
        }
        if (Operand.isImmediate(operand)) {
            long value = instruction.immediate(index);
            return Objects.requireNonNullElse(
                    Spelling.immediate(instruction.operation(), index, value), Long.toString(value));
        }
        return operand == Operand.NONE ? "_" : address(operand) + Spelling.offset(Operand.offset(operand));
    }

    private String address(long operand) {
        return Operand.isSymbol(operand)
                ? Spelling.symbol(function.symbolOf(operand), Operand.modifier(operand))
                : "#" + function.frame().objectOf(operand).id();
    }

    private String register(long operand) {
        int register = Operand.register(operand);
        List<String> marks = new ArrayList<>();
        if (Operand.isEarlyClobber(operand)) {
            marks.add("early");
        }
        switch (Operand.constraint(operand)) {
            case REGISTER -> {}
            case FIXED -> marks.add(records.physical(Operand.fixedRegister(operand)));
            default -> marks.add(Spelling.of(Operand.constraint(operand)));
        }
        if (Operand.subRegister(operand) != 0) {
            marks.add("part " + Operand.subRegister(operand));
        }
        if (Operand.isPhysical(operand)) {
            return records.physical(register) + Spelling.marks(marks);
        }
        if (!Operand.isDefinition(operand) && registers.isLeaf(register)) {
            String leaf = registers.type(register) + " " + leaf(registers.definition(register));
            return (marks.isEmpty() ? leaf : "(" + leaf + ")") + Spelling.marks(marks);
        }
        if (Operand.isDefinition(operand) && registers.hint(register) != Operand.NO_REGISTER) {
            marks.add("hint " + records.physical(registers.hint(register)));
        }
        return "%" + numberOf(register) + (Operand.isDefinition(operand) ? typeOf(register) : "")
                + Spelling.marks(marks);
    }

    private String typeOf(int register) {
        RegisterClass registerClass = registers.registerClass(register);
        return ":" + registers.type(register) + (registerClass == null ? "" : ":" + registerClass.name());
    }

    private String leaf(Instruction leaf) {
        return switch (leaf.operation()) {
            case CONSTANT, WIDE_CONSTANT -> WideIntegers.valueOf(leaf).toString();
            case SYMBOL_ADDRESS, FRAME_ADDRESS -> address(leaf.operand(1)) + Spelling.offset(leaf.immediate(2));
            case VECTOR_CONSTANT -> {
                List<String> lanes = new ArrayList<>();
                for (int index = 1; index < leaf.operandCount(); index++) {
                    lanes.add(Long.toString(leaf.immediate(index)));
                }
                yield "<" + String.join(" ", lanes) + ">";
            }
            default -> leaf.opcode().name();
        };
    }
}
