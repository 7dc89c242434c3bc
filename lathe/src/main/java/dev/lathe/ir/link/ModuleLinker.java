package dev.lathe.ir.link;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.verify.ModuleVerifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Links modules. */
public final class ModuleLinker {
    private static final List<IrType> BASIC_TYPES = List.of(
            PointerType.DEFAULT, IntegerType.I16, IntegerType.I32, IntegerType.I64, FloatType.FLOAT, FloatType.DOUBLE);

    private ModuleLinker() {}

    /** An input, with the name of its file for diagnostics. */
    public record Input(String fileName, IrModule module) {
        InvalidInputException clash(String reason) {
            return new InvalidInputException(Position.of(fileName), reason);
        }
    }

    /** Takes the inputs apart: they must not be used afterwards. There is at least one. */
    public static IrModule link(List<Input> inputs) {
        String triple = commonTriple(inputs);
        DataLayout layout = commonLayout(inputs);
        SymbolResolution resolution = new SymbolResolution(inputs, layout);
        Redirection redirection = new Redirection(resolution.replacements());
        List<Global> globals = resolution.survivors();
        globals.forEach(redirection::applyTo);
        StringBuilder assembly = new StringBuilder();
        for (Input input : inputs) {
            String text = input.module().assembly();
            assembly.append(text).append(text.isEmpty() || text.endsWith("\n") ? "" : "\n");
        }
        IrModule linked = new IrModule(
                inputs.getFirst().module().sourceFileName(),
                triple,
                layout,
                globals,
                assembly.toString(),
                mergeMetadata(inputs));
        ModuleVerifier.verify(linked);
        return linked;
    }

    /** Triples may differ in their spelling, but not in the machine. */
    private static String commonTriple(List<Input> inputs) {
        String common = "";
        for (Input input : inputs) {
            String triple = input.module().triple();
            if (common.isEmpty()) {
                common = triple;
            } else if (!triple.isEmpty() && !triple.split("-", -1)[0].equals(common.split("-", -1)[0])) {
                throw input.clash("this module is for '" + triple + "', but an earlier one is for '" + common + "'");
            }
        }
        return common;
    }

    /**
     * Layouts may differ in the alignment of {@code i128}, which LLVM 18 raised. The stricter one serves both, since
     * front ends padded their structures by hand until then.
     */
    private static DataLayout commonLayout(List<Input> inputs) {
        IrType wide = IntegerType.of(128);
        DataLayout common = inputs.getFirst().module().dataLayout();
        for (Input input : inputs) {
            DataLayout layout = input.module().dataLayout();
            for (IrType type : BASIC_TYPES) {
                if (layout.storeSize(type) != common.storeSize(type)
                        || layout.alignment(type) != common.alignment(type)) {
                    throw input.clash("this module lays out '" + type + "' otherwise than an earlier one");
                }
            }
            common = layout.alignment(wide) > common.alignment(wide) ? layout : common;
        }
        return common;
    }

    private static Map<String, List<Metadata.Node>> mergeMetadata(List<Input> inputs) {
        Map<String, List<Metadata.Node>> merged = new LinkedHashMap<>();
        for (Input input : inputs) {
            input.module()
                    .namedMetadata()
                    .forEach((name, nodes) ->
                            merged.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(nodes));
        }
        merged.computeIfPresent(FlagMerger.NAME, (_, _) -> FlagMerger.merge(inputs));
        return merged;
    }
}
