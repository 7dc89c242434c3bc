package dev.lathe.ir.text;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Detail;
import dev.lathe.ir.Flags;
import dev.lathe.ir.Global;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.OpaqueType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.LocalValue;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Predicate;
import dev.lathe.ir.Signature;
import dev.lathe.ir.Value;
import dev.lathe.support.Bits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints types, attributes and operands, and remembers the named types and the metadata nodes that it has met. */
final class IrValuePrinter {
    private static final int FLOAT_FRACTION_BITS = 23;
    private static final int DOUBLE_FRACTION_BITS = 52;

    private record NamedType(String name, IrType type) {}

    private final StringBuilder out;
    /** Linked modules may have several types of one name; these print with a suffix. */
    private final Map<String, IrType> typesByName = new HashMap<>();

    private final List<NamedType> namedTypes = new ArrayList<>();
    private final IdentityHashMap<Metadata.Node, Integer> nodeNumbers = new IdentityHashMap<>();
    private final List<Metadata.Node> nodes = new ArrayList<>();
    private final Map<IrFunction, Map<String, IrBlock>> addressedBlocks = new HashMap<>();

    IrValuePrinter(StringBuilder out) {
        this.out = out;
    }

    <T> void printEach(List<T> items, Consumer<T> printer) {
        for (int index = 0; index < items.size(); index++) {
            out.append(index == 0 ? "" : ", ");
            printer.accept(items.get(index));
        }
    }

    void printType(IrType type) {
        String name = type instanceof OpaqueType opaque
                ? opaque.name()
                : type instanceof StructType struct ? struct.name() : null;
        if (name == null) {
            printStructure(type);
            return;
        }
        String unique = name;
        for (int suffix = 1; !typesByName.getOrDefault(unique, type).equals(type); suffix++) {
            unique = name + "." + suffix;
        }
        if (typesByName.putIfAbsent(unique, type) == null) {
            namedTypes.add(new NamedType(unique, type));
        }
        out.append('%').append(IrSpelling.name(unique));
    }

    private void printStructure(IrType type) {
        IrSpelling.appendStructure(out, type, (_, part) -> printType(part));
    }

    void printTypeDefinitions() {
        for (int index = 0; index < namedTypes.size(); index++) {
            NamedType named = namedTypes.get(index);
            out.append('%').append(IrSpelling.name(named.name())).append(" = type ");
            if (named.type() instanceof OpaqueType) {
                out.append("opaque");
            } else {
                printStructure(named.type());
            }
            out.append('\n');
        }
    }

    /** Ends in a space unless it prints nothing. */
    void printConventionAndResultAttributes(Signature signature) {
        if (!signature.convention().equals(Signature.C_CONVENTION)) {
            out.append(signature.convention()).append(' ');
        }
        for (Attributes.Attribute attribute : signature.resultAttributes().all()) {
            printAttribute(attribute);
            out.append(' ');
        }
    }

    /** Puts a space before each. */
    void printAttributes(Attributes attributes) {
        for (Attributes.Attribute attribute : attributes.all()) {
            out.append(' ');
            printAttribute(attribute);
        }
    }

    private void printAttribute(Attributes.Attribute attribute) {
        String value = attribute.value();
        if (attribute.quoted()) {
            out.append(IrSpelling.quoted(attribute.name()))
                    .append(value.isEmpty() ? "" : "=" + IrSpelling.quoted(value));
            return;
        }
        out.append(attribute.name());
        if (attribute.type() != null) {
            out.append('(');
            printType(attribute.type());
            out.append(')');
        } else if (!value.isEmpty()) {
            out.append(attribute.name().equals("align") ? " " + value : "(" + value + ")");
        }
    }

    void printTyped(Value value) {
        printType(value.type());
        out.append(' ');
        printValue(value);
    }

