package dev.lathe.ir.text;

import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrBlock;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Signature;
import dev.lathe.support.FixedList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints a module as LLVM 22 text. Values, blocks and metadata nodes are numbered afresh. */
public final class IrPrinter {
    private final StringBuilder out = new StringBuilder();
    private final IrValuePrinter values = new IrValuePrinter(out);
    private final IrInstructionPrinter instructions = new IrInstructionPrinter(out, values);
    private final Map<String, Global.Comdat> comdats = new LinkedHashMap<>();

    private IrPrinter() {}

    /** The text is all ASCII. */
    public static String print(IrModule module) {
        return new IrPrinter().printModule(module);
    }

    /** One function, without the types and metadata that it refers to. */
    public static String print(IrFunction function) {
        IrPrinter printer = new IrPrinter();
        printer.printFunction(function);
        return printer.out.toString().strip();
    }

    private String printModule(IrModule module) {
        for (Global global : module.globals()) {
            switch (global) {
                case IrFunction function -> printFunction(function);
                case GlobalVariable variable -> printVariable(variable);
                case GlobalAlias alias -> printAlias(alias);
            }
        }
        module.namedMetadata().forEach(this::printNamedMetadata);
        values.printNodeDefinitions();
        // LLVM wants types and comdats before their uses, and only now is it known which there are.
        String rest = out.toString();
        out.setLength(0);
        printProperties(module);
        values.printTypeDefinitions();
        for (Global.Comdat comdat : comdats.values()) {
            out.append('$').append(IrSpelling.name(comdat.name()));
            out.append(" = comdat ").append(comdat.selection()).append('\n');
        }
        return out.append('\n').append(rest).toString();
    }

    private void printProperties(IrModule module) {
        printString("source_filename = ", module.sourceFileName());
        printString("target datalayout = ", module.dataLayout().text());
        printString("target triple = ", module.triple());
        String assembly = module.assembly();
        printString("module asm ", assembly.endsWith("\n") ? assembly.substring(0, assembly.length() - 1) : assembly);
    }

    private void printString(String prefix, String text) {
        if (!text.isEmpty()) {
            out.append(prefix).append(IrSpelling.quoted(text)).append('\n');
        }
    }

    private void printNamedMetadata(String name, List<Metadata.Node> nodes) {
        values.printMetadataName(name);
        out.append(" = !{");
        values.printEach(nodes, values::printValue);
        out.append("}\n");
    }

    private void printLinkage(Global global) {
        Global.Placement placement = global.placement();
        if (placement.linkage() != Linkage.EXTERNAL || (global instanceof GlobalVariable && global.isDeclaration())) {
            out.append(IrSpelling.keyword(placement.linkage())).append(' ');
        }
        out.append(placement.dsoLocal() && !placement.linkage().isLocal() ? "dso_local " : "");
        if (placement.visibility() != Global.Visibility.DEFAULT) {
            out.append(IrSpelling.keyword(placement.visibility())).append(' ');
        }
        out.append(
                switch (placement.threadLocality()) {
                    case NONE -> "";
                    case GENERAL_DYNAMIC -> "thread_local ";
                    case LOCAL_DYNAMIC -> "thread_local(localdynamic) ";
                    case INITIAL_EXEC -> "thread_local(initialexec) ";
                    case LOCAL_EXEC -> "thread_local(localexec) ";
                });
    }

    private static String unnamedAddress(Global global) {
        return switch (global.placement().unnamedAddress()) {
            case NONE -> "";
            case LOCAL -> "local_unnamed_addr ";
            case GLOBAL -> "unnamed_addr ";
        };
    }

    private static String addressSpace(Global global) {
        int space = global.type().addressSpace();
        return space == 0 ? "" : "addrspace(" + space + ") ";
    }

    private void printStartOfDefinition(Global global) {
        values.printValue(global);
        out.append(" = ");
        printLinkage(global);
        out.append(unnamedAddress(global));
    }

    private void printVariable(GlobalVariable variable) {
        printStartOfDefinition(variable);
        out.append(addressSpace(variable)).append(variable.isConstant() ? "constant " : "global ");
        Constant initializer = variable.initializer();
        if (initializer == null) {
            values.printType(variable.valueType());
        } else {
            values.printTyped(initializer);
        }
        printPlacement(variable.placement(), ", ");
        values.printAttachments(variable.metadata(), ", ");
        values.printAttributes(variable.attributes());
        out.append('\n');
    }

    private void printAlias(GlobalAlias alias) {
        printStartOfDefinition(alias);
        out.append(alias.isIndirectFunction() ? "ifunc " : "alias ");
        values.printType(alias.valueType());
        out.append(", ");
        if (alias.target() instanceof Constant.Expression) {
            values.printValue(alias.target());
        } else {
            values.printTyped(alias.target());
        }
        out.append('\n');
    }

    private void printPlacement(Global.Placement placement, String separator) {
        if (placement.section() != null) {
            out.append(separator).append("section ").append(IrSpelling.quoted(placement.section()));
        }
        Global.Comdat comdat = placement.comdat();
        if (comdat != null) {
            comdats.put(comdat.name(), comdat);
            out.append(separator)
                    .append("comdat($")
                    .append(IrSpelling.name(comdat.name()))
                    .append(')');
        }
        if (placement.alignment() != 0) {
            out.append(separator).append("align ").append(placement.alignment());
        }
    }

    private void printFunction(IrFunction function) {
        out.append(function.isDeclaration() ? "declare" : "\ndefine");
        if (function.isDeclaration()) {
            values.printAttachments(function.metadata(), " ");
        }
        out.append(' ');
        printLinkage(function);
        printSignature(function);
        printPlacement(function.placement(), " ");
        if (function.collector() != null) {
            out.append(" gc ").append(IrSpelling.quoted(function.collector()));
        }
        if (function.personality() != null) {
            out.append(" personality ");
            values.printTyped(function.personality());
        }
        if (!function.isDeclaration()) {
            // Bitcode keeps a definition's attachments with its body.
            Body body = function.body();
            values.printAttachments(function.metadata(), " ");
            printBody(body);
        }
        out.append('\n');
    }

    private void printSignature(IrFunction function) {
        Signature signature = function.signature();
        values.printConventionAndResultAttributes(signature);
        values.printType(signature.type().result());
        out.append(' ');
        values.printValue(function);
        out.append('(');
        FixedList<IrType> parameters = signature.type().parameters();
        for (int index = 0; index < parameters.size(); index++) {
            out.append(index == 0 ? "" : ", ");
            values.printType(parameters.get(index));
            values.printAttributes(signature.parameterAttributes().get(index));
            out.append(function.isDeclaration() ? "" : " %v" + index);
        }
        if (signature.type().variadic()) {
            out.append(parameters.isEmpty() ? "..." : ", ...");
        }
        out.append((") " + unnamedAddress(function) + addressSpace(function)).stripTrailing());
        values.printAttributes(signature.attributes());
    }

    private void printBody(Body body) {
        out.append(" {\n");
        for (IrBlock block : body.blocks()) {
            out.append('b').append(block.id()).append(":\n");
            for (IrInstruction instruction : block.instructions()) {
                instructions.print(instruction);
            }
        }
        out.append("}\n");
    }
}
