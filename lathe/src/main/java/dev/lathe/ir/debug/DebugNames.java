package dev.lathe.ir.debug;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/** The numbers that the names in specialized nodes stand for: DWARF's own, and LLVM's flags. */
final class DebugNames {
    private static final int DIGITS_IN_LONG = 18;
    private static final Map<String, Long> VALUES = table();

    private DebugNames() {}

    /** A number, a name, or several of them with bars between. An unknown name among several counts for nothing. */
    static long valueOf(String text, long unknown) {
        if (text.indexOf('|') >= 0) {
            long flags = 0;
            for (String flag : text.split("\\|", -1)) {
                flags |= valueOf(flag.strip(), 0);
            }
            return flags;
        }
        if (!isNumeral(text)) {
            return VALUES.getOrDefault(text, unknown);
        }
        return text.length() <= DIGITS_IN_LONG ? Long.parseLong(text) : new BigInteger(text).longValue();
    }

    private static boolean isNumeral(String text) {
        int first = text.startsWith("-") ? 1 : 0;
        for (int index = first; index < text.length(); index++) {
            if (text.charAt(index) < '0' || text.charAt(index) > '9') {
                return false;
            }
        }
        return text.length() > first;
    }

    private static Map<String, Long> table() {
        Map<String, Long> table = new HashMap<>();
        count(table, "", "0 false true 0 NoDebug FullDebug LineTablesOnly DebugDirectivesOnly 1 CSK_MD5");
        count(table, "DW_VIRTUALITY_", "0 none virtual pure_virtual");
        count(table, "DW_TAG_", """
                1 array_type class_type entry_point enumeration_type formal_parameter 8 imported_declaration
                13 member 15 pointer_type reference_type 18 string_type structure_type 21 subroutine_type typedef
                union_type unspecified_parameters variant common_block common_inclusion inheritance 30 module
                ptr_to_member_type set_type subrange_type 36 base_type 38 const_type constant enumerator file_type
                friend namelist 45 packed_type 47 template_type_parameter template_value_parameter 51 variant_part
                variable volatile_type 55 restrict_type interface_type namespace imported_module unspecified_type
                64 shared_type 66 rvalue_reference_type template_alias 71 atomic_type 75 immutable_type
                16646 GNU_template_template_param GNU_template_parameter_pack""");
        count(table, "DW_ATE_", """
                1 address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float
                packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII""");
        count(table, "DW_LANG_", """
                1 C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95
                Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03
                C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS
                Kotlin Zig Crystal 42 C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP Assembly
                C_sharp Mojo 32769 Mips_Assembler""");
        count(table, "DW_OP_", """
                6 deref 16 constu consts dup drop over 22 swap 26 and div minus mod mul neg not or plus plus_uconst shl
                shr shra xor 41 eq ge gt le lt ne 48 lit0 148 deref_size 159 stack_value
                4096 LLVM_fragment LLVM_convert LLVM_tag_offset 4101 LLVM_arg LLVM_extract_bits_sext
                LLVM_extract_bits_zext""");
        count(table, "DIFlag", """
                1 Private Protected Public FwdDecl 32 Virtual 64 Artificial 128 Explicit 256 Prototyped
                1024 ObjectPointer 2048 Vector 4096 StaticMember 8192 LValueReference 16384 RValueReference
                32768 ExportSymbols 524288 BitField 1048576 NoReturn 4194304 TypePassByValue
                8388608 TypePassByReference 16777216 EnumClass""");
        count(table, "DISPFlag", "1 Virtual PureVirtual 4 LocalToUnit 8 Definition 256 MainSubprogram");
        return table;
    }

    /** Enters names with consecutive values. A number among them is the value of the next. */
    private static void count(Map<String, Long> table, String prefix, String words) {
        long value = 0;
        for (String word : words.replace('\n', ' ').split(" ", -1)) {
            if (isNumeral(word)) {
                value = Long.parseLong(word);
            } else {
                table.put(prefix + word, value++);
            }
        }
    }
}
