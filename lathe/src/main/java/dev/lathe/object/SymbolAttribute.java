package dev.lathe.object;

/** What can be said of a symbol: its binding, its visibility or its type. Of each sort, the last one said holds. */
public enum SymbolAttribute {
    LOCAL(Sort.BINDING, 0, ".local"),
    GLOBAL(Sort.BINDING, 1, ".globl"),
    WEAK(Sort.BINDING, 2, ".weak"),

    INTERNAL(Sort.VISIBILITY, 1, ".internal"),
    HIDDEN(Sort.VISIBILITY, 2, ".hidden"),
    PROTECTED(Sort.VISIBILITY, 3, ".protected"),

    NO_TYPE(Sort.TYPE, 0, "notype"),
    OBJECT(Sort.TYPE, 1, "object"),
    FUNCTION(Sort.TYPE, 2, "function"),
    THREAD_LOCAL(Sort.TYPE, 6, "tls_object"),
    INDIRECT_FUNCTION(Sort.TYPE, 10, "gnu_indirect_function");

    public enum Sort {
        BINDING,
        VISIBILITY,
        TYPE
    }

    private final Sort sort;
    private final int code;
    private final String spelling;

    SymbolAttribute(Sort sort, int code, String spelling) {
        this.sort = sort;
        this.code = code;
        this.spelling = spelling;
    }

    public Sort sort() {
        return sort;
    }

    /** Its number in ELF. */
    public int code() {
        return code;
    }

    /** Its directive or, for a type, its name in {@code .type}. */
    public String spelling() {
        return spelling;
    }
}
