package dev.lathe.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns the guards and results of a rule into Java, and checks that each term has the sort that its place needs. */
final class ResultCompiler {
    /** Operations whose result does not have the type of an operand; it has the root's unless the rule says another. */
    private static final Pattern CHANGES_TYPE = Pattern.compile(
            "[zs]ext|anyext|trunc|fp(trunc|ext|to.*)|[su]itofp|bitcast|[if]cmp|is_fpclass|splat|extract_lane|reduce|constant|undefined|convert_low|pack|sign_bits");

    private final Statement statement;
    private final Vocabulary vocabulary;
    private final Map<String, Expression> variables;
    private final Set<String> requirements = new LinkedHashSet<>();

    ResultCompiler(Statement statement, Vocabulary vocabulary, Map<String, Expression> variables) {
        this.statement = statement;
        this.vocabulary = vocabulary;
        this.variables = new HashMap<>(variables);
    }

    /** The conditions under which the generic instructions of the results may be made. */
    Set<String> requirements() {
        return requirements;
    }

    String guard(Term term) {
        return as(Sort.BOOLEAN, term, Expression.ROOT_TYPE).java();
    }

    /** A result before the last, which may be bound to a name. */
    String intermediate(Term term) {
        Expression value = compile(term, Expression.ROOT_TYPE);
        String local = "$" + term.binding();
        if (value.sort() == Sort.NOTHING) {
            return value.java() + ";";
        }
        if (term.binding().isEmpty()
                || variables.put(term.binding(), new Expression(local, value.sort(), value.type())) != null) {
            throw statement.error("the value of '" + term.name() + "' needs a name of its own");
        }
        return value.sort().java() + " " + local + " = " + value.java() + ";";
    }

    /** The last result, which takes the root's place. */
    List<String> last(Term term) {
        RuleTarget row = vocabulary.row(term.name());
        if (row != null && row.definitionCount() > 0 && term.type().isEmpty()) {
            return List.of("targetForRoot(" + row.constant() + sources(term, row) + ");", "return finish();");
        }
        Expression value = compile(term, Expression.ROOT_TYPE);
        if (value.sort() == Sort.NOTHING) {
            return List.of(value.java() + ";", "return finish();");
        }
        return List.of("return finish("
                + convert(Sort.REGISTER, term, value, Expression.ROOT_TYPE).java() + ");");
    }

    private Expression compile(Term term, String defaultType) {
        if (term.isNumber()) {
            return new Expression(term.name() + "L", Sort.IMMEDIATE);
        }
        Expression variable = term.isCall() ? null : variables.get(term.name());
        Helper helper = vocabulary.helper(term.name());
        RuleTarget row = vocabulary.row(term.name());
        GenericOperation operation = vocabulary.operation(term.name());
        String type = vocabulary.type(term.name());
        if (variable != null) {
            return variable;
        } else if (helper != null) {
            return helperCall(term, helper);
        } else if (row != null) {
            return targetInstruction(term, row);
        } else if (operation != null) {
            return genericInstruction(term, operation, defaultType);
        } else if (type != null) {
            return new Expression(type, Sort.TYPE);
        }
        throw statement.error("'" + term.name() + "' is not defined");
    }

    private Expression as(Sort sort, Term term, String defaultType) {
        return convert(sort, term, compile(term, defaultType), defaultType);
    }

    private Expression convert(Sort sort, Term term, Expression value, String defaultType) {
        if (value.sort() == sort) {
            return value;
        } else if (value.sort() == Sort.IMMEDIATE && sort == Sort.REGISTER) {
            return new Expression("builder.constant(" + defaultType + ", " + value.java() + ")", sort, defaultType);
        } else if (value.sort() == Sort.IMMEDIATE && sort == Sort.OPERAND) {
            return new Expression("function.immediate(" + value.java() + ")", sort);
        } else if (value.sort() == Sort.REGISTER && sort == Sort.INSTRUCTION) {
            return new Expression("registers.definition(" + value.java() + ")", sort);
        } else if (value.sort() == Sort.REGISTER && sort == Sort.TYPE) {
            return new Expression(value.type(), sort);
        } else if (value.java().equals("root") && sort == Sort.TYPE) {
            return new Expression(Expression.ROOT_TYPE, sort);
        }
        throw statement.error("'" + term.name() + "' is " + value.sort() + ", where " + sort + " is needed");
    }

