package dev.lathe.ir.bitcode;

import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType.FunctionType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Decodes {@code call}, {@code invoke} and {@code callbr}, and the operand bundles whose records come before them. */
final class CallDecoder {
    private static final long TAIL = 1;
    private static final long MUST_TAIL = 1 << 14;
    private static final long NO_TAIL = 1 << 16;
    private static final long HAS_FLAGS = 1 << 17;
    private static final int CONVENTION_MASK = 0x3ff;
    /** Announces metadata among the operands of a bundle. */
    private static final long METADATA_FOLLOWS = 0x8000_0000L;

    private record PendingBundle(String tag, List<Value> operands) {}

    private final BodyOperands in;
    private final BitcodeRecord record;
    private final List<PendingBundle> pending = new ArrayList<>();

    CallDecoder(BodyOperands in) {
        this.in = in;
        this.record = in.record;
    }

    void decodeBundle() {
        String tag = record.nextOf(in.tables.bundleTags, "tag of a bundle");
        List<Value> operands = new ArrayList<>();
        while (record.hasMore()) {
            long field = record.next();
            operands.add(field == METADATA_FOLLOWS ? in.of(MarkerType.METADATA) : in.typed(field));
        }
        pending.add(new PendingBundle(tag, operands));
    }

    boolean hasPendingBundles() {
        return !pending.isEmpty();
    }

    IrInstruction decodeCall() {
        AttributeList attributes = in.tables.nextAttributes(record);
        long properties = record.next();
        int flags = (properties & HAS_FLAGS) != 0 ? OperatorCodes.flags(IrOpcode.CALL, record.next()) : 0;
        return finish(IrOpcode.CALL, attributes, properties >> 1, tailKind(properties), flags);
    }

    private static Detail.TailKind tailKind(long properties) {
        if ((properties & MUST_TAIL) != 0) {
            return Detail.TailKind.MUSTTAIL;
        } else if ((properties & NO_TAIL) != 0) {
            return Detail.TailKind.NOTAIL;
        }
        return (properties & TAIL) != 0 ? Detail.TailKind.TAIL : Detail.TailKind.NONE;
    }

    IrInstruction decodeInvoke() {
        AttributeList attributes = in.tables.nextAttributes(record);
        long convention = record.next();
        IrBlock[] successors = {in.block(), in.block()};
        IrInstruction invoke = finish(IrOpcode.INVOKE, attributes, convention, Detail.TailKind.NONE, 0);
        invoke.setBlocks(successors);
        return invoke;
    }

    IrInstruction decodeCallBranch() {
        AttributeList attributes = in.tables.nextAttributes(record);
        long properties = record.next();
        List<IrBlock> successors = new ArrayList<>(List.of(in.block()));
        for (long left = record.next(); left != 0; left--) {
            successors.add(in.block());
        }
        IrInstruction call = finish(IrOpcode.CALLBR, attributes, properties >> 1, Detail.TailKind.NONE, 0);
        call.setBlocks(successors.toArray(new IrBlock[0]));
        return call;
    }

    /** Takes the type, the callee and the arguments. */
    private IrInstruction finish(
            IrOpcode opcode, AttributeList attributes, long convention, Detail.TailKind tail, int flags) {
        FunctionType type = in.tables.nextFunctionType(record);
        List<Value> operands = new ArrayList<>(record.remaining());
        operands.add(in.typed());
        for (int index = 0; index < type.parameters().size(); index++) {
            operands.add(in.of(type.parameters().get(index)));
        }
        while (record.hasMore()) {
            operands.add(in.typed());
        }
        Signature signature = attributes.signature(type, convention & CONVENTION_MASK, operands.size() - 1);
        Detail detail = new Detail.Call(signature, tail, pending.isEmpty() ? List.of() : takeBundles(operands));
        return new IrInstruction(opcode, type.result(), operands.toArray(new Value[0]), flags, detail);
    }

    private List<Detail.Bundle> takeBundles(List<Value> operands) {
        List<Detail.Bundle> bundles = new ArrayList<>();
        for (PendingBundle bundle : pending) {
            bundles.add(new Detail.Bundle(
                    bundle.tag(), operands.size(), bundle.operands().size()));
            operands.addAll(bundle.operands());
        }
        pending.clear();
        return bundles;
    }
}
