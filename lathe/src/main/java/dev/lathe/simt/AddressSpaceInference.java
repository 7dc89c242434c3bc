package dev.lathe.simt;

import static dev.lathe.target.AddressSpace.GENERIC;

import dev.lathe.analysis.BlockOrder;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.mir.Prototype;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.IntList;
import dev.lathe.target.AddressSpace;
import dev.lathe.target.GpuTarget;
import dev.lathe.target.PassContext;

/**
 * Finds the generic pointers that can only point into one address space, and lets their accesses name it: a generic
 * access is slower, and its address may take more registers. It needs generic SSA.
 *
 * <p>A space is known for a cast from it, for a stack object, and for a kernel's parameter, which points to global
 * memory. It flows through offsets, selects and phis. Each such pointer gets a <i>twin</i> in its space, and a user that
 * needs the generic one gets a cast of the twin.
 *
 * <pre>
 * %g:p0 = addrspacecast %s:p3
 * %a:p0 = pointer_add %g, %i      =>     %a:p3 = pointer_add %s, %i
 * %v = load %a                           %v = load %a
 * </pre>
 */
public final class AddressSpaceInference {
    /** The space of a pointer that nothing has reached yet. It is no constraint on the others that it meets. */
    private static final int OPEN = -1;

    private final PassContext context;
    private final RegisterTable registers;
    private final Builder builder;

    /** By register. */
    private final int[] spaces;

    private final int[] twins;

    /** The generic pointers that instructions define, each after those that dominate it. */
    private final IntList pointers = new IntList();

    private AddressSpaceInference(PassContext context) {
        this.context = context;
        registers = context.function().registers();
        builder = new Builder(context.function());
        spaces = new int[registers.limit()];
        twins = new int[registers.limit()];
    }

    public static void run(PassContext context) {
        AddressCasts.makeStackAddressesPrivate(context);
        AddressSpaceInference pass = new AddressSpaceInference(context);
        pass.findSources();
        pass.propagate();
        pass.rewrite();
    }

    private void findSources() {
        for (Block block : BlockOrder.of(context.function()).blocks()) {
            for (Instruction cursor = block.first(); cursor != null; cursor = cursor.next()) {
                if (cursor.operation() == Operation.PARAMETERS) {
                    findKernelParameters(cursor);
                } else if (cursor.operation() == Operation.ADDRESS_SPACE_CAST) {
                    int space = cursor.type(1).addressSpace();
                    start(cursor.result(), AddressSpace.isSpecific(space) ? space : GENERIC);
                } else if (firstDerivedOperand(cursor) > 0) {
                    start(cursor.result(), OPEN);
                }
            }
        }
    }

    private void findKernelParameters(Instruction parameters) {
        if (GpuTarget.isKernel(context.function()) && parameters.attachment() instanceof Prototype prototype) {
            for (int index = 0; index < parameters.operandCount(); index++) {
                if (prototype.parameters().get(index).role() == Passing.Role.PLAIN) {
                    start(parameters.register(index), AddressSpace.GLOBAL);
                }
            }
        }
    }

    private void start(int register, int space) {
        MachineType type = registers.type(register);
        if (type.isPointer() && !type.isVector() && type.addressSpace() == GENERIC) {
            spaces[register] = space;
            pointers.add(register);
        }
    }

    /** The first of the operands whose space the result has, or 0 if it has none. */
    private static int firstDerivedOperand(Instruction instruction) {
        return switch (instruction.operation()) {
            case POINTER_ADD, PHI -> 1;
            case SELECT -> 2;
            default -> 0;
        };
    }

    private static int endOfDerivedOperands(Instruction instruction) {
        return instruction.operation() == Operation.POINTER_ADD ? 2 : instruction.operandCount();
    }

    /** A space only ever goes from open to specific to generic, so each pointer is passed on at most twice. */
    private void propagate() {
        IntList pending = new IntList();
        for (int index = 0; index < pointers.size(); index++) {
            Instruction definition = registers.definition(pointers.get(index));
            int first = firstDerivedOperand(definition);
            for (int operand = first; first > 0 && operand < endOfDerivedOperands(definition); operand++) {
                if (definition.source(operand).operation() != Operation.UNDEFINED) {
                    meet(definition.result(), spaces[definition.register(operand)], pending);
                }
            }
        }
        while (!pending.isEmpty()) {
            int pointer = pending.removeLast();
            for (int use = 0; use < registers.useCount(pointer); use++) {
                Instruction user = registers.user(pointer, use);
                if (firstDerivedOperand(user) > 0) {
                    meet(user.result(), spaces[pointer], pending);
                }
            }
        }
    }

    private void meet(int pointer, int space, IntList pending) {
        if (space != OPEN && space != spaces[pointer] && spaces[pointer] != GENERIC) {
            spaces[pointer] = spaces[pointer] == OPEN ? space : GENERIC;
            pending.add(pointer);
        }
    }

