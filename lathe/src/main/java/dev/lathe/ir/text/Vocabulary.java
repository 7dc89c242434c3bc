package dev.lathe.ir.text;

import dev.lathe.ir.AttributeNames;
import dev.lathe.ir.ConventionNames;
import dev.lathe.ir.Flags;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.MarkerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.VectorType;
import dev.lathe.ir.Predicate;
import java.nio.charset.StandardCharsets;

/** The bare words of the language, in a table that the lexer probes with bytes. */
final class Vocabulary {
    /** What the lexer holds when its token is not a word that it knows. */
    static final Word UNKNOWN = new Word("");

    /** Common kinds of metadata are listed so that attachments share their strings. */
    private static final String METADATA_KINDS = """
            dbg tbaa tbaa.struct prof llvm.loop alias.scope srcloc nontemporal invariant.load unpredictable \
            callees nosanitize DIAssignID""";

    private static final NameTable<Word> WORDS = new NameTable<>(2048, 0);

    static {
        for (Keyword keyword : Keyword.values()) {
            if (keyword != Keyword.OTHER) {
                enter(IrSpelling.keyword(keyword)).keyword = keyword;
            }
        }
        for (IrOpcode opcode : IrOpcode.values()) {
            enter(IrSpelling.keyword(opcode)).opcode = opcode;
        }
        enterTypes();
        enterModifiers();
        for (String kind : METADATA_KINDS.split(" ", -1)) {
            enter(kind);
        }
        refuse("Windows funclets", "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret");
        refuse("the type ppc_fp128", "ppc_fp128");
        refuse("the type x86_amx", "x86_amx");
        refuse("target extension types", "target");
        refuse("scalable vectors", "vscale");
        refuse("pointer authentication", "ptrauth");
        refuse("prefix and prologue data", "prefix", "prologue");
    }

    private Vocabulary() {}

    private static void enterTypes() {
        for (MarkerType marker : MarkerType.values()) {
            enter(IrSpelling.keyword(marker)).type = marker;
        }
        for (FloatType format : FloatType.values()) {
            enter(IrSpelling.keyword(format)).type = format;
        }
        for (int bits : new int[] {1, 8, 16, 32, 64, 128}) {
            enter("i" + bits).type = IntegerType.of(bits);
        }
        enter("ptr").type = PointerType.DEFAULT;
        enter("x86_mmx").type = new VectorType(IntegerType.I64, 1);
    }

    private static void enterModifiers() {
        for (int bit = 0; bit < Flags.SPELLINGS.size(); bit++) {
            enter(Flags.SPELLINGS.get(bit)).flags = 1 << bit;
        }
        enter("fast").flags = Flags.FAST_MATH;
        enter("nusw").flags = Flags.NO_SIGNED_WRAP;
        enter("inbounds").flags = Flags.IN_BOUNDS | Flags.NO_SIGNED_WRAP;
        for (Predicate predicate : Predicate.values()) {
            if (predicate.isFloat()) {
                enter(predicate.spelling()).floatPredicate = predicate;
            } else {
                enter(predicate.spelling()).integerPredicate = predicate;
            }
        }
        for (String name : AttributeNames.all()) {
            enter(name).isAttribute = true;
        }
        for (String name : ConventionNames.all()) {
            enter(name).isConvention = true;
        }
    }

    private static void refuse(String feature, String... spellings) {
        for (String spelling : spellings) {
            enter(spelling).unsupportedFeature = feature;
        }
    }

    private static Word enter(String spelling) {
        Name name = new Name();
        name.setBytes(spelling.getBytes(StandardCharsets.ISO_8859_1));
        Word word = WORDS.get(name);
        if (word == null) {
            word = new Word(spelling);
            WORDS.put(name, word);
        }
        return word;
    }

    static Word find(Name name) {
        Word word = WORDS.getSpelled(name);
        return word != null ? word : UNKNOWN;
    }
}
