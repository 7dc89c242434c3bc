package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a module: lays out its variables, resolves names by their scopes, and has each instruction decoded. */
final class PtxParser {
    private static final Pattern TYPE = Pattern.compile("\\.([bsuf](8|16|32|64)|f16x2|pred)");

    /** The attributes in front of a declaration's names. */
    private record Declared(String space, int bits, int alignment, boolean isExternal) {}

    /** A range of registers, as in {@code %r<5>}. */
    private record RegisterRange(int first, int count, int bits) {}

    private record Scope(Map<String, PtxTerm> names, Map<String, RegisterRange> ranges, PtxLabels labels) {
        Scope(@Nullable PtxLabels outer) {
            this(new HashMap<>(), new HashMap<>(), new PtxLabels(outer));
        }
    }

    private final PtxTokens tokens;
    private final PtxProgram program = new PtxProgram();
    private final Deque<Scope> scopes = new ArrayDeque<>(List.of(new Scope(null)));
    private PtxFunction function = new PtxFunction("");

    private PtxParser(String text) {
        tokens = new PtxTokens(text);
    }

    static PtxProgram parse(String text) {
        PtxParser parser = new PtxParser(text);
        try {
            while (parser.tokens.hasMore()) {
                parser.topLevel();
            }
        } catch (DeviceFault fault) {
            throw fault.at("line " + parser.tokens.line());
        }
        return parser.program;
    }

    private void topLevel() {
        switch (tokens.peek()) {
            case ".version", ".target", ".address_size", ".file", ".pragma" -> tokens.skipLine();
            case ".section" -> tokens.skipPast("}");
            case ".visible", ".weak", ".common" -> tokens.next();
            default -> {
                boolean isExternal = tokens.accept(".extern");
                if (tokens.peek().equals(".entry") || tokens.peek().equals(".func")) {
                    function(tokens.next().equals(".entry"));
                } else {
                    declaration(isExternal);
                }
            }
        }
    }

    private void function(boolean isKernel) {
        Scope module = scopes.getFirst();
        openScope();
        // The result comes before the name, so it is laid out before the function is known.
        PtxFunction header = new PtxFunction("");
        function = header;
        List<PtxTerm> results = parameterList();
        function = program.function(tokens.next());
        function.isKernel = isKernel;
        function.results = results;
        function.registerCount = header.registerCount;
        function.frameSize = header.frameSize;
        function.frameAlignment = header.frameAlignment;
        function.kernelParameterSize = 0;
        function.parameters = parameterList();
        module.names.put(function.name, constant(program.addressOf(function.name)));
        tuningDirectives();
        if (!tokens.accept(";")) {
            tokens.expect("{");
            block();
        }
        scopes.pop();
    }

    private void openScope() {
        scopes.push(new Scope(scopes.getFirst().labels));
    }

    private List<PtxTerm> parameterList() {
        return tokens.accept("(") ? tokens.listUntil(")", () -> declare(attributes(false), true)) : List.of();
    }

    private void tuningDirectives() {
        while (tokens.peek().startsWith(".")) {
            String directive = tokens.next();
            long product = 1;
            while (tokens.isAtNumber()) {
                product *= tokens.number();
                tokens.accept(",");
            }
            if (directive.equals(".maxntid") || directive.equals(".reqntid")) {
                function.maxThreads = product;
            }
        }
    }

    private void block() {
        openScope();
        while (!tokens.accept("}")) {
            if (tokens.accept("{")) {
                block();
            } else if (tokens.peek().equals(".loc")) {
                tokens.skipLine();
            } else if (tokens.accept(".pragma")) {
                tokens.skipPast(";");
            } else if (tokens.peek().startsWith(".")) {
                declaration(false);
            } else {
                labelOrInstruction();
            }
        }
        scopes.pop();
    }

    private void declaration(boolean isExternal) {
        Declared declared = attributes(isExternal);
        tokens.listUntil(";", () -> declare(declared, false));
    }

    private Declared attributes(boolean isExternal) {
        String space = tokens.next().substring(1);
        int bits = 0;
        int alignment = 0;
        boolean describesPointee = false;
        while (tokens.peek().startsWith(".")) {
            String word = tokens.next();
            if (word.equals(".align")) {
                int stated = (int) tokens.number();
                alignment = describesPointee ? alignment : stated;
            } else if (TYPE.matcher(word).matches()) {
                bits = word.equals(".pred") ? 1 : word.equals(".f16x2") ? 32 : Integer.parseInt(word.substring(2));
            } else if (word.startsWith(".ptr") || describesPointee) {
                describesPointee = true;
            } else {
                throw new DeviceFault("unknown attribute " + word);
            }
        }
        return new Declared(space, bits, Math.max(alignment, bits / 8), isExternal);
    }

    private PtxTerm declare(Declared declared, boolean isParameter) {
        String name = tokens.next();
        PtxTerm term = declared.space.equals("reg") ? registers(name, declared.bits) : variable(declared, isParameter);
        scopes.getFirst().names.put(name, term);
        if (term instanceof PtxTerm.Variable variable && tokens.accept("=")) {
            initialize(variable, declared.bits / 8);
        }
        return term;
    }

