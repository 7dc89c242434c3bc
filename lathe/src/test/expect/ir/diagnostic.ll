; A fault in a body, which a worker finds, is shown with its line and a caret.
; lathe: -O2
define i32 @f(i64 %x) {
  %sum = add i32 %x, 1
  ret i32 %sum
}

; ==== lathe -O2
;> diagnostic.ll:4:18: error: '%x' has type 'i64', not 'i32'
;>   %sum = add i32 %x, 1
;>                  ^
;> exit status 1
