package dev.lathe.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.ir.Attributes;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.InstructionFlags;
import dev.lathe.mir.MachineFunction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.object.Symbol;
import dev.lathe.target.CodeOptions;
import dev.lathe.target.Legality;
import dev.lathe.target.PassContext;
import dev.lathe.target.Statistics;
import dev.lathe.target.Target;
import dev.lathe.targets.x86.X86Target;
import dev.lathe.verify.MirVerifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Legalizes every operation at every kind of type for each machine, finds that nothing illegal is left, and interprets
 * what is.
 */
class LegalizerTest {
    private static final int SAMPLES = Integer.getInteger("lathe.samples", 1);

    private static final Map<String, Supplier<Target>> MACHINES = new TreeMap<>(Map.of(
            "x86-64", () -> X86Target.of("x86-64", ""),
            "x86-64 with AVX", () -> X86Target.of("x86-64-v2", "+avx"),
            "x86-64-v3", () -> X86Target.of("x86-64-v3", ""),
            "bare 64-bit", () -> model(ModelMachines.bare64()),
            "strict 32-bit", () -> model(ModelMachines.strict32()),
            "predicated", () -> model(ModelMachines.predicated()),
            "short vectors", () -> model(ModelMachines.shortVectors())));

    private static Target model(Legality legality) {
        Target base = X86Target.of("", "");
        return (Target) Proxy.newProxyInstance(
                Target.class.getClassLoader(),
                new Class<?>[] {Target.class},
                (_, method, arguments) ->
                        method.getName().equals("legality") ? legality : method.invoke(base, arguments));
    }

    private static Stream<DynamicTest> forEachMachine(Consumer<Target> test) {
        return MACHINES.entrySet().stream()
                .filter(machine -> machine.getKey().matches(System.getProperty("lathe.machine", ".*")))
                .map(machine -> DynamicTest.dynamicTest(
                        machine.getKey(), () -> test.accept(machine.getValue().get())));
    }

    private static Interpreter legalized(Target target, int level, Consumer<Builder> body) {
        MachineFunction.Header header =
                new MachineFunction.Header(Symbol.external("f"), 0, "ccc", Attributes.NONE, null, _ -> null);
        MachineFunction function = new MachineFunction(header, target.registers());
        Builder builder = new Builder(function).atEnd(function.newBlock());
        body.accept(builder);
        builder.emit(Operation.RETURN);
        Legalizer.run(
                new PassContext(function, target, CodeOptions.DEFAULT, level, new Statistics()), ModelRuntime::emit);
        MirVerifier.verify(function, target);
        for (Block block : function.blocks()) {
            for (Instruction each = block.first(); each != null; each = each.next()) {
                Legality.Action action = Rules.of(each, target.legality()).action();
                if (action != Legality.Action.LEGAL && action != Legality.Action.CUSTOM) {
                    throw new IllegalStateException(each + " is not legal");
                }
            }
        }
        return new Interpreter(function);
    }

    @TestFactory
    Stream<DynamicTest> everyOperationBecomesLegalAndKeepsItsMeaning() {
        return forEachMachine(target -> {
            List<String> faults = OperationCases.all(target.legality().addressType()).stream()
                    .map(each -> faultOf(each, target))
                    .filter(Objects::nonNull)
                    .toList();
            assertThat(faults.size()).as(() -> OperationCases.summary(faults)).isZero();
        });
    }

    private static String faultOf(OperationCase each, Target target) {
        try {
            MachineType addressType = target.legality().addressType();
            int level = (each.seed() & 4) == 0 ? 0 : 2;
            Interpreter code = legalized(target, level, builder -> CaseFunction.build(each, builder, addressType));
            return each.samples(code.canRun() ? SAMPLES : 0).stream()
                    .map(sample -> each.fault(sample, code.run(sample.buffer)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        } catch (RuntimeException | StackOverflowError | AssertionError fault) {
            return each + ": " + fault + " at "
                    + Arrays.stream(fault.getStackTrace())
                            .filter(frame -> frame.getClassName().startsWith("dev.lathe"))
                            .limit(6)
                            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                            .toList();
        }
    }

    @TestFactory
    Stream<DynamicTest> blockMovesTouchExactlyTheirBytes() {
        return forEachMachine(target -> {
            Random random = new Random(1);
            for (int size = 0; size < 300; size += 1 + size / 24) {
                for (Operation operation :
                        List.of(Operation.MEMORY_COPY, Operation.MEMORY_MOVE, Operation.MEMORY_SET)) {
                    checkBlockMove(target, operation, size, random);
                }
            }
        });
    }

    private static void checkBlockMove(Target target, Operation operation, int size, Random random) {
        MachineType addressType = target.legality().addressType();
        int alignment = 1 << random.nextInt(4);
        int source = 400;
        int destination = operation == Operation.MEMORY_MOVE ? source + alignment * (random.nextInt(7) - 3) : alignment;
        byte[] before = new byte[800];
        random.nextBytes(before);
        byte[] expected = before.clone();
        if (operation == Operation.MEMORY_SET) {
            Arrays.fill(expected, destination, destination + size, before[source]);
        } else {
            System.arraycopy(before, source, expected, destination, size);
        }
        Interpreter code = legalized(target, 2, builder -> {
            long to = Operand.use(builder.constant(addressType, destination));
            int from = builder.constant(addressType, source);
            long count = Operand.use(builder.constant(addressType, size));
            long aligned = Operand.immediate(alignment);
            int filler = random.nextBoolean()
                    ? builder.constant(MachineType.I8, before[source])
                    : builder.load(MachineType.I8, from, MemoryAccess.of(1, 1));
            Instruction move = operation == Operation.MEMORY_SET
                    ? builder.emit(operation, to, Operand.use(filler), count, aligned)
                    : builder.emit(operation, to, Operand.use(from), count, aligned, aligned);
            move.setFlags(random.nextBoolean() ? InstructionFlags.ALWAYS_INLINE : 0);
        });
        assertThat(code.run(before)).as("%s of %d bytes", operation, size).isEqualTo(expected);
    }
}
