package dev.lathe.emit.debug;

import dev.lathe.mir.FrameObject;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterFile;
import dev.lathe.mir.debug.DebugTrail;
import dev.lathe.mir.debug.Quantity;
import dev.lathe.object.Expression;
import dev.lathe.object.Symbol;
import dev.lathe.object.dwarf.DwarfFormat;
import dev.lathe.object.dwarf.DwarfOperation;
import dev.lathe.support.Bits;
import java.util.Objects;
import java.util.Set;

/** Says in DWARF where a {@link Quantity} is, or computes it. Each method tells whether it could. */
final class QuantityWriter {
    private final DwarfFormat format;
    private final DebugTrail trail;
    private final RegisterFile registers;
    private final ValuePlaces places;
    private final Set<Symbol> symbols;
    private final int width;

    /** Only the {@code symbols} that the code names may be named: no other is sure to exist. */
    QuantityWriter(DwarfFormat format, MachineFunction function, ValuePlaces places, Set<Symbol> symbols) {
        this.format = format;
        this.trail = Objects.requireNonNull(function.debugTrail());
        this.registers = function.registers().file();
        this.places = places;
        this.symbols = symbols;
        width = format.addressSize() * Byte.SIZE;
    }

    StackCode newCode() {
        return new StackCode(format);
    }

    /** Adds a location that holds the quantity, which is not made of parts. */
    boolean locate(Quantity quantity, StackCode code) {
        boolean isWholeBytes = quantity.bits() % Byte.SIZE == 0;
        if (quantity instanceof Quantity.Held held && isWholeBytes) {
            int place = places.placeOf(held.register());
            if (place != ValuePlaces.NOWHERE) {
                return places.holdings.isRegister(place)
                        ? inRegister(place, code)
                        : pushAddress(places.holdings.slotAt(place), 0, code);
            }
        } else if (quantity instanceof Quantity.Stacked stacked && isWholeBytes) {
            return pushAddress(stacked.object(), stacked.offset(), code);
        } else if (quantity instanceof Quantity.Fixed number && number.bits() > width) {
            code.bytes.add(DwarfOperation.IMPLICIT_VALUE).add(Long.BYTES).add(number.value(), Long.BYTES);
            return true;
        }
        boolean isPushed = isWholeBytes ? push(quantity, code) : pushExtended(quantity, false, code);
        code.bytes.add(DwarfOperation.STACK_VALUE);
        return isPushed;
    }

    boolean inRegister(int register, StackCode code) {
        int number = registers.register(register).dwarfNumber();
        code.register(number);
        return number >= 0;
    }

    boolean pushExtended(Quantity quantity, boolean isSigned, StackCode code) {
        if (quantity instanceof Quantity.Fixed number && number.bits() <= width) {
            code.push(isSigned ? number.value() : Bits.zeroExtend(number.value(), number.bits()));
            return true;
        }
        if (!push(quantity, code)) {
            return false;
        }
        code.extend(quantity.bits(), isSigned);
        return true;
    }

    /** Pushes a number whose lowest bits are the quantity's. */
    boolean push(Quantity quantity, StackCode code) {
        if (quantity.bits() > width) {
            return false;
        } else if (quantity instanceof Quantity.Held held) {
            return pushHeld(held, 0, code);
        } else if (quantity instanceof Quantity.Fixed number) {
            code.push(number.value());
            return true;
        } else if (quantity instanceof Quantity.Computed computed) {
            return pushComputed(computed, code);
        } else if (quantity instanceof Quantity.FrameAddress address) {
            return pushAddress(address.object(), address.offset(), code);
        } else if (quantity instanceof Quantity.Stacked stacked) {
            return pushContents(stacked.object(), stacked.offset(), stacked.bits(), code);
        } else if (quantity instanceof Quantity.SymbolAddress address && symbols.contains(address.symbol())) {
            Expression value = Expression.of(address.symbol()).plus(address.offset());
            code.bytes.add(DwarfOperation.ADDRESS).add(value, format.addressSize());
            return true;
        }
        return false;
    }

