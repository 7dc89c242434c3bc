; Counts the primes below a million with the sieve of Eratosthenes.
;
;   bin/lathe -relocation-model=pic -filetype=obj examples/primes.ll -o primes.o
;   cc primes.o -o primes && ./primes
;
; It is written as a simple front end would write it, with a stack slot for each variable and a call for each helper.
; Lathe promotes the one and inlines the other; bin/lathe examples/primes.ll -o - shows the result.

@composite = internal global [1000000 x i8] zeroinitializer
@message = private unnamed_addr constant [31 x i8] c"There are %d primes below %d.\0A\00"

declare i32 @printf(ptr, ...)

define internal ptr @flag(i64 %number) {
  %address = getelementptr inbounds i8, ptr @composite, i64 %number
  ret ptr %address
}

define internal void @strike_multiples(i64 %prime, i64 %limit) {
entry:
  %multiple = alloca i64
  %square = mul i64 %prime, %prime
  store i64 %square, ptr %multiple
  br label %test

test:
  %current = load i64, ptr %multiple
  %within = icmp ult i64 %current, %limit
  br i1 %within, label %strike, label %done

strike:
  %address = call ptr @flag(i64 %current)
  store i8 1, ptr %address
  %next = add i64 %current, %prime
  store i64 %next, ptr %multiple
  br label %test

done:
  ret void
}

define i32 @main() {
entry:
  %count = alloca i32
  %candidate = alloca i64
  store i32 0, ptr %count
  store i64 2, ptr %candidate
  br label %examine

examine:
  %number = load i64, ptr %candidate
  %address = call ptr @flag(i64 %number)
  %struck = load i8, ptr %address
  %is_prime = icmp eq i8 %struck, 0
  br i1 %is_prime, label %found, label %advance

found:
  %before = load i32, ptr %count
  %after = add i32 %before, 1
  store i32 %after, ptr %count
  call void @strike_multiples(i64 %number, i64 1000000)
  br label %advance

advance:
  %next = add i64 %number, 1
  store i64 %next, ptr %candidate
  %more = icmp ult i64 %next, 1000000
  br i1 %more, label %examine, label %report

report:
  %total = load i32, ptr %count
  call i32 (ptr, ...) @printf(ptr @message, i32 %total, i32 1000000)
  ret i32 0
}
