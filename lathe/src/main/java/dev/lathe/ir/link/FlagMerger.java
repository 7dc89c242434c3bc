package dev.lathe.ir.link;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrValues;
import dev.lathe.ir.Metadata;
import dev.lathe.ir.Value;
import dev.lathe.ir.link.ModuleLinker.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Merges the flags of modules. Each is a tuple of a behaviour, a key and a value, and the behaviour says how. */
final class FlagMerger {
    static final String NAME = "llvm.module.flags";

    /** In the order of their numbers, from 1. */
    private enum Behaviour {
        ERROR,
        WARNING,
        REQUIRE,
        OVERRIDE,
        APPEND,
        APPEND_UNIQUE,
        MAX,
        MIN
    }

    private record Flag(Input origin, Behaviour behaviour, String key, Metadata value) {
        Flag with(Behaviour newBehaviour, Metadata newValue) {
            return new Flag(origin, newBehaviour, key, newValue);
        }

        Metadata.Node toNode() {
            return new Metadata.Tuple(List.of(integer(behaviour.ordinal() + 1), new Metadata.Text(key), value));
        }

        InvalidInputException clash(String problem) {
            return origin.clash("the module flag '" + key + "' " + problem);
        }
    }

    private FlagMerger() {}

    static List<Metadata.Node> merge(List<Input> inputs) {
        Map<String, Flag> merged = new LinkedHashMap<>();
        Map<String, Integer> occurrences = new HashMap<>();
        List<Flag> requirements = new ArrayList<>();
        for (Input input : inputs) {
            for (Metadata.Node node : input.module().namedMetadata().getOrDefault(NAME, List.of())) {
                Flag flag = parse(input, node.operands());
                if (flag.behaviour() == Behaviour.REQUIRE) {
                    requirements.add(flag);
                } else {
                    merged.merge(flag.key(), flag, FlagMerger::combine);
                    occurrences.merge(flag.key(), 1, Integer::sum);
                }
            }
        }
        // A module that lacks such a flag counts as having 0.
        merged.replaceAll(
                (key, flag) -> flag.behaviour() == Behaviour.MIN && occurrences.getOrDefault(key, 0) < inputs.size()
                        ? flag.with(Behaviour.MIN, integer(0))
                        : flag);
        requirements.forEach(requirement -> checkRequirement(requirement, merged));
        return Stream.concat(merged.values().stream(), requirements.stream())
                .map(Flag::toNode)
                .toList();
    }

    private static Flag parse(Input input, List<Metadata> operands) {
        long number = operands.size() == 3 ? numberIn(operands.get(0)).orElse(0) : 0;
        if (number < 1
                || number > Behaviour.values().length
                || !(operands.get(1) instanceof Metadata.Text(String key))) {
            throw input.clash("a module flag must be a behaviour from 1 to 8, a string and a value");
        }
        // Before LLVM 16 this flag had another behaviour.
        Behaviour behaviour = key.equals("PIC Level") ? Behaviour.MIN : Behaviour.values()[(int) number - 1];
        return new Flag(input, behaviour, key, operands.get(2));
    }

    private static Flag combine(Flag earlier, Flag later) {
        if ((earlier.behaviour() == Behaviour.OVERRIDE) != (later.behaviour() == Behaviour.OVERRIDE)) {
            return earlier.behaviour() == Behaviour.OVERRIDE ? earlier : later;
        }
        Behaviour behaviour = commonBehaviour(earlier, later);
        return switch (behaviour) {
            case WARNING -> earlier;
            case MAX, MIN -> {
                boolean laterIsLarger = number(later) > number(earlier);
                yield earlier.with(
                        behaviour, laterIsLarger == (behaviour == Behaviour.MAX) ? later.value() : earlier.value());
            }
            case APPEND, APPEND_UNIQUE -> earlier.with(behaviour, append(earlier, later));
            default -> {
                if (!areSame(earlier.value(), later.value(), 0)) {
                    throw later.clash("has another value in " + earlier.origin().fileName());
                }
                yield earlier;
            }
        };
    }

    private static Behaviour commonBehaviour(Flag earlier, Flag later) {
        Behaviour first = earlier.behaviour();
        Behaviour second = later.behaviour();
        Behaviour higher = first.compareTo(second) > 0 ? first : second;
        boolean yields =
                (first == Behaviour.WARNING || second == Behaviour.WARNING) && higher.compareTo(Behaviour.MAX) >= 0;
        if (first != second && !yields) {
            throw later.clash("has another behaviour in " + earlier.origin().fileName());
        }
        return higher;
    }

    private static Metadata append(Flag earlier, Flag later) {
        List<Metadata> all = new ArrayList<>(operands(earlier));
        for (Metadata added : operands(later)) {
            if (later.behaviour() == Behaviour.APPEND || all.stream().noneMatch(known -> areSame(known, added, 0))) {
                all.add(added);
            }
        }
        return new Metadata.Tuple(all);
    }

    private static void checkRequirement(Flag requirement, Map<String, Flag> merged) {
        List<Metadata> pair = operands(requirement);
        Flag required = pair.size() == 2 && pair.get(0) instanceof Metadata.Text(String key) ? merged.get(key) : null;
        if (required == null || !areSame(required.value(), pair.get(1), 0)) {
            throw requirement.clash("requires a value that the linked module does not have");
        }
    }

    private static List<Metadata> operands(Flag flag) {
        if (flag.value() instanceof Metadata.Node node) {
            return node.operands();
        }
        throw flag.clash("must have a tuple as its value");
    }

    private static long number(Flag flag) {
        return numberIn(flag.value()).orElseThrow(() -> flag.clash("must have an integer as its value"));
    }

    private static OptionalLong numberIn(Metadata metadata) {
        return metadata instanceof Metadata.Wrapped(Constant.Scalar scalar)
                ? OptionalLong.of(scalar.bits())
                : OptionalLong.empty();
    }

    private static Metadata integer(int value) {
        return new Metadata.Wrapped(new Constant.Scalar(IntegerType.I32, value, null));
    }

    /** Tuples may hold themselves, so those nested deeper than any real flag's count as different. */
    private static boolean areSame(Metadata left, Metadata right, int depth) {
        if (left instanceof Metadata.Wrapped(Value first) && right instanceof Metadata.Wrapped(Value second)) {
            return IrValues.areSame(first, second);
        } else if (left instanceof Metadata.Node first && right instanceof Metadata.Node second) {
            int count = first.operands().size();
            return depth < 3
                    && count == second.operands().size()
                    && IntStream.range(0, count)
                            .allMatch(index -> areSame(
                                    first.operands().get(index),
                                    second.operands().get(index),
                                    depth + 1));
        }
        return left.equals(right);
    }
}
