package dev.lathe.ir.text;

import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.debug.SourceLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A metadata node in a text file, parsed when its content is first needed. */
final class TextNode implements Metadata.Node, SourceLocation.Shortcut {
    record Content(boolean distinct, String kind, List<String> fieldNames, List<Metadata> operands) {}

    private final ModuleScope module;
    private final int offset;
    // Threads race for these, and each stores an equal immutable object.
    private @Nullable Content content;
    private @Nullable List<IrInstruction.MetadataAttachment> asOnlyAttachment;

    TextNode(ModuleScope module, int offset, @Nullable Content content) {
        this.module = module;
        this.offset = offset;
        this.content = content;
    }

    private Content content() {
        Content known = content;
        if (known == null) {
            Lexer lexer = new Lexer(module.source, offset);
            lexer.expect(Token.METADATA);
            lexer.expect(Token.EQUALS);
            known = new MetadataParser(new IrValueParser(module, lexer, null)).parseContent();
            content = known;
        }
        return known;
    }

    @Override
    public @Nullable SourceLocation asLocation() {
        return content == null ? LocationParser.parse(module, offset) : null;
    }

    /** The list that holds only this node, shared among the instructions that have nothing else attached. */
    List<IrInstruction.MetadataAttachment> asOnlyAttachment(String kind) {
        List<IrInstruction.MetadataAttachment> known = asOnlyAttachment;
        if (known == null || !known.get(0).kind().equals(kind)) {
            known = List.of(new IrInstruction.MetadataAttachment(kind, this));
            asOnlyAttachment = known;
        }
        return known;
    }

    @Override
    public List<Metadata> operands() {
        return content().operands();
    }

    @Override
    public String kind() {
        return content().kind();
    }

    @Override
    public List<String> fieldNames() {
        return content().fieldNames();
    }

    @Override
    public boolean isDistinct() {
        return content().distinct();
    }
}
