package dev.lathe.targets.riscv;

import dev.lathe.emit.assembler.Assembler;
import dev.lathe.emit.assembler.InstructionAliases;
import dev.lathe.emit.assembler.RowParser;
import dev.lathe.emit.assembler.TemplateMatcher;
import dev.lathe.mir.Opcode;
import dev.lathe.object.ObjectOutput;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Assembles RISC-V instructions: the rows of the table, and what stands for them or refers to a symbol. */
final class RiscvInstructionParser extends RowParser {
    static final String COMMENT = "#";

    private static final TemplateMatcher ROWS = new TemplateMatcher(RiscvOpcodes.TABLE, RiscvTemplates.ALL);

    /** A compressed instruction is read as its long form, which compresses to it again. */
    private static final InstructionAliases ALIASES =
            new InstructionAliases("""
            nop/0 = addi zero, zero, 0 | pause/0 = .4byte 0x0100000f | fence/0 = fence iorw, iorw
            not/2 = xori \\0, \\1, -1 | neg/2 = sub \\0, zero, \\1 | negw/2 = subw \\0, zero, \\1
            zext.b/2 = andi \\0, \\1, 255 | zext.w/2 = add.uw \\0, \\1, zero
            seqz/2 = sltiu \\0, \\1, 1 | snez/2 = sltu \\0, zero, \\1 | sltz/2 = slt \\0, \\1, zero
            sgtz/2 = slt \\0, zero, \\1 | sgt/3 = slt \\0, \\2, \\1 | sgtu/3 = sltu \\0, \\2, \\1
            beqz/2 = beq \\0, zero, \\1 | bnez/2 = bne \\0, zero, \\1 | blez/2 = bge zero, \\0, \\1
            bgez/2 = bge \\0, zero, \\1 | bltz/2 = blt \\0, zero, \\1 | bgtz/2 = blt zero, \\0, \\1
            bgt/3 = blt \\1, \\0, \\2 | ble/3 = bge \\1, \\0, \\2 | bgtu/3 = bltu \\1, \\0, \\2
            bleu/3 = bgeu \\1, \\0, \\2 | jal/1 = jal ra, \\0 | jalr/3 = jalr \\0, \\2(\\1)
            fmv.s/2 = fsgnj.s \\0, \\1, \\1 | fneg.s/2 = fsgnjn.s \\0, \\1, \\1 | fabs.s/2 = fsgnjx.s \\0, \\1, \\1
            fmv.d/2 = fsgnj.d \\0, \\1, \\1 | fneg.d/2 = fsgnjn.d \\0, \\1, \\1 | fabs.d/2 = fsgnjx.d \\0, \\1, \\1
            fgt.s/3 = flt.s \\0, \\2, \\1 | fge.s/3 = fle.s \\0, \\2, \\1 | fmv.x.s/2 = fmv.x.w \\0, \\1
            fgt.d/3 = flt.d \\0, \\2, \\1 | fge.d/3 = fle.d \\0, \\2, \\1 | fmv.s.x/2 = fmv.w.x \\0, \\1
            csrr/2 = csrrs \\0, \\1, zero | csrw/2 = csrrw zero, \\0, \\1 | csrwi/2 = csrrwi zero, \\0, \\1
            csrs/2 = csrrs zero, \\0, \\1 | csrsi/2 = csrrsi zero, \\0, \\1
            csrc/2 = csrrc zero, \\0, \\1 | csrci/2 = csrrci zero, \\0, \\1
            rdinstret/1 = csrr \\0, instret | frcsr/1 = csrr \\0, fcsr
            fscsr/1 = csrw fcsr, \\0 | fscsr/2 = csrrw \\0, fcsr, \\1
            fsrm/2 = csrrw \\0, frm, \\1 | fsrmi/1 = csrwi frm, \\0 | fsrmi/2 = csrrwi \\0, frm, \\1
            fsflags/2 = csrrw \\0, fflags, \\1 | fsflagsi/1 = csrwi fflags, \\0 | fsflagsi/2 = csrrwi \\0, fflags, \\1
            c.addi16sp/2 = c.addi \\0, \\1 | c.addi4spn/3 = addi \\0, \\1, \\2
            """ + inPlace("add addi addiw addw and andi or slli srai srli sub subw xor"));

    /** Without their {@code c.}, and any {@code sp} at their end, these are instructions with the same operands. */
    private static final Pattern COMPRESSED =
            Pattern.compile("c\\.(nop|mv|li|lui|j|jr|jalr|beqz|bnez|ebreak|unimp)|c\\.(f?[ls][wd])(?:sp)?");

    private final Deque<Boolean> pushedOptions = new ArrayDeque<>();
    private boolean compresses = true;

    RiscvInstructionParser(Assembler assembler) {
        super(assembler, RiscvRegisters.FILE, RiscvOperandParser::registerNamed);
    }

    private static String inPlace(String mnemonics) {
        StringJoiner entries = new StringJoiner("\n");
        for (String mnemonic : mnemonics.split(" ", -1)) {
            entries.add("c." + mnemonic + "/2 = " + mnemonic + " \\0, \\0, \\1");
        }
        return entries.toString();
    }

