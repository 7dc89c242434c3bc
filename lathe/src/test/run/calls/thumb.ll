; Calls and tail calls reach Thumb code by name and through pointers, and return to it.
; targets: armv7
; with: inputs/thumb.c
; flags:
; flags: -relocation-model=static
; link: -no-pie

@thumb_pointer = global ptr @thumb_twice

declare i32 @thumb_twice(i32)
declare i32 @thumb_calls_back(ptr, i32)

; These two return by bx and by pop.
define i32 @leaf(i32 %x) noinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @with_frame(i32 %x) noinline {
  %twice = call i32 @thumb_twice(i32 %x)
  %r = add i32 %twice, 3
  ret i32 %r
}

define i32 @jumps(i32 %x) noinline {
  %r = musttail call i32 @thumb_twice(i32 %x)
  ret i32 %r
}

define i32 @jumps_through_pointer(i32 %x) noinline {
  %callee = load volatile ptr, ptr @thumb_pointer
  %r = musttail call i32 %callee(i32 %x)
  ret i32 %r
}

define i32 @main() {
  %callee = load volatile ptr, ptr @thumb_pointer
  %address = ptrtoint ptr %callee to i32
  %is_thumb = trunc i32 %address to i1
  %1 = call i32 %callee(i32 1)
  %2 = call i32 @jumps(i32 %1)
  %3 = call i32 @jumps_through_pointer(i32 %2)
  ; leaf(with_frame(leaf(8))), the last by a tail call.
  %4 = call i32 @thumb_calls_back(ptr @with_frame, i32 %3)
  %right = icmp eq i32 %4, 22
  %s2 = select i1 %right, i32 0, i32 2
  %s1 = select i1 %is_thumb, i32 %s2, i32 1
  ret i32 %s1
}