    private boolean pushHeld(Quantity.Held held, long plus, StackCode code) {
        int place = places.placeOf(held.register());
        if (place != ValuePlaces.NOWHERE && places.holdings.isRegister(place)) {
            int number = registers.register(place).dwarfNumber();
            code.pushRegister(number, plus);
            return number >= 0;
        }
        boolean isPushed = place == ValuePlaces.NOWHERE
                ? pushEntryValue(places.arrivalOf(held.register()), code)
                : pushContents(places.holdings.slotAt(place), 0, held.bits(), code);
        if (plus != 0) {
            code.apply(DwarfOperation.PLUS, plus);
        }
        return isPushed;
    }

    /** A debugger finds what a register held on entry by what the caller says about its arguments. */
    private boolean pushEntryValue(int register, StackCode code) {
        StackCode inner = newCode();
        if (register == ValuePlaces.NOWHERE || !inRegister(register, inner)) {
            return false;
        }
        code.bytes.add(format.isFive() ? DwarfOperation.ENTRY_VALUE : DwarfOperation.GNU_ENTRY_VALUE);
        code.bytes.addBlock(inner.bytes);
        return true;
    }

    private boolean pushAddress(FrameObject object, long offset, StackCode code) {
        DebugTrail.FramePlace place = trail.placeOf(object);
        if (place != null && place.register() == Operand.NO_REGISTER) {
            code.bytes.add(DwarfOperation.FRAME_PLUS).addSigned(place.offset() + offset);
        } else if (place != null) {
            code.pushRegister(registers.register(place.register()).dwarfNumber(), place.offset() + offset);
        }
        return place != null;
    }

    private boolean pushContents(FrameObject object, long offset, int bits, StackCode code) {
        boolean isPlaced = pushAddress(object, offset, code);
        if (bits == width) {
            code.bytes.add(DwarfOperation.DEREFERENCE);
        } else {
            code.bytes.add(DwarfOperation.DEREFERENCE_SIZE).add(Math.ceilDiv(bits, Byte.SIZE));
        }
        return isPlaced;
    }

    private boolean pushComputed(Quantity.Computed computed, StackCode code) {
        Operation operation = computed.operation();
        Quantity left = computed.operands().getFirst();
        Quantity right = computed.operands().getLast();
        if (operation == Operation.ZERO_EXTEND || operation == Operation.SIGN_EXTEND) {
            return pushExtended(left, operation == Operation.SIGN_EXTEND, code);
        }
        int opcode = operationOf(operation);
        if (opcode == DwarfOperation.PLUS
                && left instanceof Quantity.Held held
                && right instanceof Quantity.Fixed number
                && held.bits() <= width) {
            return pushHeld(held, number.value(), code);
        }
        boolean isSigned = operation == Operation.ARITHMETIC_SHIFT_RIGHT;
        boolean shiftsRight = isSigned || operation == Operation.LOGICAL_SHIFT_RIGHT;
        boolean shifts = shiftsRight || operation == Operation.SHIFT_LEFT;
        boolean arePushed = (shiftsRight ? pushExtended(left, isSigned, code) : push(left, code))
                && (shifts ? pushExtended(right, false, code) : push(right, code));
        code.bytes.add(opcode);
        return arePushed;
    }

    private static int operationOf(Operation operation) {
        return switch (operation) {
            case ADD, POINTER_ADD -> DwarfOperation.PLUS;
            case SUBTRACT -> DwarfOperation.MINUS;
            case MULTIPLY -> DwarfOperation.MULTIPLY;
            case AND -> DwarfOperation.AND;
            case OR -> DwarfOperation.OR;
            case XOR -> DwarfOperation.XOR;
            case SHIFT_LEFT -> DwarfOperation.SHIFT_LEFT;
            case LOGICAL_SHIFT_RIGHT -> DwarfOperation.LOGICAL_SHIFT_RIGHT;
            case ARITHMETIC_SHIFT_RIGHT -> DwarfOperation.ARITHMETIC_SHIFT_RIGHT;
            default -> throw new IllegalArgumentException(operation + " is never salvaged");
        };
    }
}
