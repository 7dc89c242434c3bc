package dev.lathe.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes small random changes to valid inputs. In text it moves whole tokens, which gets further than changed bytes do. */
final class Mutator {
    private static final Pattern TOKEN = Pattern.compile("[\\w.$%@!#-]+|\\S");
    private static final List<String> ODD_NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "3",
            "65",
            "255",
            "65536",
            "2147483648",
            "4294967296",
            "9223372036854775807",
            "99999999999999999999");

    private final Random random;

    Mutator(long seed) {
        random = new Random(seed);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    byte[] mutateBits(byte[] original) {
        byte[] bytes = original.clone();
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            int at = random.nextInt(bytes.length);
            bytes[at] =
                    (byte) (random.nextInt(4) == 0 ? random.nextInt() : bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
        }
        return bytes;
    }

    byte[] mutateText(byte[] original) {
        if (random.nextInt(10) == 0) {
            return mutateBits(original);
        }
        String text = new String(original, StandardCharsets.ISO_8859_1);
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            text = mutateToken(text);
        }
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private String mutateToken(String text) {
        Matcher token = TOKEN.matcher(text);
        if (!token.find(text.lastIndexOf(' ', random.nextInt(text.length() + 1)) + 1)) {
            return text;
        }
        String replacement = switch (random.nextInt(8)) {
            case 0 -> "";
            case 1 -> token.group() + " " + anyToken(text, "");
            case 2 -> anyToken(text, "");
            case 3, 4 -> token.group().replaceFirst("\\d+", pick(ODD_NUMBERS));
            default -> anyToken(text, token.group().substring(0, 1));
        };
        return text.substring(0, token.start()) + replacement + text.substring(token.end());
    }

    private String anyToken(String text, String prefix) {
        int at = text.indexOf(" " + prefix, random.nextInt(text.length()));
        Matcher token = TOKEN.matcher(text);
        return token.find(at + 1) ? token.group() : "";
    }
}
