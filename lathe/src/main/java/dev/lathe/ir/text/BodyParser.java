package dev.lathe.ir.text;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.ir.Argument;
import dev.lathe.ir.Body;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.debug.RecordCollector;
import dev.lathe.ir.verify.BodyVerifier;
import dev.lathe.support.FixedList;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses the arguments and blocks of one function. */
final class BodyParser {
    /** Reads and verifies a body each time it is asked for one. */
    record Deferred(ModuleScope module, IrFunction function, int parametersOffset, int bodyOffset, int endOffset)
            implements Supplier<Body> {
        @Override
        public Body get() {
            Body body = new BodyParser(this).parse();
            BodyVerifier.verify(function, body, module.layout());
            return body;
        }
    }

    private final Deferred place;
    private final Lexer lexer;
    private final LocalScope locals;
    private final IrValueParser values;
    private final AttributeParser attributes;
    private final MetadataParser metadata;
    private final InstructionParser instructions;
    private final RecordCollector records = new RecordCollector();
    private final Name definedName = new Name();
    private final List<IrInstruction> pending = new ArrayList<>();
    /** Where the argument, label or instruction that is being parsed starts. */
    private int offset;

    private BodyParser(Deferred place) {
        this.place = place;
        lexer = new Lexer(place.module().source, place.parametersOffset());
        locals = new LocalScope(lexer, place.endOffset() - place.bodyOffset());
        values = new IrValueParser(place.module(), lexer, locals);
        attributes = new AttributeParser(place.module(), lexer, values.types);
        metadata = new MetadataParser(values);
        instructions = new InstructionParser(values, locals, attributes, metadata);
    }

    private Body parse() {
        try {
            List<Argument> arguments = parseArguments();
            List<IrBlock> blocks = parseBlocks();
            locals.close();
            if (!records.isEmpty()) {
                records.finish(locals.forward::resolve);
            }
            IntList taken = place.module().blockAddresses.get(place.function());
            for (int index = 0; taken != null && index < taken.size(); index++) {
                locals.markAddressTaken(taken.get(index));
            }
            return new Body(arguments, blocks);
        } catch (CompileException failure) {
            throw failure.orAt(lexer.source.position(offset));
        }
    }

    /** The header has been checked already; this second pass over the parameters is for their names. */
    private List<Argument> parseArguments() {
        FixedList<IrType> types = place.function().signature().type().parameters();
        List<Argument> arguments = new ArrayList<>(types.size());
        for (IrType type : types) {
            lexer.next();
            values.types.parse();
            attributes.parseOfValue();
            offset = lexer.start;
            takeName(Token.LOCAL);
            arguments.add(new Argument(type));
            locals.define(definedName, arguments.getLast());
        }
        return arguments;
    }

    private void takeName(Token kind) {
        if (lexer.token == kind) {
            definedName.copy(lexer.name);
            lexer.next();
        } else {
            locals.nameByNumber(definedName);
        }
    }

    private List<IrBlock> parseBlocks() {
        lexer.moveTo(place.bodyOffset());
        lexer.expect(Token.OPEN_BRACE);
        List<IrBlock> blocks = new ArrayList<>();
        do {
            blocks.add(parseBlock());
        } while (lexer.token != Token.CLOSE_BRACE && !lexer.at(Keyword.USELISTORDER));
        while (lexer.accept(Keyword.USELISTORDER)) {
            while (lexer.token != Token.END && !lexer.accept(Token.CLOSE_BRACE)) {
                lexer.next();
            }
        }
        lexer.expect(Token.CLOSE_BRACE);
        TextReader.expectEndOfEntity(lexer, place.endOffset());
        return blocks;
    }

    private IrBlock parseBlock() {
        offset = lexer.start;
        takeName(Token.LABEL);
        IrBlock block = locals.defineBlock(definedName);
        pending.clear();
        IrInstruction instruction;
        do {
            instruction = parseInstruction();
            records.append(instruction, pending);
        } while (!instruction.opcode().isTerminator());
        block.setInstructions(pending);
        return block;
    }

    private IrInstruction parseInstruction() {
        while (lexer.token == Token.HASH) {
            offset = lexer.start;
            metadata.parseDebugRecord(records);
        }
        offset = lexer.start;
        boolean named = lexer.token == Token.LOCAL;
        takeName(Token.LOCAL);
        if (named) {
            lexer.expect(Token.EQUALS);
        }
        IrInstruction instruction = instructions.parse();
        instruction.setSourceOffset(offset);
        locals.forward.finish(instruction);
        if (instruction.type() != MarkerType.VOID) {
            locals.define(definedName, instruction);
        } else if (named) {
            throw lexer.errorAt(offset, "an instruction without a result cannot have a name");
        }
        return instruction;
    }
}
