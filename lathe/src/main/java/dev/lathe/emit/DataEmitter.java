package dev.lathe.emit;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.OpaqueType;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.target.GlobalSymbols;
import java.util.List;
import java.util.Objects;

/** Emits the definition of a variable or an alias, and the lists by which IR speaks to the code generator. */
final class DataEmitter {
    private static final int DEFAULT_PRIORITY = 65535;
    /** A larger variable that states no alignment gets this one, for the sake of vector accesses. */
    private static final int VECTOR_ALIGNMENT = 16;

    private final DataLayout layout;
    private final GlobalSymbols symbols;
    private final SectionChooser sections;
    private final Output output;

    DataEmitter(DataLayout layout, GlobalSymbols symbols, SectionChooser sections, Output output) {
        this.layout = layout;
        this.symbols = symbols;
        this.sections = sections;
        this.output = output;
    }

    void emit(Global global) {
        if (global instanceof GlobalAlias alias) {
            emitAlias(alias);
        } else if (global instanceof GlobalVariable variable && !Linkages.isDefinedElsewhere(variable)) {
            switch (variable.name()) {
                case "llvm.used", "llvm.compiler.used" -> keepAll(variable);
                case "llvm.global_ctors" -> emitCallbacks(variable, ".init_array");
                case "llvm.global_dtors" -> emitCallbacks(variable, ".fini_array");
                default -> emitVariable(variable);
            }
        }
    }

    private void keepAll(GlobalVariable list) {
        for (Global global : Initializers.globalsOf(list)) {
            output.keep(symbols.of(global));
        }
    }

    private void emitAlias(GlobalAlias alias) {
        Symbol symbol = symbols.of(alias);
        Linkages.describe(alias, symbol, output);
        if (alias.isIndirectFunction()) {
            output.describe(symbol, SymbolAttribute.INDIRECT_FUNCTION);
        } else if (alias.valueType() instanceof FunctionType) {
            output.describe(symbol, SymbolAttribute.FUNCTION);
        } else if (!(alias.valueType() instanceof OpaqueType)) {
            output.setSize(symbol, Expression.of(layout.allocationSize(alias.valueType())));
        }
        output.assign(symbol, new ConstantEvaluator(layout, symbols).evaluate(alias.target(), 0));
    }

    private void emitVariable(GlobalVariable variable) {
        Global.Placement placement = variable.placement();
        if ("llvm.metadata".equals(placement.section())) {
            return;
        }
        Symbol symbol = symbols.of(variable);
        long size = layout.allocationSize(variable.valueType());
        long alignment = alignmentOf(variable, size);
        boolean threadLocal = placement.threadLocality() != Global.ThreadLocality.NONE;
        if (placement.linkage() == Global.Linkage.COMMON && !threadLocal && placement.section() == null) {
            Linkages.describe(variable, symbol, output);
            output.common(symbol, Math.max(size, 1), alignment);
            return;
        }
        Section section = sections.forVariable(variable, alignment);
        Constant value = Objects.requireNonNull(variable.initializer());
        if (section.type() == Section.Type.NOBITS && !Initializers.isZero(value)) {
            throw new InvalidInputException(null, "section '" + section.name() + "' can hold only zeros");
        }
        output.switchTo(section);
        Linkages.describe(variable, symbol, output);
        if (placement.linkage() == Global.Linkage.COMMON) {
            output.describe(symbol, SymbolAttribute.WEAK);
        }
        if (placement.linkage() != Global.Linkage.PRIVATE) {
            output.describe(symbol, SymbolAttribute.OBJECT);
            output.setSize(symbol, Expression.of(size));
        }
        output.align(alignment);
        output.define(symbol);
        new ConstantWriter(layout, symbols, output).write(value);
    }

    private long alignmentOf(GlobalVariable variable, long size) {
        long stated = variable.placement().alignment();
        long natural = layout.alignment(variable.valueType());
        if (variable.placement().section() != null) {
            // Such a section is often read as one array, so it gets no padding that was not asked for.
            return stated != 0 ? stated : natural;
        }
        if (stated != 0) {
            return Math.max(stated, natural);
        }
        return Math.max(
                layout.preferredAlignment(variable.valueType()), size > VECTOR_ALIGNMENT ? VECTOR_ALIGNMENT : 1);
    }

    /** Emits triples of a priority, a function, and a global without which the function is not to be called. */
    private void emitCallbacks(GlobalVariable list, String sectionName) {
        if (!(list.initializer() instanceof Constant.Aggregate entries)) {
            return;
        }
        for (Constant entry : entries.elements()) {
            if (!(entry instanceof Constant.Aggregate triple)
                    || triple.elements().size() < 2) {
                continue;
            }
            List<Constant> fields = triple.elements();
            Constant callback = fields.get(1);
            Global key = Initializers.withoutCasts(fields.getLast()) instanceof Global global && fields.size() > 2
                    ? global
                    : null;
            if (Initializers.isZero(callback) || (key != null && Linkages.isDefinedElsewhere(key))) {
                continue;
            }
            long priority = fields.getFirst() instanceof Constant.Scalar number ? number.bits() : 0;
            boolean ranked = priority >= 0 && priority < DEFAULT_PRIORITY;
            Section section = Section.named(ranked ? sectionName + "." + priority : sectionName);
            if (key != null) {
                output.keep(symbols.of(key));
                section = SectionChooser.inGroupOf(key, section);
            }
            output.switchTo(section);
            output.align(layout.alignment(callback.type()));
            new ConstantWriter(layout, symbols, output).write(callback);
        }
    }
}
