package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import dev.lathe.ir.debug.DebugExpression;
import dev.lathe.ir.debug.DebugFields;
import dev.lathe.ir.debug.DebugRecord;
import dev.lathe.ir.debug.SourceLocation;
import dev.lathe.mir.Operand;
import dev.lathe.mir.debug.Assignment;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.InlineSite;
import dev.lathe.mir.debug.Occurrence;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.mir.debug.SourcePoint;
import dev.lathe.mir.debug.SourceVariable;
import dev.lathe.mir.debug.SourceVariables;
import dev.lathe.mir.debug.VariablePart;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Translates the locations and debug records of one walk of a body. It makes no instruction, register or leaf, so the
 * code is the same without them.
 */
final class BodyDebugging {
    private final Translation translation;
    private final VariableFlow flow;
    private final DebugTrail trail;
    private final Body body;
    private final Values values;
    private final @Nullable InlineSite site;
    /** False in a callee that has no debug information, or whose call has no location: it all counts as the call. */
    private final boolean isDescribed;

    private final SourcePoint call;
    /** The location of the function's entry, until that has the parameters' first values. */
    private int entry;

    private @Nullable IdentityHashMap<Metadata.Node, IrOpcode> storesById;

    /** The builder has the location of the call, or of the function's entry. */
    BodyDebugging(Translation translation, VariableFlow flow, BodyTranslator walk) {
        this.translation = translation;
        this.flow = flow;
        trail = flow.trail;
        body = walk.outline.body();
        values = walk.values;
        call = trail.point(translation.builder.location());
        SourceLocation calledAt = SourceLocation.of(call.location());
        boolean isRoot = walk.inlined == null;
        isDescribed = isRoot || (calledAt != null && DebugFields.subprogramOf(walk.outline.function()) != null);
        site = calledAt != null && isDescribed ? new InlineSite(calledAt, call.site()) : call.site();
        entry = isRoot ? translation.builder.location() : 0;
    }

    /** Takes in the records before an instruction, and gives the builder its location. */
    void enter(IrInstruction instruction, boolean keepsOffset) {
        List<DebugRecord> records = instruction.debugRecords();
        for (int index = 0; isDescribed && trail.hasVariables() && index < records.size(); index++) {
            translate(records.get(index));
        }
        if (entry != 0 && instruction.opcode() != IrOpcode.ALLOCA) {
            flow.pass(entry);
            entry = 0;
        }
        int offset = keepsOffset ? instruction.sourceOffset() : call.offset();
        Metadata.Node position = isDescribed ? instruction.metadata("dbg") : call.location();
        int location = trail.add(new SourcePoint(offset, position, site, null, List.of()));
        flow.pass(location);
        translation.builder.setLocation(location);
    }

    private void translate(DebugRecord record) {
        SourceLocation location = SourceLocation.of(record.location());
        if (location == null || !record.variable().kind().equals("DILocalVariable")) {
            return;
        }
        SourceVariables variables = trail.variables();
        SourceVariable variable = variables.variableOf(new Occurrence(record.variable(), location.inlinedAt(), site));
        DebugExpression expression = DebugExpression.of(record.expression());
        VariablePart part = variables.partOf(variable, expression);
        if (part == null) {
            return;
        }
        DebugRecord.Store store = record.store();
        IrOpcode storer = store == null ? null : storesById().get(store.id());
        if (record.kind() == DebugRecord.Kind.DECLARE) {
            putInMemory(new Assignment(part, quantitiesOf(record.values()), expression, true), true);
        } else if (store == null || storer == null || store.address() instanceof Constant.Undefined) {
            flow.assign(new Assignment(part, quantitiesOf(record.values()), expression, false));
        } else {
            List<Quantity> address = List.of(quantityOf(store.address()));
            putInMemory(
                    new Assignment(part, address, DebugExpression.of(store.expression()), true),
                    storer == IrOpcode.ALLOCA);
        }
    }

    private void putInMemory(Assignment assignment, boolean forGood) {
        VariablePart part = assignment.part();
        boolean isInFrame =
                assignment.operands().size() == 1 && assignment.operands().getFirst() instanceof Quantity.FrameAddress;
        if (forGood && isInFrame && part.home() == null) {
            part.setHome(assignment);
            flow.clear(part);
        } else if (!forGood && isInFrame && hasHomeAround(part)) {
            flow.clear(part);
        } else {
            flow.assign(assignment);
        }
    }

    private static boolean hasHomeAround(VariablePart part) {
        for (VariablePart other : part.variable().parts()) {
            if (other.home() != null && other.overlaps(part)) {
                return true;
            }
        }
        return false;
    }

    /** The instructions that carry out assignments, by their {@code !DIAssignID}. */
    private IdentityHashMap<Metadata.Node, IrOpcode> storesById() {
        if (storesById == null) {
            storesById = new IdentityHashMap<>();
            for (IrBlock block : body.blocks()) {
                for (IrInstruction instruction : block.instructions()) {
                    Metadata.Node id = instruction.metadata("DIAssignID");
                    if (id != null) {
                        storesById.put(id, instruction.opcode());
                    }
                }
            }
        }
        return storesById;
    }

    private List<Quantity> quantitiesOf(List<Value> operands) {
        List<Quantity> quantities = new ArrayList<>(operands.size());
        for (Value operand : operands) {
            quantities.add(quantityOf(operand));
        }
        return quantities;
    }

    private Quantity quantityOf(Value value) {
        if (value instanceof LocalValue local) {
            // A phi that variable promotion has left out has no id.
            int register = local.id() >= 0 && Types.isSingle(local.type()) ? values.of(local) : Operand.NO_REGISTER;
            return register == Operand.NO_REGISTER ? Quantity.Unknown.VALUE : flow.quantityIn(register);
        }
        if (!value.type().isSized() || value.type() instanceof VectorType || !Types.isSingle(value.type())) {
            return Quantity.Unknown.VALUE;
        }
        int bits = translation.types.of(value.type()).bits();
        if (value instanceof Constant.Scalar scalar) {
            return Quantity.of(scalar.signedValue(), bits);
        } else if (value instanceof Global global
                && global.placement().threadLocality() == Global.ThreadLocality.NONE) {
            return new Quantity.SymbolAddress(translation.module.symbols().of(global), 0, bits);
        }
        return value instanceof Constant.Zero ? Quantity.of(BigInteger.ZERO, bits) : Quantity.Unknown.VALUE;
    }
}
