package dev.lathe.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Java that a rule may call: {@code helper fits(immediate): boolean = "Bits.fitsSigned($1, 32)"}. Without the string,
 * it is the method of that name.
 */
record Helper(String name, List<Sort> parameters, Sort result, String template) {
    static Helper parse(Statement statement) {
        Tokens tokens = new Tokens(statement);
        String name = tokens.word();
        List<Sort> parameters = new ArrayList<>();
        if (tokens.accept("(")) {
            do {
                parameters.add(Sort.parse(tokens));
            } while (tokens.accept(","));
            tokens.expect(")");
        }
        tokens.expect(":");
        Sort result = Sort.parse(tokens);
        String template = tokens.accept("=") ? tokens.string() : methodCall(name, parameters.size());
        tokens.expectEnd();
        return new Helper(name, parameters, result, template);
    }

    private static String methodCall(String name, int parameterCount) {
        return IntStream.rangeClosed(1, parameterCount)
                .mapToObj(number -> "$" + number)
                .collect(Collectors.joining(", ", name + "(", ")"));
    }

    String call(List<String> arguments) {
        String java = template;
        // From the last, since $1 is also how $10 starts.
        for (int index = arguments.size() - 1; index >= 0; index--) {
            java = java.replace("$" + (index + 1), arguments.get(index));
        }
        return result == Sort.NOTHING ? java : "(" + java + ")";
    }
}
