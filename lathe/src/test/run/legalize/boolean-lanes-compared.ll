; Where booleans have registers but no comparison, the combiner must not narrow the comparison of their extensions.
define i2 @unset(i2 %bits) noinline {
  %lanes = bitcast i2 %bits to <2 x i1>
  %equal = icmp eq <2 x i1> %lanes, zeroinitializer
  %r = bitcast <2 x i1> %equal to i2
  ret i2 %r
}

define i32 @main() {
  %r = call i2 @unset(i2 1)
  %wrong = icmp ne i2 %r, -2
  %status = zext i1 %wrong to i32
  ret i32 %status
}
