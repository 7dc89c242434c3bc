package dev.lathe.emit.debug;

import dev.lathe.ir.Global;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.DebugExpression;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.object.Architecture;
import dev.lathe.object.Expression;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.object.dwarf.DebugBytes;
import dev.lathe.object.dwarf.DwarfAttribute;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.object.dwarf.DwarfOperation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says where the global variables of the source are. The optimizer may have made a constant of one, or cut it into
 * several globals. One that is not emitted is nowhere: debug information keeps nothing alive.
 */
final class GlobalLocations {
    private static final class Found {
        final Pieces pieces = new Pieces();

        @Nullable
        DebugBytes whole;
    }

    private final DwarfFormat format;
    private final Architecture machine;
    private final Descriptions.Session session;
    private final Map<Description, Found> found = new HashMap<>();

    GlobalLocations(DwarfFormat format, Architecture machine, Descriptions.Session session) {
        this.format = format;
        this.machine = machine;
        this.session = session;
    }

    void add(Global global, Symbol symbol) {
        for (IrInstruction.MetadataAttachment attachment : global.metadata()) {
            StackCode code = new StackCode(format);
            if (attachment.kind().equals("dbg") && pushAddress(symbol, code)) {
                add(attachment.node(), code);
            }
        }
    }

    void addConstants(Metadata.Node unit) {
        for (Metadata.Node listed : DebugFields.nodes(unit, "globals")) {
            List<Long> words = expressionOf(listed).words();
            boolean isConstant = words.size() == 3
                    && (words.getFirst() == DwarfOperation.UNSIGNED_CONSTANT
                            || words.getFirst() == DwarfOperation.SIGNED_CONSTANT)
                    && words.getLast() == DwarfOperation.STACK_VALUE;
            if (isConstant) {
                long value = words.get(1);
                StackCode code = new StackCode(format);
                code.bytes.add(DwarfOperation.IMPLICIT_VALUE).add(Long.BYTES).add(value, Long.BYTES);
                place(listed, code.bytes);
            }
        }
    }

    private boolean pushAddress(Symbol symbol, StackCode code) {
        int size = format.addressSize();
        if (symbol.threadModel() == Symbol.ThreadModel.NONE) {
            code.bytes.add(DwarfOperation.ADDRESS).add(Expression.of(symbol), size);
            return true;
        }
        code.bytes.add(size == Long.BYTES ? DwarfOperation.CONSTANT_8 : DwarfOperation.CONSTANT_4);
        code.bytes.add(Expression.of(symbol, SymbolModifier.TLS_MODULE_OFFSET, 0), size);
        code.bytes.add(DwarfOperation.THREAD_LOCAL_ADDRESS);
        return machine.dataFixup(size, SymbolModifier.TLS_MODULE_OFFSET, false) != null;
    }

    private static DebugExpression expressionOf(Metadata.Node pair) {
        Metadata.Node expression = DebugFields.node(pair, "expr");
        return expression == null ? DebugExpression.EMPTY : DebugExpression.of(expression);
    }

    private void add(Metadata.Node pair, StackCode address) {
        if (address.addExpression(expressionOf(pair).words(), _ -> false)) {
            place(pair, address.bytes);
        }
    }

    private void place(Metadata.Node pair, DebugBytes location) {
        Metadata.Node variable = DebugFields.node(pair, "var");
        if (variable == null || !variable.kind().equals("DIGlobalVariable")) {
            return;
        }
        Found known = found.computeIfAbsent(session.of(variable), _ -> new Found());
        DebugExpression expression = expressionOf(pair);
        if (expression.size() != 0) {
            known.pieces.add(expression.offset(), expression.size(), location);
        } else if (known.whole == null) {
            known.whole = location;
        }
    }

    /** Adds the locations to the variables' entries, which must be complete otherwise. */
    void describe() {
        found.forEach((variable, known) -> {
            DebugBytes location = known.whole != null ? known.whole : known.pieces.join(format);
            if (location != null) {
                variable.entry.expression(DwarfAttribute.LOCATION, location);
            }
        });
    }
}
