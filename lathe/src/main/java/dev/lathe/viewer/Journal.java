package dev.lathe.viewer;

import dev.lathe.ir.IrFunction;
import dev.lathe.mir.Block;
import dev.lathe.mir.Edge;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mirtext.MirPrinter;
import dev.lathe.target.Onlooker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What became of one function, step by step, as the JSON that the page's scripts read.
 *
 * <pre>
 * journal = {name, input: [text], lines: [[text, line of the input, [value]]], steps: [step]}
 * step    = {name, kind: "unchanged"}
 *         | {name, kind: "code" | "assembly", header: [line], blocks: [block]}
 *         | {name, kind: "ranges", header: [], blocks: [block], stays: [[value, place, order, from, to]]}
 * block   = {id, lines: [line], edges: [[id, probability, kind]]}
 * </pre>
 *
 * <p>Most lines outlive many passes, so a step names each by its position in {@code lines}.
 */
public final class Journal implements Onlooker {
    private record Mark(Block block, @Nullable Instruction instruction) {}

    private final String name;
    private final InputListing input;
    private final Map<String, Integer> lines = new LinkedHashMap<>();
    private final List<String> steps = new ArrayList<>();
    private final HeldValues heldValues = new HeldValues();

    /** By offset in the assembly text. Of those that print nothing, the later replaces the earlier. */
    private final TreeMap<Integer, Mark> marks = new TreeMap<>();

    private String lastText = "";

    /** Starts at a function's IR, whose body must still be there. */
    public Journal(IrFunction function) {
        name = function.name();
        input = InputListing.of(function);
    }

    /** Starts at machine IR that was read from text. */
    public Journal(MachineFunction function) {
        name = function.name();
        input = InputListing.NONE;
        record("input", function);
    }

    public String name() {
        return name;
    }

    /** Notes the function as a step has left it. */
    public void record(String step, MachineFunction function) {
        heldValues.settle(function);
        String text = MirPrinter.printWithOwnNumbers(function);
        if (text.equals(lastText)) {
            steps.add(Json.object("name", Json.string(step), "kind", Json.string("unchanged")));
            return;
        }
        lastText = text;
        List<Integer> header = text.lines()
                .skip(1)
                .takeWhile(line -> line.startsWith(" "))
                .map(line -> line(line, null))
                .toList();
        steps.add(step(step, "code", header, listings(function.blocks()), List.of()));
    }

    @Override
    public void allocated(List<Moment> moments, List<Stay> stays) {
        List<Block> blocks = moments.stream().map(Moment::block).distinct().toList();
        heldValues.remember(moments, stays);
        int[] rows = rowsOf(moments);
        RegisterFile file = blocks.getFirst().function().registers().file();
        List<String> drawn = new ArrayList<>();
        for (Stay stay : stays) {
            drawn.add(stay(stay, file, rows));
        }
        steps.add(step("live ranges", "ranges", List.of(), listings(blocks), drawn));
    }

    /** The row of a listing at which each moment starts, and the last one ends. Labels and phis take rows too. */
    private static int[] rowsOf(List<Moment> moments) {
        int[] rows = new int[moments.size() + 1];
        for (int index = 0; index < moments.size(); index++) {
            Block block = moments.get(index).block();
            int height = moments.get(index).instruction() == null ? 0 : 1;
            if (index == 0 || moments.get(index - 1).block() != block) {
                height++;
                for (Instruction phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
                    height++;
                }
            }
            rows[index + 1] = rows[index] + height;
        }
        return rows;
    }

    private static String stay(Stay stay, RegisterFile file, int[] rows) {
        String place = "";
        int order = Integer.MAX_VALUE;
        if (stay.register() != Operand.NO_REGISTER) {
            place = "$" + file.register(stay.register()).name();
            order = stay.register();
        } else if (stay.slot() != null) {
            place = "#" + stay.slot().id();
            order = file.limit() + stay.slot().id();
        }
        return Json.tuple(stay.value(), Json.string(place), order, rowAt(stay.from(), rows), rowAt(stay.to(), rows));
    }

    private static float rowAt(float time, int[] rows) {
        int moment = Math.min((int) time, rows.length - 2);
        return rows[moment] + (time - moment) * (rows[moment + 1] - rows[moment]);
    }

    @Override
    public void printing(Block block, @Nullable Instruction instruction, int offset) {
        marks.put(offset, new Mark(block, instruction));
    }

    /** Notes the text that was made of the function, while {@link #printing} was told of its parts. */
    public void recordAssembly(MachineFunction function, String text) {
        List<Integer> header = new ArrayList<>();
        Map<Block, List<Integer>> listings = new LinkedHashMap<>();
        for (Block block : function.blocks()) {
            listings.put(block, new ArrayList<>());
        }
        int offset = 0;
        for (String line : text.stripTrailing().split("\n", -1)) {
            Map.Entry<Integer, Mark> mark = marks.floorEntry(offset);
            if (mark == null) {
                header.add(line(line, null));
            } else {
                boolean isDirective = line.strip().startsWith(".");
                listings.computeIfAbsent(mark.getValue().block(), _ -> new ArrayList<>())
                        .add(line(line, isDirective ? null : mark.getValue().instruction()));
            }
            offset += line.length() + 1;
        }
        steps.add(step("assembly", "assembly", header, listings, List.of()));
    }

    private Map<Block, List<Integer>> listings(List<Block> blocks) {
        MirPrinter printer = MirPrinter.withOwnNumbers(blocks.getFirst().function());
        Map<Block, List<Integer>> listings = new LinkedHashMap<>();
        for (Block block : blocks) {
            List<Integer> listing = new ArrayList<>(List.of(line(printer.lineOf(block), null)));
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                listing.add(line(printer.lineOf(cursor), cursor));
            }
            listings.put(block, listing);
        }
        return listings;
    }

    /** The position of a line in the table. */
    private int line(String text, @Nullable Instruction instruction) {
        String json = instruction == null
                ? Json.tuple(Json.string(text), InputListing.NO_LINE, Json.tuple())
                : Json.tuple(Json.string(text), input.originOf(instruction), Json.array(heldValues.of(instruction)));
        return lines.computeIfAbsent(json, _ -> lines.size());
    }

    private static String step(
            String name, String kind, List<Integer> header, Map<Block, List<Integer>> listings, List<String> stays) {
        List<String> blocks = new ArrayList<>();
        listings.forEach((block, listing) ->
                blocks.add(Json.object("id", block.id(), "lines", Json.array(listing), "edges", edgesOf(block))));
        return Json.object(
                "name", Json.string(name),
                "kind", Json.string(kind),
                "header", Json.array(header),
                "blocks", Json.array(blocks),
                "stays", Json.array(stays));
    }

    private static String edgesOf(Block block) {
        List<String> edges = new ArrayList<>();
        for (int index = 0; index < block.successorCount(); index++) {
            Edge edge = block.successorEdge(index);
            edges.add(Json.tuple(
                    edge.to().id(), edge.probability(), Json.string(edge.kind().name())));
        }
        return Json.array(edges);
    }

    String json() {
        return Json.object(
                "name", Json.string(name),
                "input", input.json(),
                "lines", Json.array(lines.keySet()),
                "steps", Json.array(steps));
    }
}
