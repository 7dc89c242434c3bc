package dev.lathe.ir.text;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Argument;
import dev.lathe.ir.ForwardValues;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Value;
import dev.lathe.support.IntList;
import java.util.ArrayList;
import java.util.List;

/** The names of one body. Values and blocks share them, and either may be used before it is defined. */
final class LocalScope {
    private static final int BYTES_PER_NUMBER = 48;

    final ForwardValues forward = new ForwardValues();

    private final Lexer lexer;
    private final NameTable<Object> names;
    private final IntList standInOffsets = new IntList();
    private final List<IrBlock> forwardBlocks = new ArrayList<>();
    private final IntList forwardBlockOffsets = new IntList();
    private int nextNumber;

    LocalScope(Lexer lexer, int textLength) {
        this.lexer = lexer;
        this.names = new NameTable<>(8, textLength / BYTES_PER_NUMBER);
    }

    /** The value that the current token names. */
    Value use(IrType type) {
        Object known = names.get(lexer.name);
        if (known instanceof IrInstruction instruction && IrTypes.areEqual(instruction.type(), type)) {
            return instruction;
        } else if (known instanceof Argument argument && IrTypes.areEqual(argument.type(), type)) {
            if (ForwardValues.isStandIn(argument)) {
                forward.noteUse();
            }
            return argument;
        } else if (known != null) {
            IrType actual = known instanceof Value value ? value.type() : MarkerType.LABEL;
            throw lexer.error("'" + lexer.text() + "' has type '" + actual + "', not '" + type + "'");
        }
        Argument standIn = forward.newStandIn(type);
        standInOffsets.add(lexer.start);
        names.put(lexer.name, standIn);
        return standIn;
    }

    /** Takes the name of a block. */
    IrBlock useBlock() {
        lexer.require(Token.LOCAL);
        Object known = names.get(lexer.name);
        if (known == null) {
            known = newBlock(lexer.name);
            forwardBlocks.add((IrBlock) known);
            forwardBlockOffsets.add(lexer.start);
        }
        if (!(known instanceof IrBlock block)) {
            throw lexer.error("'" + lexer.text() + "' is not a block");
        }
        lexer.next();
        return block;
    }

    /** Takes {@code label %name}. */
    IrBlock useLabel() {
        if (lexer.word.type != MarkerType.LABEL) {
            throw lexer.expected("'label'");
        }
        lexer.next();
        return useBlock();
    }

    /** Takes a list of labels in square brackets. */
    void useLabels(List<IrBlock> into) {
        lexer.expect(Token.OPEN_BRACKET);
        if (lexer.token != Token.CLOSE_BRACKET) {
            do {
                into.add(useLabel());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACKET);
    }

    private IrBlock newBlock(Name name) {
        IrBlock block = name.isNumber() ? new IrBlock((int) name.key) : new IrBlock(name.toString());
        names.put(name, block);
        return block;
    }

    /** Sets the name to the number that a value or block gets when it has no name. */
    void nameByNumber(Name name) {
        name.setNumber(nextNumber);
    }

    void define(Name name, LocalValue value) {
        count(name);
        Object known = names.get(name);
        if (known instanceof Argument standIn && ForwardValues.isStandIn(standIn)) {
            forward.define(standIn, value);
        } else if (known != null) {
            throw clash(name, known);
        }
        names.put(name, value);
    }

    /** The caller gives the block its instructions before it defines another. */
    IrBlock defineBlock(Name name) {
        count(name);
        Object known = names.get(name);
        if (known == null) {
            return newBlock(name);
        } else if (known instanceof IrBlock block && block.instructions().isEmpty()) {
            return block;
        }
        throw clash(name, known);
    }

    private static CompileException clash(Name name, Object known) {
        boolean onlyUsed =
                known instanceof IrBlock block ? block.instructions().isEmpty() : ForwardValues.isStandIn(known);
        return new InvalidInputException(
                null, "'%" + name + (onlyUsed ? "' stands for both a block and a value" : "' is defined twice"));
    }

    private void count(Name name) {
        if (name.isNumber()) {
            if (name.key < nextNumber || name.key == Integer.MAX_VALUE) {
                throw new InvalidInputException(null, "expected the number %" + nextNumber + " or a higher one");
            }
            nextNumber = (int) name.key + 1;
        }
    }

    /** Marks the block that is named at an offset outside this body. */
    void markAddressTaken(int offset) {
        lexer.moveTo(offset);
        if (!(names.get(lexer.name) instanceof IrBlock block)) {
            throw lexer.error("the function has no block '" + lexer.text() + "'");
        }
        block.markAddressTaken();
    }

    /** Checks that all that was used has been defined, and puts the definitions in their places. */
    void close() {
        int undefined = forward.firstUndefined();
        if (undefined >= 0) {
            throw undefinedAt(standInOffsets.get(undefined), "value");
        }
        for (int index = 0; index < forwardBlocks.size(); index++) {
            if (forwardBlocks.get(index).instructions().isEmpty()) {
                throw undefinedAt(forwardBlockOffsets.get(index), "block");
            }
        }
        forward.replaceAll();
    }

    private CompileException undefinedAt(int offset, String what) {
        lexer.moveTo(offset);
        return lexer.error("use of undefined " + what + " '" + lexer.text() + "'");
    }
}
