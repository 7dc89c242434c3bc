; What an inlined callee resumes must fit the landing pad that it goes to.
; lathe: -O2
; keep: error|exit
declare void @personality()

define internal void @callee() alwaysinline personality ptr @personality {
  resume { ptr } zeroinitializer
}

define void @caller() personality ptr @personality {
  invoke void @callee() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; ==== lathe -O2
;> resume_of_another_type.ll:7:3: error: a landing pad and a 'resume' must have the type { ptr, i32 }
;>   resume { ptr } zeroinitializer
;>   ^
;> exit status 1
