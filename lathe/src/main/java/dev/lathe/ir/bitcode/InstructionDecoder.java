package dev.lathe.ir.bitcode;

import static dev.lathe.ir.IrInstruction.withoutResult;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Constants;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Decodes the record of one instruction. The fields are read in the order in which they lie. */
final class InstructionDecoder {
    private static final int BINARY = 2;
    private static final int CAST = 3;
    private static final int EXTRACT_ELEMENT = 6;
    private static final int INSERT_ELEMENT = 7;
    private static final int SHUFFLE = 8;
    private static final int RETURN = 10;
    private static final int BRANCH = 11;
    private static final int SWITCH = 12;
    private static final int INVOKE = 13;
    private static final int UNREACHABLE = 15;
    private static final int PHI = 16;
    private static final int ALLOCA = 19;
    private static final int LOAD = 20;
    private static final int VA_ARG = 23;
    private static final int EXTRACT_VALUE = 26;
    private static final int INSERT_VALUE = 27;
    private static final int COMPARE = 28;
    private static final int SELECT = 29;
    private static final int INDIRECT_BRANCH = 31;
    private static final int CALL = 34;
    private static final int FENCE = 36;
    private static final int RESUME = 39;
    private static final int ATOMIC_LOAD = 41;
    private static final int ADDRESS = 43;
    private static final int STORE = 44;
    private static final int ATOMIC_STORE = 45;
    private static final int COMPARE_EXCHANGE = 46;
    private static final int LANDING_PAD = 47;
    private static final int FIRST_OF_FUNCLETS = 48;
    private static final int LAST_OF_FUNCLETS = 52;
    private static final int UNARY = 56;
    private static final int CALL_BRANCH = 57;
    private static final int FREEZE = 58;
    private static final int ATOMIC_UPDATE = 59;

    /** The bits for {@code inalloca} and {@code swifterror} in the field that holds an alloca's alignment. */
    private static final int SPECIAL_SLOT = 1 << 5 | 1 << 7;

    private static final List<Ordering> ORDERINGS = List.of(Ordering.values());
    private static final List<AtomicUpdate> UPDATES = List.of(AtomicUpdate.values());

    private final BodyOperands in;
    private final BitcodeRecord record;
    private final CallDecoder calls;
    private final DataLayout layout;

    InstructionDecoder(BodyOperands in, CallDecoder calls, DataLayout layout) {
        this.in = in;
        this.record = in.record;
        this.calls = calls;
        this.layout = layout;
    }

    IrInstruction decode() {
        return switch (record.code) {
            case LOAD, ATOMIC_LOAD -> {
                Value[] address = {in.typed()};
                yield new IrInstruction(IrOpcode.LOAD, in.type(), address, 0, decodeAccess());
            }
            case STORE, ATOMIC_STORE -> {
                Value address = in.typed();
                yield new IrInstruction(
                        IrOpcode.STORE, MarkerType.VOID, new Value[] {in.typed(), address}, 0, decodeAccess());
            }
            case ADDRESS -> decodeAddress();
            case CALL -> calls.decodeCall();
            case INVOKE -> calls.decodeInvoke();
            case CALL_BRANCH -> calls.decodeCallBranch();
            case PHI -> decodePhi();
            case ALLOCA -> decodeAlloca();
            case BRANCH -> decodeBranch();
            case SWITCH -> decodeSwitch();
            case INDIRECT_BRANCH -> decodeIndirectBranch();
            case RETURN -> record.hasMore() ? withoutResult(IrOpcode.RET, in.typed()) : withoutResult(IrOpcode.RET);
            case RESUME -> withoutResult(IrOpcode.RESUME, in.typed());
            case UNREACHABLE -> withoutResult(IrOpcode.UNREACHABLE);
            case FENCE -> decodeFence();
            case COMPARE_EXCHANGE -> decodeCompareExchange();
            case ATOMIC_UPDATE -> decodeAtomicUpdate();
            case LANDING_PAD -> decodeLandingPad();
            case VA_ARG -> {
                Value list = in.of(in.type());
                yield withFlags(IrOpcode.VA_ARG, in.type(), list);
            }
            case BINARY, UNARY, CAST, COMPARE, SELECT, FREEZE -> decodeComputation(in.typed());
            case EXTRACT_ELEMENT, INSERT_ELEMENT, SHUFFLE -> decodeLaneAccess(in.typed());
            case EXTRACT_VALUE, INSERT_VALUE -> decodeMemberAccess(in.typed());
            default ->
                throw BitcodeTables.unsupported(
                        record.code >= FIRST_OF_FUNCLETS && record.code <= LAST_OF_FUNCLETS
                                ? "Windows funclets"
                                : "the instruction of code " + record.code);
        };
    }

