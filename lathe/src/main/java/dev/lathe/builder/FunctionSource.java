package dev.lathe.builder;

import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import dev.lathe.ir.debug.DebugRecord;
import dev.lathe.ir.debug.MadeNode;
import dev.lathe.ir.debug.SourceLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The debug information of a function that is being built: the position of its instructions, and its variables. */
final class FunctionSource {
    private final SourceUnit unit;
    private final MadeNode subprogram;
    private final MadeNode noExpression = new MadeNode("DIExpression", false);
    /** A position in another file than the function's needs a scope that says so. */
    private final Map<String, Metadata.Node> scopes = new HashMap<>();

    private final Set<Integer> namedParameters = new HashSet<>();
    private final List<Metadata> variables = new ArrayList<>();
    /** What precedes each instruction, and what follows each block's phis. Their values may be stand-ins. */
    private final Map<IrInstruction, List<DebugRecord>> records = new HashMap<>();

    private final Map<Block, List<DebugRecord>> arrivals = new HashMap<>();
    private List<DebugRecord> waiting = new ArrayList<>();
    private String file;
    private SourceLocation location;

    FunctionSource(SourceUnit unit, IrFunction function, String file, int line) {
        this.unit = unit;
        this.file = file;
        MadeNode type = new MadeNode("DISubroutineType", false).with("types", new Metadata.Tuple(List.of()));
        subprogram = new MadeNode("DISubprogram", true)
                .withText("name", function.name())
                .with("file", unit.file(file))
                .withNumber("line", line)
                .with("type", type)
                .withName("spFlags", "DISPFlagDefinition")
                .with("unit", unit.node)
                .with("retainedNodes", new Metadata.Tuple(variables));
        function.setMetadata(List.of(new IrInstruction.MetadataAttachment("dbg", subprogram)));
        scopes.put(file, subprogram);
        location = new SourceLocation(line, 0, subprogram, null);
    }

    void moveTo(String newFile, int line, int column) {
        file = newFile;
        Metadata.Node scope = scopes.computeIfAbsent(
                file,
                _ -> new MadeNode("DILexicalBlockFile", false)
                        .with("scope", subprogram)
                        .with("file", unit.file(file))
                        .withNumber("discriminator", 0));
        location = new SourceLocation(line, column, scope, null);
    }

    /** A record of a new variable, which has no value yet. {@code parameter} counts from 1, and is 0 for a local. */
    DebugRecord declare(String name, SourceType type, int parameter) {
        Metadata.Node described = unit.describe(type);
        Misuse.require(parameter == 0 || namedParameters.add(parameter), "the parameter has a name already");
        MadeNode variable = new MadeNode("DILocalVariable", true)
                .withText("name", Misuse.bytesOf(name))
                .withNumber("arg", parameter)
                .with("scope", subprogram)
                .with("file", unit.file(file))
                .withNumber("line", location.line())
                .with("type", described);
        variables.add(variable);
        return new DebugRecord(DebugRecord.Kind.DECLARE, List.of(), variable, noExpression, location, null);
    }

    void putAt(DebugRecord declaration, Value address) {
        waiting.add(new DebugRecord(
                DebugRecord.Kind.DECLARE, List.of(address), declaration.variable(), noExpression, location, null));
    }

    void assign(DebugRecord declaration, Value value) {
        waiting.add(declaration.withValue(value));
    }

    void assignOnArrival(Block block, DebugRecord declaration, Value phi) {
        arrivals.computeIfAbsent(block, _ -> new ArrayList<>()).add(declaration.withValue(phi));
    }

    /** Gives an instruction the position, and the records that wait for it. */
    void describe(IrInstruction instruction) {
        instruction.setMetadata(List.of(new IrInstruction.MetadataAttachment("dbg", location)));
        if (!waiting.isEmpty()) {
            records.put(instruction, waiting);
            waiting = new ArrayList<>();
        }
    }

    /** Puts the records of a block in place, once it is known what the stand-ins of phis stand for. */
    void finish(Block block, VariablePhis phis) {
        List<DebugRecord> pending = new ArrayList<>(arrivals.getOrDefault(block, List.of()));
        for (IrInstruction instruction : block.instructions) {
            pending.addAll(records.getOrDefault(instruction, List.of()));
            if (instruction.opcode() != IrOpcode.LANDINGPAD) {
                pending.forEach(record -> instruction.addDebugRecord(record.map(phis::resolve)));
                pending.clear();
            }
        }
    }
}
