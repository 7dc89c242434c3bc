; Under cf-protection, endbr64 stands wherever an indirect branch may land.
; lathe: -O2
; keep: ^\w+:|endbr64|notrack|jmpq|call

declare i32 @setjmp(ptr) returns_twice
declare void @mayThrow(i32)
declare i32 @__gxx_personality_v0(...)

define i32 @returnsTwice(ptr %buffer) {
  %r = call i32 @setjmp(ptr %buffer) returns_twice
  ret i32 %r
}

define i32 @catches() personality ptr @__gxx_personality_v0 {
  invoke void @mayThrow(i32 0) to label %done unwind label %pad
done:
  ret i32 0
pad:
  landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

@labels = constant [2 x ptr] [ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)]

define i32 @computed(ptr %target) {
  indirectbr ptr %target, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}

; ==== lathe -O2
;> returnsTwice:
;> 	endbr64
;> 	callq	setjmp@PLT
;> 	endbr64
;> catches:
;> 	endbr64
;> 	callq	mayThrow@PLT
;> 	endbr64
;> labels:
;> computed:
;> 	endbr64
;> 	jmpq	*%rdi
;> 	endbr64
;> 	endbr64
