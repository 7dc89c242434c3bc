; Which calls become jumps: marked ones, library calls, and unmarked ones that cannot see the frame.
; lathe: -O2
; keep: ^\w+:|^\s+(call|jmp)

declare i32 @number(ptr)
declare i64 @seven(i64, i64, i64, i64, i64, i64, i64)
declare double @llvm.sin.f64(double)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @unmarked(ptr %p) {
  %r = call i32 @number(ptr %p)
  ret i32 %r
}

define i32 @passesItsObject() {
  %object = alloca i32
  %r = call i32 @number(ptr %object)
  ret i32 %r
}

define i64 @needsMoreStack(i64 %x) {
  %r = tail call i64 @seven(i64 %x, i64 %x, i64 %x, i64 %x, i64 %x, i64 %x, i64 %x)
  ret i64 %r
}

define preserve_mostcc void @mustRestore(ptr %p) {
  tail call i32 @number(ptr %p)
  ret void
}

define double @library(double %x) {
  %r = call double @llvm.sin.f64(double %x)
  ret double %r
}

define void @copiesItsObject(ptr %to, i64 %size) {
  %object = alloca [64 x i8]
  call i32 @number(ptr %object)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %object, i64 %size, i1 false)
  ret void
}

; ==== lathe -O2
;> unmarked:
;> 	jmp	number@PLT
;> passesItsObject:
;> 	callq	number@PLT
;> needsMoreStack:
;> 	callq	seven@PLT
;> mustRestore:
;> 	callq	number@PLT
;> library:
;> 	jmp	sin@PLT
;> copiesItsObject:
;> 	callq	number@PLT
;> 	callq	memcpy@PLT
