package dev.lathe.ir.text;

import static dev.lathe.ir.IrInstruction.withoutResult;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Detail;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Parses one instruction from its opcode on, with the metadata attached to it. */
final class InstructionParser {
    private static final Value[] NO_OPERANDS = {};

    private final Lexer lexer;
    private final ModuleScope module;
    private final IrValueParser values;
    private final TypeParser types;
    private final LocalScope locals;
    private final MetadataParser metadata;
    private final CallParser calls;
    private final ArrayList<Value> operands = new ArrayList<>();
    private final ArrayList<IrBlock> blocks = new ArrayList<>();
    /** Whether the comma before the first attachment was taken in looking for one more operand. */
    private boolean beforeAttachment;

    InstructionParser(IrValueParser values, LocalScope locals, AttributeParser attributes, MetadataParser metadata) {
        this.lexer = values.lexer;
        this.module = values.module;
        this.values = values;
        this.types = values.types;
        this.locals = locals;
        this.metadata = metadata;
        this.calls = new CallParser(values, locals, attributes, metadata);
    }

    IrInstruction parse() {
        IrOpcode opcode = lexer.word.opcode;
        IrInstruction instruction;
        if (opcode == null) {
            instruction = calls.parseMarkedCall();
        } else {
            lexer.next();
            instruction = parseOperands(opcode);
        }
        while (beforeAttachment || lexer.accept(Token.COMMA)) {
            beforeAttachment = false;
            instruction.setMetadata(metadata.parseAttachment(instruction.metadata()));
        }
        return instruction;
    }

    private IrInstruction parseOperands(IrOpcode opcode) {
        return switch (opcode) {
            case LOAD, STORE -> parseLoadOrStore(opcode);
            case GETELEMENTPTR -> parseAddress();
            case BR -> parseBranch();
            case CALL, INVOKE, CALLBR -> calls.parse(opcode, Detail.TailKind.NONE);
            case ICMP, FCMP -> parseComparison(opcode);
            case PHI -> parsePhi();
            case ALLOCA -> parseAlloca();
            case RET -> parseReturn();
            case SWITCH -> parseSwitch();
            case INDIRECTBR -> parseIndirectBranch();
            case RESUME -> withoutResult(opcode, values.parseTyped());
            case UNREACHABLE -> withoutResult(opcode, NO_OPERANDS);
            case FENCE -> new IrInstruction(opcode, MarkerType.VOID, NO_OPERANDS, 0, parseFence());
            case CMPXCHG -> parseCompareExchange();
            case ATOMICRMW -> parseAtomicUpdate();
            case EXTRACTVALUE, INSERTVALUE -> parseMemberAccess(opcode);
            case LANDINGPAD -> parseLandingPad();
            default -> parseComputation(opcode);
        };
    }

    /** Takes a comma, and tells whether something other than attached metadata follows it. */
    private boolean hasMore() {
        if (beforeAttachment || !lexer.accept(Token.COMMA)) {
            return false;
        }
        beforeAttachment = lexer.token == Token.METADATA;
        return !beforeAttachment;
    }

    private Value nextTyped() {
        lexer.expect(Token.COMMA);
        return values.parseTyped();
    }

    private Value next(IrType type) {
        lexer.expect(Token.COMMA);
        return values.parse(type);
    }

    private Value[] takeOperands() {
        Value[] taken = new Value[operands.size()];
        for (int index = 0; index < taken.length; index++) {
            taken[index] = operands.get(index);
        }
        operands.clear();
        return taken;
    }

    private IrInstruction withBlocks(IrInstruction instruction) {
        IrBlock[] taken = new IrBlock[blocks.size()];
        for (int index = 0; index < taken.length; index++) {
            taken[index] = blocks.get(index);
        }
        blocks.clear();
        instruction.setBlocks(taken);
        return instruction;
    }

    private IrInstruction parseComputation(IrOpcode opcode) {
        int flags = values.parseFlags();
        Value first = values.parseTyped();
        IrType type = first.type();
        if (opcode.isBinary()) {
            return new IrInstruction(opcode, type, new Value[] {first, next(type)}, flags, null);
        } else if (opcode.isCast()) {
            lexer.expect(Keyword.TO);
            return new IrInstruction(opcode, types.parse(), new Value[] {first}, flags, null);
        }
        return switch (opcode) {
            case SELECT -> {
                Value chosen = nextTyped();
                yield new IrInstruction(opcode, chosen.type(), new Value[] {first, chosen, nextTyped()}, flags, null);
            }
            case EXTRACTELEMENT ->
                new IrInstruction(opcode, type.scalar(), new Value[] {first, nextTyped()}, flags, null);
            case INSERTELEMENT ->
                new IrInstruction(opcode, type, new Value[] {first, nextTyped(), nextTyped()}, flags, null);
            case SHUFFLEVECTOR -> {
                Value[] sources = {first, nextTyped()};
                Detail.Indices mask = Constants.shuffleMask(nextTyped());
                yield new IrInstruction(
                        opcode, IrTypes.ofShuffle(type, mask.values().size()), sources, flags, mask);
            }
            case VA_ARG -> {
                lexer.expect(Token.COMMA);
                yield new IrInstruction(opcode, types.parse(), new Value[] {first}, flags, null);
            }
            default -> new IrInstruction(opcode, type, new Value[] {first}, flags, null);
        };
    }