    @Override
    public boolean directive(String name) {
        switch (name) {
            case ".option" -> option();
            case ".insn" -> rawInstruction();
            default -> {
                return super.directive(name);
            }
        }
        return true;
    }

    /** Nothing is ever relaxed, every address is position-independent, and all known extensions are always on. */
    private void option() {
        int start = scanner().mark();
        String option = scanner().word();
        switch (option) {
            case "rvc", "norvc" -> compresses = option.equals("rvc");
            case "push" -> pushedOptions.push(compresses);
            case "pop" -> compresses = pushedOptions.isEmpty() || pushedOptions.pop();
            case "arch" ->
                compresses &= !List.of(scanner().rawUntil("").split("[, ]", -1)).contains("-c");
            case "relax", "norelax", "pic", "nopic" -> {}
            default -> throw scanner().errorAt(start, "unknown option '" + option + "'");
        }
    }

    /** Reads {@code .insn r} or {@code .insn i}, or a number that is a whole instruction, after its length or not. */
    private void rawInstruction() {
        RiscvOperandParser operands = new RiscvOperandParser(assembler);
        boolean hasThreeRegisters = scanner().acceptWord("r");
        if (!hasThreeRegisters && !scanner().acceptWord("i")) {
            long word = assembler.expressions().constant();
            word = scanner().accept(',') ? assembler.expressions().constant() : word;
            assembler.output().integer(word, (word & 3) == 3 ? Integer.BYTES : Short.BYTES);
            return;
        }
        long word = field(7, 0) | field(3, 12) | (hasThreeRegisters ? field(7, 25) : 0);
        word |= (long) RiscvRegisters.encoding(operands.registerAndComma(null)) << 7;
        word |= (long) RiscvRegisters.encoding(operands.registerAndComma(null)) << 15;
        long last = hasThreeRegisters
                ? RiscvRegisters.encoding(operands.requireRegister(null))
                : assembler.expressions().constant(-2048, 2047);
        assembler.output().integer(word | last << 20, Integer.BYTES);
    }

    private long field(int bits, int position) {
        long value = assembler.expressions().constant(0, Bits.mask(bits));
        scanner().expect(',');
        return value << position;
    }

    @Override
    public void instruction(String written, int start) {
        Matcher compressed = COMPRESSED.matcher(written);
        String mnemonic =
                compressed.matches() ? Objects.requireNonNullElse(compressed.group(1), compressed.group(2)) : written;
        RiscvOperandParser operands = new RiscvOperandParser(assembler);
        if (!ALIASES.expand(assembler, mnemonic, start) && !readSequence(mnemonic, operands)) {
            Opcode opcode = ROWS.match(scanner(), mnemonic, start, operands);
            operands.write(opcode, compresses);
        }
    }

    /** Reads what is no single row: a constant, an address, a call or a branch. */
    private boolean readSequence(String mnemonic, RiscvOperandParser operands) {
        ObjectOutput output = assembler.output();
        switch (mnemonic) {
            case "li" -> {
                int register = operands.registerAndComma(RiscvRegisters.GPR);
                RiscvConstants.write(
                        register,
                        assembler.expressions().constant(),
                        (opcode, values) -> RiscvCode.add(output, RiscvCode.encode(opcode, values), compresses));
            }
            case "lla" -> address(operands, SymbolModifier.NONE);
            case "la", "lga" -> address(operands, SymbolModifier.GOT);
            case "la.tls.ie" -> address(operands, SymbolModifier.TLS_GOT_OFFSET);
            case "la.tls.gd" -> address(operands, SymbolModifier.TLS_GENERAL_DYNAMIC);
            case "call", "tail" ->
                RiscvReferences.call(operands.symbolic(SymbolModifier.NONE), mnemonic.equals("tail"), output);
            case "jal" -> {
                int link = operands.registerAndComma(RiscvRegisters.GPR);
                RiscvReferences.jump(link, operands.symbolic(SymbolModifier.NONE), output);
            }
            default -> {
                return readBranch(RiscvBranch.MNEMONICS.indexOf(mnemonic), operands);
            }
        }
        return true;
    }

    private void address(RiscvOperandParser operands, SymbolModifier modifier) {
        int register = operands.registerAndComma(RiscvRegisters.GPR);
        RiscvReferences.address(register, operands.symbolic(modifier), assembler.output());
    }

    private boolean readBranch(int condition, RiscvOperandParser operands) {
        if (condition < 0) {
            return false;
        }
        boolean isJump = condition == RiscvBranch.ALWAYS;
        int left = isJump ? RiscvRegisters.ZERO : operands.registerAndComma(RiscvRegisters.GPR);
        int right = isJump ? RiscvRegisters.ZERO : operands.registerAndComma(RiscvRegisters.GPR);
        new RiscvBranch(condition, left, right, compresses)
                .to(operands.symbolic(SymbolModifier.NONE), assembler.output());
        return true;
    }
}
