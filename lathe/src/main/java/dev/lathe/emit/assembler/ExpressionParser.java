package dev.lathe.emit.assembler;

import dev.lathe.object.Architecture;
import dev.lathe.object.Expression;
import dev.lathe.object.Symbol;
import dev.lathe.object.SymbolModifier;
import java.util.List;
import java.util.Locale;

/** Reads expressions, with the operators and precedences of GNU as, and folds them to an {@link Expression}. */
public final class ExpressionParser {
    private static final int NESTING_LIMIT = 100;
    /** From the loosest binding to the tightest. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("==", "!=", "<>", "<=", ">=", "<", ">"),
            List.of("+", "-"),
            List.of("|", "&", "^"),
            List.of("*", "/", "%", "<<", ">>"));
    /** Those of two characters come first. */
    private static final List<String> OPERATORS = List.of(
            "||", "&&", "==", "!=", "<>", "<=", ">=", "<<", ">>", "<", ">", "+", "-", "|", "&", "^", "*", "/", "%");

    private static final int LEVEL_OF_TERMS = 4;

    private final AssemblyScanner scanner;
    private final AssemblySymbols symbols;
    private final Architecture architecture;
    private int depth;

    ExpressionParser(AssemblyScanner scanner, AssemblySymbols symbols, Architecture architecture) {
        this.scanner = scanner;
        this.symbols = symbols;
        this.architecture = architecture;
    }

    public Expression expression() {
        return binary(0);
    }

    /** An expression up to the next plus or minus outside parentheses. */
    public Expression term() {
        return binary(LEVEL_OF_TERMS);
    }

    public long constant() {
        int start = scanner.mark();
        return constant(expression(), start);
    }

    /** A constant from {@code least} to {@code most}. */
    public long constant(long least, long most) {
        int start = scanner.mark();
        long value = constant();
        if (value < least || value > most) {
            throw scanner.errorAt(start, "expected a number from " + least + " to " + most);
        }
        return value;
    }

    private long constant(Expression value, int start) {
        if (!value.isConstant()) {
            throw scanner.errorAt(start, "expected a constant");
        }
        return value.addend();
    }

    private Expression binary(int level) {
        if (level == LEVELS.size()) {
            return factor();
        }
        int start = scanner.mark();
        Expression left = binary(level + 1);
        for (String operator = operator(level); !operator.isEmpty(); operator = operator(level)) {
            int rightStart = scanner.mark();
            Expression right = binary(level + 1);
            if (operator.equals("+") || operator.equals("-")) {
                left = sum(left, right, operator.equals("-"), rightStart);
            } else {
                left = Expression.of(apply(operator, constant(left, start), constant(right, rightStart), rightStart));
            }
        }
        return left;
    }

    private String operator(int level) {
        int start = scanner.mark();
        if ("|&=!<>+-^*/%".indexOf(scanner.peek()) >= 0) {
            for (String operator : OPERATORS) {
                if (scanner.accept(operator)) {
                    if (LEVELS.get(level).contains(operator)) {
                        return operator;
                    }
                    break;
                }
            }
        }
        scanner.reset(start);
        return "";
    }

    private long apply(String operator, long left, long right, int rightStart) {
        if (right == 0 && (operator.equals("/") || operator.equals("%"))) {
            throw scanner.errorAt(rightStart, "division by zero");
        }
        return switch (operator) {
            case "||" -> left != 0 || right != 0 ? 1 : 0;
            case "&&" -> left != 0 && right != 0 ? 1 : 0;
            case "==" -> left == right ? -1 : 0;
            case "!=", "<>" -> left != right ? -1 : 0;
            case "<=" -> left <= right ? -1 : 0;
            case ">=" -> left >= right ? -1 : 0;
            case "<" -> left < right ? -1 : 0;
            case ">" -> left > right ? -1 : 0;
            case "|" -> left | right;
            case "&" -> left & right;
            case "^" -> left ^ right;
            case "*" -> left * right;
            case "/" -> left / right;
            case "%" -> left % right;
            case "<<" -> left << right;
            default -> left >>> right;
        };
    }