    private IrInstruction parseComparison(IrOpcode opcode) {
        int flags = values.parseFlags();
        Predicate predicate = values.parsePredicate(opcode);
        Value left = values.parseTyped();
        IrType type = IrTypes.shapedLike(left.type(), IntegerType.I1);
        return new IrInstruction(opcode, type, new Value[] {left, next(left.type())}, flags, predicate);
    }

    private IrInstruction parseAddress() {
        int flags = values.parseFlags();
        Detail indexing = new Detail.Indexing(types.parse());
        operands.add(nextTyped());
        while (hasMore()) {
            operands.add(values.parseTyped());
        }
        Value[] taken = takeOperands();
        return new IrInstruction(IrOpcode.GETELEMENTPTR, IrTypes.ofAddress(taken), taken, flags, indexing);
    }

    private IrInstruction parseMemberAccess(IrOpcode opcode) {
        Value aggregate = values.parseTyped();
        boolean inserts = opcode == IrOpcode.INSERTVALUE;
        Value[] taken = inserts ? new Value[] {aggregate, nextTyped()} : new Value[] {aggregate};
        List<Integer> path = new ArrayList<>(2);
        while (hasMore()) {
            path.add((int) Math.min(lexer.count(), Integer.MAX_VALUE));
        }
        IrType type = inserts ? aggregate.type() : IrTypes.memberAt(aggregate.type(), path);
        return new IrInstruction(opcode, type, taken, 0, new Detail.Indices(path));
    }

    private IrInstruction parsePhi() {
        int flags = values.parseFlags();
        IrType type = types.parse();
        if (lexer.token == Token.OPEN_BRACKET) {
            do {
                lexer.expect(Token.OPEN_BRACKET);
                operands.add(values.parse(type));
                lexer.expect(Token.COMMA);
                blocks.add(locals.useBlock());
                lexer.expect(Token.CLOSE_BRACKET);
            } while (hasMore());
        }
        return withBlocks(new IrInstruction(IrOpcode.PHI, type, takeOperands(), flags, null));
    }

    private IrInstruction parseLandingPad() {
        IrType type = types.parse();
        boolean cleanup = lexer.accept(Keyword.CLEANUP);
        while (lexer.at(Keyword.CATCH) || lexer.at(Keyword.FILTER)) {
            boolean isFilter = lexer.at(Keyword.FILTER);
            lexer.next();
            int offset = lexer.start;
            operands.add(values.parseTypedConstant());
            if (isFilter != (operands.getLast().type() instanceof ArrayType)) {
                throw lexer.errorAt(offset, "a filter takes an array, and a catch does not");
            }
        }
        return new IrInstruction(IrOpcode.LANDINGPAD, type, takeOperands(), 0, new Detail.Clauses(cleanup));
    }

    private IrInstruction parseReturn() {
        IrType type = types.parse();
        return type == MarkerType.VOID
                ? withoutResult(IrOpcode.RET, NO_OPERANDS)
                : withoutResult(IrOpcode.RET, values.parse(type));
    }

    private IrInstruction parseBranch() {
        if (lexer.word.type == MarkerType.LABEL) {
            IrInstruction jump = withoutResult(IrOpcode.BR, NO_OPERANDS);
            jump.setBlocks(locals.useLabel());
            return jump;
        }
        IrInstruction branch = withoutResult(IrOpcode.BR, values.parseTyped());
        branch.setBlocks(nextLabel(), nextLabel());
        return branch;
    }

    private IrBlock nextLabel() {
        lexer.expect(Token.COMMA);
        return locals.useLabel();
    }

    private IrInstruction parseSwitch() {
        operands.add(values.parseTyped());
        blocks.add(nextLabel());
        lexer.expect(Token.OPEN_BRACKET);
        while (!lexer.accept(Token.CLOSE_BRACKET)) {
            operands.add(values.parseTypedConstant());
            blocks.add(nextLabel());
        }
        return withBlocks(withoutResult(IrOpcode.SWITCH, takeOperands()));
    }

    private IrInstruction parseIndirectBranch() {
        Value address = values.parseTyped();
        lexer.expect(Token.COMMA);
        locals.useLabels(blocks);
        return withBlocks(withoutResult(IrOpcode.INDIRECTBR, address));
    }

