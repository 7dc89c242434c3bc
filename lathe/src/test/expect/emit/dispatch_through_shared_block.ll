; Each handler gets an indirect jump of its own, also where they all pass through a shared block on the way.
; lathe: -O2
; keep: jmp

declare void @first()
declare void @second()

define i64 @run(ptr %start) {
entry:
  br label %dispatch
count:
  %next.steps = add i64 %steps, 1
  br label %dispatch
dispatch:
  %steps = phi i64 [ 0, %entry ], [ %next.steps, %count ]
  %address = getelementptr ptr, ptr %start, i64 %steps
  %handler = load ptr, ptr %address
  indirectbr ptr %handler, [label %one, label %two, label %done]
one:
  call void @first()
  br label %count
two:
  call void @second()
  br label %count
done:
  ret i64 %steps
}

; ==== lathe -O2
;> 	jmpq	*(%r14,%rbx,8)
;> 	jmpq	*(%r14,%rbx,8)
;> 	jmpq	*(%r14,%rbx,8)