    private PtxTerm registers(String name, int bits) {
        int first = function.registerCount++;
        if (tokens.accept("<")) {
            int count = (int) tokens.number();
            tokens.expect(">");
            scopes.getFirst().ranges.put(name, new RegisterRange(function.registerCount, count, bits));
            function.registerCount += count;
        }
        return new PtxTerm.Register(first, bits);
    }

    private PtxTerm variable(Declared declared, boolean isParameter) {
        int size = declared.bits / 8;
        while (tokens.accept("[")) {
            size *= tokens.isAtNumber() ? (int) tokens.number() : 0;
            tokens.expect("]");
        }
        PtxSpace space = PtxSpace.named(declared.space);
        if (space == null || declared.bits == 0) {
            throw new DeviceFault("unknown directive ." + declared.space);
        }
        if (space == PtxSpace.SHARED && declared.isExternal) {
            return new PtxTerm.Variable(space, PtxProgram.DYNAMIC_SHARED_START, 0, false);
        }
        if (isParameter && function.isKernel) {
            return function.addKernelParameter(size, declared.alignment);
        }
        return space == PtxSpace.PARAM || space == PtxSpace.LOCAL
                ? function.addToFrame(space, size, declared.alignment)
                : program.addVariable(space, size, declared.alignment);
    }

    private void initialize(PtxTerm.Variable variable, int elementSize) {
        List<Long> values = tokens.accept("{") ? tokens.listUntil("}", this::initializer) : List.of(initializer());
        for (int i = 0; i < values.size(); i++) {
            program.image(variable.space())
                    .store(variable.address() + (long) i * elementSize, elementSize, values.get(i));
        }
    }

    private long initializer() {
        if (tokens.isAtNumber()) {
            long number = tokens.number();
            if (!tokens.accept("(")) {
                return number;
            }
            // A mask in front of an address picks one of its bytes.
            long address = initializer();
            tokens.expect(")");
            return (address & number) >>> Long.numberOfTrailingZeros(number);
        }
        boolean isGeneric = tokens.accept("generic") && tokens.accept("(");
        String name = tokens.next();
        long address = named(name) instanceof PtxTerm.Variable variable
                ? variable.address() + (isGeneric ? variable.space().window : 0)
                : program.addressOf(program.function(name).name);
        if (isGeneric) {
            tokens.expect(")");
        }
        return address + tokens.displacement();
    }

    private void labelOrInstruction() {
        int line = tokens.line();
        PtxTerm guard = tokens.accept("@") ? operand() : null;
        String word = tokens.next();
        PtxLabels labels = scopes.getFirst().labels;
        if (!tokens.accept(":")) {
            PtxStatement statement = new PtxStatement(word, tokens.listUntil(";", this::operand), labels);
            function.steps.add(new PtxFunction.Step(line, guard, statement.decode()));
        } else if (tokens.accept(".branchtargets")) {
            labels.defineTable(word, tokens.listUntil(";", tokens::next));
        } else if (tokens.accept(".callprototype") || tokens.accept(".calltargets")) {
            tokens.skipPast(";");
        } else {
            labels.define(word, function.steps.size());
        }
    }

    private PtxTerm operand() {
        PtxTerm term = primary();
        if (tokens.accept("|")) {
            return new PtxTerm.Several(List.of(term, primary()));
        }
        long displacement = tokens.displacement();
        return displacement == 0 ? term : new PtxTerm.Computed(thread -> term.read(thread) + displacement);
    }

    private PtxTerm primary() {
        if (tokens.isAtNumber()) {
            return constant(tokens.number());
        }
        String token = tokens.next();
        return switch (token) {
            case "{" -> new PtxTerm.Several(tokens.listUntil("}", this::operand));
            case "(" -> new PtxTerm.Several(tokens.listUntil(")", this::operand));
            case "_" -> new PtxTerm.Sink();
            case "!" -> {
                PtxTerm predicate = primary();
                yield new PtxTerm.Computed(thread -> predicate.read(thread) ^ 1);
            }
            case "[" -> {
                PtxTerm address = new PtxTerm.Address(primary(), tokens.displacement());
                tokens.expect("]");
                yield address;
            }
            default -> named(token);
        };
    }

    private static PtxTerm constant(long value) {
        return new PtxTerm.Computed(_ -> value);
    }

    private PtxTerm named(String name) {
        int digits = name.length();
        while (Character.isDigit(name.charAt(digits - 1))) {
            digits--;
        }
        for (Scope scope : scopes) {
            PtxTerm term = scope.names.get(name);
            if (term != null) {
                return term;
            }
            RegisterRange range = scope.ranges.get(name.substring(0, digits));
            if (range != null && digits < name.length() && Integer.parseInt(name.substring(digits)) < range.count) {
                return new PtxTerm.Register(range.first + Integer.parseInt(name.substring(digits)), range.bits);
            }
        }
        return name.startsWith("%") || name.equals("WARP_SZ")
                ? new PtxTerm.Computed(PtxThread.specialRegister(name))
                : new PtxTerm.Label(name);
    }
}