    private void rewrite() {
        IntList known = new IntList();
        for (int index = 0; index < pointers.size(); index++) {
            if (AddressSpace.isSpecific(spaces[pointers.get(index)])) {
                known.add(pointers.get(index));
                makeTwin(pointers.get(index));
            }
        }
        for (int index = 0; index < known.size(); index++) {
            moveUsersToTwin(known.get(index));
        }
        for (int index = 0; index < known.size(); index++) {
            moveDefinitionToTwin(known.get(index));
        }
        for (int index = 0; index < known.size(); index++) {
            eraseIfUnused(known.get(index));
            eraseIfUnused(twins[known.get(index)]);
        }
    }

    private void makeTwin(int pointer) {
        Instruction definition = registers.definition(pointer);
        MachineType type = AddressCasts.pointerInto(context, spaces[pointer]);
        twins[pointer] = switch (definition.operation()) {
            case ADDRESS_SPACE_CAST -> definition.register(1);
            case PARAMETERS -> builder.after(definition).convert(Operation.ADDRESS_SPACE_CAST, type, pointer);
            default -> registers.create(type);
        };
    }

    private int twinOf(int pointer) {
        return pointer < twins.length ? twins[pointer] : Operand.NO_REGISTER;
    }

    private void moveUsersToTwin(int pointer) {
        // A comparison may hold two of the uses, and give up both at once.
        for (int use = registers.useCount(pointer) - 1;
                use >= 0;
                use = Math.min(use, registers.useCount(pointer)) - 1) {
            Instruction user = registers.user(pointer, use);
            int index = registers.useOperandIndex(pointer, use);
            switch (user.operation()) {
                case LOAD, STORE, ATOMIC_UPDATE -> moveAccess(user, index, 1);
                case COMPARE_EXCHANGE -> moveAccess(user, index, 2);
                case MEMORY_COPY, MEMORY_MOVE, MEMORY_SET -> moveBlockMove(user, index);
                case COMPARE -> moveComparison(user);
                case ADDRESS_SPACE_CAST -> moveCast(user, twins[pointer]);
                default -> {}
            }
        }
    }

    private void moveAccess(Instruction access, int index, int addressIndex) {
        int pointer = access.register(index);
        if (index == addressIndex
                && (spaces[pointer] != AddressSpace.CONSTANT || access.operation() == Operation.LOAD)) {
            access.setRegister(index, twins[pointer]);
            access.setAttachment(access.access().inSpace(spaces[pointer]));
        }
    }

    /** A move between bytes that may overlap compares its two addresses, so they stay in one space. */
    private void moveBlockMove(Instruction move, int index) {
        int pointer = move.register(index);
        if (move.operation() != Operation.MEMORY_MOVE && (index == 1 || spaces[pointer] != AddressSpace.CONSTANT)) {
            move.setRegister(index, twins[pointer]);
        }
    }

    private void moveComparison(Instruction compare) {
        int left = twinOf(compare.register(1));
        int right = twinOf(compare.register(2));
        boolean haveTwins = left != Operand.NO_REGISTER && right != Operand.NO_REGISTER;
        if (haveTwins
                && registers.type(left) == registers.type(right)
                && !compare.predicate().isSigned()) {
            compare.setRegister(1, left);
            compare.setRegister(2, right);
        }
    }

    private void moveCast(Instruction cast, int twin) {
        if (cast.result() != twin && cast.type(0) == registers.type(twin)) {
            // It stays until it is found dead, since it may be another pointer's twin.
            registers.replaceUses(cast.result(), twin);
        }
    }

    private void moveDefinitionToTwin(int pointer) {
        Instruction definition = registers.definition(pointer);
        int first = firstDerivedOperand(definition);
        if (first == 0) {
            return;
        }
        MachineType type = registers.type(twins[pointer]);
        for (int index = first; index < endOfDerivedOperands(definition); index++) {
            int twin = twinOf(definition.register(index));
            definition.setRegister(index, twin == Operand.NO_REGISTER ? builder.undefined(type) : twin);
        }
        if (definition.operation() == Operation.POINTER_ADD && definition.type(2) != type.asInteger()) {
            builder.before(definition);
            definition.setRegister(2, builder.resize(Operation.SIGN_EXTEND, type.asInteger(), definition.register(2)));
            definition.setFlags(0);
        }
        definition.setRegister(0, twins[pointer]);
        Block block = definition.block();
        builder.after(definition).at(block, definition.isPhi() ? block.firstOrdinary() : definition.next());
        builder.emit(Operation.ADDRESS_SPACE_CAST, Operand.define(pointer), Operand.use(twins[pointer]));
    }

    private void eraseIfUnused(int pointer) {
        if (registers.isDefined(pointer) && registers.useCount(pointer) == 0) {
            Instruction definition = registers.definition(pointer);
            if (definition.operation() == Operation.ADDRESS_SPACE_CAST) {
                definition.erase();
            }
        }
    }
}
