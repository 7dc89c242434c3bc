package dev.lathe.legalize;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Predicate;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.Operation;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells the function of an {@link OperationCase} in LLVM IR. Its only parameter is the buffer. */
final class CaseText {
    private static final Set<String> INSTRUCTIONS = Set.of(
            ("add sub mul sdiv udiv srem urem and or xor shl lshr ashr fadd" + " fsub fmul fdiv frem fneg").split(" "));
    private static final Set<String> CASTS =
            Set.of("trunc zext sext fptrunc fpext fptosi fptoui sitofp uitofp bitcast".split(" "));

    private final OperationCase operationCase;
    private final Reference.Shape shape;
    private final StringBuilder text = new StringBuilder();
    private int count;
    private String block = "%entry";

    /** A value's name or constant, with its type. */
    private record Typed(MachineType type, String name) {
        @Override
        public String toString() {
            return spell(type) + " " + name;
        }
    }

    private CaseText(OperationCase operationCase) {
        this.operationCase = operationCase;
        this.shape = operationCase.shape();
    }

    /** Whether IR can say the operation. The others only arise in a code generator. */
    static boolean canSpell(OperationCase operationCase) {
        return switch (operationCase.operation()) {
            case SIGNED_MULTIPLY_HIGH,
                    UNSIGNED_MULTIPLY_HIGH,
                    UNSIGNED_MULTIPLY_WIDE,
                    ADD_WITH_CARRY,
                    SUBTRACT_WITH_BORROW -> false;
            default -> true;
        };
    }

    static String of(OperationCase operationCase, String name) {
        return new CaseText(operationCase).function(name);
    }

    private static String spell(MachineType type) {
        String scalar = !type.isFloat()
                ? type.scalar().toString()
                : type.floatFormat().name().toLowerCase(Locale.ROOT);
        return type.isVector() ? "<" + type.lanes() + " x " + scalar + ">" : scalar;
    }

