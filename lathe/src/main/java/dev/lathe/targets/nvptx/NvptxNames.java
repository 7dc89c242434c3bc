package dev.lathe.targets.nvptx;

import dev.lathe.ir.Global;
import java.util.HexFormat;

/** PTX has no quoted names: an identifier has letters, digits, {@code _} and {@code $}, and starts with no digit. */
final class NvptxNames {
    private static final String ESCAPE = "_$";

    private NvptxNames() {}

    /** The name itself if it is an identifier. Otherwise a dot becomes {@code _$_}, and another byte {@code _$} and its code. */
    static String of(String name) {
        StringBuilder identifier = new StringBuilder(name.length());
        boolean needsPrefix = isDigit(name.charAt(0)) || name.equals("_") || name.equals("$");
        identifier.append(needsPrefix ? ESCAPE : "");
        for (int index = 0; index < name.length(); index++) {
            char character = name.charAt(index);
            if (isDigit(character)
                    || character == '_'
                    || character == '$'
                    || (character < 0x80 && Character.isLetter(character))) {
                identifier.append(character);
            } else {
                identifier
                        .append(ESCAPE)
                        .append(character == '.' ? "_" : HexFormat.of().toHexDigits((byte) character));
            }
        }
        return identifier.toString();
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    /** The directive, with a space after it, that tells who else sees a global. */
    static String linkageOf(Global global) {
        if (isExternal(global)) {
            return ".extern ";
        }
        return switch (global.placement().linkage()) {
            case PRIVATE, INTERNAL -> "";
            case EXTERNAL -> ".visible ";
            default -> ".weak ";
        };
    }

    static boolean isExternal(Global global) {
        return global.isDeclaration() || global.placement().linkage() == Global.Linkage.AVAILABLE_EXTERNALLY;
    }
}
