package dev.lathe.emit.assembler;

import dev.lathe.mir.Operand;
import dev.lathe.mir.RegisterFile;
import dev.lathe.object.Expression;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/** What the assemblers of machines whose registers have plain names share, beside their {@link TemplateMatcher}. */
public abstract class RowParser implements MachineParser {
    private static final int LARGEST_ALIGNMENT_LOG = 16;
    private static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d*)?([eE][-+]?\\d+)?");

    protected final Assembler assembler;
    private final RegisterFile registers;
    private final ToIntFunction<String> registerNamed;

    /** Here {@code registerNamed} gives {@link Operand#NO_REGISTER} for a word that names none. */
    protected RowParser(Assembler assembler, RegisterFile registers, ToIntFunction<String> registerNamed) {
        this.assembler = assembler;
        this.registers = registers;
        this.registerNamed = registerNamed;
    }

    /** It changes while an alias or a macro is expanded. */
    protected final AssemblyScanner scanner() {
        return assembler.scanner();
    }

    /** Reads a number such as {@code -1.5e+01}; NaN if something else comes. */
    public static double decimal(AssemblyScanner scanner) {
        String text = (scanner.accept('-') ? "-" : "") + scanner.word();
        if (text.endsWith("e") || text.endsWith("E")) {
            text += (scanner.accept('-') ? "-" : scanner.accept('+') ? "+" : "") + scanner.word();
        }
        return DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    }

    @Override
    public final int dwarfRegister() {
        int start = scanner().mark();
        int register = registerNamed.applyAsInt(scanner().word().toLowerCase(Locale.ROOT));
        if (register == Operand.NO_REGISTER || registers.register(register).dwarfNumber() < 0) {
            throw scanner().errorAt(start, "expected a register");
        }
        return registers.register(register).dwarfNumber();
    }

    /**
     * On these machines a word has four bytes, and {@code .align} takes a logarithm. Every instruction that the table
     * has is accepted, so the choice of a processor is read and has no effect.
     */
    @Override
    public boolean directive(String name) {
        switch (name) {
            case ".hword", ".half" -> values(Short.BYTES);
            case ".word", ".inst" -> values(Integer.BYTES);
            case ".dword", ".xword" -> values(Long.BYTES);
            case ".align" ->
                assembler.output().align(1L << assembler.expressions().constant(0, LARGEST_ALIGNMENT_LOG));
            case ".arch", ".arch_extension", ".cpu", ".fpu", ".attribute" ->
                scanner().rawUntil("");
            default -> {
                return false;
            }
        }
        return true;
    }

    private void values(int size) {
        do {
            Expression value = assembler.expressions().expression();
            if (value.isConstant()) {
                assembler.output().integer(value.addend(), size);
            } else {
                assembler.output().value(value, size);
            }
        } while (scanner().accept(','));
    }
}
