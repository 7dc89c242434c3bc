package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.mir.Operand;
import dev.lathe.support.Bits;
import dev.lathe.target.OperandKind;
import dev.lathe.targets.x86.X86Argument.Form;
import dev.lathe.targets.x86.X86Mnemonics.Candidate;
import dev.lathe.targets.x86.X86Names.File;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fits the operands of a line of assembly into a row. */
final class X86RowMatcher {
    private X86RowMatcher() {}

    /** The instruction, or null if the operands are not those of the row. */
    static @Nullable X86Code match(Candidate candidate, List<X86Argument> arguments) {
        X86Template template = candidate.template();
        if (template.operands().size() != arguments.size()) {
            return null;
        }
        X86Code code = new X86Code(
                candidate.opcode(), new long[candidate.opcode().operands().size()]);
        // What an alias leaves out is a count of 1, or st(1).
        Arrays.fill(code.values, 1);
        if (template.condition() >= 0) {
            code.values[template.condition()] = candidate.condition();
        }
        for (int position = 0; position < arguments.size(); position++) {
            X86Argument argument = arguments.get(position);
            if (argument.indirect != template.indirect()
                    || !fit(argument, code, template.operands().get(position))) {
                return null;
            }
        }
        return code;
    }

    private static boolean fit(X86Argument argument, X86Code code, int index) {
        if (index == X86Template.STACK_TOP) {
            return argument.isRegister(File.STACK) && argument.baseNumber() == 0;
        }
        OperandKind kind = TABLE.kind(code.opcode, index);
        return switch (kind.sort()) {
            case REGISTER -> fitRegister(argument, code, index, kind);
            case IMMEDIATE -> fitImmediate(argument, code, index, kind);
            case COMPOUND, MEMORY -> fitAddress(argument, code, index, kind);
        };
    }

    private static boolean fitRegister(X86Argument argument, X86Code code, int index, OperandKind kind) {
        if (!argument.isRegister(kind.registerClass() == X86Registers.XMM ? File.VECTOR : File.GENERAL)) {
            return false;
        }
        int bits = Objects.requireNonNull(argument.register).bits();
        int fixed = Operand.fixedRegister(code.opcode.operands().get(index).role());
        code.values[index] = argument.baseNumber();
        return (bits == X86Names.writtenBits(kind) || (bits == Long.SIZE && kind.codec() == X86Formats.EITHER_WIDTH))
                && (fixed == Operand.NO_REGISTER || X86Registers.encoding(fixed) == argument.baseNumber());
    }

    private static boolean fitImmediate(X86Argument argument, X86Code code, int index, OperandKind kind) {
        if (kind.codec() == X86Formats.STACK_REGISTER) {
            code.values[index] = argument.baseNumber();
            return argument.isRegister(File.STACK);
        }
        boolean isTarget = kind.codec() == X86Formats.RELATIVE;
        if (argument.form != (isTarget ? Form.BARE : Form.IMMEDIATE)) {
            return false;
        }
        if (argument.value.isConstant()) {
            code.values[index] = argument.value.addend();
            return !isTarget && X86Code.fits(argument.value.addend(), kind);
        }
        code.immediate = argument.value;
        return true;
    }

    private static boolean fitAddress(X86Argument argument, X86Code code, int start, OperandKind kind) {
        int indexBits = code.opcode.operands().get(start + X86Code.INDEX).bits();
        boolean hasVectorIndex = argument.index != null && argument.index.file() == File.VECTOR;
        boolean indexFits = kind.codec() == X86Formats.VECTOR_INDEX
                ? argument.index != null && argument.index.bits() == indexBits
                : !hasVectorIndex;
        code.narrowAddress = argument.isNarrow();
        long displacement = argument.value.addend();
        if (code.narrowAddress && Bits.fitsUnsigned(displacement, Integer.SIZE)) {
            displacement = Bits.signExtend(displacement, Integer.SIZE);
        }
        code.values[start + X86Code.BASE] = argument.baseNumber();
        code.values[start + X86Code.INDEX] = argument.indexNumber();
        code.values[start + X86Code.SCALE] = argument.scale | argument.segment << X86Code.SEGMENT_SHIFT;
        code.values[start + X86Code.DISPLACEMENT] = displacement;
        code.displacement = argument.value.isConstant() ? null : argument.value;
        return argument.isMemory()
                && indexFits
                && displacement == (int) displacement
                && (argument.bits == 0 || kind.bits() == 0 || argument.bits == kind.bits());
    }
}