    /** The flags are the last field, if there are any. */
    private IrInstruction withFlags(IrOpcode opcode, IrType type, Value... operands) {
        return new IrInstruction(opcode, type, operands, OperatorCodes.flags(opcode, record.nextOrZero()), null);
    }

    private IrInstruction decodeComputation(Value first) {
        IrType type = first.type();
        return switch (record.code) {
            case BINARY -> {
                Value second = in.of(type);
                yield withFlags(OperatorCodes.binary(record.next(), type), type, first, second);
            }
            case CAST -> {
                IrType result = in.type();
                yield withFlags(OperatorCodes.cast(record.next()), result, first);
            }
            case COMPARE -> {
                Value[] operands = {first, in.of(type)};
                Predicate predicate = OperatorCodes.predicate(record.next());
                IrOpcode opcode = predicate.isFloat() ? IrOpcode.FCMP : IrOpcode.ICMP;
                int flags = OperatorCodes.flags(opcode, record.nextOrZero());
                yield new IrInstruction(opcode, IrTypes.shapedLike(type, IntegerType.I1), operands, flags, predicate);
            }
            case SELECT -> {
                Value second = in.of(type);
                yield withFlags(IrOpcode.SELECT, type, in.typed(), first, second);
            }
            case UNARY -> withFlags(record.nextOf(List.of(IrOpcode.FNEG), "unary operator"), type, first);
            default -> withFlags(IrOpcode.FREEZE, type, first);
        };
    }

    private IrInstruction decodeLaneAccess(Value vector) {
        IrType type = vector.type();
        if (record.code == EXTRACT_ELEMENT) {
            return withFlags(IrOpcode.EXTRACTELEMENT, type.scalar(), vector, in.typed());
        } else if (record.code == INSERT_ELEMENT) {
            return withFlags(IrOpcode.INSERTELEMENT, type, vector, in.of(type.scalar()), in.typed());
        }
        Value[] sources = {vector, in.of(type)};
        Detail.Indices mask = Constants.shuffleMask(in.typed());
        return new IrInstruction(
                IrOpcode.SHUFFLEVECTOR, IrTypes.ofShuffle(type, mask.values().size()), sources, 0, mask);
    }

    private IrInstruction decodeMemberAccess(Value aggregate) {
        boolean inserts = record.code == INSERT_VALUE;
        Value[] operands = inserts ? new Value[] {aggregate, in.typed()} : new Value[] {aggregate};
        List<Integer> path = new ArrayList<>(record.remaining());
        while (record.hasMore()) {
            path.add(Math.clamp(record.next(), -1, Integer.MAX_VALUE));
        }
        IrType type = inserts ? aggregate.type() : IrTypes.memberAt(aggregate.type(), path);
        return new IrInstruction(
                inserts ? IrOpcode.INSERTVALUE : IrOpcode.EXTRACTVALUE, type, operands, 0, new Detail.Indices(path));
    }

    private IrInstruction decodeAddress() {
        int flags = OperatorCodes.flags(IrOpcode.GETELEMENTPTR, record.next());
        Detail indexing = new Detail.Indexing(in.type());
        Value[] operands = new Value[Math.max(record.remaining(), 1)];
        int count = 0;
        do {
            operands[count++] = in.typed();
        } while (record.hasMore());
        operands = count == operands.length ? operands : Arrays.copyOf(operands, count);
        return new IrInstruction(IrOpcode.GETELEMENTPTR, IrTypes.ofAddress(operands), operands, flags, indexing);
    }

    private IrInstruction decodePhi() {
        IrType type = in.type();
        Value[] values = new Value[record.remaining() / 2];
        IrBlock[] blocks = new IrBlock[values.length];
        for (int index = 0; index < values.length; index++) {
            values[index] = in.incoming(type);
            blocks[index] = in.block();
        }
        return withBlocks(withFlags(IrOpcode.PHI, type, values), blocks);
    }

    private static IrInstruction withBlocks(IrInstruction instruction, IrBlock... blocks) {
        instruction.setBlocks(blocks);
        return instruction;
    }

    private IrInstruction decodeBranch() {
        IrBlock first = in.block();
        if (!record.hasMore()) {
            return withBlocks(withoutResult(IrOpcode.BR), first);
        }
        IrBlock second = in.block();
        return withBlocks(withoutResult(IrOpcode.BR, in.of(IntegerType.I1)), first, second);
    }

