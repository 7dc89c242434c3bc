package dev.lathe.targets.x86;

import static dev.lathe.targets.x86.X86Opcodes.TABLE;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.AssemblyScanner;
import dev.lathe.emit.assembler.MachineParser;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.object.Expression;
import dev.lathe.targets.x86.X86Mnemonics.Candidate;
import dev.lathe.targets.x86.X86Names.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Assembles x86-64 instructions: it takes the first row whose template fits the line. */
final class X86InstructionParser implements MachineParser {
    static final String COMMENT = "#";

    /** These are {@code fwait} and then the instruction that has an {@code n} after its {@code f}. */
    private static final Set<String> WAITING = Set.of("fstcw", "fstsw", "fstenv", "fsave", "fclex", "finit");

    /** By their immediates. SSE has the first eight. */
    private static final List<String> PREDICATES =
            List.of(("eq lt le unord neq nlt nle ord eq_uq nge ngt false neq_oq ge"
                            + " gt true eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os"
                            + " ge_oq gt_oq true_us")
                    .split(" ", -1));

    private static final int SSE_PREDICATES = 8;
    private static final Pattern COMPARISON = Pattern.compile("(v?cmp)(\\w+)([ps][sd])");
    private static final Pattern CARRYLESS = Pattern.compile("(v?pclmul)([lh])q([lh])qdq");

    private final Assembler assembler;
    private boolean intel;

    X86InstructionParser(Assembler assembler, boolean intel) {
        this.assembler = assembler;
        this.intel = intel;
    }

    @Override
    public boolean directive(String name) {
        if (name.equals(".intel_syntax") || name.equals(".att_syntax")) {
            intel = name.equals(".intel_syntax");
            assembler.scanner().acceptWord(intel ? "noprefix" : "prefix");
            return true;
        }
        return name.equals(".code64");
    }

    @Override
    public int dwarfRegister() {
        AssemblyScanner scanner = assembler.scanner();
        int start = scanner.mark();
        scanner.accept('%');
        int register = X86Registers.FILE.find(scanner.word().toLowerCase(Locale.ROOT));
        if (register == Operand.NO_REGISTER) {
            throw scanner.errorAt(start, "unknown register");
        }
        return X86Registers.FILE.register(register).dwarfNumber();
    }

    @Override
    public void instruction(String first, int firstStart) {
        AssemblyScanner scanner = assembler.scanner();
        String mnemonic = first;
        int start = firstStart;
        boolean locked = false;
        for (Opcode prefix = prefix(mnemonic); prefix != null && !scanner.atStatementEnd(); prefix = prefix(mnemonic)) {
            if (prefix == X86Opcodes.LOCK) {
                locked = true;
            } else {
                encode(new X86Code(prefix));
            }
            start = scanner.mark();
            mnemonic = scanner.word().toLowerCase(Locale.ROOT);
        }
        if (WAITING.contains(mnemonic)) {
            encode(new X86Code(X86Opcodes.FWAIT));
            mnemonic = "fn" + mnemonic.substring(1);
        }
        X86Code code = read(mnemonic, start);
        code.locked = locked;
        encode(code);
    }

    private @Nullable Opcode prefix(String mnemonic) {
        List<Candidate> candidates = X86Mnemonics.find(mnemonic, intel);
        Opcode opcode = candidates.isEmpty() ? null : candidates.getFirst().opcode();
        return opcode != null && TABLE.has(opcode, X86Opcodes.PREFIX) ? opcode : null;
    }

    private void encode(X86Code code) {
        X86Encoder.encode(code, assembler.output());
    }

    private X86Code read(String mnemonic, int start) {
        AssemblyScanner scanner = assembler.scanner();
        List<X86Argument> arguments = new ArrayList<>();
        String plain = X86Mnemonics.find(mnemonic, intel).isEmpty() ? takeImmediate(mnemonic, arguments) : mnemonic;
        if (X86Mnemonics.find(plain, intel).isEmpty()) {
            throw scanner.errorAt(start, "unknown instruction '" + mnemonic + "'");
        }
        List<X86Argument> written = new ArrayList<>();
        if (!scanner.atStatementEnd()) {
            do {
                written.add(X86OperandParser.parse(assembler, intel));
            } while (scanner.accept(','));
        }
        scanner.expectStatementEnd();
        arguments.addAll(intel ? 0 : arguments.size(), written);
        X86Code code = choose(plain, arguments, start);
        checkHighBytes(code, arguments);
        return code;
    }

    /** Splits a mnemonic such as {@code cmpltps} into {@code cmpps} and its immediate; leaves any other as it is. */
    private String takeImmediate(String mnemonic, List<X86Argument> arguments) {
        Matcher comparison = COMPARISON.matcher(mnemonic);
        Matcher carryless = CARRYLESS.matcher(mnemonic);
        int value = comparison.matches() ? PREDICATES.indexOf(comparison.group(2)) : -1;
        String plain = mnemonic;
        if (value >= 0 && (value < SSE_PREDICATES || mnemonic.startsWith("v"))) {
            plain = comparison.group(1) + comparison.group(3);
        } else if (carryless.matches()) {
            value = (carryless.group(2).equals("h") ? 1 : 0)
                    | (carryless.group(3).equals("h") ? 0x10 : 0);
            plain = carryless.group(1) + "qdq";
        }
        X86Argument immediate = new X86Argument(assembler.scanner().mark());
        immediate.form = X86Argument.Form.IMMEDIATE;
        immediate.value = Expression.of(value);
        arguments.add(immediate);
        return plain;
    }

    private X86Code choose(String mnemonic, List<X86Argument> arguments, int start) {
        List<X86Code> matches = new ArrayList<>();
        for (Candidate candidate : X86Mnemonics.find(mnemonic, intel)) {
            X86Code code = X86RowMatcher.match(candidate, arguments);
            if (code != null) {
                matches.add(code);
            }
        }
        if (matches.isEmpty()) {
            int place = arguments.isEmpty() ? start : arguments.getFirst().start;
            throw assembler.scanner().errorAt(place, "no form of '" + mnemonic + "' takes these operands");
        }
        X86Code first = matches.getFirst();
        if (accessBytes(first) == 0 || matches.stream().allMatch(code -> accessBytes(code) == accessBytes(first))) {
            return first;
        }
        boolean defaultsToLong = !intel && (mnemonic.startsWith("bt") || mnemonic.contains("cvtsi2"));
        return matches.stream()
                .filter(code -> defaultsToLong && accessBytes(code) == Integer.BYTES)
                .findFirst()
                .orElseThrow(() -> assembler.scanner().errorAt(start, "the size of the memory operand is not stated"));
    }

    private static int accessBytes(X86Code code) {
        return TABLE.addressIndex(code.opcode) < 0 ? 0 : TABLE.accessBytes(code.opcode);
    }

    private void checkHighBytes(X86Code code, List<X86Argument> arguments) {
        boolean needsRex = X86Formats.Op.size(TABLE.encoding(code.opcode)) == X86Formats.W64;
        X86Argument high = null;
        for (X86Argument argument : arguments) {
            int number = argument.baseNumber();
            boolean isByte = argument.isRegister(File.GENERAL)
                    && Objects.requireNonNull(argument.register).bits() == Byte.SIZE;
            high = number >= X86Code.HIGH_BYTE ? argument : high;
            needsRex |= (number >= (isByte ? 4 : 8) && number < X86Code.RIP) || argument.indexNumber() >= 8;
        }
        if (high != null && needsRex) {
            throw assembler.scanner().errorAt(high.start, "an instruction with a REX prefix cannot name this register");
        }
    }
}
