package dev.lathe.conformance.gpu.ptx;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.TernaryFunction;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads, stores, atomics and the conversion of addresses. One thread runs at a time, so ordering needs no work. */
final class PtxMemorySteps {
    private static final Pattern ORDERING_OR_HINT = Pattern.compile(
            "weak|volatile|relaxed|acquire|release|acq_rel|sc|cta|cluster|gpu|gl|sys|ca|cg|cs|lu|cv|wb|wt|L[12]::.*");

    private PtxMemorySteps() {}

    static Consumer<PtxThread> decode(PtxStatement statement) {
        String ignored;
        do {
            ignored = statement.takeFirst(word -> ORDERING_OR_HINT.matcher(word).matches());
        } while (!ignored.isEmpty());
        PtxSpace space = statement.takeSpace();
        return switch (statement.opcode) {
            case "ld", "ldu" -> load(statement, space);
            case "st" -> store(statement, space);
            case "atom" -> atomic(statement, space, statement.operand(0), 1);
            case "red" -> atomic(statement, space, new PtxTerm.Sink(), 0);
            case "isspacep" -> statement.computing((address, _, _) -> PtxSpace.ofGeneric(address) == space ? 1 : 0);
            case "cvta" -> {
                if (space == null || statement.takeType() != ElementType.U64) {
                    throw statement.unknown();
                }
                long distance = statement.take("to") ? -space.window : space.window;
                yield statement.computing((address, _, _) -> address + distance);
            }
            default -> _ -> {};
        };
    }

    private static List<PtxTerm> elements(PtxStatement statement, int operand) {
        List<PtxTerm> elements = statement.operand(operand).members();
        if (elements.size() > 1 && !statement.take("v" + elements.size())) {
            throw statement.unknown();
        }
        return elements;
    }

    private static Consumer<PtxThread> load(PtxStatement statement, @Nullable PtxSpace space) {
        boolean isNonCoherent = statement.take("nc") || statement.opcode.equals("ldu");
        ElementType type = statement.takeType();
        List<PtxTerm> results = elements(statement, 0);
        PtxTerm address = statement.operand(1);
        return thread -> {
            PtxThread.Place place = thread.locate(space, address, type.bytes() * results.size());
            for (int i = 0; i < results.size(); i++) {
                long at = place.address() + (long) i * type.bytes();
                long value = place.region().load(at, type.bytes());
                if (isNonCoherent) {
                    thread.group.launch.global.checkNonCoherentLoad(place.region(), at, type.bytes());
                }
                results.get(i).write(thread, type.extend(value));
            }
        };
    }

    private static Consumer<PtxThread> store(PtxStatement statement, @Nullable PtxSpace space) {
        ElementType type = statement.takeType();
        List<PtxTerm> values = elements(statement, 1);
        PtxTerm address = statement.operand(0);
        return thread -> {
            PtxThread.Place place = thread.locate(space, address, type.bytes() * values.size());
            for (int i = 0; i < values.size(); i++) {
                long at = place.address() + (long) i * type.bytes();
                thread.group.launch.store(
                        place.region(), at, type.bytes(), values.get(i).read(thread));
            }
        };
    }

    private static Consumer<PtxThread> atomic(
            PtxStatement statement, @Nullable PtxSpace space, PtxTerm result, int addressIndex) {
        ElementType type = statement.takeType();
        statement.take("noftz");
        TernaryFunction update = type.atomicUpdate(statement.takeFirst(_ -> true));
        PtxTerm address = statement.operand(addressIndex);
        PtxTerm b = statement.operand(addressIndex + 1);
        PtxTerm c = statement.optionalOperand(addressIndex + 2);
        return thread -> {
            PtxThread.Place place = thread.locate(space, address, type.bytes());
            if (place.space() != PtxSpace.GLOBAL && place.space() != PtxSpace.SHARED) {
                throw new DeviceFault("an atomic needs global or shared memory");
            }
            long old = place.region().load(place.address(), type.bytes());
            long updated = update.of(old, b.read(thread), c.read(thread));
            thread.group.launch.store(place.region(), place.address(), type.bytes(), updated);
            result.write(thread, old);
        };
    }
}
