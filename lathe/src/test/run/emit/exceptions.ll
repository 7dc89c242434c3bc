; Catches, cleanups and filters, with values in callee-saved registers across the throw.
; with: inputs/thrower.cpp
; link: -lstdc++
; flags:
; flags: -function-sections
; output: catch 0 1 2 3 4
; output: cleanup 0 100 200 2
; output: filter 100 200 7
; output: outside 100
; output: kept 91

@_ZTIi = external constant ptr
@_ZTId = external constant ptr
@_ZTI4Base = external constant ptr
@cleanups = global i32 0
@inputs = global [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6]
@five = private constant [22 x i8] c"catch %d %d %d %d %d\0A\00"
@four = private constant [21 x i8] c"cleanup %d %d %d %d\0A\00"
@three = private constant [17 x i8] c"filter %d %d %d\0A\00"
@outside = private constant [12 x i8] c"outside %d\0A\00"
@kept = private constant [9 x i8] c"kept %d\0A\00"

declare void @raise_kind(i32)
declare i32 @guarded(ptr, i32)
declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @llvm.eh.typeid.for.p0(ptr)

define void @swallow(ptr %exception) {
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  ret void
}

define i32 @classify(i32 %kind) noinline personality ptr @__gxx_personality_v0 {
  invoke void @raise_kind(i32 %kind) to label %none unwind label %pad
none:
  ret i32 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr @_ZTIi catch ptr @_ZTId catch ptr @_ZTI4Base catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  %selector = extractvalue { ptr, i32 } %caught, 1
  call void @swallow(ptr %exception)
  %int = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %double = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTId)
  %base = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI4Base)
  %isInt = icmp eq i32 %selector, %int
  %isDouble = icmp eq i32 %selector, %double
  %isBase = icmp eq i32 %selector, %base
  %third = select i1 %isBase, i32 3, i32 4
  %second = select i1 %isDouble, i32 2, i32 %third
  %result = select i1 %isInt, i32 1, i32 %second
  ret i32 %result
}

$cleans = comdat any
define linkonce_odr i32 @cleans(i32 %kind) noinline comdat personality ptr @__gxx_personality_v0 {
  invoke void @raise_kind(i32 0) to label %again unwind label %pad
again:
  invoke void @raise_kind(i32 %kind) to label %none unwind label %pad
none:
  ret i32 0
pad:
  %caught = landingpad { ptr, i32 } cleanup
  %before = load i32, ptr @cleanups
  %after = add i32 %before, 1
  store i32 %after, ptr @cleanups
  resume { ptr, i32 } %caught
}

; Lets an int or a double pass, and stops all else.
define i32 @filters(i32 %kind) noinline personality ptr @__gxx_personality_v0 {
  invoke void @raise_kind(i32 %kind) to label %none unwind label %pad
none:
  ret i32 0
pad:
  %caught = landingpad { ptr, i32 } cleanup filter [2 x ptr] [ptr @_ZTIi, ptr @_ZTId]
  %selector = extractvalue { ptr, i32 } %caught, 1
  %violated = icmp slt i32 %selector, 0
  br i1 %violated, label %stop, label %pass
pass:
  resume { ptr, i32 } %caught
stop:
  %exception = extractvalue { ptr, i32 } %caught, 0
  call void @swallow(ptr %exception)
  ret i32 7
}

; The plain call between two invokes with one landing pad must not land there.
define i32 @between(i32 %kind) noinline personality ptr @__gxx_personality_v0 {
  invoke void @raise_kind(i32 0) to label %middle unwind label %pad
middle:
  call void @raise_kind(i32 %kind)
  invoke void @raise_kind(i32 0) to label %none unwind label %pad
none:
  ret i32 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 -1
}

; Fills the callee-saved registers, and throws in a part that only some calls reach.
define i32 @clobbers(i32 %kind) noinline {
  %skip = icmp eq i32 %kind, 0
  br i1 %skip, label %early, label %work
early:
  ret i32 0
work:
  %a = load volatile i32, ptr @cleanups
  %b = load volatile i32, ptr @cleanups
  %c = load volatile i32, ptr @cleanups
  %d = load volatile i32, ptr @cleanups
  %e = load volatile i32, ptr @cleanups
  %f = load volatile i32, ptr @cleanups
  call void @raise_kind(i32 %kind)
  store volatile i32 %a, ptr @cleanups
  store volatile i32 %b, ptr @cleanups
  store volatile i32 %c, ptr @cleanups
  store volatile i32 %d, ptr @cleanups
  store volatile i32 %e, ptr @cleanups
  ret i32 %f
}

define i32 @keeps() noinline personality ptr @__gxx_personality_v0 {
  %a = load volatile i32, ptr @inputs
  %b = load volatile i32, ptr getelementptr (i32, ptr @inputs, i64 1)
  %c = load volatile i32, ptr getelementptr (i32, ptr @inputs, i64 2)
  %d = load volatile i32, ptr getelementptr (i32, ptr @inputs, i64 3)
  %e = load volatile i32, ptr getelementptr (i32, ptr @inputs, i64 4)
  %f = load volatile i32, ptr getelementptr (i32, ptr @inputs, i64 5)
  %unused = invoke i32 @clobbers(i32 1) to label %none unwind label %pad
none:
  ret i32 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  call void @swallow(ptr %exception)
  %b2 = mul i32 %b, 2
  %c3 = mul i32 %c, 3
  %d4 = mul i32 %d, 4
  %e5 = mul i32 %e, 5
  %f6 = mul i32 %f, 6
  %s1 = add i32 %a, %b2
  %s2 = add i32 %s1, %c3
  %s3 = add i32 %s2, %d4
  %s4 = add i32 %s3, %e5
  %s5 = add i32 %s4, %f6
  ret i32 %s5
}

define i32 @main() {
  %c0 = call i32 @classify(i32 0)
  %c1 = call i32 @classify(i32 1)
  %c2 = call i32 @classify(i32 2)
  %c3 = call i32 @classify(i32 3)
  %c4 = call i32 @classify(i32 4)
  call i32 (ptr, ...) @printf(ptr @five, i32 %c0, i32 %c1, i32 %c2, i32 %c3, i32 %c4)
  %u0 = call i32 @guarded(ptr @cleans, i32 0)
  %u1 = call i32 @guarded(ptr @cleans, i32 1)
  %u2 = call i32 @guarded(ptr @cleans, i32 3)
  %count = load i32, ptr @cleanups
  call i32 (ptr, ...) @printf(ptr @four, i32 %u0, i32 %u1, i32 %u2, i32 %count)
  %f1 = call i32 @guarded(ptr @filters, i32 1)
  %f2 = call i32 @guarded(ptr @filters, i32 2)
  %f4 = call i32 @guarded(ptr @filters, i32 4)
  call i32 (ptr, ...) @printf(ptr @three, i32 %f1, i32 %f2, i32 %f4)
  %o = call i32 @guarded(ptr @between, i32 1)
  call i32 (ptr, ...) @printf(ptr @outside, i32 %o)
  %k = call i32 @keeps()
  call i32 (ptr, ...) @printf(ptr @kept, i32 %k)
  ret i32 0
}