    private static String list(Stream<?> items) {
        return items.map(Object::toString).collect(Collectors.joining(", "));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private Typed define(MachineType type, String format, Object... arguments) {
        Typed value = new Typed(type, "%v" + count++);
        text.append("  %s = %s\n".formatted(value.name(), format.formatted(arguments)));
        return value;
    }

    private String function(String name) {
        text.append("define void @%s(ptr %%buffer) {\nentry:\n".formatted(name));
        List<Typed> operands = IntStream.range(0, shape.operands().size())
                .mapToObj(this::operand)
                .toList();
        List<Typed> results = operationCase.isAtomic() ? accessAtomically(operands) : compute(operands);
        for (int index = 0; index < results.size(); index++) {
            MachineType type = operationCase.storedType(index);
            Typed result = results.get(index);
            Typed stored = type == result.type()
                    ? result
                    : cast(operationCase.extension().mnemonic(), result, type);
            String address = address(operationCase.resultOffset(index));
            text.append("  store %s, %s, align 1\n".formatted(stored, address));
        }
        return text.append("  ret void\n}\n").toString();
    }

    private String address(int offset) {
        return "ptr "
                + define(MachineType.I64, "getelementptr i8, ptr %%buffer, i32 %d", offset)
                        .name();
    }

    private Typed cast(String opcode, Typed value, MachineType type) {
        return define(type, "%s %s to %s", opcode, value, spell(type));
    }

    private Typed load(int operand) {
        MachineType type = operationCase.loadedType(operand);
        int offset = operationCase.operandOffset(operand);
        int alignment = operationCase.seed() < 0 ? 1 : Integer.lowestOneBit(offset | 32);
        return define(type, "load %s, %s, align %d", spell(type), address(offset), alignment);
    }

    private Typed operand(int index) {
        MachineType type = shape.operands().get(index);
        if (operationCase.isConstant(index)) {
            Typed bits = constant(type.asInteger(), operationCase.constant());
            return type.isFloat() ? cast("bitcast", bits, type) : bits;
        }
        Typed loaded = load(index);
        return switch (operationCase.arrival(index)) {
            case LOADED -> loaded;
            case TRUNCATED -> cast("trunc", loaded, type);
            case SHIFTED -> {
                int spare = loaded.type().scalarBits() - type.scalarBits();
                Typed amount = constant(loaded.type(), Collections.nCopies(type.lanes(), spare));
                yield cast("trunc nsw", define(loaded.type(), "ashr %s, %s", loaded, amount.name()), type);
            }
            case MERGED -> {
                String previous = block;
                block = "%b" + index;
                text.append("  br label %s\nb%d:\n".formatted(block, index));
                yield define(type, "phi %s [%s, %s]", spell(type), loaded.name(), previous);
            }
        };
    }

    private static Typed constant(MachineType type, List<?> lanes) {
        String all = list(lanes.stream().map(lane -> spell(type.scalar()) + " " + lane));
        return new Typed(
                type, type.isVector() ? "<" + all + ">" : lanes.getFirst().toString());
    }

    private List<Typed> compute(List<Typed> operands) {
        MachineType type = shape.results().getFirst();
        String mnemonic = shape.operation().mnemonic();
        if (shape.results().size() == 2) {
            String pairType = "{" + spell(type) + ", " + spell(shape.results().get(1)) + "}";
            String name = mnemonic.replace("_", ".with.") + "." + suffix(type);
            String pair = define(type, "call %s @llvm.%s(%s)", pairType, name, list(operands.stream()))
                    .name();
            return List.of(
                    define(type, "extractvalue %s %s, 0", pairType, pair),
                    define(shape.results().get(1), "extractvalue %s %s, 1", pairType, pair));
        }
        if (INSTRUCTIONS.contains(mnemonic)) {
            return List.of(define(
                    type,
                    "%s %s %s",
                    mnemonic,
                    spell(type),
                    list(operands.stream().map(Typed::name))));
        }
        return List.of(CASTS.contains(mnemonic) ? cast(mnemonic, operands.getFirst(), type) : special(type, operands));
    }

    private Typed special(MachineType type, List<Typed> operands) {
        Typed first = operands.getFirst();
        Typed last = operands.getLast();
        String mnemonic = shape.operation().mnemonic();
        String all = list(operands.stream());
        return switch (shape.operation()) {
            case SELECT, FREEZE -> define(type, "%s %s", mnemonic, all);
            case EXTRACT_LANE, INSERT_LANE -> define(type, "%s %s", mnemonic.replace("_lane", "element"), all);
            case COMPARE, FLOAT_COMPARE ->
                define(
                        type,
                        "%s %s %s, %s",
                        mnemonic,
                        Predicate.ofOrdinal(immediate()).spelling(),
                        first,
                        last.name());
            case SHUFFLE -> {
                List<?> lanes = shape.immediates().stream()
                        .map(lane -> lane < 0 ? "poison" : lane)
                        .toList();
                yield define(type, "shufflevector %s, %s", all, constant(type.withScalar(MachineType.I32), lanes));
            }
            case BUILD_VECTOR, SPLAT -> {
                Typed vector = new Typed(type, "poison");
                for (int lane = 0; lane < type.lanes(); lane++) {
                    vector = define(
                            type, "insertelement %s, %s, i32 %d", vector, operands.get(lane % operands.size()), lane);
                }
                yield vector;
            }
            case ROTATE_LEFT -> call("fshl", first + ", " + all, type);
            case ROTATE_RIGHT -> call("fshr", first + ", " + all, type);
            case ABSOLUTE, COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS -> call(mnemonic, all + ", i1 false", type);
            case ROUND_TO_ZERO -> call("trunc", all, type);
            case IS_FLOAT_CLASS -> call("is.fpclass", all + ", i32 " + immediate(), first.type());
            case MATH -> call("ldexp", all, type, last.type());
            case FLOAT_TO_SIGNED_SATURATING, FLOAT_TO_UNSIGNED_SATURATING ->
                call(mnemonic.replace('_', '.'), all, type, first.type());
            case REDUCE -> reduce(Operation.ofOrdinal(immediate()), first);
            default -> call(mnemonic.replace('_', '.'), all, type);
        };
    }

    private int immediate() {
        return shape.immediates().getFirst();
    }

    private Typed reduce(Operation combining, Typed vector) {
        return switch (combining) {
            case FLOAT_ADD -> {
                MachineType lane = vector.type().scalar();
                yield define(
                        lane,
                        "call reassoc %s @llvm.vector.reduce.fadd.%s(%s zeroinitializer, %s)",
                        spell(lane),
                        suffix(vector.type()),
                        spell(lane),
                        vector);
            }
            case MIN_NUMBER -> call("vector.reduce.fmin", vector.toString(), vector.type());
            case MAXIMUM -> call("vector.reduce.fmaximum", vector.toString(), vector.type());
            default -> call("vector.reduce." + combining.mnemonic(), vector.toString(), vector.type());
        };
    }

    private static String suffix(MachineType... overloads) {
        return Arrays.stream(overloads).map(MachineType::toString).collect(Collectors.joining("."));
    }

    private Typed call(String intrinsic, String arguments, MachineType... overloads) {
        MachineType type = shape.results().getFirst();
        return define(type, "call %s @llvm.%s.%s(%s)", spell(type), intrinsic, suffix(overloads), arguments);
    }

    private List<Typed> accessAtomically(List<Typed> operands) {
        MachineType type = shape.operands().getFirst();
        String address = address(operationCase.operandOffset(0));
        String order = "seq_cst, align " + type.bytes();
        return switch (shape.operation()) {
            case LOAD -> List.of(define(type, "load atomic %s, %s %s", spell(type), address, order));
            case STORE -> {
                text.append("  store atomic %s, %s %s\n".formatted(operands.get(1), address, order));
                yield List.of(load(0));
            }
            case ATOMIC_UPDATE -> {
                String update = AtomicUpdate.values()[immediate()].name().toLowerCase(Locale.ROOT);
                yield List.of(define(type, "atomicrmw %s %s, %s %s", update, address, operands.get(1), order), load(0));
            }
            default -> {
                String pair = "{" + spell(type) + ", i1} "
                        + define(
                                        type,
                                        "cmpxchg %s, %s, %s seq_cst %s",
                                        address,
                                        operands.get(1),
                                        operands.get(2),
                                        order)
                                .name();
                yield List.of(
                        define(type, "extractvalue %s, 0", pair),
                        define(MachineType.I1, "extractvalue %s, 1", pair),
                        load(0));
            }
        };
    }
}
