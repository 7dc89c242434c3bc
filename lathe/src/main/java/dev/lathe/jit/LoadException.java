package dev.lathe.jit;

import java.util.List;

/** A module was compiled, but cannot be loaded into this process. */
public final class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The names that nothing defines. */
    private final String[] unresolved;

    LoadException(String reason) {
        super(reason);
        unresolved = new String[0];
    }

    LoadException(List<String> unresolved) {
        super("undefined symbols: " + String.join(", ", unresolved));
        this.unresolved = unresolved.toArray(String[]::new);
    }

    /** {@return every symbol that the module needs and nothing defines; empty if the load failed for another reason} */
    public List<String> unresolvedSymbols() {
        return List.of(unresolved);
    }
}