    /** Adds or subtracts; {@code start} is where the right side begins. */
    public Expression sum(Expression left, Expression right, boolean subtracts, int start) {
        Symbol added = subtracts ? right.base() : right.symbol();
        Symbol taken = subtracts ? right.symbol() : right.base();
        if ((added != null && left.symbol() != null)
                || (taken != null && left.base() != null)
                || (subtracts && right.modifier() != SymbolModifier.NONE)) {
            throw scanner.errorAt(start, "an expression may add one symbol and subtract one");
        }
        return new Expression(
                added != null ? added : left.symbol(),
                added != null ? right.modifier() : left.modifier(),
                taken != null ? taken : left.base(),
                left.addend() + (subtracts ? -right.addend() : right.addend()));
    }

    /** An expression without binary operators outside parentheses. */
    public Expression factor() {
        int start = scanner.mark();
        if (++depth > NESTING_LIMIT) {
            throw scanner.error("an expression is nested more than " + NESTING_LIMIT + " deep");
        }
        Expression value;
        if (scanner.accept('(')) {
            value = expression();
            scanner.expect(')');
        } else if (scanner.accept('+')) {
            value = factor();
        } else if (scanner.accept('-')) {
            value = sum(Expression.of(0), factor(), true, start);
        } else if (scanner.accept('~')) {
            value = Expression.of(~constant(factor(), start));
        } else if (scanner.accept('!')) {
            value = Expression.of(constant(factor(), start) == 0 ? 1 : 0);
        } else {
            value = atom(start);
        }
        depth--;
        return value;
    }

    private Expression atom(int start) {
        char first = scanner.peek();
        if (first == '\'') {
            return Expression.of(scanner.character());
        }
        if (scanner.atDigit()) {
            return number(scanner.word().toLowerCase(Locale.ROOT), start);
        }
        if (first != '"' && !AssemblyScanner.isWordPart(first)) {
            throw scanner.error("expected an expression");
        }
        String name = scanner.name();
        return scanner.accept('@') ? modified(name) : symbols.value(name);
    }

    private Expression modified(String name) {
        int start = scanner.mark();
        String suffix = "@" + scanner.word();
        for (SymbolModifier modifier : SymbolModifier.values()) {
            if (architecture.suffix(modifier).equalsIgnoreCase(suffix)) {
                boolean isThreadLocal = modifier != SymbolModifier.PLT && modifier != SymbolModifier.GOT;
                Symbol.ThreadModel model = isThreadLocal ? Symbol.ThreadModel.GENERAL_DYNAMIC : Symbol.ThreadModel.NONE;
                return Expression.of(new Symbol(name, false, false, model), modifier, 0);
            }
        }
        throw scanner.errorAt(start, "unknown symbol modifier '" + suffix + "'");
    }

    private Expression number(String word, int start) {
        String head = word.substring(0, word.length() - 1);
        if ((word.endsWith("b") || word.endsWith("f")) && head.chars().allMatch(Character::isDigit)) {
            Symbol label =
                    word.endsWith("b") ? symbols.previous(head) : symbols.next(head, () -> scanner.positionOf(start));
            if (label == null) {
                throw scanner.errorAt(start, "no label " + head + " precedes");
            }
            return Expression.of(label);
        }
        try {
            return Expression.of(
                    parse(word.endsWith("l") || word.endsWith("u") ? word.replaceFirst("u?l{0,2}$", "") : word));
        } catch (NumberFormatException _) {
            throw scanner.errorAt(start, "'" + word + "' is no number of 64 bits");
        }
    }

    private static long parse(String digits) {
        if (digits.endsWith("h")) {
            return Long.parseUnsignedLong(digits.substring(0, digits.length() - 1), 16);
        }
        if (digits.startsWith("0x") || digits.startsWith("0b")) {
            return Long.parseUnsignedLong(digits.substring(2), digits.charAt(1) == 'x' ? 16 : 2);
        }
        return Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);
    }
}
