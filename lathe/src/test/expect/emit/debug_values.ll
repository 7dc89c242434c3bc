; What no record says: `merged` is the phi of its two values, and `beyond` is computed from a value that is still there.
; `unused` is in its register until the first call overwrites that, and from then on is its value on entry.
; lathe: -O2 -filetype=obj
; through: llvm-dwarfdump-22 --debug-info
; keep: DW_OP_.*reg|DW_AT_name
declare i64 @left()
declare i64 @right()
declare void @use(i64)

define i64 @f(i1 %choice, i64 %unused) !dbg !3 {
    #dbg_value(i64 %unused, !7, !DIExpression(), !9)
  br i1 %choice, label %first, label %second, !dbg !9
first:
  %a = call i64 @left(), !dbg !9
    #dbg_value(i64 %a, !5, !DIExpression(), !9)
  br label %join, !dbg !9
second:
  %b = call i64 @right(), !dbg !9
    #dbg_value(i64 %b, !5, !DIExpression(), !9)
  br label %join, !dbg !9
join:
  %both = phi i64 [ %a, %first ], [ %b, %second ]
  %dead = add i64 %both, 8
    #dbg_value(i64 %dead, !6, !DIExpression(), !9)
  call void @use(i64 0), !dbg !9
  ret i64 %both, !dbg !9
}

!llvm.dbg.cu = !{!1}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "values.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "merged", scope: !3)
!6 = !DILocalVariable(name: "beyond", scope: !3)
!7 = !DILocalVariable(name: "unused", scope: !3, arg: 2)
!9 = !DILocation(line: 2, scope: !3)

; ==== lathe -O2 -filetype=obj
;>               DW_AT_name	("values.c")
;>                 DW_AT_name	("f")
;>                   DW_AT_name	("unused")
;>                      [0x0000000000000000, 0x000000000000000b): DW_OP_reg4 RSI
;>                      [0x000000000000000b, 0x0000000000000011): DW_OP_GNU_entry_value(DW_OP_reg4 RSI), DW_OP_stack_value
;>                      [0x0000000000000011, 0x0000000000000015): DW_OP_reg4 RSI
;>                      [0x0000000000000015, 0x0000000000000025): DW_OP_GNU_entry_value(DW_OP_reg4 RSI), DW_OP_stack_value)
;>                   DW_AT_name	("merged")
;>                      [0x0000000000000019, 0x0000000000000024): DW_OP_reg3 RBX
;>                      [0x0000000000000024, 0x0000000000000025): DW_OP_reg0 RAX)
;>                   DW_AT_name	("beyond")
;>                      [0x0000000000000019, 0x0000000000000024): DW_OP_breg3 RBX+8, DW_OP_stack_value
;>                      [0x0000000000000024, 0x0000000000000025): DW_OP_breg0 RAX+8, DW_OP_stack_value)
;>                     DW_AT_location	(DW_OP_reg5 RDI)
