package dev.lathe.targets.x86;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.emit.assembler.ExpressionParser;
import dev.lathe.object.Expression;
import dev.lathe.support.Bits;
import dev.lathe.targets.x86.X86Argument.Form;
import dev.lathe.targets.x86.X86Names.File;
import dev.lathe.targets.x86.X86Names.Named;
import org.jspecify.annotations.Nullable;

/** Reads one operand: {@code %fs:8(%rax,%rcx,4)} in AT&amp;T syntax, or {@code dword ptr fs:[rax + 4*rcx + 8]}. */
final class X86OperandParser {
    private static final int STACK_POINTER = 4;

    private final AssemblyScanner scanner;
    private final ExpressionParser expressions;
    private final boolean intel;
    private final X86Argument argument;

    private X86OperandParser(Assembler assembler, boolean intel) {
        this.intel = intel;
        scanner = assembler.scanner();
        expressions = assembler.expressions();
        argument = new X86Argument(scanner.mark());
    }

    static X86Argument parse(Assembler assembler, boolean intel) {
        X86OperandParser parser = new X86OperandParser(assembler, intel);
        if (intel) {
            parser.readIntel();
        } else {
            parser.readAtt();
        }
        if (parser.argument.form == Form.MEMORY) {
            parser.checkAddress();
        }
        return parser.argument;
    }

    private @Nullable Named acceptRegister() {
        int start = scanner.mark();
        boolean marked = scanner.accept('%');
        Named named = marked || intel ? X86Names.find(scanner.word()) : null;
        if (named == null && marked) {
            throw scanner.errorAt(start, "unknown register");
        } else if (named == null) {
            scanner.reset(start);
        } else if (named.file() == File.STACK && scanner.accept('(')) {
            long position = expressions.constant();
            if (!Bits.fitsUnsigned(position, 3)) {
                throw scanner.errorAt(start, "the x87 registers are st(0) to st(7)");
            }
            scanner.expect(')');
            return new Named(File.STACK, named.bits(), (int) position);
        }
        return named;
    }

    /** Reads a register that is the whole operand, and tells whether there was one; or else a segment override. */
    private boolean readRegisterOrSegment() {
        Named named = acceptRegister();
        if (named != null && named.file() == File.SEGMENT && scanner.accept(':')) {
            argument.segment = named.number();
            argument.form = Form.MEMORY;
        } else if (named != null) {
            argument.register = named;
            argument.form = Form.REGISTER;
        }
        return argument.form == Form.REGISTER;
    }

    private void readAtt() {
        argument.indirect = scanner.accept('*');
        if (scanner.accept('$')) {
            argument.form = Form.IMMEDIATE;
            argument.value = expressions.expression();
            return;
        }
        if (readRegisterOrSegment()) {
            return;
        }
        if (!atAttRegisters()) {
            readAttDisplacement();
        }
        if (scanner.accept('(')) {
            argument.form = Form.MEMORY;
            argument.register = acceptRegister();
            if (scanner.accept(',')) {
                argument.index = acceptRegister();
                argument.scale = scanner.accept(',') && scanner.peek() != ')' ? expressions.constant() : 1;
            }
            scanner.expect(')');
        }
    }

    /** Text such as {@code 4+$0} leaves a plus before the registers when the operand has no displacement of its own. */
    private void readAttDisplacement() {
        int start = scanner.mark();
        Expression first = expressions.term();
        if (scanner.accept('+') && atAttRegisters()) {
            argument.value = first;
        } else {
            scanner.reset(start);
            argument.value = expressions.expression();
        }
    }

    private boolean atAttRegisters() {
        int start = scanner.mark();
        boolean found = scanner.accept('(') && (scanner.peek() == '%' || scanner.peek() == ',');
        scanner.reset(start);
        return found;
    }

    private void readIntel() {
        if (scanner.acceptWord("offset")) {
            argument.form = Form.IMMEDIATE;
            argument.value = expressions.expression();
            return;
        }
        scanner.acceptWord("short");
        argument.bits = X86Names.bitsOfSize(scanner.peekWord());
        if (argument.bits != 0) {
            scanner.word();
            if (!scanner.acceptWord("ptr")) {
                throw scanner.error("expected 'ptr'");
            }
            argument.form = Form.MEMORY;
        }
        if (readRegisterOrSegment()) {
            return;
        }
        if (scanner.peek() != '[') {
            argument.value = expressions.expression();
        }
        while (scanner.accept('[')) {
            argument.form = Form.MEMORY;
            boolean subtracts = scanner.accept('-');
            do {
                readIntelTerm(subtracts);
                subtracts = scanner.accept('-');
            } while (subtracts || scanner.accept('+'));
            scanner.expect(']');
        }
        if (argument.form == Form.BARE && (argument.value.isConstant() || argument.value.base() != null)) {
            argument.form = Form.IMMEDIATE;
        }
    }

    private void readIntelTerm(boolean subtracts) {
        int start = scanner.mark();
        Named named = acceptRegister();
        Expression scale = null;
        if (named == null) {
            scale = expressions.factor();
            named = scanner.accept('*') ? acceptRegister() : null;
        } else if (scanner.accept('*')) {
            scale = expressions.factor();
        }
        if (named == null) {
            scanner.reset(start);
            argument.value = expressions.sum(argument.value, expressions.term(), subtracts, start);
        } else if (!subtracts && scale == null && argument.register == null && named.file() != File.VECTOR) {
            argument.register = named;
        } else if (subtracts || argument.index != null || (scale != null && !scale.isConstant())) {
            throw scanner.errorAt(start, "an address adds a base, a scaled index and a displacement");
        } else if (scale == null && named.file() == File.GENERAL && named.number() == STACK_POINTER) {
            argument.index = argument.register;
            argument.register = named;
        } else {
            argument.index = named;
            argument.scale = scale == null ? 1 : scale.addend();
        }
    }

    private void checkAddress() {
        Named base = argument.register;
        Named index = argument.index;
        boolean isRelative = base != null && base.file() == File.INSTRUCTION_POINTER;
        if (base != null && !isRelative && !isAddressRegister(base)) {
            throw scanner.errorAt(argument.start, "this register cannot be a base");
        }
        if (index != null) {
            boolean fits = index.file() == File.VECTOR
                    || (isAddressRegister(index)
                            && index.number() != STACK_POINTER
                            && (base == null || base.bits() == index.bits()));
            if (isRelative || !fits) {
                throw scanner.errorAt(argument.start, "this register cannot be the index here");
            }
        }
        if (argument.scale < 1 || argument.scale > 8 || !Bits.isPowerOfTwo(argument.scale)) {
            throw scanner.errorAt(argument.start, "the scale must be 1, 2, 4 or 8");
        }
    }

    private static boolean isAddressRegister(Named register) {
        return register.file() == File.GENERAL && register.bits() >= Integer.SIZE;
    }
}
