package dev.lathe.generator;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that the rules of one description may use. It remembers which types they did use. */
final class Vocabulary {
    private static final Pattern TYPE =
            Pattern.compile("(?:v(\\d+))?(i(?:1|8|16|32|64|128)|f(?:16|32|64|80|128)|bf16)");

    private final Map<String, GenericOperation> operations;
    private final Function<String, @Nullable RuleTarget> rows;
    private final Map<String, Helper> helpers = new HashMap<>();
    private final SortedMap<String, String> vectorTypes = new TreeMap<>();

    Vocabulary(Map<String, GenericOperation> operations, Function<String, @Nullable RuleTarget> rows) {
        this.operations = operations;
        this.rows = rows;
    }

    void declareHelper(Statement statement) {
        Helper helper = Helper.parse(statement);
        if (operations.containsKey(helper.name()) || helpers.putIfAbsent(helper.name(), helper) != null) {
            throw statement.error("the name '" + helper.name() + "' is taken");
        }
    }

    @Nullable
    GenericOperation operation(String mnemonic) {
        return operations.get(mnemonic);
    }

    @Nullable
    RuleTarget row(String name) {
        return rows.apply(name);
    }

    @Nullable
    Helper helper(String name) {
        return helpers.get(name);
    }

    /** The Java for the type of this name, if it is one. */
    @Nullable
    String type(String name) {
        Matcher matcher = TYPE.matcher(name);
        if (!matcher.matches()) {
            return null;
        }
        String scalar = "MachineType." + matcher.group(2).toUpperCase(Locale.ROOT);
        if (matcher.group(1) == null) {
            return scalar;
        }
        String constant = name.toUpperCase(Locale.ROOT);
        vectorTypes.put(constant, scalar + ".withLanes(" + matcher.group(1) + ")");
        return constant;
    }

    /** The constants that {@link #type} has promised, with their initializers. */
    SortedMap<String, String> vectorTypes() {
        return vectorTypes;
    }
}
