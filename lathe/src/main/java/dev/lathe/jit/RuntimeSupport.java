package dev.lathe.jit;

import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * What a linker and a loader would give a program, and no shared library exports. It is a small module of its own, of
 * which each module that needs it gets a copy.
 *
 * <p>Thread-local data is emulated. The first word of a pair points to a descriptor (the key of the blocks, their
 * alignment, size and template), and the second is an offset into the block that each thread makes for itself on first
 * use. For a variable of a shared library, the descriptor has no alignment, its template is the library, and the second
 * word is the name to ask the library for.
 */
final class RuntimeSupport {
    static final Set<String> NAMES = Set.of("atexit", "pthread_atfork", "__dso_handle", "__tls_get_addr");

    private static final String TEXT = """
            @__dso_handle = global ptr @__dso_handle

            declare i32 @__cxa_atexit(ptr, ptr, ptr)
            declare i32 @__register_atfork(ptr, ptr, ptr, ptr)
            declare ptr @pthread_getspecific(i32)
            declare i32 @pthread_setspecific(i32, ptr)
            declare ptr @aligned_alloc(i64, i64)
            declare ptr @memcpy(ptr, ptr, i64)
            declare ptr @dlsym(ptr, ptr)

            define i32 @atexit(ptr %routine) {
              %status = call i32 @__cxa_atexit(ptr %routine, ptr null, ptr @__dso_handle)
              ret i32 %status
            }

            define i32 @pthread_atfork(ptr %prepare, ptr %parent, ptr %child) {
              %status = call i32 @__register_atfork(ptr %prepare, ptr %parent, ptr %child, ptr @__dso_handle)
              ret i32 %status
            }

            define ptr @__tls_get_addr(ptr %pair) "stackrealign" {
            entry:
              %words = load { ptr, i64 }, ptr %pair
              %address = extractvalue { ptr, i64 } %words, 0
              %offset = extractvalue { ptr, i64 } %words, 1
              %descriptor = load { i32, i64, i64, ptr }, ptr %address
              %key = extractvalue { i32, i64, i64, ptr } %descriptor, 0
              %alignment = extractvalue { i32, i64, i64, ptr } %descriptor, 1
              %size = extractvalue { i32, i64, i64, ptr } %descriptor, 2
              %template = extractvalue { i32, i64, i64, ptr } %descriptor, 3
              %foreign = icmp eq i64 %alignment, 0
              br i1 %foreign, label %ask, label %look
            ask:
              %name = inttoptr i64 %offset to ptr
              %answer = call ptr @dlsym(ptr %template, ptr %name)
              ret ptr %answer
            look:
              %known = call ptr @pthread_getspecific(i32 %key)
              %first = icmp eq ptr %known, null
              br i1 %first, label %make, label %done
            make:
              %fresh = call ptr @aligned_alloc(i64 %alignment, i64 %size)
              call ptr @memcpy(ptr %fresh, ptr %template, i64 %size)
              call i32 @pthread_setspecific(i32 %key, ptr %fresh)
              br label %done
            done:
              %block = phi ptr [ %known, %look ], [ %fresh, %make ]
              %variable = getelementptr i8, ptr %block, i64 %offset
              ret ptr %variable
            }
            """;

    private RuntimeSupport() {}

    static byte[] text() {
        return TEXT.getBytes(StandardCharsets.ISO_8859_1);
    }
}
