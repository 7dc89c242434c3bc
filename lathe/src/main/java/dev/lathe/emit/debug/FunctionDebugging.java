package dev.lathe.emit.debug;

import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.object.Expression;
import dev.lathe.object.Fragment;
import dev.lathe.object.Mark;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DebugCode;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.target.PassContext;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The debug information of one function, around its emission. It analyses the final code when it is made, marks the
 * points of the stream that it needs while the code is emitted, and makes its entries when the stream is finished.
 */
public final class FunctionDebugging {
    private final ModuleDebugging module;
    private final PassContext context;
    private final DebugTrail trail;
    private final Output output;
    private final ScopeTree scopes;
    private final Listing listing;
    private final LineRows lines;
    private final @Nullable CallSites calls;
    private final BitSet wanted = new BitSet();
    /** By position, where that is wanted. */
    private final @Nullable Mark[] marks;

    private final Symbol label;
    private @Nullable Mark start;
    private @Nullable Mark end;

    FunctionDebugging(ModuleDebugging module, PassContext context, DebugTrail trail, Output output) {
        this.module = module;
        this.context = context;
        this.trail = trail;
        this.output = output;
        scopes = new ScopeTree(trail, module.descriptions);
        listing = new Listing(context, trail, scopes);
        lines = new LineRows(listing, scopes.root);
        calls = findVariables();
        marks = new Mark[listing.end() + 1];
        label = Symbol.label("debug" + context.function().header().number() + "_");
        findWantedPositions();
    }

    private @Nullable CallSites findVariables() {
        MachineFunction function = context.function();
        if (!trail.hasVariables()) {
            return null;
        }
        Holdings holdings = new Holdings(
                function, trail, module.overlapsIn(function.registers().file()));
        ValuePlaces places = new ValuePlaces(function, holdings);
        QuantityWriter quantities = new QuantityWriter(module.format, function, places, symbolsOf(listing));
        CallSites sites = new CallSites(module.format, quantities);
        LocationWriter locations = new LocationWriter(module.format, trail.variables(), quantities);
        new VariableRanges(
                        trail,
                        listing,
                        places,
                        locations,
                        sites,
                        function.registers().limit())
                .find(function, scopes);
        return context.optimizes() ? sites : null;
    }

    private static Set<Symbol> symbolsOf(Listing listing) {
        Set<Symbol> symbols = new HashSet<>();
        for (Listing.Item item : listing.items) {
            for (int index = 0; index < item.instruction.operandCount(); index++) {
                if (Operand.isSymbol(item.instruction.operand(index))) {
                    symbols.add(item.instruction.symbol(index));
                }
            }
        }
        return symbols;
    }

    private void findWantedPositions() {
        for (int index = 0; index < lines.positions.size(); index++) {
            wanted.set(lines.positions.get(index));
        }
        for (CodeScope scope : scopes.all) {
            for (int index = 0; index < scope.ranges.size(); index++) {
                wanted.set(scope.ranges.get(index) * Listing.STEP);
            }
            for (VariableTrack track : scope.variables) {
                for (VariableTrack.Stretch stretch : track.stretches) {
                    wanted.set(stretch.from());
                    wanted.set(stretch.to());
                }
            }
        }
        if (calls != null) {
            calls.addPositions(wanted);
        }
    }

    /** To be called at the function's address. */
    public void open() {
        output.define(label);
        start = output.mark();
        marks[0] = start;
    }

    public void before(Instruction instruction) {
        int position = listing.numberOf(instruction) * Listing.STEP;
        if (position > 0 && wanted.get(position) && marks[position] == null) {
            marks[position] = output.mark();
        }
    }

    /** To be called after a call, and before any jump that belongs to it. */
    public void after(Instruction instruction) {
        int position = listing.numberOf(instruction) * Listing.STEP;
        if (position >= 0 && (wanted.get(position + Listing.LAST_BYTE) || wanted.get(position + Listing.END))) {
            Mark mark = output.mark();
            marks[position + Listing.END] = mark;
            marks[position + Listing.LAST_BYTE] = mark.back();
        }
    }

    /** To be called at the end of the function's code. */
    public void close() {
        end = output.mark();
        marks[listing.end()] = end;
    }

    private Mark markAt(int position) {
        return Objects.requireNonNull(marks[position]);
    }

    /** Whether a debugger needs the function's call frame information, to find its frame base and its caller. */
    public boolean needsCallFrames() {
        return trail.frameBase() == null;
    }

    private DebugBytes frameBase() {
        StackCode code = new StackCode(module.format);
        DebugTrail.FramePlace base = trail.frameBase();
        if (base == null) {
            code.bytes.add(DwarfOperation.CANONICAL_FRAME_ADDRESS);
        } else if (base.register() == Operand.NO_REGISTER) {
            code.push(base.offset());
        } else {
            code.pushRegister(
                    context.target().registers().register(base.register()).dwarfNumber(), base.offset());
        }
        return code.bytes;
    }

    /** To be called with what the stream has become. */
    public void finish(Fragment fragment) {
        Mark first = Objects.requireNonNull(start);
        Mark last = Objects.requireNonNull(end);
        DebugCode code = new DebugCode(module.format, label, first, last);
        code.lines().add(first, lines.opening());
        for (int index = 0; index < lines.rows.size(); index++) {
            code.lines().add(markAt(lines.positions.get(index)), lines.rows.get(index));
        }
        code.lines().end(last);

        Descriptions.Session session = module.descriptions.newSession();
        Metadata.Node unit = Objects.requireNonNull(DebugFields.node(trail.subprogram(), "unit"));
        FunctionEntries entries =
                new FunctionEntries(context.function().name(), code, unit, session.of(trail.subprogram()));
        session.of(unit);
        entries.root.range(Expression.of(label), last.distanceFrom(first));
        entries.root.expression(DwarfAttribute.FRAME_BASE, frameBase());
        new ScopeEntries(entries, session, this::markAt).addAll(scopes);
        if (calls != null) {
            calls.describe(
                    entries.root,
                    position -> code.addressOf(markAt(position)),
                    callee -> module.descriptions.callee(callee).entry);
        }
        session.finish();
        module.add(fragment, entries);
    }
}
