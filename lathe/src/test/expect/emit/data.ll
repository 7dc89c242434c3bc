; The section and the bytes of each kind of initializer.
; lathe: -relocation-model=pic
; drop: ^\s*\.(file|type|size|globl)
%pair = type { i8, i32 }

@external = external global i8
@zeros = global [1000000000000 x i8] zeroinitializer
@sparse = constant { i8, [5000 x i8], i16 } { i8 1, [5000 x i8] zeroinitializer, i16 -2 }
@padded = global [2 x %pair] [%pair { i8 1, i32 2 }, %pair { i8 0, i32 undef }]
@odd = global { i1, i24, i128 } { i1 true, i24 -1, i128 u0x0123456789abcdef0011223344556677 }
@floats = global <{ half, float, x86_fp80 }> <{ half 1.0, float -2.0, x86_fp80 0xK3FFF8000000000000000 }>
@bits = global <12 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1>
@lanes = global <3 x i16> splat (i16 7)
@string = private unnamed_addr constant [3 x i8] c"hi\00", align 1
@wide = private unnamed_addr constant [2 x i32] [i32 65, i32 0]
@inner_zero = private unnamed_addr constant [3 x i8] c"a\00\00", align 1
@merged = private unnamed_addr constant double 0.5
@pointers = constant [3 x ptr] [ptr @string, ptr getelementptr (%pair, ptr @padded, i64 1, i32 1), ptr inttoptr (i32 -1 to ptr)]
@relative = constant [3 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @wide to i64), i64 ptrtoint (ptr getelementptr (i8, ptr @relative, i64 4) to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @function to i64), i64 ptrtoint (ptr @relative to i64)) to i32),
  i32 ptrtoint (ptr getelementptr (%pair, ptr null, i64 3) to i32)]
@others = global { ptr, ptr, ptr, ptr } { ptr @inner_zero, ptr @merged, ptr @maybe, ptr @external }
@maybe = extern_weak hidden global i8
@thread_data = thread_local global i32 1
@thread_zeros = thread_local global i64 0
@tentative = common global [3 x i8] zeroinitializer, align 2
$group = comdat any
@grouped = weak_odr protected global i8 0, comdat($group)

declare void @function() unnamed_addr

; ==== lathe -relocation-model=pic
;> 	.section	.bss,"aw",@nobits
;> 	.p2align	4
;> zeros:
;> 	.zero	1000000000000
;> 	.section	.rodata,"a",@progbits
;> 	.p2align	4
;> sparse:
;> 	.byte	1
;> 	.zero	5001
;> 	.short	65534
;> 	.section	.data,"aw",@progbits
;> 	.p2align	3
;> padded:
;> 	.byte	1
;> 	.zero	3
;> 	.long	2
;> 	.zero	8
;> 	.section	.data,"aw",@progbits
;> 	.p2align	4
;> odd:
;> 	.byte	1
;> 	.zero	3
;> 	.short	65535
;> 	.byte	255
;> 	.zero	9
;> 	.quad	4822678189205111
;> 	.quad	81985529216486895
;> 	.section	.data,"aw",@progbits
;> 	.p2align	4
;> floats:
;> 	.short	15360
;> 	.long	3221225472
;> 	.quad	-9223372036854775808
;> 	.short	16383
;> 	.zero	6
;> 	.section	.data,"aw",@progbits
;> 	.p2align	1
;> bits:
;> 	.short	2053
;> 	.section	.data,"aw",@progbits
;> 	.p2align	3
;> lanes:
;> 	.short	7
;> 	.short	7
;> 	.short	7
;> 	.zero	2
;> 	.section	.rodata.str1.1,"aMS",@progbits,1
;> .L_string:
;> 	.asciz	"hi"
;> 	.section	.rodata.str4.4,"aMS",@progbits,4
;> 	.p2align	2
;> .L_wide:
;> 	.long	65
;> 	.zero	4
;> 	.section	.rodata,"a",@progbits
;> .L_inner_zero:
;> 	.asciz	"a"
;> 	.zero	1
;> 	.section	.rodata.cst8,"aM",@progbits,8
;> 	.p2align	3
;> .L_merged:
;> 	.quad	4602678819172646912
;> 	.section	.data.rel.ro,"aw",@progbits
;> 	.p2align	4
;> pointers:
;> 	.quad	.L_string
;> 	.quad	padded+12
;> 	.quad	4294967295
;> 	.section	.rodata,"a",@progbits
;> 	.p2align	2
;> relative:
;> 	.long	.L_wide-relative-4
;> 	.long	function@PLT-relative
;> 	.long	24
;> 	.section	.data,"aw",@progbits
;> 	.p2align	4
;> others:
;> 	.quad	.L_inner_zero
;> 	.quad	.L_merged
;> 	.quad	maybe
;> 	.quad	external
;> 	.section	.tdata,"awT",@progbits
;> 	.p2align	2
;> thread_data:
;> 	.long	1
;> 	.section	.tbss,"awT",@nobits
;> 	.p2align	3
;> thread_zeros:
;> 	.zero	8
;> 	.comm	tentative,3,2
;> 	.section	.bss.grouped,"awG",@nobits,group,comdat
;> 	.weak	grouped
;> 	.protected	grouped
;> grouped:
;> 	.zero	1
;> 	.weak	maybe
;> 	.hidden	maybe
;> 	.section	.note.GNU-stack,"",@progbits
