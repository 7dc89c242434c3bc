; Two plain comparisons that guard a rare way share one branch. On even odds each gets its own.
; lathe: -O2
; keep: ^\w+:
; keep: ^\s+(j|set)

declare void @fail() noreturn
declare void @work()

define void @assertion(i8 %kind, ptr %data) nounwind {
  %is_array = icmp eq i8 %kind, 2
  %is_null = icmp eq ptr %data, null
  %broken = and i1 %is_array, %is_null
  br i1 %broken, label %rare, label %done
rare:
  call void @fail()
  unreachable
done:
  ret void
}

define void @choice(i8 %kind, ptr %data) nounwind {
  %is_array = icmp eq i8 %kind, 2
  %is_null = icmp eq ptr %data, null
  %both = and i1 %is_array, %is_null
  br i1 %both, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

; ==== lathe -O2
;> assertion:
;> 	sete	%al
;> 	sete	%cl
;> 	jne	.LB4_0
;> choice:
;> 	jne	.LB5_0
;> 	jne	.LB5_0
;> 	jmp	work@PLT
