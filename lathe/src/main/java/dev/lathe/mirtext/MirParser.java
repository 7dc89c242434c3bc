package dev.lathe.mirtext;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Frame;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Literal;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.Stage;
import dev.lathe.object.Symbol;
import dev.lathe.target.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text that {@link MirPrinter} writes. It checks only what it needs to build a function; whether that makes
 * sense is for the verifier to say. Each instruction's location is its place in the text.
 */
public final class MirParser {
    private static final Map<String, Operation> OPERATIONS = Arrays.stream(Operation.values())
            .filter(operation -> operation != Operation.TARGET)
            .collect(Collectors.toUnmodifiableMap(Operation::mnemonic, operation -> operation));

    private record BlockName(Block block, int firstMention) {}

    private record PhiInput(long operand, Block from) {}

    private record PendingPhi(Instruction phi, List<PhiInput> inputs) {}

    private final MirScanner scanner;
    private final ValueParser values;
    private final Function<String, @Nullable Opcode> targetOpcodes;
    private final MachineFunction function;
    private final OperandParser operands;
    private final Map<String, BlockName> blockNames = new LinkedHashMap<>();
    private final Set<Block> layout = new LinkedHashSet<>();
    private final List<PendingPhi> phis = new ArrayList<>();

    private MirParser(
            MirScanner scanner,
            ValueParser values,
            RegisterFile registers,
            Function<String, @Nullable Opcode> targetOpcodes) {
        this.scanner = scanner;
        this.values = values;
        this.targetOpcodes = targetOpcodes;
        this.function = new MachineFunction(header(scanner, values), registers);
        this.operands = new OperandParser(scanner, values, function);
    }

    /** The functions of a file. Throws {@link InvalidInputException} for bad text. */
    public static List<MachineFunction> parse(String file, byte[] text, Target target) {
        return parse(file, text, target.registers(), target.dataLayout(), target::opcodeNamed);
    }

    /** The same for a machine that is known only by its registers, its pointers and its opcodes. */
    public static List<MachineFunction> parse(
            String file,
            byte[] text,
            RegisterFile registers,
            DataLayout dataLayout,
            Function<String, @Nullable Opcode> targetOpcodes) {
        MirScanner scanner = new MirScanner(file, text);
        scanner.nextLine();
        scanner.expect("mir");
        if (scanner.number() != Spelling.VERSION) {
            throw scanner.error("only version " + Spelling.VERSION + " of machine IR text can be read");
        }
        ValueParser values = new ValueParser(scanner, registers, dataLayout);
        List<MachineFunction> functions = new ArrayList<>();
        while (scanner.nextLine()) {
            functions.add(new MirParser(scanner, values, registers, targetOpcodes).body());
        }
        return functions;
    }

    private static MachineFunction.Header header(MirScanner scanner, ValueParser values) {
        scanner.expect("function");
        Symbol symbol = values.symbol();
        scanner.expect('{');
        int number = startsLine(scanner, "number") ? (int) scanner.number(0, Integer.MAX_VALUE) : 0;
        String convention = startsLine(scanner, "convention") ? scanner.string() : "ccc";
        Attributes attributes = startsLine(scanner, "attributes") ? values.attributes() : Attributes.NONE;
        Symbol personality = startsLine(scanner, "personality") ? values.symbol() : null;
        return new MachineFunction.Header(symbol, number, convention, attributes, personality, scanner);
    }

    private static boolean startsLine(MirScanner scanner, String keyword) {
        scanner.nextLine();
        return scanner.accept(keyword);
    }

    private MachineFunction body() {
        declarations();
        do {
            block();
        } while (!scanner.accept('}'));
        blockNames.forEach((name, entry) -> {
            if (!layout.contains(entry.block)) {
                throw scanner.error(entry.firstMention, "there is no block '" + name + "'");
            }
        });
        function.setBlocks(List.copyOf(layout));
        operands.checkAllDefined();
        phis.forEach(this::connect);
        return function;
    }

    private void declarations() {
        if (startsLine(scanner, "stage")) {
            function.setStage(scanner.expect(Stage.values()));
        }
        if (startsLine(scanner, "left_ssa")) {
            function.registers().leaveSsa();
        }
        if (startsLine(scanner, "labels")) {
            function.setLabelCount((int) scanner.number(0, Integer.MAX_VALUE / 2));
        }
        while (startsLine(scanner, "literal")) {
            String hex = scanner.string();
            if (hex.isEmpty() || hex.length() % 2 != 0 || !hex.chars().allMatch(HexFormat::isHexDigit)) {
                throw scanner.error("expected pairs of hexadecimal digits");
            }
            function.literal(new Literal(hex));
        }
        while (startsLine(scanner, "type_info")) {
            function.typeId(scanner.accept("null") ? null : values.symbol());
        }
        while (startsLine(scanner, "needs")) {
            function.frame().require(scanner.expect(Frame.Need.values()));
        }
        while (startsLine(scanner, "object")) {
            frameObject();
        }
    }

