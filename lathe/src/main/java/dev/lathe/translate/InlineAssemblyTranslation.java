package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Detail;
import dev.lathe.ir.InlineAssembly;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrOpcode;
import dev.lathe.ir.IrType;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Signature;
import dev.lathe.mir.AssemblyText;
import dev.lathe.mir.AssemblyText.Form;
import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterClass;
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.target.AssemblyConstraints;
import dev.lathe.target.AssemblyConstraints.Registers;
import dev.lathe.translate.AssemblyConstraint.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns one call of inline assembly into {@link Operation#INLINE_ASSEMBLY}.
 *
 * <p>Of the places that a constraint allows it picks an immediate, then a register, then memory; but memory first for a
 * value that is already there, or when the statement would run out of registers.
 *
 * <pre>
 * call i32 asm "add $2, $0", "=r,0,ri,~{rcx}"(i32 %x, i32 5)
 *     =&gt;   inline_assembly def %r tied, early def %dead fixed rcx, %x tied, 5
 * </pre>
 */
final class InlineAssemblyTranslation {
    private static final String MEMORY_CODES = "moV<>gX";
    /** The stack pointer, the frame pointer and a base pointer may all be unavailable. */
    private static final int RESERVED_REGISTERS = 3;

    private static final int CONSTRAINT_LIMIT = 256;

    /** One constraint that is no clobber, with what the call gives for it and the place that it gets. */
    private static final class Item {
        final AssemblyConstraint constraint;
        final MachineType type;
        /** An input, the address of an indirect value, or none. */
        final int given;

        Form form = Form.REGISTER;
        String code = "";

        @Nullable
        Registers registers;

        /** The input that shares the place of this output. */
        @Nullable
        Item partner;

        int address;
        int firstOperand;
        long[] operands = {};

        Item(AssemblyConstraint constraint, MachineType type, int given) {
            this.constraint = constraint;
            this.type = type;
            this.given = given;
        }

        boolean isOutput() {
            return constraint.role() == Role.OUTPUT;
        }
    }

    private final Builder builder;
    private final RegisterTable table;
    private final AssemblyConstraints machine;
    private final Types types;
    private final DataLayout layout;
    private final IrInstruction call;
    private final InlineAssembly assembly;
    private final List<Item> items = new ArrayList<>();
    private final List<Registers> clobbers = new ArrayList<>();
    private final List<String> otherClobbers = new ArrayList<>();
    private final List<Long> operands = new ArrayList<>();
    private @Nullable Item exit;

    InlineAssemblyTranslation(
            Translation translation, AssemblyConstraints machine, IrInstruction call, InlineAssembly assembly) {
        this.builder = translation.builder;
        this.table = translation.registers;
        this.types = translation.types;
        this.layout = translation.layout;
        this.machine = machine;
        this.call = call;
        this.assembly = assembly;
    }

    /** Makes the instruction, from a register for each of the call's arguments and the labels of a {@code callbr}. */
    Instruction emit(int[] arguments, List<Symbol> labels) {
        readConstraints(arguments, labels);
        for (Item item : items) {
            if (item.constraint.role() != Role.LABEL) {
                choose(item);
                makeOperands(item);
            }
        }
        if (!labels.isEmpty() && items.stream().anyMatch(Item::isOutput)) {
            addExit();
        }
        orderOperands();
        Instruction instruction = builder.emit(
                Operation.INLINE_ASSEMBLY,
                operands.stream().mapToLong(Long::longValue).toArray());
        List<AssemblyText.Argument> described = items.stream()
                .map(item -> new AssemblyText.Argument(
                        item.form,
                        item.code,
                        item.firstOperand,
                        item.type.bits(),
                        item.isOutput(),
                        item.constraint.tiedTo() >= 0))
                .toList();
        instruction.setAttachment(new AssemblyText(
                assembly.text(),
                assembly.intelSyntax(),
                described,
                List.copyOf(otherClobbers),
                assembly.alignsStack()));
        instruction.setFlags(isPure() ? 0 : InstructionFlags.PINNED);
        return instruction;
    }

    private void addExit() {
        AssemblyConstraint anyRegister = new AssemblyConstraint(Role.OUTPUT, false, false, List.of("r"), -1);
        exit = new Item(anyRegister, MachineType.I32, Operand.NO_REGISTER);
        choose(exit);
        makeOperands(exit);
        exit.code = AssemblyText.EXIT_CODE;
        items.add(exit);
    }

    /** The register of the argument {@link AssemblyText#EXIT_CODE}, if the statement has one. */
    int exitTaken() {
        return exit == null ? Operand.NO_REGISTER : outputValue(exit);
    }

    /** Stores the indirect outputs and gives the others. The builder must be where the text continues at its end. */
    int[] results() {
        IntList results = new IntList();
        for (Item item : items) {
            if (item.isOutput() && !item.constraint.indirect() && !item.code.equals(AssemblyText.EXIT_CODE)) {
                results.add(outputValue(item));
            } else if (item.isOutput() && item.constraint.indirect() && item.address != item.given) {
                builder.store(outputValue(item), item.given, accessThrough(item));
            }
        }
        return results.toArray();
    }

    private boolean isPure() {
        Attributes attributes = call.detail(Detail.Call.class).signature().attributes();
        return !assembly.sideEffects()
                && call.opcode() == IrOpcode.CALL
                && (attributes.value("memory").equals("none") || attributes.has("readnone"))
                && !otherClobbers.contains("{memory}")
                && items.stream().noneMatch(item -> item.form == Form.MEMORY);
    }

    private void readConstraints(int[] arguments, List<Symbol> labels) {
        if (assembly.constraints().chars().filter(next -> next == ',').count() >= CONSTRAINT_LIMIT) {
            throw new UnsupportedInputException(null, "assembly has more than " + CONSTRAINT_LIMIT + " constraints");
        }
        Iterator<Types.Field> results = types.fieldsOf(call.type()).iterator();
        Iterator<Symbol> targets = labels.iterator();
        int next = 0;
        for (AssemblyConstraint constraint : AssemblyConstraint.parseAll(assembly.constraints())) {
            if (constraint.role() == Role.CLOBBER) {
                addClobber(constraint.toString());
            } else if (constraint.role() == Role.LABEL) {
                require(targets.hasNext());
                items.add(label(constraint, targets.next()));
            } else if (constraint.role() == Role.OUTPUT && !constraint.indirect()) {
                require(results.hasNext());
                items.add(new Item(constraint, results.next().type(), Operand.NO_REGISTER));
            } else {
                require(next < arguments.length
                        && (!constraint.indirect()
                                || table.type(arguments[next]).isPointer()));
                MachineType type = constraint.indirect() ? elementType(next) : table.type(arguments[next]);
                items.add(new Item(constraint, type, arguments[next++]));
            }
            if (constraint.tiedTo() >= 0) {
                require(clobbers.isEmpty() && otherClobbers.isEmpty());
                items.get(constraint.tiedTo()).partner = items.getLast();
            }
        }
        require(next == arguments.length && !results.hasNext() && !targets.hasNext());
    }

    private static void require(boolean matches) {
        if (!matches) {
            throw new InvalidInputException(null, "the assembly's constraints do not match the call");
        }
    }

    private void addClobber(String code) {
        Registers clobbered = machine.clobbered(code);
        if (clobbered == null) {
            otherClobbers.add(code);
        } else if (clobbers.stream().noneMatch(other -> other.fixed().equals(clobbered.fixed()))) {
            clobbers.add(clobbered);
        }
    }

    private Item label(AssemblyConstraint constraint, Symbol target) {
        Item item = new Item(constraint, types.pointer(), Operand.NO_REGISTER);
        item.code = AssemblyText.LABEL_CODE;
        setImmediate(item, builder.function().symbol(target));
        return item;
    }

    /** What an indirect argument points to. An aggregate counts as an integer of its size, if a register could hold it. */
    private MachineType elementType(int argument) {
        Signature signature = call.detail(Detail.Call.class).signature();
        Attributes.Attribute stated =
                signature.parameterAttributes().get(argument).find("elementtype");
        IrType type = stated == null ? null : stated.type();
        if (type == null) {
            throw new InvalidInputException(null, "an indirect operand of assembly needs an elementtype");
        }
        return Types.isSingle(type)
                ? types.of(type)
                : MachineType.integer(Math.clamp(layout.allocationSize(type), 1, 128) * Byte.SIZE);
    }

    private void choose(Item item) {
        AssemblyConstraint constraint = item.constraint;
        if (constraint.tiedTo() >= 0) {
            Item output = items.get(constraint.tiedTo());
            item.form = output.form;
            item.code = output.code;
            item.registers = output.registers;
            return;
        }
        if (!item.isOutput() && !constraint.indirect() && chooseImmediate(item)) {
            return;
        }
        boolean allowsMemory = constraint.allows(MEMORY_CODES) || constraint.allows("p");
        boolean prefersMemory = allowsMemory && item.partner == null && constraint.indirect();
        for (String code : prefersMemory ? List.<String>of() : constraint.codes()) {
            Registers registers = machine.registers(code, item.type);
            if (registers != null && !(allowsMemory && item.partner == null && isCrowded(registers))) {
                item.code = code;
                item.registers = registers;
                return;
            }
            if (!allowsMemory && machine.passesThroughMemory(code, item.type)) {
                item.code = code;
                item.form = Form.MEMORY;
                return;
            }
        }
        if (!allowsMemory) {
            throw new UnsupportedInputException(
                    null,
                    "no place meets the assembly constraint '" + constraint + "' for a value of type " + item.type);
        }
        item.code = constraint.allows(MEMORY_CODES) ? "m" : "p";
        item.form = Form.MEMORY;
    }

    private boolean isCrowded(Registers wanted) {
        RegisterClass registers = wanted.registerClass();
        long taken = clobbers.stream()
                .filter(clobber -> registers.contains(clobber.fixed().getFirst()))
                .count();
        return taken + items.size() > registers.size() - RESERVED_REGISTERS;
    }

    private boolean chooseImmediate(Item item) {
        AssemblyConstraint constraint = item.constraint;
        if (!table.isLeaf(item.given) || item.type.isVector()) {
            return false;
        }
        Instruction leaf = table.definition(item.given);
        if (leaf.operation() == Operation.SYMBOL_ADDRESS) {
            // Position-independent code cannot have an address as an immediate, so any other place is better.
            boolean allowed = constraint.allows("X")
                    || constraint.codes().contains("^Ws")
                    || (constraint.allows("ise") && !constraint.allows("rqmg"));
            long offset = leaf.immediate(2);
            return allowed
                    && offset == (int) offset
                    && setImmediate(item, builder.function().symbol(leaf.symbol(1), SymbolModifier.NONE, (int) offset));
        }
        if (leaf.operation() != Operation.CONSTANT || (item.type.isFloat() && constraint.allows("rx"))) {
            return false;
        }
        long value = item.type == MachineType.I1 ? leaf.immediate(1) & 1 : leaf.immediate(1);
        for (String code : constraint.codes()) {
            OptionalLong written = machine.immediate(code, value, item.type.bits());
            if (written.isPresent()) {
                return setImmediate(item, builder.function().immediate(written.getAsLong()));
            }
        }
        boolean allowed = constraint.allows("inXEF") && (value == (int) value || !constraint.allows("r"));
        return allowed && setImmediate(item, builder.function().immediate(value));
    }

    private static boolean setImmediate(Item item, long operand) {
        item.form = Form.IMMEDIATE;
        item.operands = new long[] {operand};
        return true;
    }

    private void makeOperands(Item item) {
        Registers registers = item.registers;
        if (registers != null) {
            makeRegisterOperands(item, registers);
        } else if (item.form == Form.MEMORY) {
            item.address = addressOf(item);
            item.operands =
                    machine.address(item.address, table.type(item.address).addressSpace());
        }
    }

    private int addressOf(Item item) {
        boolean sharesMemory = item.constraint.tiedTo() >= 0 && item.code.equals("m");
        if (item.code.equals("p") || (item.constraint.indirect() && item.code.equals("m") && !sharesMemory)) {
            return item.given;
        }
        int address = sharesMemory ? items.get(item.constraint.tiedTo()).address : newSlot(item.type);
        if (!item.isOutput()) {
            builder.store(inputValue(item), address, MemoryAccess.of(item.type.bytes(), 1));
        }
        return address;
    }

    private int newSlot(MachineType type) {
        long size = 1L << Bits.ceilingLog2(type.bytes());
        FrameObject slot = builder.function().frame().create(FrameObject.Kind.LOCAL, size, Math.min(size, 32));
        return builder.frameAddress(types.pointer(), slot, 0);
    }

    private void makeRegisterOperands(Item item, Registers registers) {
        MachineType carrier = registers.carrier();
        item.operands = new long[Math.max(1, registers.fixed().size())];
        int whole = item.isOutput() ? Operand.NO_REGISTER : convert(inputValue(item), wholeType(item, carrier));
        for (int part = 0; part < item.operands.length; part++) {
            // The class is a demand of this instruction only, so an input gets a register of its own.
            int register = table.create(carrier, registers.registerClass());
            if (!item.isOutput()) {
                builder.copy(register, part == 0 ? convert(whole, carrier) : highPart(whole, part, carrier));
            }
            long operand = item.isOutput() ? Operand.define(register) : Operand.use(register);
            if (!registers.fixed().isEmpty()) {
                operand = Operand.fixed(operand, registers.fixed().get(part));
            } else if (item.partner != null || item.constraint.tiedTo() >= 0) {
                operand = Operand.constrained(operand, Operand.Constraint.TIED);
            }
            item.operands[part] =
                    item.isOutput() && item.constraint.early() ? Operand.asEarlyClobber(operand) : operand;
        }
    }

    private static MachineType wholeType(Item item, MachineType carrier) {
        return item.operands.length == 1 ? carrier : MachineType.integer(carrier.bits() * item.operands.length);
    }

    private int highPart(int whole, int part, MachineType carrier) {
        return convert(builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, whole, (long) part * carrier.bits()), carrier);
    }

    private int inputValue(Item item) {
        return item.constraint.indirect() ? builder.load(item.type, item.given, accessThrough(item)) : item.given;
    }

    private MemoryAccess accessThrough(Item item) {
        int space = table.type(item.given).addressSpace();
        return new MemoryAccess(item.type.bytes(), 1, space, false, Ordering.NOT_ATOMIC, "", false);
    }

    private int outputValue(Item item) {
        if (item.registers == null) {
            return builder.load(item.type, item.address, MemoryAccess.of(item.type.bytes(), 1));
        }
        MachineType carrier = item.registers.carrier();
        MachineType wholeType = wholeType(item, carrier);
        int whole = convert(Operand.register(item.operands[0]), wholeType);
        for (int part = 1; part < item.operands.length; part++) {
            int widened = convert(Operand.register(item.operands[part]), wholeType);
            int shifted = builder.binaryWith(Operation.SHIFT_LEFT, widened, (long) part * carrier.bits());
            whole = builder.binary(Operation.OR, whole, shifted);
        }
        return convert(whole, item.type);
    }

    /** Keeps the low bits, and fills any others with zeros. */
    private int convert(int value, MachineType type) {
        MachineType from = table.type(value);
        if (from.bits() == type.bits()) {
            return from == type ? value : builder.bitcast(type, value);
        }
        int bits = convert(value, MachineType.integer(from.bits()));
        return convert(builder.resize(Operation.ZERO_EXTEND, MachineType.integer(type.bits()), bits), type);
    }

    /** Definitions come first, and tied uses are in the order of their definitions. */
    private void orderOperands() {
        List<Item> definitions = items.stream()
                .filter(item -> item.isOutput() && item.form == Form.REGISTER)
                .toList();
        definitions.forEach(this::append);
        checkFixedRegisters();
        clobbers.forEach(this::appendClobber);
        List<Item> partners = definitions.stream()
                .map(item -> item.partner)
                .filter(Objects::nonNull)
                .toList();
        partners.forEach(this::append);
        items.stream()
                .filter(item -> !definitions.contains(item) && !partners.contains(item))
                .forEach(this::append);
    }

    private void checkFixedRegisters() {
        for (Item item : items) {
            for (long operand : item.operands) {
                int register = Operand.isVirtual(operand) ? Operand.fixedRegister(operand) : Operand.NO_REGISTER;
                if (register != Operand.NO_REGISTER && countFixed(register, item.isOutput()) > 1) {
                    String name = table.file().register(register).name();
                    throw new InvalidInputException(null, "two operands of the assembly want the register " + name);
                }
            }
        }
    }

    private long countFixed(int register, boolean outputs) {
        return items.stream()
                .filter(item -> item.isOutput() == outputs
                        && item.registers != null
                        && item.registers.fixed().contains(register))
                .count();
    }

    private void append(Item item) {
        item.firstOperand = operands.size();
        Arrays.stream(item.operands).forEach(operands::add);
    }

    private void appendClobber(Registers clobber) {
        int register = clobber.fixed().getFirst();
        if (countFixed(register, true) == 0) {
            long operand =
                    Operand.fixed(Operand.define(table.create(clobber.carrier(), clobber.registerClass())), register);
            operands.add(countFixed(register, false) == 0 ? Operand.asEarlyClobber(operand) : operand);
        }
    }
}
