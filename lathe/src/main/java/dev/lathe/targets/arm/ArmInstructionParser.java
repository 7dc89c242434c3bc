package dev.lathe.targets.arm;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.RowParser;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Opcode;
import dev.lathe.mir.Operand;
import dev.lathe.object.Expression;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;
import dev.lathe.target.FlagCondition;
import java.util.List;
import java.util.Map;

/** ARM's part of the assembler: A32 instructions in the unified syntax. */
final class ArmInstructionParser extends RowParser {
    static final String COMMENT = "@";

    private static final TemplateMatcher MATCHER = new TemplateMatcher(ArmOpcodes.TABLE, ArmTemplates.ALL);
    private static final String ADDRESS_OF = "adr";
    private static final int SUFFIX_LENGTH = 2;

    private static final Map<String, String> SYNONYMS = Map.of(
            "ldm", "ldmia", "ldmfd", "ldmia", "stm", "stmia", "stmea", "stmia", "stmfd", "stmdb", "ldmea", "ldmdb",
            "vldm", "vldmia", "vstm", "vstmia");

    ArmInstructionParser(Assembler assembler) {
        super(assembler, ArmRegisters.FILE, ArmOperandParser::registerNamed);
    }

    @Override
    public void instruction(String written, int start) {
        int end = (written + ".").indexOf('.');
        int condition = end > SUFFIX_LENGTH ? FlagCondition.named(written.substring(end - SUFFIX_LENGTH, end)) : -1;
        String mnemonic = SYNONYMS.getOrDefault(written, written);
        if (MATCHER.knows(mnemonic) || condition < 0) {
            condition = FlagCondition.ALWAYS;
        } else {
            String bare = written.substring(0, end - SUFFIX_LENGTH) + written.substring(end);
            mnemonic = SYNONYMS.getOrDefault(bare, bare);
        }
        ArmCode code = new ArmCode(assembler.output(), condition);
        if (!readWithSymbol(mnemonic, code)) {
            readRow(mnemonic, start, code);
        }
    }

    private void readRow(String mnemonic, int start, ArmCode code) {
        ArmOperandParser operands = new ArmOperandParser(assembler);
        MATCHER.match(scanner(), mnemonic, start, operands);
        if (code.condition() != FlagCondition.ALWAYS && !ArmCode.takesCondition(operands.row())) {
            throw scanner().errorAt(start, "'" + mnemonic + "' takes no condition");
        }
        code.write(operands.row(), operands.values());
    }

    /** Reads the forms that name a symbol, or leaves the scanner where it was. */
    private boolean readWithSymbol(String mnemonic, ArmCode code) {

        int first = scanner().mark();
        switch (mnemonic) {
            case "b", "bl" -> {
                ArmReferences.branch(
                        mnemonic.equals("bl"), assembler.expressions().expression(), code);
                return true;
            }
            case "movw", "movt", "ldr", "vldr", ADDRESS_OF -> {
                int register = ArmOperandParser.registerNamed(scanner().word());
                boolean fits = mnemonic.equals("vldr")
                        ? ArmRegisters.SPR.contains(register) || ArmRegisters.DPR.contains(register)
                        : ArmRegisters.GPR.contains(register);
                if (fits && scanner().accept(',') && readSource(mnemonic, register, code)) {
                    return true;
                }
            }
            default -> {}
        }
        scanner().reset(first);
        return false;
    }

    private boolean readSource(String mnemonic, int register, ArmCode code) {

        if (mnemonic.startsWith("mov")) {
            scanner().accept('#');
            boolean isUpper = mnemonic.equals("movt");
            if (!scanner().accept(':')
                    || !scanner().acceptWord(isUpper ? "upper16" : "lower16")
                    || !scanner().accept(':')) {
                return false;
            }
            half(isUpper, register, assembler.expressions().expression(), code);
        } else if (mnemonic.equals("ldr") && scanner().accept('=')) {
            loadValue(register, assembler.expressions().expression(), code);
        } else if (scanner().peek() == '[') {
            return false;
        } else {
            Opcode ofFloat = ArmRegisters.SPR.contains(register) ? ArmOpcodes.VLDRS : ArmOpcodes.VLDRD;
            Opcode row =
                    mnemonic.equals(ADDRESS_OF) ? ArmOpcodes.ADD : mnemonic.equals("ldr") ? ArmOpcodes.LDR : ofFloat;
            ArmNearLabel.write(row, register, label(), code);
        }
        return true;
    }

    private static void half(boolean isUpper, int register, Expression value, ArmCode code) {
        if (!value.isConstant()) {
            ArmReferences.half(isUpper, register, value, code);
        } else if (isUpper) {
            code.write(ArmOpcodes.MOVT, register, register, value.addend() >> Short.SIZE);
        } else {
            code.write(ArmOpcodes.MOVW, register, value.addend());
        }
    }

    /** An address gets an island of its own, so no statement ever waits for {@code .ltorg}. */
    private static void loadValue(int register, Expression value, ArmCode code) {
        if (value.isConstant()) {
            code.loadConstant(register, (int) value.addend());
            return;
        }
        Output output = code.output();
        Symbol after = output.newLabel();
        code.write(ArmOpcodes.LDR, register, ArmRegisters.PC, 0, Operand.NO_REGISTER);
        ArmBranch.to(after, ArmCode.of(output));
        ArmIslands.markData(true, output);
        output.value(value, ArmCode.WORD);
        ArmIslands.markData(false, output);
        output.define(after);
    }

    private Symbol label() {
        int start = scanner().mark();
        Expression value = assembler.expressions().expression();
        if (value.symbol() == null || value.base() != null || value.addend() != 0) {
            throw scanner().errorAt(start, "expected a label");
        }
        return value.symbol();
    }

    /** A literal never waits for {@code .ltorg}, so that has nothing to do. */
    @Override
    public boolean directive(String name) {
        if (name.startsWith(".thumb") || (name.equals(".code") && !scanner().acceptWord("32"))) {
            throw scanner().error("Thumb code cannot be assembled");
        } else if (name.equals(".syntax")) {
            scanner().word();
        }
        return List.of(".arm", ".code", ".syntax", ".ltorg", ".pool").contains(name) || super.directive(name);
    }
}
