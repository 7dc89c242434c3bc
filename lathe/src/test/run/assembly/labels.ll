; callbr reaches each of its labels, with its outputs; and module assembly defines what the code calls.
; targets: x86_64
; flags:
; flags: -x86-asm-syntax=intel

module asm ".text"
module asm ".globl triple"
module asm ".type triple, @function"
module asm "triple: leal (%rdi,%rdi,2), %eax"
module asm "ret"

declare i32 @triple(i32)

define internal i32 @plain(i32 %x) noinline {
entry:
  %kept = add i32 %x, 100
  callbr void asm sideeffect "cmpl $$1, $0; je ${1:l}; ja ${2:l}", "r,!i,!i"(i32 %x) to label %zero [label %join, label %many]
zero:
  br label %join
many:
  br label %join
join:
  %result = phi i32 [ 7, %zero ], [ %kept, %entry ], [ 9, %many ]
  ret i32 %result
}

define internal i32 @with_output(i32 %x) noinline {
  %out = callbr i32 asm "addl $$10, $0; cmpl $$11, $0; je ${2:l}; ja ${3:l}", "=r,0,!i,!i"(i32 %x) to label %zero [label %one, label %many]
zero:
  ret i32 %out
one:
  %negated = sub i32 0, %out
  ret i32 %negated
many:
  %tripled = call i32 @triple(i32 %out)
  ret i32 %tripled
}

define i32 @main() {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %a = call i32 @plain(i32 %x)
  %b = call i32 @with_output(i32 %x)
  %sum = add i32 %a, %b
  %scaled = mul i32 %hash, 100
  %mixed = add i32 %scaled, %sum
  %next = add i32 %x, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %wrong = icmp ne i32 %mixed, 179045
  %status = zext i1 %wrong to i32
  ret i32 %status
}
