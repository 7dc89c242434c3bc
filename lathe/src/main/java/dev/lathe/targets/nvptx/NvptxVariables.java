package dev.lathe.targets.nvptx;

import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.emit.ConstantImage;
import dev.lathe.ir.Constant;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.OpaqueType;
import dev.lathe.object.Expression;
import dev.lathe.object.Symbol;
import dev.lathe.object.TextFragment;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GlobalSymbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Declares a module's variables. Each is an array of bytes, or of 64-bit words if it holds addresses. */
final class NvptxVariables {
    private final DataLayout layout;
    private final GlobalSymbols symbols;

    NvptxVariables(DataLayout layout, GlobalSymbols symbols) {
        this.layout = layout;
        this.symbols = symbols;
    }

    TextFragment declare(GlobalVariable variable) {
        IrType type = variable.valueType();
        long size = type instanceof OpaqueType ? 0 : layout.allocationSize(type);
        long natural = type instanceof OpaqueType ? 1 : layout.alignment(type);
        long alignment = Math.max(variable.placement().alignment(), natural);
        String stateSpace = stateSpaceOf(variable);
        ConstantImage image = NvptxNames.isExternal(variable) ? null : imageOf(variable);
        boolean inWords = image != null && fitsWords(image, size);
        StringBuilder text = new StringBuilder(NvptxNames.linkageOf(variable)).append(stateSpace);
        text.append(" .align ").append(inWords ? Math.max(alignment, Long.BYTES) : alignment);
        text.append(inWords ? " .u64 " : " .u8 ")
                .append(NvptxNames.of(symbols.of(variable).name()))
                .append('[');
        if (size > 0 || !NvptxNames.isExternal(variable)) {
            text.append(inWords ? size / Long.BYTES : Math.max(size, 1));
        }
        text.append(']');
        List<Symbol> references = new ArrayList<>();
        if (image != null && image.length() > 0) {
            text.append(" = ").append(elementsOf(image, inWords ? Long.BYTES : 1, references));
        }
        return new TextFragment(text.append(";\n").toString(), references);
    }

    private static String stateSpaceOf(GlobalVariable variable) {
        int space = variable.type().addressSpace();
        if (variable.placement().threadLocality() != Global.ThreadLocality.NONE) {
            throw unsupported(variable, "is thread-local, and a GPU has no thread-local storage");
        }
        return switch (space) {
            case AddressSpace.GENERIC, AddressSpace.GLOBAL -> ".global";
            case AddressSpace.SHARED -> ".shared";
            case AddressSpace.CONSTANT -> ".const";
            default -> throw unsupported(variable, "cannot lie in the address space " + space);
        };
    }

    private @Nullable ConstantImage imageOf(GlobalVariable variable) {
        Constant value = Objects.requireNonNull(variable.initializer());
        if (value instanceof Constant.Undefined) {
            return null;
        } else if (variable.type().addressSpace() == AddressSpace.SHARED) {
            throw unsupported(variable, "lies in shared memory, which has no first value: it must be 'undef'");
        }
        return ConstantImage.of(value, layout, symbols);
    }

    private static UnsupportedInputException unsupported(GlobalVariable variable, String reason) {
        return new UnsupportedInputException(variable.position(), "the variable '" + variable.name() + "' " + reason);
    }

    private static boolean fitsWords(ConstantImage image, long size) {
        boolean fits = !image.addresses().isEmpty() && size % Long.BYTES == 0;
        for (ConstantImage.Address address : image.addresses()) {
            fits &= address.offset() % Long.BYTES == 0 && address.size() == Long.BYTES;
        }
        return fits;
    }

    /** The zeros at the end are left out. Among bytes, an address is written as masks that pick each of its own. */
    private static String elementsOf(ConstantImage image, int elementSize, List<Symbol> references) {
        String[] elements = new String[Math.ceilDiv(image.length(), elementSize)];
        Arrays.setAll(elements, index -> Long.toUnsignedString(image.number(index * elementSize, elementSize)));
        for (ConstantImage.Address address : image.addresses()) {
            String spelling = spell(address, references);
            if (elementSize == Long.BYTES) {
                elements[address.offset() / Long.BYTES] = spelling;
                continue;
            }
            for (int part = 0; part < address.size(); part++) {
                elements[address.offset() + part] = "0xFF" + "00".repeat(part) + "(" + spelling + ")";
            }
        }
        return "{" + String.join(", ", elements) + "}";
    }

    private static String spell(ConstantImage.Address address, List<Symbol> references) {
        Expression value = address.value();
        Symbol symbol = value.symbol();
        int space = address.target() == null
                ? AddressSpace.GENERIC
                : address.target().type().addressSpace();
        if (symbol == null || value.base() != null || address.target() == null || space == AddressSpace.SHARED) {
            throw new UnsupportedInputException(null, "PTX cannot express this initializer");
        }
        references.add(symbol);
        String name = NvptxNames.of(symbol.name());
        boolean isGeneric =
                address.addressSpace() == AddressSpace.GENERIC && address.target() instanceof GlobalVariable;
        return (isGeneric ? "generic(" + name + ")" : name) + (value.addend() == 0 ? "" : "+" + value.addend());
    }
}
