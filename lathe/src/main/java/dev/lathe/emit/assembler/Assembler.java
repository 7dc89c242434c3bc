package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.object.Architecture;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.Section;
import java.util.Locale;
import java.util.function.Function;

/** Assembles one text, statement by statement. */
public final class Assembler {
    /** The most bytes that macros, repetitions, fills and padding may add up to. */
    private static final long EXPANSION_LIMIT = 1L << 24;

    private static final int NESTING_LIMIT = 32;

    final AssemblySymbols symbols;
    private final Architecture architecture;
    private final ObjectOutput output;
    private final MachineParser machine;
    private final Macros macros = new Macros(this);
    private final DataDirectives data = new DataDirectives(this);
    private final SymbolDirectives declarations = new SymbolDirectives(this);
    private final SectionDirectives sections = new SectionDirectives(this);
    private AssemblyScanner scanner;
    private ExpressionParser expressions;
    private long expanded;
    private int depth;

    private Assembler(
            AssemblyScanner scanner,
            Architecture architecture,
            ObjectOutput output,
            Function<Assembler, MachineParser> newParser) {
        this.scanner = scanner;
        this.architecture = architecture;
        this.output = output;
        symbols = new AssemblySymbols(output);
        expressions = new ExpressionParser(scanner, symbols, architecture);
        machine = newParser.apply(this);
    }

    /** Assembles all of the scanner's text, and then returns to the section that was current. */
    public static void assemble(
            AssemblyScanner scanner,
            Architecture architecture,
            ObjectOutput output,
            Function<Assembler, MachineParser> newParser) {
        if (scanner.nextStatement()) {
            Section section = output.section();
            Assembler assembler = new Assembler(scanner, architecture, output, newParser);
            assembler.statements();
            assembler.symbols.finish();
            output.switchTo(section);
        }
    }

    /** The scanner of the text that is being read, which changes while a macro is expanded. */
    public AssemblyScanner scanner() {
        return scanner;
    }

    public ExpressionParser expressions() {
        return expressions;
    }

    public ObjectOutput output() {
        return output;
    }

    MachineParser machine() {
        return machine;
    }

    /** Counts bytes that the text does not itself contain. */
    void charge(long bytes) {
        if (bytes > EXPANSION_LIMIT - expanded) {
            throw new UnsupportedInputException(null, "assembly may expand by at most " + EXPANSION_LIMIT + " bytes");
        }
        expanded += bytes;
    }

    /** Assembles the text that the statement at {@code start} stands for. */
    void expand(int start, String text) {
        charge(text.length() + 1L);
        if (++depth > NESTING_LIMIT) {
            throw scanner.errorAt(start, "macros are nested more than " + NESTING_LIMIT + " deep");
        }
        AssemblyScanner outerScanner = scanner;
        ExpressionParser outerExpressions = expressions;
        scanner = scanner.expansion(start, text);
        expressions = new ExpressionParser(scanner, symbols, architecture);
        statements();
        scanner = outerScanner;
        expressions = outerExpressions;
        depth--;
    }

    private void statements() {
        AssemblyScanner own = scanner;
        while (own.nextStatement()) {
            int start = own.mark();
            try {
                statement(start);
            } catch (CompileException mistake) {
                throw mistake.position().isPresent() ? mistake : mistake.orAt(own.positionOf(start));
            }
        }
    }

    private void statement(int start) {
        boolean isNumber = scanner.atDigit();
        boolean isQuoted = scanner.peek() == '"';
        String name = isQuoted ? scanner.name() : scanner.word();
        if (name.isEmpty()) {
            throw scanner.error("expected a label, a directive or an instruction");
        }
        if (scanner.accept(':')) {
            if (isNumber) {
                symbols.defineNumbered(name);
            } else {
                symbols.define(name);
            }
            return;
        }
        if (!isNumber && !name.equals(".") && scanner.accept('=')) {
            symbols.assign(name, expressions.expression());
        } else if (isNumber || isQuoted) {
            throw scanner.error("expected ':'");
        } else if (!macros.call(name, start)) {
            operation(name.toLowerCase(Locale.ROOT), start);
        }
        scanner.expectStatementEnd();
    }

    private void operation(String name, int start) {
        if (!name.startsWith(".")) {
            machine.instruction(name, start);
            return;
        }
        boolean known = machine.directive(name)
                || data.read(name)
                || declarations.read(name)
                || sections.read(name)
                || macros.read(name, start)
                || FrameDirectives.read(this, name);
        if (!known) {
            throw scanner.errorAt(start, "unknown directive '" + name + "'");
        }
    }
}
