package dev.lathe.mir;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.Source;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function in machine IR. One thread owns it. */
public final class MachineFunction {
    /**
     * What a function is before it has a body.
     *
     * @param number its position in the module, which keeps its labels apart from those of other functions
     * @param personality the routine that interprets its exception table
     */
    public record Header(
            Symbol symbol,
            int number,
            String convention,
            Attributes attributes,
            @Nullable Symbol personality,
            Source source) {}

    private final Header header;
    private final RegisterTable registers;
    private final Frame frame = new Frame();
    private final Leaves leaves = new Leaves(this);
    private final List<Block> blocks = new ArrayList<>();
    private final Numbering<Symbol> symbols = new Numbering<>();
    private final Numbering<Long> wideImmediates = new Numbering<>();
    private final Numbering<Literal> literals = new Numbering<>();
    private final Numbering<Optional<Symbol>> typeInfos = new Numbering<>();
    private final Map<Class<?>, Object> controlFlowFacts = new HashMap<>(4);
    private @Nullable DebugTrail debugTrail;
    private Stage stage = Stage.GENERIC;
    private int blockIdLimit;
    private int instructionIdLimit;
    private int labelCount;

    public MachineFunction(Header header, RegisterFile registerFile) {
        this.header = header;
        this.registers = new RegisterTable(registerFile);
    }

    public Header header() {
        return header;
    }

    public String name() {
        return header.symbol().name();
    }

    public Attributes attributes() {
        return header.attributes();
    }

    /** What the locations of its instructions stand for. */
    public Source source() {
        return debugTrail != null ? debugTrail : header.source();
    }

    /** Where in the input the instructions with this location come from. */
    public int inputOffsetOf(int location) {
        return debugTrail != null ? debugTrail.point(location).offset() : location;
    }

    /** Null if it has no debug information. */
    public @Nullable DebugTrail debugTrail() {
        return debugTrail;
    }

    /** To be called before any instruction is made. */
    public void setDebugTrail(DebugTrail trail) {
        debugTrail = trail;
        registers.lineage = trail.hasVariables() ? trail.lineage() : null;
    }

    public RegisterTable registers() {
        return registers;
    }

    public Frame frame() {
        return frame;
    }

    public Stage stage() {
        return stage;
    }

    public void setStage(Stage stage) {
        this.stage = stage;
    }

    /** In layout order, the entry first. The list is live: walk it by index if the walk adds blocks. */
    public List<Block> blocks() {
        return blocks;
    }

    /** The first block, which has no predecessor. */
    public Block entry() {
        return blocks.getFirst();
    }

    /** A new empty block, last in the layout. */
    public Block newBlock() {
        Block block = new Block(this, blockIdLimit++);
        blocks.add(block);
        controlFlowChanged();
        return block;
    }

    /** Sets the layout. Blocks that are left out must have no instructions and no edges. */
    public void setBlocks(List<Block> layout) {
        List<Block> copy = List.copyOf(layout);
        blocks.clear();
        blocks.addAll(copy);
        controlFlowChanged();
    }

    public int blockIdLimit() {
        return blockIdLimit;
    }

    public int instructionIdLimit() {
        return instructionIdLimit;
    }

    /** An instruction in no block yet, which takes the array over. Passes make instructions with a {@link Builder}. */
    public Instruction newInstruction(Opcode opcode, long... operands) {
        return new Instruction(this, instructionIdLimit++, opcode, operands);
    }

    /** Every leaf that was ever made, used or not. */
    public List<Instruction> leaves() {
        return leaves.inOrder();
    }

    int leaf(Operation operation, MachineType type, long... operands) {
        return leaves.intern(operation, type, operands);
    }

    /** The operand for any immediate. */
    public long immediate(long value) {
        return Operand.isSmall(value)
                ? Operand.immediate(value)
                : Operand.wideImmediate(wideImmediates.numberOf(value));
    }

    public long immediateValue(long operand) {
        long payload = Operand.payload(operand);
        return Operand.isWideImmediate(operand) ? wideImmediates.values().get((int) payload) : payload;
    }

    /** The operand for a symbol's plain address. */
    public long symbol(Symbol symbol) {
        return symbol(symbol, SymbolModifier.NONE, 0);
    }

    public long symbol(Symbol symbol, SymbolModifier modifier, int offset) {
        int index = symbols.numberOf(symbol);
        if (index >= Operand.INDEX_LIMIT) {
            throw new UnsupportedInputException(null, "a function names more than " + index + " symbols");
        }
        return Operand.symbol(index, modifier, offset);
    }

    public Symbol symbolOf(long operand) {
        return symbols.values().get(Operand.index(operand));
    }

    /** A label that no other in the module equals; {@code purpose} only helps the reader of assembly. */
    public Symbol newLabel(String purpose) {
        return Symbol.label(purpose + header.number() + "_" + labelCount++);
    }

    /** How many labels {@link #newLabel} has made. Text keeps it, so that a function that is read back repeats none. */
    public int labelCount() {
        return labelCount;
    }

    public void setLabelCount(int labelCount) {
        this.labelCount = labelCount;
    }

    /** Asks for a literal to be emitted with the function, and gives its label. */
    public Symbol literal(Literal literal) {
        literals.numberOf(literal);
        return literal.label();
    }

    public List<Literal> literals() {
        return literals.values();
    }

    /** The selector value, from 1, for exceptions of a type; null is the type of a handler that takes them all. */
    public int typeId(@Nullable Symbol typeInfo) {
        return 1 + typeInfos.numberOf(Optional.ofNullable(typeInfo));
    }

    /** In the order of their {@link #typeId}s. */
    public List<Optional<Symbol>> typeInfos() {
        return typeInfos.values();
    }

    /** An analysis that depends only on blocks and edges. It is computed once, and kept until one of them changes. */
    public <T> T controlFlowFact(Class<T> kind, Function<MachineFunction, T> analysis) {
        Object fact = controlFlowFacts.get(kind);
        if (fact == null) {
            fact = analysis.apply(this);
            controlFlowFacts.put(kind, fact);
        }
        return kind.cast(fact);
    }

    void controlFlowChanged() {
        if (!controlFlowFacts.isEmpty()) {
            controlFlowFacts.clear();
        }
    }
}
