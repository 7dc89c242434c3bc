; An exception runs the cleanup of an inlined callee, and then reaches the caller's handler with its selector.
; link: -lstdc++

@_ZTIi = external constant ptr
@_ZTIc = external constant ptr
@cleanups = internal global i32 0

declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define internal void @throw_if(i1 %throws, i32 %value) alwaysinline {
  br i1 %throws, label %throw, label %end
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %value, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
end:
  ret void
}

define internal void @guarded(i1 %throws) alwaysinline personality ptr @__gxx_personality_v0 {
  invoke void @throw_if(i1 %throws, i32 20) to label %end unwind label %cleanup
cleanup:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @_ZTIc
  store i32 1, ptr @cleanups
  resume { ptr, i32 } %exception
end:
  ret void
}

; Has no personality of its own.
define void @relay(i1 %throws) noinline {
  call void @guarded(i1 %throws)
  ret void
}

define i32 @attempt(i32 %which) noinline personality ptr @__gxx_personality_v0 {
first:
  %is1 = icmp eq i32 %which, 1
  invoke void @throw_if(i1 %is1, i32 10) to label %second unwind label %handler
second:
  %is2 = icmp eq i32 %which, 2
  invoke void @guarded(i1 %is2) to label %third unwind label %handler
third:
  %is3 = icmp eq i32 %which, 3
  invoke void @relay(i1 %is3) to label %end unwind label %handler
end:
  ret i32 0
handler:
  %stage = phi i32 [ 1, %first ], [ 2, %second ], [ 3, %third ]
  %caught = landingpad { ptr, i32 } catch ptr @_ZTIi
  %selector = extractvalue { ptr, i32 } %caught, 1
  %expected = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %matches = icmp eq i32 %selector, %expected
  call void @check(i1 %matches)
  %exception = extractvalue { ptr, i32 } %caught, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %object
  call void @__cxa_end_catch()
  %sum = add i32 %value, %stage
  ret i32 %sum
}

define i32 @main() {
  %c1 = call i32 @attempt(i32 0)
  %c1.ok = icmp eq i32 %c1, 0
  call void @check(i1 %c1.ok)
  %c2 = call i32 @attempt(i32 1)
  %c2.ok = icmp eq i32 %c2, 11
  call void @check(i1 %c2.ok)
  %c3 = load i32, ptr @cleanups
  %c3.ok = icmp eq i32 %c3, 0
  call void @check(i1 %c3.ok)
  %c4 = call i32 @attempt(i32 2)
  %c4.ok = icmp eq i32 %c4, 22
  call void @check(i1 %c4.ok)
  %c5 = load i32, ptr @cleanups
  %c5.ok = icmp eq i32 %c5, 1
  call void @check(i1 %c5.ok)
  %c6 = call i32 @attempt(i32 3)
  %c6.ok = icmp eq i32 %c6, 23
  call void @check(i1 %c6.ok)
  ret i32 0
}

@checks = internal global i32 0

declare void @exit(i32)
declare i32 @llvm.eh.typeid.for.p0(ptr)

define internal void @check(i1 %holds) noinline {
  %before = load i32, ptr @checks
  %number = add i32 %before, 1
  store i32 %number, ptr @checks
  br i1 %holds, label %pass, label %fail
pass:
  ret void
fail:
  call void @exit(i32 %number)
  unreachable
}
