; Each constraint and modifier delivers the value that the text expects.
; targets: x86_64
; flags:
; flags: -x86-asm-syntax=intel

@word = internal global i64 40
@pair = internal global [2 x i64] [i64 1, i64 2]

declare void @exit(i32)

define internal void @check(i32 %number, i64 %actual, i64 %expected) noinline {
  %same = icmp eq i64 %actual, %expected
  br i1 %same, label %good, label %bad
good:
  ret void
bad:
  call void @exit(i32 %number)
  unreachable
}

define i32 @main(i32 %one) {
  %x = zext i32 %one to i64

  ; An early clobber keeps its register from an input of equal value.
  %early = call i64 asm "addq $2, $0; addq $2, $0", "=&r,0,r"(i64 %x, i64 %x)
  call void @check(i32 1, i64 %early, i64 3)

  ; Tied inputs in another order than their outputs.
  %both = call { i64, i64 } asm "shlq $$4, $0; addq $1, $0", "=r,=r,1,0"(i64 %x, i64 2)
  %first = extractvalue { i64, i64 } %both, 0
  call void @check(i32 2, i64 %first, i64 33)

  ; No input and no output may lie in a clobbered register.
  %kept = call i64 asm "xorl %eax, %eax; xorl %ecx, %ecx; xorl %edx, %edx; xorl %esi, %esi; xorl %edi, %edi; leaq 5($1), $0; xorl %eax, %eax", "=r,r,~{rax},~{ecx},~{dx},~{sil},~{rdi}"(i64 %x)
  call void @check(i32 3, i64 %kept, i64 6)

  %product = call i128 asm "mulq $2", "=A,{ax},r,~{flags}"(i64 -1, i64 4)
  %shifted = lshr i128 %product, 64
  %high = trunc i128 %shifted to i64
  call void @check(i32 4, i64 %high, i64 3)

  %bytes = call i64 asm "movb ${1:b}, ${0:h}", "=Q,Q,0"(i64 %x, i64 7)
  call void @check(i32 5, i64 %bytes, i64 263)

  %constants = call i64 asm "movq $1, $0; addq $$${2:n}, $0; leaq ${3:c}($0), $0", "=r,ri,n,N"(i64 100, i32 3, i8 200)
  call void @check(i32 6, i64 %constants, i64 297)

  %large = call i64 asm "addq $2, $0", "=r,0,imr"(i64 %x, i64 4294967296)
  call void @check(i32 7, i64 %large, i64 4294967297)

  ; Memory: a global, a stack object, and a value that has to be put there.
  %slot = alloca i64
  store i64 5, ptr %slot
  call void asm "movq $1, %rax; addq ${2:H}, %rax; addq $3, %rax; addq %rax, $0", "=*m,*m,*m,m,*m,~{rax}"(ptr elementtype(i64) %slot, ptr elementtype(i64) @word, ptr elementtype([2 x i64]) @pair, i64 %x, ptr elementtype(i64) %slot)
  %sum = load i64, ptr %slot
  call void @check(i32 8, i64 %sum, i64 48)

  call void asm "incq $0", "=*rm,0"(ptr elementtype(i64) %slot, i64 %sum)
  %stored = load i64, ptr %slot
  call void @check(i32 9, i64 %stored, i64 49)

  store i64 7, ptr %slot
  call void asm sideeffect "shlq ($0)", "r,~{memory}"(ptr %slot)
  %doubled = load i64, ptr %slot
  call void @check(i32 10, i64 %doubled, i64 14)

  %symbol = call i64 asm "movq ${1:a}, $0", "=r,i"(ptr getelementptr (i8, ptr @pair, i64 8))
  call void @check(i32 11, i64 %symbol, i64 2)

  %flags = call { i8, i32 } asm "cmpq $3, $2", "={@ccz},={@ccb},r,e"(i64 %x, i64 2)
  %zero = extractvalue { i8, i32 } %flags, 0
  %below = extractvalue { i8, i32 } %flags, 1
  %zero64 = zext i8 %zero to i64
  %below64 = zext i32 %below to i64
  call void @check(i32 12, i64 %zero64, i64 0)
  call void @check(i32 13, i64 %below64, i64 1)

  ; Values in the other register file.
  %float = call float asm "orl $$0x40000000, $0", "=r,0"(float 0.0)
  %two = fptosi float %float to i64
  call void @check(i32 14, i64 %two, i64 2)
  %lanes = call <4 x i32> asm "paddd $2, $0", "=x,0,x"(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> splat (i32 10))
  %lane = extractelement <4 x i32> %lanes, i32 2
  %lane64 = zext i32 %lane to i64
  call void @check(i32 15, i64 %lane64, i64 13)

  %intel = call i64 asm inteldialect "mov $0, qword ptr $1\0Aadd $0, $2\0A$(bad$|inc $0$)", "=&r,*m,i"(ptr elementtype(i64) @word, i32 1)
  call void @check(i32 16, i64 %intel, i64 42)

  %looped = call i64 asm ".Lagain${:uid}: addq $$2, $0; decl %ecx; jnz .Lagain${:uid}; jmp 1f; ud2; 1:", "=r,0,{cx},~{rcx}"(i64 0, i32 5)
  call void @check(i32 17, i64 %looped, i64 10)

  ; What Rust's core library writes: early outputs in fixed registers, tied to inputs.
  %leaf = call { i64, i32, i32, i32 } asm sideeffect inteldialect "mov ${0:q}, rbx\0Acpuid\0Axchg ${0:q}, rbx", "=&r,=&{ax},=&{cx},=&{dx},1,2,~{memory}"(i32 0, i32 0)
  %highest = extractvalue { i64, i32, i32, i32 } %leaf, 1
  %some = icmp ne i32 %highest, 0
  %some64 = zext i1 %some to i64
  call void @check(i32 18, i64 %some64, i64 1)

  %wide = zext i64 %x to i128
  %upper = shl i128 %wide, 64
  %raised = call i128 asm "addq $$2, $0", "=r,0"(i128 %upper)
  %isPair = icmp eq i128 %raised, 18446744073709551618
  %isPair64 = zext i1 %isPair to i64
  call void @check(i32 19, i64 %isPair64, i64 1)

  ; The first alternative wants a constant, so the second is taken.
  %second = call i64 asm "movq $1, $0", "=r|r,i|m"(i64 %x)
  call void @check(i32 20, i64 %second, i64 1)
  ret i32 0
}
