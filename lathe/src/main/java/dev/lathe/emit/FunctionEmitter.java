package dev.lathe.emit;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.emit.debug.FunctionDebugging;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.mir.MachineFunction;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.ByteList;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.target.ModuleFlags;
import dev.lathe.target.PassContext;
import dev.lathe.target.UnwindIndex;
import org.jspecify.annotations.Nullable;

/** Emits one function: its symbol, its code, and the jump tables and exception table that belong to it. */
final class FunctionEmitter {
    private static final Section PATCH_SITES =
            Section.of("__patchable_function_entries", Section.Type.PROGBITS, Section.ALLOCATE | Section.WRITE);
    private static final int MOST_PATCH_NOPS = 1 << 16;

    private final IrFunction definition;
    private final PassContext context;
    private final IrModule module;
    private final SectionChooser sections;
    private final Output output;
    private final InstructionEmitter machine;
    private final Symbol symbol;

    FunctionEmitter(
            IrFunction definition, PassContext context, IrModule module, SectionChooser sections, Output output) {
        this.definition = definition;
        this.context = context;
        this.module = module;
        this.sections = sections;
        this.output = output;
        this.machine = context.target().emitter();
        this.symbol = context.function().header().symbol();
    }

    void emit(@Nullable FunctionDebugging debugging) {
        MachineFunction function = context.function();
        Section code = sections.forCode(definition);
        output.switchTo(code);
        Linkages.describe(definition, symbol, output);
        output.describe(symbol, SymbolAttribute.FUNCTION);
        output.align(alignment());
        int prefixNops = count("patchable-function-prefix");
        int entryNops = count("patchable-function-entry");
        Symbol patchSite = prefixNops + entryNops > 0 ? output.labelHere() : null;
        nops(prefixNops);
        output.define(symbol);
        if (debugging != null) {
            debugging.open();
        }

        ExceptionTable exceptions = ExceptionTable.isNeeded(definition, function)
                ? new ExceptionTable(function, output, machine.unwindIndex() != null)
                : null;
        boolean unwinds = exceptions != null || needsUnwindInformation();
        UnwindIndex index = machine.unwindIndex();
        Symbol indexed = index == null ? null : index.start(output);
        boolean unwindsByCallFrames = unwinds && index == null;
        boolean hasCallFrames = unwindsByCallFrames || (debugging != null && debugging.needsCallFrames());
        if (hasCallFrames) {
            output.startFrame();
            if (exceptions != null && unwindsByCallFrames) {
                exceptions.announce();
            }
        }
        patchableEntry(entryNops);
        BodyEmitter body = new BodyEmitter(context, output, hasCallFrames, exceptions, debugging);
        body.emit();
        if (!output.section().equals(code)) {
            // Inline assembly has left it.
            output.switchTo(code);
        }
        if (debugging != null) {
            debugging.close();
        }
        Symbol end = output.labelHere();
        output.setSize(symbol, Expression.difference(end, symbol));
        if (hasCallFrames) {
            output.endFrame();
        }
        if (index != null && indexed != null) {
            if (unwinds) {
                index.end(function, indexed, exceptions == null ? null : () -> exceptions.write(body, end), output);
            } else {
                index.endWithoutUnwinding(indexed, output);
            }
        }
        emitJumpTables(body);
        if (exceptions != null && unwindsByCallFrames) {
            output.switchTo(sections.forExceptionTable(definition));
            exceptions.write(body, end);
        }
        if (patchSite != null) {
            output.switchTo(SectionChooser.inGroupOf(definition, PATCH_SITES.linkedTo(symbol.name())));
            output.align(machine.pointerSize());
            output.value(Expression.of(patchSite), machine.pointerSize());
        }
    }

    private boolean needsUnwindInformation() {
        Attributes attributes = context.function().attributes();
        boolean isAsked = !attributes.has("nounwind") || attributes.has("uwtable") || definition.personality() != null;
        return isAsked && !(context.target() instanceof GpuTarget);
    }

    private long alignment() {
        MachineFunction function = context.function();
        long alignment = Math.max(definition.placement().alignment(), machine.entryAlignment(function));
        if (!BlockLayout.prefersSmallCode(function)) {
            alignment = Math.max(alignment, machine.preferredCodeAlignment());
        }
        return alignment;
    }

    private int count(String attribute) {
        String text = context.function().attributes().value(attribute);
        try {
            int count = text.isEmpty() ? 0 : Integer.parseInt(text);
            if (count >= 0 && count <= MOST_PATCH_NOPS) {
                return count;
            }
        } catch (NumberFormatException malformed) {
            // Reported below.
        }
        throw new InvalidInputException(null, "'" + attribute + "' takes a number from 0 to " + MOST_PATCH_NOPS);
    }

    private void patchableEntry(int count) {
        if (count > 0 && ModuleFlags.number(module, "cf-protection-branch") != 0) {
            throw new UnsupportedInputException(
                    null, "'patchable-function-entry' cannot be combined with branch protection");
        }
        nops(count);
    }

    /** Emits the shortest ones, so that a patch may start at any of them. */
    private void nops(int count) {
        if (count > 0) {
            ByteList nops = new ByteList();
            for (int index = 0; index < count; index++) {
                machine.addNops(nops, machine.frameConvention().codeUnit());
            }
            output.bytes(nops.toArray());
        }
    }

    private void emitJumpTables(BodyEmitter body) {
        if (body.jumpTables().isEmpty()) {
            return;
        }
        boolean relative = context.options().positionIndependent();
        int entrySize = relative ? Integer.BYTES : machine.pointerSize();
        output.switchTo(sections.forJumpTables(definition));
        output.align(entrySize);
        for (JumpTable table : body.jumpTables()) {
            output.define(table.label());
            for (int entry = 0; entry < table.size(); entry++) {
                Symbol target = body.labelOf(table.target(entry));
                output.value(
                        relative ? Expression.difference(target, table.label()) : Expression.of(target), entrySize);
            }
        }
    }
}