    private IrInstruction decodeSwitch() {
        IrType type = in.type();
        Value[] values = new Value[Math.max(record.remaining() / 2, 1)];
        IrBlock[] blocks = new IrBlock[values.length];
        for (int index = 0; index < values.length; index++) {
            values[index] = index == 0 ? in.of(type) : in.values.constant(record.next());
            blocks[index] = in.block();
        }
        return withBlocks(withoutResult(IrOpcode.SWITCH, values), blocks);
    }

    private IrInstruction decodeIndirectBranch() {
        Value address = in.of(in.type());
        IrBlock[] blocks = new IrBlock[record.remaining()];
        for (int index = 0; index < blocks.length; index++) {
            blocks[index] = in.block();
        }
        return withBlocks(withoutResult(IrOpcode.INDIRECTBR, address), blocks);
    }

    private IrInstruction decodeLandingPad() {
        IrType type = in.type();
        Detail clauses = new Detail.Clauses(record.next() != 0);
        List<Value> operands = new ArrayList<>();
        for (long left = record.next(); left != 0; left--) {
            record.next(); // Catch or filter, which the type tells too.
            operands.add(in.typed());
        }
        return new IrInstruction(IrOpcode.LANDINGPAD, type, operands.toArray(new Value[0]), 0, clauses);
    }

    private IrInstruction decodeAlloca() {
        IrType element = in.type();
        IrType countType = in.type();
        Value[] count = {in.numbered(record.next(), countType)};
        long field = record.next();
        if ((field & SPECIAL_SLOT) != 0) {
            throw BitcodeTables.unsupported("'inalloca' and 'swifterror' stack slots");
        }
        // The exponent is in bits 0 to 4, and goes on in bits 8 to 10.
        long alignment = requireAlignment(BitcodeRecord.alignment((field & 31) | ((field >> 3) & (7 << 5))));
        IrType type = IrTypes.pointer(record.hasMore() ? record.next() : layout.stackAddressSpace());
        return new IrInstruction(IrOpcode.ALLOCA, type, count, 0, new Detail.Allocation(element, alignment));
    }

    private static long requireAlignment(long alignment) {
        if (alignment == 0) {
            throw BitCursor.malformed("an instruction lacks its alignment");
        }
        return alignment;
    }

    private Detail decodeAccess() {
        long alignment = requireAlignment(record.nextAlignment());
        boolean isVolatile = record.next() != 0;
        if (record.code == ATOMIC_LOAD || record.code == ATOMIC_STORE) {
            return new Detail.Access(alignment, isVolatile, ordering(), Ordering.NOT_ATOMIC, scope(), false, null);
        }
        return isVolatile
                ? new Detail.Access(alignment, true, Ordering.NOT_ATOMIC, Ordering.NOT_ATOMIC, "", false, null)
                : Detail.Access.plain(alignment);
    }

    private Ordering ordering() {
        return record.nextOf(ORDERINGS, "ordering");
    }

    private String scope() {
        return record.nextOf(in.tables.scopeNames, "scope");
    }

    private IrInstruction decodeFence() {
        Detail access = new Detail.Access(1, false, ordering(), Ordering.NOT_ATOMIC, scope(), false, null);
        return new IrInstruction(IrOpcode.FENCE, MarkerType.VOID, new Value[0], 0, access);
    }

    private IrInstruction decodeCompareExchange() {
        Value address = in.typed();
        Value expected = in.typed();
        Value[] operands = {address, expected, in.of(expected.type())};
        boolean isVolatile = record.next() != 0;
        Ordering success = ordering();
        String scope = scope();
        Ordering failure = ordering();
        boolean weak = record.next() != 0;
        long alignment = requireAlignment(record.nextAlignment());
        Detail access = new Detail.Access(alignment, isVolatile, success, failure, scope, weak, null);
        return new IrInstruction(IrOpcode.CMPXCHG, IrTypes.ofCompareExchange(expected.type()), operands, 0, access);
    }

    private IrInstruction decodeAtomicUpdate() {
        Value[] operands = {in.typed(), in.typed()};
        AtomicUpdate update = record.nextOf(UPDATES, "atomic operation");
        boolean isVolatile = record.next() != 0;
        Ordering ordering = ordering();
        String scope = scope();
        long alignment = requireAlignment(record.nextAlignment());
        Detail access = new Detail.Access(alignment, isVolatile, ordering, Ordering.NOT_ATOMIC, scope, false, update);
        return new IrInstruction(IrOpcode.ATOMICRMW, operands[1].type(), operands, 0, access);
    }
}
