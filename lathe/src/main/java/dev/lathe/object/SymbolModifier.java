package dev.lathe.object;

/** What a reference takes from its symbol: the address itself, or something that the linker derives from it. */
public enum SymbolModifier {
    NONE,
    /** The symbol's stub in the procedure linkage table. */
    PLT,
    /** The symbol's entry in the global offset table. */
    GOT,
    /** The entries that {@code __tls_get_addr} takes to find the variable. */
    TLS_GENERAL_DYNAMIC,
    /** The entries that {@code __tls_get_addr} takes to find the module's block. */
    TLS_LOCAL_DYNAMIC,
    /** The variable's offset in its module's block. */
    TLS_MODULE_OFFSET,
    /** The entry that holds the variable's offset from the thread pointer. */
    TLS_GOT_OFFSET,
    /** The variable's offset from the thread pointer. */
    TLS_THREAD_OFFSET;

    /** Whether the symbol's own address will do, if no other definition can take its place. */
    boolean allowsDirectUse() {
        return this == NONE || this == PLT;
    }

    boolean isThreadLocal() {
        return compareTo(TLS_GENERAL_DYNAMIC) >= 0;
    }
}
