package dev.lathe.translate;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.UnsupportedInputException;
import dev.lathe.ir.Attributes;
import dev.lathe.ir.DataLayout;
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
import dev.lathe.mir.RegisterTable;
import dev.lathe.object.Symbol;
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
import org.jspecify.annotations.Nullable;

/**
 * Turns one call of inline assembly into {@link Operation#INLINE_ASSEMBLY}.
 *
 * <pre>
 * call i32 asm "add $2, $0", "=r,0,ri,~{rcx}"(i32 %x, i32 5)
 *     =&gt;   inline_assembly def %r tied, early def %dead fixed rcx, %x tied, 5
 * </pre>
 */
final class InlineAssemblyTranslation {
    /** All aggregates of at least this many bytes count as having this many. */
    private static final int LARGE_AGGREGATE = 128;

    private final Builder builder;
    private final RegisterTable table;
    private final AssemblyConstraints machine;
    private final Types types;
    private final DataLayout layout;
    private final IrInstruction call;
    private final InlineAssembly assembly;
    private final List<AssemblyOperand> items = new ArrayList<>();
    private final List<Registers> clobbers = new ArrayList<>();
    private final List<String> otherClobbers = new ArrayList<>();
    private final List<Long> operands = new ArrayList<>();
    private final AssemblyPlaces places;
    private @Nullable AssemblyOperand exit;

    InlineAssemblyTranslation(
            Translation translation, AssemblyConstraints machine, IrInstruction call, InlineAssembly assembly) {
        this.builder = translation.builder;
        this.table = translation.registers;
        this.types = translation.types;
        this.layout = translation.layout;
        this.machine = machine;
        this.call = call;
        this.assembly = assembly;
        places = new AssemblyPlaces(builder.function(), machine, items, clobbers);
    }