    private IrInstruction parseAlloca() {
        if (lexer.at(Keyword.INALLOCA) || lexer.at(Keyword.SWIFTERROR)) {
            throw lexer.unsupported("'" + lexer.text() + "' stack slots");
        }
        IrType element = types.parse();
        Value count = module.constants.integer(IntegerType.I32, 1);
        long alignment = 0;
        IrType type = PointerType.of(module.layout().stackAddressSpace());
        for (boolean first = true; hasMore(); first = false) {
            if (lexer.accept(Keyword.ALIGN)) {
                alignment = lexer.alignment();
            } else if (lexer.at(Keyword.ADDRSPACE)) {
                type = types.parseAddressSpace(0);
            } else if (first) {
                count = values.parseTyped();
            } else {
                throw lexer.expected("'align' or 'addrspace'");
            }
        }
        if (alignment == 0) {
            alignment = module.layout().preferredAlignment(IrTypes.requireSized(element));
        }
        return new IrInstruction(
                IrOpcode.ALLOCA, type, new Value[] {count}, 0, new Detail.Allocation(element, alignment));
    }

    private IrInstruction parseLoadOrStore(IrOpcode opcode) {
        boolean atomic = lexer.accept(Keyword.ATOMIC);
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        IrType type = types.parse();
        boolean loads = opcode == IrOpcode.LOAD;
        Value[] taken = loads ? new Value[] {nextTyped()} : new Value[] {values.parse(type), nextTyped()};
        String scope = atomic ? parseScope() : "";
        Ordering ordering = atomic ? parseOrdering() : Ordering.NOT_ATOMIC;
        long alignment = parseAlignment();
        if (alignment == 0) {
            if (atomic) {
                throw lexer.errorAt(lexer.previousEnd, "an atomic load or store must state its alignment");
            }
            alignment = module.layout().alignment(IrTypes.requireSized(type));
        }
        Detail access = atomic || isVolatile
                ? new Detail.Access(alignment, isVolatile, ordering, Ordering.NOT_ATOMIC, scope, false, null)
                : Detail.Access.plain(alignment);
        return new IrInstruction(opcode, loads ? type : MarkerType.VOID, taken, 0, access);
    }

    /** Gives 0 when there is none. */
    private long parseAlignment() {
        if (!hasMore()) {
            return 0;
        }
        lexer.expect(Keyword.ALIGN);
        return lexer.alignment();
    }

    private long parseAtomicAlignment(IrType type) {
        long alignment = parseAlignment();
        return alignment != 0
                ? alignment
                : Math.max(Long.highestOneBit(module.layout().storeSize(IrTypes.requireSized(type))), 1);
    }

    private String parseScope() {
        if (!lexer.accept(Keyword.SYNCSCOPE)) {
            return "";
        }
        lexer.expect(Token.OPEN_PARENTHESIS);
        String scope = lexer.string();
        lexer.expect(Token.CLOSE_PARENTHESIS);
        return scope;
    }

    private Ordering parseOrdering() {
        Ordering ordering = lexer.acceptOneOf(Ordering.values());
        if (ordering == null || ordering == Ordering.NOT_ATOMIC) {
            throw lexer.expected("a memory ordering");
        }
        return ordering;
    }

    private Detail parseFence() {
        String scope = parseScope();
        return new Detail.Access(1, false, parseOrdering(), Ordering.NOT_ATOMIC, scope, false, null);
    }

    private IrInstruction parseCompareExchange() {
        boolean weak = lexer.accept(Keyword.WEAK);
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        Value[] taken = {values.parseTyped(), nextTyped(), nextTyped()};
        String scope = parseScope();
        Ordering success = parseOrdering();
        Ordering failure = parseOrdering();
        IrType type = taken[1].type();
        Detail access = new Detail.Access(parseAtomicAlignment(type), isVolatile, success, failure, scope, weak, null);
        return new IrInstruction(IrOpcode.CMPXCHG, IrTypes.ofCompareExchange(type), taken, 0, access);
    }

    private IrInstruction parseAtomicUpdate() {
        boolean isVolatile = lexer.accept(Keyword.VOLATILE);
        AtomicUpdate update = lexer.acceptOneOf(AtomicUpdate.values());
        if (update == null) {
            throw lexer.expected("the operation of the atomicrmw");
        }
        Value[] taken = {values.parseTyped(), nextTyped()};
        String scope = parseScope();
        Ordering ordering = parseOrdering();
        IrType type = taken[1].type();
        Detail access = new Detail.Access(
                parseAtomicAlignment(type), isVolatile, ordering, Ordering.NOT_ATOMIC, scope, false, update);
        return new IrInstruction(IrOpcode.ATOMICRMW, type, taken, 0, access);
    }
}
