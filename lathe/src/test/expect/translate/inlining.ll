; A small callee is inlined and dropped, and a constant argument leaves only one of its ways. A weak one may be replaced.
; lathe: -O2
; lathe: -O0
; keep: ^[a-z_]+:
; keep: call

declare void @left()
declare void @right()

define internal void @choose(i32 %way) {
  %slot = alloca i32
  store i32 %way, ptr %slot
  %loaded = load i32, ptr %slot
  %is_left = icmp eq i32 %loaded, 0
  br i1 %is_left, label %left, label %right
left:
  call void @left()
  ret void
right:
  call void @right()
  ret void
}

define internal void @apply(ptr %action) alwaysinline {
  call void %action(i32 1)
  ret void
}

define weak void @replaceable() {
  ret void
}

define linkonce_odr void @kept_apart() noinline {
  call void @left()
  ret void
}

define linkonce_odr void @unused() {
  ret void
}

define i32 @root() {
  call void @choose(i32 0)
  call void @apply(ptr @choose)
  call void @replaceable()
  call void @kept_apart()
  ret i32 0
}

; ==== lathe -O2
;> replaceable:
;> kept_apart:
;> root:
;> 	callq	left@PLT
;> 	callq	right@PLT
;> 	callq	replaceable@PLT
;> 	callq	kept_apart@PLT

; ==== lathe -O0
;> choose:
;> 	callq	left@PLT
;> 	callq	right@PLT
;> apply:
;> 	callq	*%rax
;> replaceable:
;> kept_apart:
;> 	callq	left@PLT
;> unused:
;> root:
;> 	callq	choose
;> 	callq	choose
;> 	callq	replaceable@PLT
;> 	callq	kept_apart@PLT
