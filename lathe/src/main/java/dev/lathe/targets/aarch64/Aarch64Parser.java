package dev.lathe.targets.aarch64;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.RowParser;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Operand;
import java.util.Locale;

/** AArch64's part of the assembler. */
final class Aarch64Parser extends RowParser {
    private static final TemplateMatcher MATCHER = new TemplateMatcher(Aarch64Opcodes.TABLE, Aarch64Templates.ALL);

    Aarch64Parser(Assembler assembler) {
        super(assembler, Aarch64Registers.FILE, Aarch64Parser::registerNamed);
    }

    @Override
    public void instruction(String mnemonic, int start) {
        Aarch64OperandReader reader = new Aarch64OperandReader(assembler);
        MATCHER.match(scanner(), mnemonic, start, reader);
        reader.write(start);
    }

    /** The register that a name means, whatever size or arrangement it gives; or none. */
    static int registerNamed(String spelling) {
        String name = canonical(spelling);
        if (name.equals("sp") || name.equals("wsp")) {
            return Aarch64Registers.SP;
        } else if (name.equals("xzr") || name.equals("wzr")) {
            return Aarch64Registers.ZR;
        } else if (name.matches("[wx]([12]?\\d|30)")) {
            return Aarch64Registers.X0 + Integer.parseInt(name.substring(1));
        } else if (name.matches("[bhsdqv]([12]?\\d|3[01])(\\.\\w+)?")) {
            return Aarch64Registers.V0 + Integer.parseInt(name.substring(1).split("\\.", -1)[0]);
        }
        return Operand.NO_REGISTER;
    }

    static String canonical(String spelling) {
        String name = spelling.toLowerCase(Locale.ROOT);
        return switch (name) {
            case "fp" -> "x29";
            case "lr" -> "x30";
            default -> name;
        };
    }
}
