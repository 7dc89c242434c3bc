package dev.lathe.ir.bitcode;

import dev.lathe.ir.Metadata;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A specialized node. It keeps its record, and makes operands of it when it is first asked for them. */
final class DebugNode implements Metadata.Node {
    /** An enumerator is unsigned, and a namespace exports its symbols. */
    private static final int SECOND_FLAG = 2;

    private record Content(List<String> names, List<Metadata> operands) {}

    private final MetadataTable table;
    private final DebugNodeLayout layout;
    private final int code;
    private final long[] words;
    /** Threads race for this, and each stores an equal object that no longer changes. */
    private @Nullable Content content;

    DebugNode(MetadataTable table, DebugNodeLayout layout, BitcodeRecord record) {
        this.table = table;
        this.layout = layout;
        this.code = record.code;
        this.words = new long[record.remaining()];
        for (int index = 0; index < words.length; index++) {
            words[index] = record.next();
        }
    }

    @Override
    public String kind() {
        return layout.kind();
    }

    @Override
    public boolean isDistinct() {
        return code != DebugNodeLayout.ARGUMENT_LIST && (word(0) & 1) != 0;
    }

    @Override
    public List<String> fieldNames() {
        return content().names;
    }

    @Override
    public List<Metadata> operands() {
        return content().operands;
    }

    private long word(int index) {
        return index < words.length ? words[index] : 0;
    }

    private Content content() {
        Content known = content;
        if (known == null) {
            List<String> names = new ArrayList<>();
            List<Metadata> operands = new ArrayList<>();
            addFields(names, operands);
            addIrregularOperands(names, operands);
            known = new Content(names, operands);
            content = known;
        }
        return known;
    }

    private void addFields(List<String> names, List<Metadata> operands) {
        for (int index = 0; index < layout.fields().size(); index++) {
            String field = layout.fields().get(index);
            char mark = field.charAt(0);
            // Only a location's scope cannot be absent, and so is not counted from 1.
            long word = word(1 + index) + (code == DebugNodeLayout.LOCATION && field.equals("scope") ? 1 : 0);
            if (mark != '_' && word != 0) {
                boolean isNumber = mark == '#' || (mark == '%' && (word(0) & layout.sizeFlag()) == 0);
                names.add(mark == '#' || mark == '%' ? field.substring(1) : field);
                operands.add(isNumber ? number(word) : table.get(word - 1));
            }
        }
    }

    private void addIrregularOperands(List<String> names, List<Metadata> operands) {
        Metadata secondFlag = new Metadata.Symbolic(Boolean.toString((word(0) & SECOND_FLAG) != 0));
        switch (code) {
            case DebugNodeLayout.EXPRESSION -> {
                for (int index = 1; index < words.length; index++) {
                    operands.add(number(words[index]));
                }
            }
            case DebugNodeLayout.ARGUMENT_LIST -> {
                for (long word : words) {
                    operands.add(table.get(word));
                }
            }
            case DebugNodeLayout.ENUMERATOR -> {
                names.addAll(List.of("value", "isUnsigned"));
                operands.addAll(
                        List.of(new Metadata.Symbolic(Long.toString(BitcodeRecord.signed(word(3)))), secondFlag));
            }
            case DebugNodeLayout.NAMESPACE -> {
                names.add("exportSymbols");
                operands.add(secondFlag);
            }
            default -> {}
        }
    }

    private static Metadata number(long word) {
        return new Metadata.Symbolic(Long.toUnsignedString(word));
    }
}
