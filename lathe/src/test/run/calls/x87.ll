; An x86_fp80 is the result of an invoke that reaches a phi, an unnamed argument, and one of two results.
; targets: x86_64
; link: -lstdc++

declare i32 @__gxx_personality_v0(...)

@flag = global i1 true
@least = global x86_fp80 0xK00000000000000000001

define tailcc x86_fp80 @same(x86_fp80 %x) noinline {
  %wait = load volatile i1, ptr @flag
  ret x86_fp80 %x
}

define x86_fp80 @unnamed(i32 %named, ...) noinline {
  %list = alloca [3 x i64]
  call void @llvm.va_start(ptr %list)
  %long = va_arg ptr %list, x86_fp80
  ret x86_fp80 %long
}

define { x86_fp80, i32 } @split(x86_fp80 %x) noinline {
  %parts = call { x86_fp80, i32 } @llvm.frexp.f80.i32(x86_fp80 %x)
  ret { x86_fp80, i32 } %parts
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %flag = load volatile i1, ptr @flag
  br i1 %flag, label %call, label %join
call:
  %result = invoke tailcc x86_fp80 @same(x86_fp80 0xK4007FA00000000000000) to label %join unwind label %pad
join:
  %fiveHundred = phi x86_fp80 [ %result, %call ], [ 0xK00000000000000000000, %entry ]
  %passed = call x86_fp80 (i32, ...) @unnamed(i32 0, x86_fp80 %fiveHundred)
  %least = load volatile x86_fp80, ptr @least
  %parts = call { x86_fp80, i32 } @split(x86_fp80 %least)
  %half = extractvalue { x86_fp80, i32 } %parts, 0
  %exponent = extractvalue { x86_fp80, i32 } %parts, 1
  %product = fmul x86_fp80 %passed, %half
  %whole = fptosi x86_fp80 %product to i32
  %total = add i32 %whole, %exponent
  %wrong = icmp ne i32 %total, -16194
  %status = zext i1 %wrong to i32
  ret i32 %status
pad:
  landingpad { ptr, i32 } cleanup
  ret i32 2
}

declare void @llvm.va_start(ptr)
declare { x86_fp80, i32 } @llvm.frexp.f80.i32(x86_fp80)