    /** Makes the instruction, from a register for each of the call's arguments and the labels of a {@code callbr}. */
    Instruction emit(int[] arguments, List<Symbol> labels) {
        choosePlaces(arguments, labels);
        items.forEach(this::makeOperands);
        if (!labels.isEmpty() && items.stream().anyMatch(AssemblyOperand::isOutput)) {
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

    /** Takes the first alternative in which every operand has a place. */
    private void choosePlaces(int[] arguments, List<Symbol> labels) {
        int alternatives = AssemblyConstraint.countAlternatives(assembly.constraints());
        for (int alternative = 0; ; alternative++) {
            readConstraints(AssemblyConstraint.parseAll(assembly.constraints(), alternative), arguments, labels);
            AssemblyOperand homeless = places.chooseAll();
            if (homeless == null) {
                return;
            }
            if (alternative == alternatives - 1) {
                throw new UnsupportedInputException(
                        null,
                        "no place meets the assembly constraint '" + homeless.constraint + "' for a value of type "
                                + homeless.type);
            }
            items.clear();
            clobbers.clear();
            otherClobbers.clear();
        }
    }

    private void addExit() {
        AssemblyConstraint anyRegister = new AssemblyConstraint(Role.OUTPUT, false, false, List.of("r"), -1);
        exit = new AssemblyOperand(anyRegister, MachineType.I32, Operand.NO_REGISTER);
        places.choose(exit);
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
        for (AssemblyOperand item : items) {
            if (item.isOutput() && !item.constraint.indirect() && !item.code.equals(AssemblyText.EXIT_CODE)) {
                results.add(outputValue(item));
            } else if (item.isOutput() && item.constraint.indirect() && item.address != item.given) {
                builder.store(outputValue(item), item.given, accessThrough(item));
            }
        }
        return results.toArray();
    }

    private boolean isPure() {
        Attributes attributes = call.signature().attributes();
        return !assembly.sideEffects()
                && call.opcode() == IrOpcode.CALL
                && attributes.value("memory").equals("none")
                && !otherClobbers.contains("{memory}")
                && items.stream().noneMatch(item -> item.form == Form.MEMORY);
    }

    private void readConstraints(List<AssemblyConstraint> constraints, int[] arguments, List<Symbol> labels) {
        Iterator<Types.Field> results = types.fieldsOf(call.type()).iterator();
        Iterator<Symbol> targets = labels.iterator();
        int next = 0;
        for (AssemblyConstraint constraint : constraints) {
            if (constraint.role() == Role.CLOBBER) {
                addClobber(constraint.toString());
            } else if (constraint.role() == Role.LABEL) {
                require(targets.hasNext());
                items.add(label(constraint, targets.next()));
            } else if (constraint.role() == Role.OUTPUT && !constraint.indirect()) {
                require(results.hasNext());
                items.add(new AssemblyOperand(constraint, results.next().type(), Operand.NO_REGISTER));
            } else {
                require(next < arguments.length
                        && (!constraint.indirect()
                                || table.type(arguments[next]).isPointer()));
                MachineType type = constraint.indirect() ? elementType(next) : table.type(arguments[next]);
                items.add(new AssemblyOperand(constraint, type, arguments[next++]));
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

    private AssemblyOperand label(AssemblyConstraint constraint, Symbol target) {
        AssemblyOperand item = new AssemblyOperand(constraint, types.pointer(), Operand.NO_REGISTER);
        item.code = AssemblyText.LABEL_CODE;
        item.setImmediate(builder.function().symbol(target));
        return item;
    }

    /** What an indirect argument points to. An aggregate counts as an integer of its size, and what has none as a byte. */
    private MachineType elementType(int argument) {
        Signature signature = call.signature();
        Attributes.Attribute stated =
                signature.parameterAttributes().get(argument).find("elementtype");
        IrType type = stated == null ? null : stated.type();
        if (type == null) {
            throw new InvalidInputException(null, "an indirect operand of assembly needs an elementtype");
        }
        if (!type.isSized()) {
            return MachineType.I8;
        }
        return Types.isSingle(type)
                ? types.of(type)
                : MachineType.integer(Math.clamp(layout.allocationSize(type), 1, LARGE_AGGREGATE) * Byte.SIZE);
    }

    private void makeOperands(AssemblyOperand item) {
        Registers registers = item.registers;
        if (registers != null) {
            makeRegisterOperands(item, registers);
        } else if (item.form == Form.MEMORY) {
            item.address = addressOf(item);
            item.operands =
                    machine.address(item.address, table.type(item.address).addressSpace());
        }
    }

    private int addressOf(AssemblyOperand item) {
        boolean sharesMemory = item.constraint.tiedTo() >= 0 && item.code.equals("m");
        if (item.code.equals("p") || (item.constraint.indirect() && item.code.equals("m") && !sharesMemory)) {
            return item.given;
        }
        int address = sharesMemory ? items.get(item.constraint.tiedTo()).address : newSlot(item.type);
        boolean isThere = item.constraint.indirect() && item.given == address;
        if (!item.isOutput() && !isThere) {
            builder.store(inputValue(item), address, MemoryAccess.of(item.type.bytes(), 1));
        }
        return address;
    }

    private int newSlot(MachineType type) {
        long size = 1L << Bits.ceilingLog2(type.bytes());
        FrameObject slot = builder.function().frame().create(FrameObject.Kind.LOCAL, size, Math.min(size, 32));
        return builder.frameAddress(types.pointer(), slot, 0);
    }

    private void makeRegisterOperands(AssemblyOperand item, Registers registers) {
        MachineType carrier = registers.carrier();
        item.operands = new long[registers.parts()];
        int whole = item.isOutput() ? Operand.NO_REGISTER : registerInput(item, wholeType(item, carrier));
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

    private static MachineType wholeType(AssemblyOperand item, MachineType carrier) {
        return item.operands.length == 1 ? carrier : MachineType.integer(carrier.bits() * item.operands.length);
    }

    private int highPart(int whole, int part, MachineType carrier) {
        return convert(builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, whole, (long) part * carrier.bits()), carrier);
    }

    private int registerInput(AssemblyOperand item, MachineType whole) {
        int value = inputValue(item);
        boolean extendsSign = machine.extendsSignOf(table.type(value)) && !whole.isFloat();
        return extendsSign ? builder.resize(Operation.SIGN_EXTEND, whole, value) : convert(value, whole);
    }

    private int inputValue(AssemblyOperand item) {
        if (item.constraint.indirect() && item.type.bytes() >= LARGE_AGGREGATE) {
            throw new UnsupportedInputException(null, "an operand of assembly is too large to be copied");
        }
        return item.constraint.indirect() ? builder.load(item.type, item.given, accessThrough(item)) : item.given;
    }

    private MemoryAccess accessThrough(AssemblyOperand item) {
        int space = table.type(item.given).addressSpace();
        return new MemoryAccess(item.type.bytes(), 1, space, false, Ordering.NOT_ATOMIC, "", false);
    }

    private int outputValue(AssemblyOperand item) {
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
        List<AssemblyOperand> definitions = items.stream()
                .filter(item -> item.isOutput() && item.form == Form.REGISTER)
                .toList();
        definitions.forEach(this::append);
        checkFixedRegisters();
        clobbers.forEach(this::appendClobber);
        List<AssemblyOperand> partners = definitions.stream()
                .map(item -> item.partner)
                .filter(Objects::nonNull)
                .toList();
        partners.forEach(this::append);
        items.stream()
                .filter(item -> !definitions.contains(item) && !partners.contains(item))
                .forEach(this::append);
    }

    private void checkFixedRegisters() {
        for (AssemblyOperand item : items) {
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

    private void append(AssemblyOperand item) {
        item.firstOperand = operands.size();
        Arrays.stream(item.operands).forEach(operands::add);
    }

    private void appendClobber(Registers clobber) {
        for (int register : clobber.fixed()) {
            appendClobber(clobber, register);
        }
    }

    private void appendClobber(Registers clobber, int register) {
        if (countFixed(register, true) == 0) {
            long operand =
                    Operand.fixed(Operand.define(table.create(clobber.carrier(), clobber.registerClass())), register);
            operands.add(countFixed(register, false) == 0 ? Operand.asEarlyClobber(operand) : operand);
        }
    }
}
