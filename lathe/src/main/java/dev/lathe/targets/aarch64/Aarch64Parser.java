package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64Opcodes.TABLE;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.MachineParser;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Operand;
import dev.lathe.object.Expression;
import java.util.Locale;

/** AArch64's part of the assembler. */
final class Aarch64Parser implements MachineParser {
    private static final TemplateMatcher MATCHER = new TemplateMatcher(TABLE, Aarch64Templates.ALL);

    private final Assembler assembler;

    Aarch64Parser(Assembler assembler) {
        this.assembler = assembler;
    }

    @Override
    public void instruction(String mnemonic, int start) {
        Aarch64OperandReader reader = new Aarch64OperandReader(assembler);
        MATCHER.match(assembler.scanner(), mnemonic, start, reader);
        reader.write(start);
    }

    /** Every instruction that the table has is accepted, so the choice of a processor is read and has no effect. */
    @Override
    public boolean directive(String name) {
        switch (name) {
            case ".inst", ".word" -> values(Integer.BYTES);
            case ".xword", ".dword" -> values(Long.BYTES);
            case ".hword" -> values(Short.BYTES);
            case ".align" ->
                assembler
                        .output()
                        .align(1L << Math.clamp(assembler.expressions().constant(), 0, Short.SIZE));
            case ".arch", ".arch_extension", ".cpu" -> {
                do {
                    assembler.scanner().word();
                } while (assembler.scanner().accept('-') || assembler.scanner().accept('+'));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void values(int size) {
        do {
            Expression value = assembler.expressions().expression();
            if (value.isConstant()) {
                assembler.output().integer(value.addend(), size);
            } else {
                assembler.output().value(value, size);
            }
        } while (assembler.scanner().accept(','));
    }

    @Override
    public int dwarfRegister() {
        int start = assembler.scanner().mark();
        int register = registerNamed(assembler.scanner().word());
        if (register == Operand.NO_REGISTER || register == Aarch64Registers.ZR) {
            throw assembler.scanner().errorAt(start, "expected a register");
        }
        return Aarch64Registers.FILE.register(register).dwarfNumber();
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
