; An extension looks through the shuffle, truncation or insertions that made its narrow lanes.
; flags:
; flags: x86_64: -mattr=+avx2
; host: avx2
define <16 x i16> @second_of_four(<64 x i8> %bytes) noinline {
  %some = shufflevector <64 x i8> %bytes, <64 x i8> poison, <16 x i32> <i32 1, i32 5, i32 9, i32 13, i32 17, i32 21, i32 25, i32 29, i32 33, i32 37, i32 41, i32 45, i32 49, i32 53, i32 57, i32 61>
  %result = zext <16 x i8> %some to <16 x i16>
  ret <16 x i16> %result
}

define <12 x i32> @signed_odd(<24 x i16> %words) noinline {
  %some = shufflevector <24 x i16> %words, <24 x i16> poison, <12 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15, i32 17, i32 19, i32 21, i32 23>
  %result = sext <12 x i16> %some to <12 x i32>
  ret <12 x i32> %result
}

define <3 x i64> @narrowed_and_extended(<3 x i32> %lanes) noinline {
  %narrow = trunc <3 x i32> %lanes to <3 x i8>
  %result = sext <3 x i8> %narrow to <3 x i64>
  ret <3 x i64> %result
}

define <4 x i32> @inserted(i8 %a, i8 %b) noinline {
  %one = insertelement <4 x i8> <i8 1, i8 -2, i8 3, i8 4>, i8 %a, i32 2
  %two = insertelement <4 x i8> %one, i8 %b, i32 0
  %result = zext <4 x i8> %two to <4 x i32>
  ret <4 x i32> %result
}

@counting = global [64 x i8] c"\E0\E1\E2\E3\E4\E5\E6\E7\E8\E9\EA\EB\EC\ED\EE\EF\F0\F1\F2\F3\F4\F5\F6\F7\F8\F9\FA\FB\FC\FD\FE\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18\19\1A\1B\1C\1D\1E\1F"

define i32 @main() {
  %bytes = load <64 x i8>, ptr @counting, align 1
  %a = call <16 x i16> @second_of_four(<64 x i8> %bytes)
  %a.lanes = icmp ne <16 x i16> %a, <i16 225, i16 229, i16 233, i16 237, i16 241, i16 245, i16 249, i16 253, i16 1, i16 5, i16 9, i16 13, i16 17, i16 21, i16 25, i16 29>
  %a.wrong = call i1 @llvm.vector.reduce.or.v16i1(<16 x i1> %a.lanes)
  %words = load <24 x i16>, ptr @counting, align 1
  %b = call <12 x i32> @signed_odd(<24 x i16> %words)
  %b.lanes = icmp ne <12 x i32> %b, <i32 -7198, i32 -6170, i32 -5142, i32 -4114, i32 -3086, i32 -2058, i32 -1030, i32 -2, i32 770, i32 1798, i32 2826, i32 3854>
  %b.wrong = call i1 @llvm.vector.reduce.or.v12i1(<12 x i1> %b.lanes)
  %c = call <3 x i64> @narrowed_and_extended(<3 x i32> <i32 384, i32 -129, i32 65541>)
  %c.lanes = icmp ne <3 x i64> %c, <i64 -128, i64 127, i64 5>
  %c.wrong = call i1 @llvm.vector.reduce.or.v3i1(<3 x i1> %c.lanes)
  %d = call <4 x i32> @inserted(i8 -7, i8 9)
  %d.lanes = icmp ne <4 x i32> %d, <i32 9, i32 254, i32 249, i32 4>
  %d.wrong = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %d.lanes)
  %from.d = select i1 %d.wrong, i32 4, i32 0
  %from.c = select i1 %c.wrong, i32 3, i32 %from.d
  %from.b = select i1 %b.wrong, i32 2, i32 %from.c
  %status = select i1 %a.wrong, i32 1, i32 %from.b
  ret i32 %status
}
