; Every construct of the language that Lathe reads, in the order in which LLVM prints a module.
source_filename = "every\22construct"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".text"
module asm "# { ; }"

%outer = type { %inner, [2 x %inner], <{ i8, i64 }> }
%inner = type { i32, ptr }
%"odd name" = type <{ i8, <3 x i7> }>
%hidden = type opaque

$group = comdat any
$largest = comdat largest

@zero = global %outer zeroinitializer, align 16
@0 = private unnamed_addr constant [6 x i8] c"a\00;}\22\\"
@"\01quoted \C3\A9" = internal global %"odd name" <{ i8 -1, <3 x i7> <i7 1, i7 -2, i7 poison> }>, section "data"
@declared = external hidden global %hidden
@maybe = extern_weak global i8
@placed = global i8 1, align 1 "data-section"="mine"
@tentative = common global i32 0, align 4
@group = linkonce_odr protected local_unnamed_addr global i16 7, comdat
@member = weak_odr global i16 7, comdat($largest)
@general = thread_local global i32 1
@dynamic = thread_local(localdynamic) global i32 1
@initial = external thread_local(initialexec) global i32
@exec = dso_local thread_local(localexec) global i32 1
@far = addrspace(270) externally_initialized constant i8 0, !note !3
@integers = constant { i1, i64, i64, i128, i128, i65, i200, i32, i32 } { i1 true, i64 -9223372036854775808,
    i64 18446744073709551615, i128 18446744073709551615, i128 -170141183460469231731687303715884105728, i65 -1,
    i200 123456789012345678901234567890123456789012345, i32 u0xFFFF, i32 s0xF0 }
@floats = constant { half, half, half, bfloat, bfloat, float, float, float, float, float, double, double, double } {
    half 0xH7C01, half -1.5, half 0x3E70000000000000, bfloat 0xR3F80, bfloat 2.5e+01, float 0x36A0000000000000,
    float 0x7FF4000000000000, float -0.0, float 0xFFF0000000000000, float 1.250000e-01, double 1.0e308,
    double 4.9e-324, double 0x7FF8000000000001 }
@wide = constant { x86_fp80, fp128 } { x86_fp80 0xKC000C90FDAA22168C235, fp128 0xL8469898CC51701B8C000921FB54442D1 }
@arrays = constant { [2 x i16], [2 x double], <2 x float>, <4 x i8>, [0 x i32], {} } { [2 x i16] [i16 -1, i16 2],
    [2 x double] [double 1.0, double -2.0], <2 x float> splat (float 2.0), <4 x i8> <i8 3, i8 3, i8 3, i8 3>,
    [0 x i32] zeroinitializer, {} zeroinitializer }
@expressions = constant { ptr, ptr, i32, ptr, ptr addrspace(270), ptr } {
    ptr getelementptr inbounds nuw (%outer, ptr @zero, i64 0, i32 1, i64 1),
    ptr getelementptr nusw inrange(-8, 16) (i8, ptr @zero, i64 8),
    i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @memory to i64), i64 ptrtoint (ptr @zero to i64)) to i32),
    ptr inttoptr (i64 42 to ptr), ptr addrspace(270) addrspacecast (ptr @zero to ptr addrspace(270)), ptr no_cfi @memory }
@labels = constant [1 x ptr] [ptr blockaddress(@control, %last)]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @leaf, ptr null }]

@same = alias i16, ptr @member
@inside = weak hidden alias i8, getelementptr (i8, ptr @zero, i64 4)
@chosen = ifunc void (), ptr @resolver

declare i32 @variadic(ptr captures(none) readonly, ...) nounwind
declare i32 @personality(...)
declare noalias noundef nonnull align 16 dereferenceable_or_null(8) ptr @allocate(i64 allocalign, i64, ptr allocptr)
    allockind("realloc,zeroed,aligned") allocsize(0,1) memory(argmem: readwrite, inaccessiblemem: write) "alloc-family"="x"
declare range(i32 -1, 5) i32 @ranges(i128 range(i128 1, 36893488147419103232), ptr initializes((0, 4), (8, 12)),
    float nofpclass(nan ninf zero), ptr captures(address_is_null, ret: address, provenance), ptr dead_on_return)
    memory(read, argmem: none, errnomem: write) uwtable(sync)
declare void @passing(ptr dead_on_unwind writable sret(%inner), ptr byval(%outer) align 8, i8 inreg signext, i8 zeroext,
    ptr nest, ptr byref(i32), ptr swiftself) hot nocreateundeforpoison sanitize_type alignstack(32)
declare void @llvm.assume(i1 noundef) memory(inaccessiblemem: write) mustprogress nocallback nofree nosync nounwind willreturn

define void @leaf() section ".text.hot" comdat($group) align 32 gc "statepoint-example" { ret void }

define internal ptr @resolver() cold align 8 nounwind {
  ret ptr blockaddress(@control, %other)
}