    void printValue(Value value) {
        switch (value) {
            case LocalValue local -> out.append("%v").append(local.id());
            case Constant constant -> printConstant(constant);
            case Metadata metadata -> printMetadata(metadata);
            case InlineAssembly assembly ->
                out.append(assembly.sideEffects() ? "asm sideeffect " : "asm ")
                        .append(assembly.alignsStack() ? "alignstack " : "")
                        .append(assembly.intelSyntax() ? "inteldialect " : "")
                        .append(assembly.unwinds() ? "unwind " : "")
                        .append(IrSpelling.quoted(assembly.text()))
                        .append(", ")
                        .append(IrSpelling.quoted(assembly.constraints()));
        }
    }

    private void printConstant(Constant constant) {
        switch (constant) {
            case Global global -> out.append('@').append(IrSpelling.name(global.name()));
            case Constant.Scalar scalar -> out.append(spell(scalar));
            case Constant.Zero zero ->
                out.append(
                        zero.type() instanceof PointerType
                                ? "null"
                                : zero.type().isSized() ? "zeroinitializer" : "none");
            case Constant.Undefined undefined -> out.append(undefined.poison() ? "poison" : "undef");
            case Constant.Bytes bytes -> out.append('c').append(IrSpelling.quoted(bytes.bytes()));
            case Constant.Splat splat -> printList("splat (", List.of(splat.element()), ")");
            case Constant.Aggregate aggregate -> printAggregate(aggregate);
            case Constant.Expression expression -> printExpression(expression.instruction());
            case Constant.BlockAddress address -> printBlockAddress(address);
        }
    }

    private static String spell(Constant.Scalar scalar) {
        if (!(scalar.type() instanceof FloatType format)) {
            return scalar.type().equals(IntegerType.I1)
                    ? Boolean.toString(scalar.bits() != 0)
                    : scalar.signedValue().toString();
        }
        HexFormat hex = HexFormat.of().withUpperCase();
        long high = scalar.signedValue().shiftRight(Long.SIZE).longValue();
        return switch (format) {
            case HALF -> "0xH" + hex.toHexDigits((short) scalar.bits());
            case BFLOAT -> "0xR" + hex.toHexDigits((short) scalar.bits());
            case FLOAT -> "0x" + hex.toHexDigits(asDoubleBits((int) scalar.bits()));
            case DOUBLE -> "0x" + hex.toHexDigits(scalar.bits());
            case X86_FP80 -> "0xK" + hex.toHexDigits((short) high) + hex.toHexDigits(scalar.bits());
            case FP128 -> "0xL" + hex.toHexDigits(scalar.bits()) + hex.toHexDigits(high);
        };
    }

