package dev.lathe.ir;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The attributes of LLVM 15 to 22 that are written without quotes. */
public final class AttributeNames {
    /** In the order of their codes in bitcode, from 1. */
    private static final List<String> BY_CODE = List.of("""
            align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin \
            nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone \
            readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address \
            sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable \
            dereferenceable dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse \
            inaccessiblememonly inaccessiblemem_or_argmemonly \
            allocsize writeonly speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack \
            speculative_load_hardening immarg \
            willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref \
            mustprogress \
            nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype \
            disable_sanitizer_instrumentation nosanitize_bounds allocalign \
            allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable \
            coro_only_destroy_when_complete \
            dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime \
            sanitize_realtime_blocking coro_elide_safe noext nodivergencesource \
            sanitize_type captures dead_on_return sanitize_alloc_token nocreateundeforpoison""".split(" ", -1));

    private static final Set<String> NAMES = new HashSet<>(BY_CODE);

    private AttributeNames() {}

    public static List<String> all() {
        return BY_CODE;
    }

    public static boolean exists(String name) {
        return NAMES.contains(name);
    }

    /** Whether the attribute's argument is a type. */
    public static boolean takesType(String name) {
        return switch (name) {
            case "byval", "byref", "sret", "inalloca", "preallocated", "elementtype" -> true;
            default -> false;
        };
    }

    /** Whether the attribute's argument is one number. */
    public static boolean takesNumber(String name) {
        return switch (name) {
            case "align", "alignstack", "dereferenceable", "dereferenceable_or_null" -> true;
            default -> false;
        };
    }
}
