package dev.lathe.emit.assembler;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolAttribute;
import dev.lathe.support.Bits;
import java.util.Map;

/** The directives that say something about a symbol, and those that are passed over. */
final class SymbolDirectives {
    private static final long LARGEST_COMMON = 1L << 40;
    private static final long LARGEST_ALIGNMENT = 1L << 21;
    private static final Map<String, SymbolAttribute> ELF_TYPES = Map.of(
            "STT_NOTYPE", SymbolAttribute.NO_TYPE,
            "STT_OBJECT", SymbolAttribute.OBJECT,
            "STT_FUNC", SymbolAttribute.FUNCTION,
            "STT_TLS", SymbolAttribute.THREAD_LOCAL,
            "STT_GNU_IFUNC", SymbolAttribute.INDIRECT_FUNCTION);

    private final Assembler assembler;

    SymbolDirectives(Assembler assembler) {
        this.assembler = assembler;
    }

    boolean read(String name) {
        AssemblyScanner scanner = assembler.scanner();
        switch (name) {
            case ".globl", ".global" -> describeAll(SymbolAttribute.GLOBAL);
            case ".local" -> describeAll(SymbolAttribute.LOCAL);
            case ".weak" -> describeAll(SymbolAttribute.WEAK);
            case ".hidden" -> describeAll(SymbolAttribute.HIDDEN);
            case ".protected" -> describeAll(SymbolAttribute.PROTECTED);
            case ".internal" -> describeAll(SymbolAttribute.INTERNAL);
            case ".type" -> assembler.output().describe(subject(), type());
            case ".size" ->
                assembler.output().setSize(subject(), assembler.expressions().expression());
            case ".set", ".equ", ".equiv" ->
                assembler.symbols.assign(
                        subject().name(), assembler.expressions().expression());
            case ".comm", ".lcomm" -> common(name.equals(".lcomm"));
            case ".error" -> throw new InvalidInputException(null, scanner.string());
            case ".extern", ".file", ".loc", ".ident", ".addrsig", ".addrsig_sym", ".warning" -> scanner.rawUntil("");
            default -> {
                return false;
            }
        }
        return true;
    }

    private Symbol subject() {
        Symbol symbol = AssemblySymbols.named(assembler.scanner().name());
        assembler.scanner().expect(',');
        return symbol;
    }

    private void describeAll(SymbolAttribute attribute) {
        do {
            assembler
                    .output()
                    .describe(AssemblySymbols.named(assembler.scanner().name()), attribute);
        } while (assembler.scanner().accept(','));
    }

    private SymbolAttribute type() {
        int start = assembler.scanner().mark();
        String word = typeName(assembler.scanner());
        for (SymbolAttribute attribute : SymbolAttribute.values()) {
            boolean isType = attribute.sort() == SymbolAttribute.Sort.TYPE;
            if (isType && (attribute.spelling().equals(word) || attribute == ELF_TYPES.get(word))) {
                return attribute;
            }
        }
        throw assembler.scanner().errorAt(start, "unknown symbol type '" + word + "'");
    }

    /** The type of a symbol or a section, after an at sign or a percent sign, or in quotes. */
    static String typeName(AssemblyScanner scanner) {
        if (!scanner.accept('@')) {
            scanner.accept('%');
        }
        return scanner.name();
    }

    private void common(boolean isLocal) {
        Symbol symbol = subject();
        long size = assembler.expressions().constant(0, LARGEST_COMMON);
        long alignment =
                assembler.scanner().accept(',') ? assembler.expressions().constant(1, LARGEST_ALIGNMENT) : 1;
        if (!Bits.isPowerOfTwo(alignment)) {
            throw new InvalidInputException(null, "an alignment must be a power of two");
        }
        if (isLocal) {
            assembler.output().describe(symbol, SymbolAttribute.LOCAL);
        }
        assembler.output().common(symbol, size, alignment);
    }
}
