package dev.lathe.legalize;

import dev.lathe.mir.Builder;
import dev.lathe.mir.FrameObject;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operation;
import dev.lathe.mir.Passing;
import dev.lathe.object.Symbol;
import dev.lathe.target.PassContext;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The runtime library of the {@link Interpreter}. It knows a routine by its name, as a linker would. */
final class ModelRuntime {
    private static final Pattern LIBGCC = Pattern.compile("__([a-z]+?)((?:[hsdxt]f|[sdt]i){1,2})[23]?");

    private static final Map<String, Operation> OPERATIONS = operations(
            "add=fadd sub=fsub udiv=udiv mod=srem umod=urem extend=fpext trunc=fptrunc fix=fptosi fixuns=fptoui"
                    + " float=sitofp floatun=uitofp");
    private static final Map<String, Operation> MATHS = operations(
            "fmod=frem sqrt=sqrt fma=fma floor=floor ceil=ceil trunc=ftrunc round=round roundeven=roundeven rint=rint"
                    + " nearbyint=nearbyint ldexp=math");

    private ModelRuntime() {}

    private static Map<String, Operation> operations(String pairs) {
        Map<String, Operation> byMnemonic =
                Arrays.stream(Operation.values()).collect(Collectors.toMap(Operation::mnemonic, each -> each));
        return Arrays.stream(pairs.split(" "))
                .map(pair -> pair.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> byMnemonic.get(pair[1])));
    }

    /** Passes arguments and results in memory, so that it needs no calling convention. */
    static int[] emit(
            PassContext context,
            Builder builder,
            String name,
            List<Passing> results,
            List<Passing> parameters,
            int... arguments) {
        MachineType addressType = context.target().legality().addressType();
        List<FrameObject> slots = Stream.concat(parameters.stream(), results.stream())
                .map(each -> context.function().frame().create(FrameObject.Kind.LOCAL, each.size(), each.size()))
                .toList();
        for (int index = 0; index < arguments.length; index++) {
            int address = builder.frameAddress(addressType, slots.get(index), 0);
            builder.store(arguments[index], address, accessTo(parameters.get(index)));
        }
        Instruction call = builder.emit(Operation.INTRINSIC, context.function().symbol(Symbol.external(name)));
        call.setAttachment(new Interpreter.Call(name, typesOf(results), typesOf(parameters), slots));
        return results.stream()
                .mapToInt(result -> builder.load(
                        result.type(), builder.frameAddress(addressType, slots.getLast(), 0), accessTo(result)))
                .toArray();
    }

    private static MemoryAccess accessTo(Passing value) {
        return MemoryAccess.of(value.type().bytes(), value.alignment());
    }

    private static List<MachineType> typesOf(List<Passing> values) {
        return values.stream().map(Passing::type).toList();
    }

    static BigInteger call(Interpreter.Call call, BigInteger[] arguments, byte[] memory) {
        if (call.name().startsWith("mem") || call.name().startsWith("__atomic")) {
            return onMemory(
                    call.name(),
                    Arrays.stream(arguments).mapToInt(BigInteger::intValue).toArray(),
                    memory);
        }
        MachineType first = call.parameters().getFirst();
        Matcher libgcc = LIBGCC.matcher(call.name());
        Operation operation;
        if (libgcc.matches()) {
            operation = switch (libgcc.group(1)) {
                case "mul" -> first.isFloat() ? Operation.FLOAT_MULTIPLY : Operation.MULTIPLY;
                case "div" -> first.isFloat() ? Operation.FLOAT_DIVIDE : Operation.SIGNED_DIVIDE;
                default -> OPERATIONS.get(libgcc.group(1));
            };
            if (operation == null) {
                return compare(libgcc.group(1), Reference.outcome(new ExactFloat(first), arguments[0], arguments[1]));
            }
        } else {
            operation = MATHS.get(
                    first == MachineType.F64 ? call.name() : call.name().replaceAll("(f128|f|l)$", ""));
        }
        Reference.Shape shape = new Reference.Shape(operation, call.results(), call.parameters(), List.of());
        BigInteger[][] operands =
                Arrays.stream(arguments).map(each -> new BigInteger[] {each}).toArray(BigInteger[][]::new);
        return Reference.evaluate(shape, operands)[0][0];
    }

    private static BigInteger compare(String verb, int outcome) {
        int ifUnordered = verb.startsWith("g") ? -1 : 1;
        int order = outcome == 8 ? ifUnordered : outcome == 1 ? 0 : outcome == 2 ? 1 : -1;
        return BigInteger.valueOf(verb.equals("unord") ? outcome / 8 : order);
    }

    private static BigInteger onMemory(String name, int[] arguments, byte[] memory) {
        int size = name.startsWith("mem") ? arguments[2] : arguments[0];
        switch (name) {
            case "memset" -> Arrays.fill(memory, arguments[0], arguments[0] + size, (byte) arguments[1]);
            case "memcpy", "memmove" -> System.arraycopy(memory, arguments[1], memory, arguments[0], size);
            case "__atomic_load" -> System.arraycopy(memory, arguments[1], memory, arguments[2], size);
            case "__atomic_store" -> System.arraycopy(memory, arguments[2], memory, arguments[1], size);
            default -> {
                boolean matches = Arrays.equals(
                        memory, arguments[1], arguments[1] + size, memory, arguments[2], arguments[2] + size);
                System.arraycopy(memory, arguments[matches ? 3 : 1], memory, arguments[matches ? 1 : 2], size);
                return matches ? BigInteger.ONE : BigInteger.ZERO;
            }
        }
        return null;
    }
}