    private Expression helperCall(Term term, Helper helper) {
        checkArity(term, helper.parameters().size());
        List<String> arguments = new ArrayList<>();
        for (int index = 0; index < helper.parameters().size(); index++) {
            arguments.add(as(helper.parameters().get(index), term.children().get(index), Expression.ROOT_TYPE)
                    .java());
        }
        return new Expression(helper.call(arguments), helper.result(), typeOf(term, Expression.ROOT_TYPE));
    }

    private Expression targetInstruction(Term term, RuleTarget row) {
        if (row.definitionCount() == 0) {
            return new Expression("targetEffect(" + row.constant() + sources(term, row) + ")", Sort.NOTHING);
        }
        String type = typeOf(term, Expression.ROOT_TYPE);
        return new Expression("target(" + row.constant() + ", " + type + sources(term, row) + ")", Sort.REGISTER, type);
    }

    /** The row's source operands, each after a comma; in one array if any of them is compound. */
    private String sources(Term term, RuleTarget row) {
        checkArity(term, row.sources().size());
        boolean compound = row.sources().contains(RuleTarget.Source.COMPOUND);
        String type = typeOf(term, Expression.ROOT_TYPE);
        List<String> parts = new ArrayList<>();
        for (int index = 0; index < row.sources().size(); index++) {
            Term argument = term.children().get(index);
            RuleTarget.Source source = row.sources().get(index);
            String operand = switch (source) {
                case REGISTER ->
                    "Operand.use(" + as(Sort.REGISTER, argument, type).java() + ")";
                case IMMEDIATE -> as(Sort.OPERAND, argument, type).java();
                case COMPOUND -> as(Sort.COMPOUND, argument, type).java();
            };
            parts.add(compound && source != RuleTarget.Source.COMPOUND ? "new long[] {" + operand + "}" : operand);
        }
        if (parts.isEmpty()) {
            return "";
        }
        String list = String.join(", ", parts);
        return compound && parts.size() > 1 ? ", joined(" + list + ")" : ", " + list;
    }

    private Expression genericInstruction(Term term, GenericOperation operation, String defaultType) {
        if (operation.definitionCount() != 1 || !operation.sources().matches("[ui]*") || operation.isOpenEnded()) {
            throw statement.error("only a helper can make '" + operation.mnemonic() + "'");
        }
        checkArity(term, operation.sources().length());
        String operandType = operandType(term, operation, typeOf(term, defaultType));
        String type = typeOf(term, CHANGES_TYPE.matcher(operation.mnemonic()).matches() ? defaultType : operandType);
        StringBuilder java = new StringBuilder("generic(" + operation.java() + ", " + type);
        for (int index = 0; index < operation.sources().length(); index++) {
            Term argument = term.children().get(index);
            String predicate = operation.predicate(argument.name());
            java.append(", ");
            if (operation.sources().charAt(index) == 'u') {
                java.append("Operand.use(")
                        .append(as(Sort.REGISTER, argument, operandType).java())
                        .append(')');
            } else {
                java.append(
                        predicate != null
                                ? "Operand.immediate(" + predicate + ")"
                                : as(Sort.OPERAND, argument, type).java());
            }
        }
        if (!operation.isLeaf()) {
            requirements.add("canMake(" + operation.java() + ", " + type + ", " + operandType + ")");
        }
        return new Expression(java.append(')').toString(), Sort.REGISTER, type);
    }

    /** The type of the first value operand that has one of its own, which numbers among the operands then take. */
    private String operandType(Term term, GenericOperation operation, String defaultType) {
        int first = operation.mnemonic().equals("select") ? 1 : 0;
        for (int index = first; index < operation.sources().length(); index++) {
            if (operation.sources().charAt(index) == 'u') {
                Expression operand = compile(term.children().get(index), defaultType);
                if (operand.sort() == Sort.REGISTER) {
                    return operand.type();
                }
            }
        }
        return defaultType;
    }

    /** What follows a term's dot: a type, or a register whose type is meant. */
    private String typeOf(Term term, String defaultType) {
        if (term.type().isEmpty()) {
            return defaultType;
        }
        Term name = new Term("", false, term.type(), "", null);
        return as(Sort.TYPE, name, defaultType).java();
    }

    private void checkArity(Term term, int count) {
        if (term.children().size() != count) {
            throw statement.error("'" + term.name() + "' takes " + count + " operands, not "
                    + term.children().size());
        }
    }
}
