; Debug information that LLVM's verifier would refuse: cycles, missing fields, and nodes of the wrong kind.
@global = global i32 0, !dbg !20

define i32 @tangled(i32 %x, ptr %p) !dbg !3 {
    #dbg_value(i32 %x, !4, !DIExpression(), !10)
    #dbg_value(i32 %later, !5, !DIExpression(DW_OP_unheard_of), !10)
    #dbg_value(!{}, !6, !DIExpression(DW_OP_LLVM_arg, 7, DW_OP_plus_uconst), !11)
    #dbg_value(i32 %x, !8, !DIExpression(DW_OP_LLVM_fragment, 0, 0), !12)
    #dbg_declare(ptr %p, !2, !2, !10)
    #dbg_value(i32 %x)
  store volatile i32 1, ptr %p, !dbg !10
  store volatile i32 2, ptr %p, !dbg !11
  store volatile i32 3, ptr %p, !dbg !12
  store volatile i32 4, ptr %p, !dbg !2
  %later = add i32 %x, 1, !dbg !13
  ret i32 %later, !dbg !10
}

define void @twin() !dbg !3 {
  ret void, !dbg !10
}

!llvm.dbg.cu = !{!1, !1, !2}
!1 = distinct !DICompileUnit(file: !2, emissionKind: FullDebug, globals: !{!20, !2, null}, enums: !{!1, !9})
!2 = !DIFile(filename: "tangled.c")
!3 = distinct !DISubprogram(name: "tangled", scope: !3, type: !3, unit: !1, retainedNodes: !{!4, !5, !3, !7})
!4 = !DILocalVariable(name: "sane", scope: !3, arg: 1, type: !9)
!5 = !DILocalVariable(name: "odd", scope: !3, type: !5)
!6 = !DILocalVariable(name: "lost", scope: !7, type: !2)
!7 = distinct !DILexicalBlock(scope: !7)
!8 = !DILocalVariable(name: "inner", scope: !3, type: !14)
!9 = !DICompositeType(name: "ring", scope: !14, baseType: !9, elements: !{!9, !15, !7})
!10 = !DILocation(line: 1, scope: !3)
!11 = !DILocation(line: 99999999999999999999, scope: !7)
!12 = distinct !DILocation(line: 3, scope: !3, inlinedAt: !12)
!13 = !DILocation(line: 4, scope: !1)
!14 = !DIDerivedType(tag: DW_TAG_typedef, scope: !9, baseType: !14)
!15 = !DICompositeType(tag: DW_TAG_variant_part, elements: !{!15}, discriminator: !15)
!20 = !DIGlobalVariableExpression(var: !21, expr: !21)
!21 = !DIGlobalVariable(name: "global", scope: !21, declaration: !21)
