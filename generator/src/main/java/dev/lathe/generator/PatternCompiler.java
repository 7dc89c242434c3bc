package dev.lathe.generator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a pattern into the steps that match it, and binds its variables. */
final class PatternCompiler {
    private final Statement statement;
    private final Vocabulary vocabulary;
    private final List<String> steps = new ArrayList<>();
    private final Map<String, Expression> variables = new HashMap<>();

    PatternCompiler(Statement statement, Vocabulary vocabulary) {
        this.statement = statement;
        this.vocabulary = vocabulary;
        variables.put("root", new Expression("root", Sort.INSTRUCTION));
    }

    List<String> steps() {
        return steps;
    }

    Map<String, Expression> variables() {
        return variables;
    }

    /** Matches the instruction called {@code root}, whose operation the caller has tested. */
    GenericOperation matchRoot(Term pattern) {
        GenericOperation operation = operationOf(pattern);
        if (pattern.namesType()) {
            steps.add(Expression.ROOT_TYPE + " == " + typeOf(pattern));
        }
        matchOperands(pattern, operation, "root");
        return operation;
    }

    private void matchOperands(Term pattern, GenericOperation operation, String instruction) {
        List<Term> arguments = pattern.children();
        String sources = operation.sources();
        if (arguments.size() < sources.length() || (arguments.size() > sources.length() && !operation.isOpenEnded())) {
            throw statement.error("'" + operation.mnemonic() + "' has " + sources.length() + " operands");
        }
        int index = operation.definitionCount();
        for (int position = 0; position < arguments.size(); position++) {
            if (position == sources.length()
                    && operation.mnemonic().equals("intrinsic")
                    && !pattern.type().isEmpty()) {
                index++; // An intrinsic's result follows its name.
            }
            Term argument = arguments.get(position);
            char further = argument.isString() ? 's' : 'u';
            switch (position < sources.length() ? sources.charAt(position) : further) {
                case 'u' -> matchRegister(argument, instruction, index);
                case 'i' -> matchImmediate(argument, operation, instruction + ".immediate(" + index + ")");
                default -> matchSymbol(argument, instruction, index);
            }
            index++;
        }
        if (arguments.size() > sources.length()) {
            steps.add(steps.size() - countStepsOn(instruction), instruction + ".operandCount() == " + index);
        }
    }

    /** How many of the last steps read operands of an instruction, so that their count can be tested first. */
    private int countStepsOn(String instruction) {
        for (int index = 0; index < steps.size(); index++) {
            String step = steps.get(index);
            if (Stream.of(".register(", ".source(", ".type(").anyMatch(reader -> step.contains(instruction + reader))) {
                return steps.size() - index;
            }
        }
        return 0;
    }

    private void matchRegister(Term pattern, String user, int index) {
        Expression register =
                new Expression(user + ".register(" + index + ")", Sort.REGISTER, user + ".type(" + index + ")");
        if (!pattern.type().isEmpty()) {
            steps.add(register.type() + " == " + typeOf(pattern));
        }
        bind(pattern.binding(), register);
        if (pattern.isNumber()) {
            steps.add("registers.isConstant(" + register.java() + ", " + pattern.name() + "L)");
        } else if (pattern.isCall()) {
            matchDefinition(pattern, user, index, register);
        } else {
            bind(pattern.name(), register);
        }
    }

    private void matchDefinition(Term pattern, String user, int index, Expression register) {
        GenericOperation operation = operationOf(pattern);
        String definition = user + "_" + index;
        steps.add("Instruction " + definition + " = " + user + ".source(" + index + ");");
        steps.add(definition + ".operation() == " + operation.java());
        if (operation.definitionCount() > 1) {
            steps.add(definition + ".result() == " + register.java());
        }
        matchOperands(pattern, operation, definition);
        if (!operation.isLeaf()) {
            steps.add("canLookInto(" + definition + ")");
        }
        if (!operation.isLeaf() && !pattern.shared()) {
            steps.add("canAbsorb(" + definition + ")");
        }
    }

    private void matchImmediate(Term pattern, GenericOperation operation, String immediate) {
        String wanted = pattern.isNumber() ? pattern.name() + "L" : operation.predicate(pattern.name());
        if (wanted != null) {
            steps.add(immediate + " == " + wanted);
        } else {
            bindVariable(pattern, new Expression(immediate, Sort.IMMEDIATE));
        }
    }

    private void matchSymbol(Term pattern, String instruction, int index) {
        if (pattern.isString()) {
            steps.add(instruction + ".symbol(" + index + ").name().equals(" + pattern.name() + ")");
        } else {
            bindVariable(pattern, new Expression(instruction + ".operand(" + index + ")", Sort.OPERAND));
        }
    }

    private void bindVariable(Term pattern, Expression value) {
        if (pattern.isCall() || pattern.isString() || !pattern.type().isEmpty()) {
            throw statement.error("'" + pattern.name() + "' stands where an " + value.sort() + " is expected");
        }
        bind(pattern.name(), value);
    }

    /** A name that appears twice asks for the same value twice. */
    private void bind(String name, Expression value) {
        if (name.isEmpty() || name.equals("_")) {
            return;
        }
        Expression earlier = variables.putIfAbsent(name, value);
        if (earlier != null && earlier.sort() != value.sort()) {
            throw statement.error("'" + name + "' is both " + earlier.sort() + " and " + value.sort());
        }
        if (earlier != null) {
            steps.add(earlier.java() + " == " + value.java());
        }
    }

    private GenericOperation operationOf(Term pattern) {
        GenericOperation operation = vocabulary.operation(pattern.name());
        if (operation == null) {
            throw statement.error("there is no operation '" + pattern.name() + "'");
        }
        return operation;
    }

    private String typeOf(Term pattern) {
        String type = vocabulary.type(pattern.type());
        if (type == null) {
            throw statement.error("there is no type '" + pattern.type() + "'");
        }
        return type;
    }
}