define fastcc <2 x i64> @arithmetic(i32 %a, i32, float %f, <2 x i64> %v, { i8, [2 x i16] } %s) {
  %2 = add nuw nsw i32 %a, %0
  %5 = sub nsw i32 %2, 1
  mul nuw i32 %5, %5
  %"a b" = udiv exact i32 %6, 3
  %c = sdiv i32 %"a b", -3
  %d = urem i32 %c, 7
  %e = srem i32 %d, undef
  %g = shl nsw i32 %e, poison
  %h = lshr exact i32 %g, 1
  %i = ashr i32 %h, 1
  %j = and i32 %i, 1
  %k = or disjoint i32 %j, 2
  %l = xor i32 %k, -1
  %f1 = fneg nnan ninf float %f
  %f2 = fadd fast float %f1, 1.0
  %f3 = fsub nsz arcp float %f2, %f
  %f4 = fmul contract afn float %f3, %f
  %f5 = fdiv reassoc float %f4, %f
  %f6 = frem float %f5, %f
  %c1 = icmp samesign ult i32 %l, 4
  %c2 = fcmp nnan uno float %f6, %f
  %c3 = icmp sle <2 x i64> %v, splat (i64 1)
  %s1 = select nsz i1 %c1, float %f, float %f6
  %s2 = select <2 x i1> %c3, <2 x i64> %v, <2 x i64> zeroinitializer
  %t1 = trunc nuw nsw i32 %l to i3
  %t2 = zext nneg i3 %t1 to i64
  %t3 = sext i3 %t1 to i129
  %t4 = fptrunc contract float %f to half
  %t5 = fpext float %f to fp128
  %t6 = fptoui float %f to i8
  %t7 = fptosi float %f to i8
  %t8 = uitofp nneg i8 %t6 to double
  %t9 = sitofp i8 %t7 to x86_fp80
  %p1 = inttoptr i64 %t2 to ptr
  %p2 = ptrtoint ptr %p1 to i16
  %p3 = ptrtoaddr ptr %p1 to i64
  %p4 = addrspacecast ptr %p1 to ptr addrspace(271)
  %b1 = bitcast <2 x i64> %v to i128
  %z = freeze i128 %b1
  %v1 = extractelement <2 x i64> %v, i8 %t6
  %v2 = insertelement <2 x i64> %s2, i64 %v1, i32 0
  %v3 = shufflevector <2 x i64> %v2, <2 x i64> poison, <3 x i32> <i32 3, i32 poison, i32 0>
  %v4 = shufflevector <3 x i64> %v3, <3 x i64> %v3, <2 x i32> zeroinitializer
  %m1 = extractvalue { i8, [2 x i16] } %s, 1, 0, !note !3
  %m2 = insertvalue { i8, [2 x i16] } %s, i16 %m1, 1, 1
  ret <2 x i64> %v4
}

define void @memory(ptr %p, i32 %n, <2 x i64> %lanes) {
  %slot = alloca %outer
  %many = alloca i8, i32 %n, align 4294967296
  %a = getelementptr inbounds %outer, ptr %slot, i64 0, i32 2, i32 1, !note !3
  %b = getelementptr nuw %inner, ptr %p, <2 x i64> %lanes, i32 1
  %c = load i128, ptr %a
  %d = load volatile i32, ptr %p, align 1, !note !3, !odd\20kind !4
  %e = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store i32 %d, ptr %p
  store atomic volatile i32 %e, ptr %p syncscope("agent") seq_cst, align 8
  fence acq_rel
  fence syncscope("singlethread") release
  %f = cmpxchg weak volatile ptr %p, i32 1, i32 %n release monotonic
  %g = atomicrmw volatile nand ptr %p, i32 %n monotonic, align 16
  %h = atomicrmw fminimum ptr %p, float 1.0 seq_cst
  %i = atomicrmw usub_sat ptr %p, i8 1 acquire
  %j = atomicrmw uinc_wrap ptr %p, i8 1 acquire
  %k = va_arg ptr %p, double
  ret void
}

define i32 @control(i32 %n, ptr %target) personality ptr @personality {
entry:
  switch i32 %n, label %loop [
    i32 0, label %join
    i32 -1, label %join
  ], !prof !5
late:
  %early = add i32 %forward, 1
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %early, %late ]
  %forward = invoke i32 (ptr, ...) @variadic(ptr null, i32 %count) cold [ "deopt"(i32 %n, ptr @zero), "empty"() ]
      to label %test unwind label %pad
test:
  %more = icmp ne i32 %forward, 0
  br i1 %more, label %late, label %join, !llvm.loop !6
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @zero] filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
join:
  %same = phi nnan float [ 1.0, %entry ], [ 1.0, %entry ], [ %undominated, %nowhere ], [ 2.0, %test ]
  indirectbr ptr %target, [label %last, label %other]
nowhere:
  %undominated = fadd float %undominated, 1.0
  br label %join
other:
  %out = callbr i32 asm sideeffect alignstack inteldialect "jmp ${1:l}", "=r,!i"() to label %last [label %"-1"]
"-1":
  unreachable
last:
  %result = musttail call i32 @control(i32 %n, ptr %target)
  ret i32 %result
}

define preserve_mostcc float @calls(ptr %callee, ...) {
  call void @llvm.assume(i1 true) [ "align"(ptr %callee, i64 8) ]
  tail call cc 9 void %callee()
  notail call cc 1000 void @leaf(i32 1)
  call void asm unwind "", "*m"(ptr elementtype(i32) %callee)
  %value = call nnan inreg float %callee(ptr noundef align(8) "key"="value" %callee) #0
  ret float %value
}

attributes #0 = { nounwind "frame-pointer"="all" "flag" }

!llvm.module.flags = !{!0, !1}
!named = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{null, !"text\00", !{}, ptr @zero, <2 x i8> <i8 1, i8 2>, !3}
!3 = !{!"note"}
!4 = distinct !{}
!5 = !{!"branch_weights", i32 1, i32 2, i32 3}
!6 = distinct !{!6, !{!"llvm.loop.mustprogress"}}