    private void frameObject() {
        int id = function.frame().objects().size();
        scanner.expect('#');
        scanner.number(id, id);
        FrameObject.Kind kind = scanner.expect(FrameObject.Kind.values());
        scanner.expect("size");
        long size = scanner.number(0, Long.MAX_VALUE);
        scanner.expect("align");
        FrameObject object = function.frame().create(kind, size, scanner.alignment());
        if (scanner.accept("offset")) {
            object.setOffset(scanner.number());
        }
        if (scanner.accept("exposure")) {
            object.setExposure(scanner.expect(FrameObject.Exposure.values()));
        }
    }

    private Block blockName() {
        int start = scanner.offset();
        return blockNames.computeIfAbsent(scanner.word(), _ -> new BlockName(function.newBlock(), start)).block;
    }

    private void block() {
        if (!atBlock()) {
            throw scanner.error("expected a block");
        }
        Block block = blockName();
        if (!layout.add(block)) {
            throw scanner.error("two blocks have this name");
        }
        scanner.expect(':');
        if (scanner.accept("label")) {
            block.setLabel(values.symbol());
        }
        if (scanner.accept("align")) {
            block.setAlignment((int) scanner.alignment());
        }
        scanner.expectLineEnd();
        while (scanner.nextLine() && scanner.peek() != '}' && !atBlock()) {
            instruction(block);
        }
    }

    private boolean atBlock() {
        int start = scanner.offset();
        boolean found = !scanner.peekWord().isEmpty() && scanner.accept(scanner.peekWord()) && scanner.accept(':');
        scanner.rewind(start);
        scanner.peek();
        return found;
    }

    private void instruction(Block block) {
        int start = scanner.offset();
        List<Long> results = new ArrayList<>();
        if (scanner.peek() == '%' || scanner.peek() == '$') {
            do {
                results.add(operands.definition());
            } while (scanner.accept(','));
            scanner.expect('=');
        }
        Instruction instruction = function.newInstruction(opcode());
        instruction.setLocation(start);
        block.insert(instruction, null);
        results.forEach(instruction::addOperand);
        instruction.setFlags(flags());
        if (instruction.isPhi()) {
            phiInputs(instruction);
        } else if (scanner.peek() != '\n' && scanner.peek() != '!' && !scanner.atArrow()) {
            do {
                instruction.addOperand(operands.operand(instruction.operation(), instruction.operandCount()));
            } while (scanner.accept(','));
        }
        if (scanner.peek() == '!') {
            instruction.setAttachment(values.attachment());
        }
        if (scanner.atArrow()) {
            successors(block);
        }
        scanner.expectLineEnd();
    }

    private Opcode opcode() {
        String name = scanner.word();
        Operation generic = OPERATIONS.get(name);
        Opcode opcode = generic != null ? generic.opcode() : targetOpcodes.apply(name);
        if (opcode == null) {
            throw scanner.error("there is no instruction '" + name + "'");
        }
        return opcode;
    }

    private int flags() {
        int flags = 0;
        for (int bit = Spelling.flagNamed(scanner.peekWord()); bit >= 0; bit = Spelling.flagNamed(scanner.peekWord())) {
            scanner.word();
            flags |= 1 << bit;
        }
        return flags;
    }

    private void phiInputs(Instruction phi) {
        List<PhiInput> inputs = new ArrayList<>();
        while (scanner.accept('[')) {
            long operand = operands.operand(Operation.PHI, 1);
            scanner.expect(',');
            inputs.add(new PhiInput(operand, blockName()));
            scanner.expect(']');
            scanner.accept(',');
        }
        phis.add(new PendingPhi(phi, inputs));
    }

    private void connect(PendingPhi pending) {
        Block block = pending.phi.block();
        Map<Block, Deque<Long>> inputs = new HashMap<>();
        for (PhiInput input : pending.inputs) {
            inputs.computeIfAbsent(input.from, _ -> new ArrayDeque<>()).add(input.operand);
        }
        for (int index = 0; index < block.predecessorCount(); index++) {
            Deque<Long> candidates = inputs.get(block.predecessor(index));
            if (candidates == null || candidates.isEmpty() || pending.inputs.size() != block.predecessorCount()) {
                throw scanner.error(pending.phi.location(), "a phi needs one input for each edge to its block");
            }
            pending.phi.addOperand(candidates.removeFirst());
        }
    }

    private void successors(Block block) {
        scanner.expect('-');
        scanner.expect('>');
        List<Edge> even = new ArrayList<>();
        do {
            Block target = blockName();
            Edge.Kind kind = Objects.requireNonNullElse(scanner.accept(Edge.Kind.values()), Edge.Kind.NORMAL);
            if (scanner.accept('(')) {
                block.addSuccessor(target, scanner.probability(), kind);
                scanner.expect(')');
            } else {
                even.add(block.addSuccessor(target, 0, kind));
            }
        } while (scanner.accept(','));
        for (Edge edge : even) {
            edge.setProbability(1f / block.successorCount());
        }
    }
}
