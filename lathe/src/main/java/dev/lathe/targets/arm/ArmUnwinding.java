package dev.lathe.targets.arm;

import dev.lathe.mir.MachineFunction;
import dev.lathe.object.Expression;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Output;
import dev.lathe.object.Section;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextOutput;
import dev.lathe.support.Bits;
import dev.lathe.support.ByteList;
import dev.lathe.target.UnwindIndex;
import org.jspecify.annotations.Nullable;

/**
 * Writes the unwind tables of the EHABI. A function's entry in {@code .ARM.exidx} is a little program that takes its
 * frame down. One of more than three bytes, or with a personality routine, lies in {@code .ARM.extab} instead.
 */
final class ArmUnwinding implements UnwindIndex {
    private static final int CANNOT_UNWIND = 1;
    private static final int SHORT_PROGRAM = 0x80;
    private static final int LONG_PROGRAM = 0x81;
    private static final Symbol SHORT_ROUTINE = Symbol.external("__aeabi_unwind_cpp_pr0");
    private static final Symbol LONG_ROUTINE = Symbol.external("__aeabi_unwind_cpp_pr1");

    @Override
    public Symbol start(Output output) {
        Symbol start = output.newLabel();
        if (output instanceof TextOutput text) {
            text.text().append("\t.fnstart\n");
        } else {
            output.define(start);
        }
        return start;
    }

    @Override
    public void endWithoutUnwinding(Symbol start, Output output) {
        if (output instanceof ObjectOutput object) {
            openEntry(output.section(), start, null, object);
            output.integer(CANNOT_UNWIND, ArmCode.WORD);
        } else {
            ((TextOutput) output).text().append("\t.cantunwind\n\t.fnend\n");
        }
    }

    @Override
    public void end(MachineFunction function, Symbol start, @Nullable Runnable exceptionTable, Output output) {
        ArmUnwindProgram program = ArmUnwindProgram.of(function);
        Symbol personality = function.header().personality();
        if (output instanceof ObjectOutput object) {
            if (personality != null && exceptionTable != null) {
                writeWithPersonality(program.bytes(), personality, exceptionTable, start, object);
            } else {
                writePlain(program.bytes(), start, object);
            }
            return;
        }
        TextOutput text = (TextOutput) output;
        program.print(text.text());
        if (personality != null && exceptionTable != null) {
            text.text().append("\t.personality\t");
            text.print(personality);
            text.text().append("\n\t.handlerdata\n");
            exceptionTable.run();
        }
        text.text().append("\t.fnend\n");
    }

    private static void writePlain(ByteList program, Symbol start, ObjectOutput output) {
        Section code = output.section();
        if (program.size() < ArmCode.WORD) {
            openEntry(code, start, SHORT_ROUTINE, output);
            writeWords(program, output, SHORT_PROGRAM);
        } else {
            openTable(code, start, LONG_ROUTINE, output);
            writeWords(program, output, LONG_PROGRAM, (program.size() + 1) / ArmCode.WORD);
            // The routine has nothing else to do here.
            output.integer(0, ArmCode.WORD);
        }
    }

    private static void writeWithPersonality(
            ByteList program, Symbol personality, Runnable exceptionTable, Symbol start, ObjectOutput output) {
        openTable(output.section(), start, null, output);
        output.fixup(ArmReferences.RELATIVE_31, Expression.of(personality));
        writeWords(program, output, program.size() / ArmCode.WORD);
        exceptionTable.run();
    }

    /** Here {@code routine} is one that the entry names only by a number, and that the linker must bring in. */
    private static void openEntry(Section code, Symbol start, @Nullable Symbol routine, ObjectOutput output) {
        output.switchTo(companion(".ARM.exidx", Section.Type.UNWIND, code));
        output.follow(start);
        output.align(ArmCode.WORD);
        if (routine != null) {
            output.fixup(ArmReferences.NO_FIELD, Expression.of(routine));
        }
        output.fixup(ArmReferences.RELATIVE_31, Expression.of(start));
    }

    private static void openTable(Section code, Symbol start, @Nullable Symbol routine, ObjectOutput output) {
        Symbol table = output.newLabel();
        openEntry(code, start, routine, output);
        output.fixup(ArmReferences.RELATIVE_31, Expression.of(table));
        output.switchTo(companion(".ARM.extab", Section.Type.PROGBITS, code));
        output.align(ArmCode.WORD);
        output.define(table);
    }

    private static Section companion(String prefix, Section.Type type, Section code) {
        String name = code.name().equals(Section.TEXT.name()) ? prefix : prefix + code.name();
        return Section.of(name, type, Section.ALLOCATE)
                .inGroup(code.group(), code.comdat())
                .numbered(code.number());
    }

    /** The unwinder reads each word from its highest byte down. */
    private static void writeWords(ByteList program, Output output, int... header) {
        int length = header.length + program.size();
        long word = 0;
        for (int index = 0; index < Bits.alignUp(length, ArmCode.WORD); index++) {
            long next = index < header.length
                    ? header[index]
                    : index < length ? program.get(index - header.length, 1) : ArmUnwindProgram.FINISH;
            word = word << Byte.SIZE | next;
            if (index % ArmCode.WORD == ArmCode.WORD - 1) {
                output.integer(word, ArmCode.WORD);
            }
        }
    }
}