    /** A conversion would make a signalling NaN quiet. */
    private static long asDoubleBits(int bits) {
        float value = Float.intBitsToFloat(bits);
        if (!Float.isNaN(value)) {
            return Double.doubleToRawLongBits(value);
        }
        long infinity = Double.doubleToRawLongBits(bits < 0 ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        return infinity | (Bits.zeroExtend(bits, FLOAT_FRACTION_BITS) << (DOUBLE_FRACTION_BITS - FLOAT_FRACTION_BITS));
    }

    private void printAggregate(Constant.Aggregate aggregate) {
        if (aggregate.type() instanceof StructType struct) {
            printList(struct.packed() ? "<{ " : "{ ", aggregate.elements(), struct.packed() ? " }>" : " }");
        } else if (aggregate.type() instanceof ArrayType) {
            printList("[", aggregate.elements(), "]");
        } else {
            printList("<", aggregate.elements(), ">");
        }
    }

    void printList(String opening, List<? extends Value> values, String closing) {
        out.append(opening);
        printEach(values, this::printTyped);
        out.append(closing);
    }

    private void printBlockAddress(Constant.BlockAddress address) {
        IrBlock block = addressedBlocks
                .computeIfAbsent(
                        address.function(),
                        function -> function.body().blocks().stream()
                                .filter(IrBlock::isAddressTaken)
                                .collect(Collectors.toMap(IrBlock::name, Function.identity())))
                .get(address.block());
        out.append("blockaddress(");
        printValue(address.function());
        out.append(", %b").append(Objects.requireNonNull(block).id()).append(')');
    }

    private void printExpression(IrInstruction expression) {
        printOpcode(expression);
        out.append(" (");
        printTypedOperands(expression);
        out.append(')');
    }

    /** With its flags and its predicate. */
    void printOpcode(IrInstruction instruction) {
        out.append(IrSpelling.keyword(instruction.opcode()));
        int flags = instruction.flags();
        if (instruction.opcode() == IrOpcode.GETELEMENTPTR) {
            out.append(
                    (flags & Flags.IN_BOUNDS) != 0 ? " inbounds" : (flags & Flags.NO_SIGNED_WRAP) != 0 ? " nusw" : "");
            flags &= Flags.NO_UNSIGNED_WRAP;
        }
        for (int bit = 0; bit < Flags.SPELLINGS.size(); bit++) {
            out.append((flags & (1 << bit)) != 0 ? " " + Flags.SPELLINGS.get(bit) : "");
        }
        if (instruction.detail() instanceof Predicate predicate) {
            out.append(' ').append(predicate.spelling());
        }
    }

    /** Each with its type, and with the type, the mask or the path that the opcode adds to them. */
    void printTypedOperands(IrInstruction instruction) {
        if (instruction.detail() instanceof Detail.Indexing indexing) {
            printType(indexing.sourceType());
            out.append(", ");
        }
        printEach(instruction.operands(), this::printTyped);
        if (instruction.opcode().isCast()) {
            out.append(" to ");
            printType(instruction.type());
        } else if (instruction.detail() instanceof Detail.Indices(List<Integer> indices)) {
            out.append(", ");
            if (instruction.opcode() == IrOpcode.SHUFFLEVECTOR) {
                out.append('<').append(indices.size()).append(" x i32> <");
                printEach(indices, lane -> out.append(lane < 0 ? "i32 poison" : "i32 " + lane));
                out.append('>');
            } else {
                printEach(indices, out::append);
            }
        }
    }

    void printAttachments(List<IrInstruction.MetadataAttachment> attachments, String separator) {
        for (IrInstruction.MetadataAttachment attachment : attachments) {
            out.append(separator);
            printMetadataName(attachment.kind());
            out.append(' ');
            printMetadata(attachment.node());
        }
    }

    void printMetadataName(String name) {
        out.append('!');
        for (int index = 0; index < name.length(); index++) {
            char character = name.charAt(index);
            if (IrSpelling.isNameCharacter(character) && (index > 0 || !Character.isDigit(character))) {
                out.append(character);
            } else {
                IrSpelling.appendEscape(out, character);
            }
        }
    }

    private void printMetadata(Metadata metadata) {
        switch (metadata) {
            case Metadata.Absent _ -> out.append("null");
            case Metadata.Text text -> out.append('!').append(IrSpelling.quoted(text.text()));
            case Metadata.Symbolic symbolic -> out.append(symbolic.text());
            case Metadata.Wrapped wrapped -> printTyped(wrapped.value());
            case Metadata.Node node -> {
                if (nodeNumbers.putIfAbsent(node, nodes.size()) == null) {
                    nodes.add(node);
                }
                out.append('!').append(nodeNumbers.get(node));
            }
        }
    }

    /** Of the nodes met so far, and of all that they refer to. */
    void printNodeDefinitions() {
        for (int number = 0; number < nodes.size(); number++) {
            Metadata.Node node = nodes.get(number);
            boolean isTuple = node.kind().isEmpty();
            out.append('!').append(number).append(node.isDistinct() ? " = distinct !" : " = !");
            out.append(node.kind()).append(isTuple ? '{' : '(');
            for (int index = 0; index < node.operands().size(); index++) {
                out.append(index == 0 ? "" : ", ");
                out.append(node.fieldNames().isEmpty() ? "" : node.fieldNames().get(index) + ": ");
                if (!isTuple && node.operands().get(index) instanceof Metadata.Text text) {
                    out.append(IrSpelling.quoted(text.text()));
                } else {
                    printMetadata(node.operands().get(index));
                }
            }
            out.append(isTuple ? "}\n" : ")\n");
        }
    }
}
