package dev.lathe.conformance.gpu.amdgpu;

import static dev.lathe.conformance.gpu.device.ElementType.U16;
import static dev.lathe.conformance.gpu.device.ElementType.U32;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.ElementType;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import dev.lathe.conformance.gpu.device.TernaryFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A load, a store or an atomic update by each active lane, at one address or two. */
final class LaneAccess {
    record Place(MemoryRegion region, long address) {}

    @FunctionalInterface
    interface Locator {
        Place find(Wavefront wave, int lane);
    }

    private final OperandDecoder operands;
    private final OpcodeName name;
    private final List<Locator> locators;
    private final int size;
    private final int words;

    LaneAccess(OperandDecoder operands, List<Locator> locators) {
        this.operands = operands;
        this.locators = locators;
        name = operands.instruction.name;
        size = sizeOf(name);
        words = Math.ceilDiv(size, 4);
    }

    /** The bytes at one address. A width beyond 64 bits is no type, and so is the end of the stem. */
    static int sizeOf(OpcodeName name) {
        Matcher width = Pattern.compile("_[biu](\\d+)").matcher(name.stem());
        return width.find() ? Integer.parseInt(width.group(1)) / 8 : name.type().bytes();
    }

    private WaveOperand word(int register) {
        WaveOperand whole = new WaveOperand.Registers(register, false);
        return name.stem().contains("d16") ? whole.part(name.stem().endsWith("hi") ? 16 : 0, U16) : whole;
    }

    Consumer<Wavefront> load(int result) {
        int count = words * locators.size();
        operands.name(result, count, operands.instruction.writes);
        List<WaveOperand> registers =
                IntStream.range(result, result + count).mapToObj(this::word).toList();
        ElementType type = size > 2 ? U32 : narrowType();
        return wave -> wave.forActiveLanes(lane -> {
            // The result may overwrite the address.
            Place[] places = {
                locators.getFirst().find(wave, lane), locators.getLast().find(wave, lane)
            };
            for (int i = 0; i < count; i++) {
                Place place = places[i / words];
                long value = place.region.load(place.address + 4L * (i % words), type.bytes());
                registers.get(i).write(wave, lane, type.extend(value));
            }
        });
    }

    private ElementType narrowType() {
        boolean isSigned = name.type().isSigned() || name.stem().contains("_i8");
        return ElementType.named((isSigned ? "i" : "u") + 8 * size);
    }

    /** Stores at each address from the corresponding tuple of registers. */
    Consumer<Wavefront> store(List<Integer> tuples) {
        List<WaveOperand> registers = new ArrayList<>();
        for (int first : tuples.subList(0, locators.size())) {
            nameData(first);
            IntStream.range(first, first + words).mapToObj(this::word).forEach(registers::add);
        }
        return wave -> wave.forActiveLanes(lane -> {
            for (int i = 0; i < registers.size(); i++) {
                Place place = locators.get(i / words).find(wave, lane);
                write(
                        wave,
                        place.region,
                        place.address + 4L * (i % words),
                        Math.min(size, 4),
                        registers.get(i).read(wave, lane));
            }
        });
    }

    private void nameData(int first) {
        operands.instruction.reads.set(first, first + words);
        operands.name(first, words, operands.instruction.storedData);
    }

    private static void write(Wavefront wave, MemoryRegion region, long address, int bytes, long value) {
        region.store(address, bytes, value);
        wave.dispatch.global.noteStore(region, address, bytes);
    }

    /**
     * Updates memory, lane after lane.
     *
     * @param compared the register of the expected value, which only {@code cmpswap} reads
     * @param result the register for the old value, or a negative number
     */
    Consumer<Wavefront> atomic(String operation, int data, int compared, int result) {
        ElementType type = name.type();
        boolean compares = operation.equals("cmpswap");
        TernaryFunction update = type.atomicUpdate(compares ? "cas" : operation.equals("swap") ? "exch" : operation);
        WaveOperand operand = atomicData(data);
        WaveOperand expected = compares ? atomicData(compared) : operand;
        WaveOperand oldValue = result < 0 ? new WaveOperand.Null() : operands.destination(result, type);
        return wave -> wave.forActiveLanes(lane -> {
            Place place = locators.getFirst().find(wave, lane);
            if (place.address % size != 0) {
                throw new DeviceFault("an atomic at %#x is not aligned".formatted(place.address));
            }
            long old = place.region.load(place.address, size);
            write(
                    wave,
                    place.region,
                    place.address,
                    size,
                    update.of(old, expected.read(wave, lane), operand.read(wave, lane)));
            oldValue.write(wave, lane, old);
        });
    }

    private WaveOperand atomicData(int first) {
        nameData(first);
        return new WaveOperand.Registers(first, words == 2);
    }
}
