package dev.lathe.translate;

import static dev.lathe.translate.Intrinsic.Family.FLOAT;
import static dev.lathe.translate.Intrinsic.Family.IDENTITY;
import static dev.lathe.translate.Intrinsic.Family.IGNORED;
import static dev.lathe.translate.Intrinsic.Family.INTEGER;
import static dev.lathe.translate.Intrinsic.Family.MACHINE;
import static dev.lathe.translate.Intrinsic.Family.MASKED;
import static dev.lathe.translate.Intrinsic.Family.MEMORY;
import static dev.lathe.translate.Intrinsic.Family.MISCELLANEOUS;
import static dev.lathe.translate.Intrinsic.Family.PLAIN;
import static dev.lathe.translate.Intrinsic.Family.PREDICATED;
import static dev.lathe.translate.Intrinsic.Family.VECTOR;

import dev.lathe.ir.IrOpcode;
import dev.lathe.mir.Operation;
import dev.lathe.translate.Intrinsic.Family;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The target-neutral intrinsics, with their types as {@link IntrinsicTypes} spells them. */
final class IntrinsicTable {
    record Row(String types, Family family, Operation operation) {}

    private static final IntrinsicTable TABLE = new IntrinsicTable();

    /** The starts of names that belong to no target, so that it need not be asked. */
    private static final List<String> REFUSED = List.of(
            "coro.",
            "instrprof.",
            "experimental.",
            "gcroot",
            "gcread",
            "gcwrite",
            "sincospi",
            "fptrunc.round",
            "reloc.none",
            "vscale",
            "type.",
            "public.type.",
            "seh.",
            "eh.",
            "localescape",
            "localrecover",
            "call.preallocated.",
            "objc.",
            "preserve.",
            "init.trampoline",
            "adjust.trampoline");

    private final Map<String, Row> rows = new HashMap<>(512);
    /** The instructions that are also intrinsics, but only in a strict or a predicated form. */
    private final Map<String, Row> instructions = new HashMap<>();

    private IntrinsicTable() {
        addIntegers();
        addFloats();
        addInstructions();
        addVectors();
        addPredicated();
        addMemory();
        addOthers();
    }

    static @Nullable Row find(String name, Intrinsic.Form form) {
        if (form == Intrinsic.Form.PLAIN) {
            return TABLE.rows.get(name);
        }
        Row row = TABLE.instructions.getOrDefault(name, TABLE.rows.get(name));
        if (row == null || (row.family() != PLAIN && row.family() != INTEGER && row.family() != FLOAT)) {
            return null;
        }
        return new Row(row.types() + (form == Intrinsic.Form.STRICT ? "m*" : "Mw"), row.family(), row.operation());
    }

    static boolean isRefused(String name) {
        for (String start : REFUSED) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    private void add(Family family, String types, String names) {
        for (String name : names.split(" ", -1)) {
            add(family, types, name, Operation.INTRINSIC);
        }
    }

    private void add(Family family, String types, String name, Operation operation) {
        rows.put(name, new Row(types, family, operation));
    }

    /** Intrinsics that are named as their operation is, with dots for its underscores. */
    private void addNamesakes(String types, Operation... operations) {
        for (Operation operation : operations) {
            String name =
                    operation.mnemonic().replace("_overflow", ".with.overflow").replace('_', '.');
            add(PLAIN, types, name, operation);
        }
    }

    private void addIntegers() {
        addNamesakes("I:I", Operation.COUNT_ONES, Operation.BIT_REVERSE);
        addNamesakes(
                "I:II",
                Operation.SIGNED_MINIMUM,
                Operation.SIGNED_MAXIMUM,
                Operation.UNSIGNED_MINIMUM,
                Operation.UNSIGNED_MAXIMUM,
                Operation.SIGNED_ADD_SATURATING,
                Operation.UNSIGNED_ADD_SATURATING,
                Operation.SIGNED_SUBTRACT_SATURATING,
                Operation.UNSIGNED_SUBTRACT_SATURATING,
                Operation.SIGNED_SHIFT_SATURATING,
                Operation.UNSIGNED_SHIFT_SATURATING);
        addNamesakes(
                "IM:II",
                Operation.SIGNED_ADD_OVERFLOW,
                Operation.UNSIGNED_ADD_OVERFLOW,
                Operation.SIGNED_SUBTRACT_OVERFLOW,
                Operation.UNSIGNED_SUBTRACT_OVERFLOW,
                Operation.SIGNED_MULTIPLY_OVERFLOW,
                Operation.UNSIGNED_MULTIPLY_OVERFLOW);
        add(INTEGER, "I:I", "bswap");
        add(INTEGER, "I:Ib", "abs");
        add(INTEGER, "I:Ib", "ctlz", Operation.COUNT_LEADING_ZEROS);
        add(INTEGER, "I:Ib", "cttz", Operation.COUNT_TRAILING_ZEROS);
        add(INTEGER, "I:III", "fshl", Operation.FUNNEL_SHIFT_LEFT);
        add(INTEGER, "I:III", "fshr", Operation.FUNNEL_SHIFT_RIGHT);
        add(INTEGER, "j:II", "scmp ucmp");
        add(INTEGER, "I:II", "clmul");
        add(
                INTEGER,
                "I:IIw",
                "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat");
        add(INTEGER, "P:Pj", "ptrmask");
    }

    private void addFloats() {
        addNamesakes(
                "F:F",
                Operation.FLOAT_ABSOLUTE,
                Operation.SQUARE_ROOT,
                Operation.FLOOR,
                Operation.CEILING,
                Operation.ROUND_AWAY,
                Operation.ROUND_TO_EVEN,
                Operation.ROUND_BY_MODE,
                Operation.ROUND_BY_MODE_QUIETLY,
                Operation.CANONICALIZE);
        addNamesakes(
                "F:FF",
                Operation.COPY_SIGN,
                Operation.MIN_NUMBER,
                Operation.MAX_NUMBER,
                Operation.MINIMUM,
                Operation.MAXIMUM,
                Operation.MINIMUM_NUMBER,
                Operation.MAXIMUM_NUMBER);
        addNamesakes("F:FFF", Operation.FUSED_MULTIPLY_ADD, Operation.MULTIPLY_ADD);
        addNamesakes("j:F", Operation.FLOAT_TO_SIGNED_SATURATING, Operation.FLOAT_TO_UNSIGNED_SATURATING);
        add(PLAIN, "F:F", "trunc", Operation.ROUND_TO_ZERO);
        add(PLAIN, "F:F", "arithmetic.fence", Operation.FREEZE);
        add(FLOAT, "F:F", "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10");
        add(FLOAT, "F:FF", "pow atan2");
        add(FLOAT, "F:Fi", "powi");
        add(FLOAT, "F:Fj", "ldexp");
        add(FLOAT, "Fj:F", "frexp");
        add(FLOAT, "FF:F", "sincos modf");
        add(FLOAT, "j:F", "lround llround lrint llrint");
        add(FLOAT, "M:Fw", "is.fpclass");
        add(FLOAT, "j:F", "convert.to.fp16");
        add(FLOAT, "F:j", "convert.from.fp16");
        add(MACHINE, "w:", "get.rounding");
        add(MACHINE, ":w", "set.rounding");
        add(MEMORY, "i:", "get.fpenv get.fpmode");
        add(MEMORY, ":i", "set.fpenv set.fpmode");
        add(MEMORY, ":", "reset.fpenv reset.fpmode");
    }

    private void addInstructions() {
        addInstructions("F:FF", IrOpcode.FADD, IrOpcode.FSUB, IrOpcode.FMUL, IrOpcode.FDIV, IrOpcode.FREM);
        addInstructions("j:F", IrOpcode.FPTOSI, IrOpcode.FPTOUI);
        addInstructions("F:j", IrOpcode.SITOFP, IrOpcode.UITOFP);
        addInstructions("W:F", IrOpcode.FPEXT);
        addInstructions("F:W", IrOpcode.FPTRUNC);
        addInstructions("I:II", IrOpcode.ADD, IrOpcode.SUB, IrOpcode.MUL, IrOpcode.AND, IrOpcode.OR, IrOpcode.XOR);
        addInstructions("I:II", IrOpcode.SHL, IrOpcode.LSHR, IrOpcode.ASHR);
        addInstructions("W:I", IrOpcode.ZEXT, IrOpcode.SEXT);
        instructions.put("fneg", new Row("F:F", PLAIN, Operation.FLOAT_NEGATE));
        instructions.put("roundtozero", new Row("F:F", PLAIN, Operation.ROUND_TO_ZERO));
        instructions.put("fcmp", new Row("M:FFm", FLOAT, Operation.FLOAT_COMPARE));
        instructions.put("fcmps", new Row("M:FFm", FLOAT, Operation.FLOAT_COMPARE));
    }

    private void addInstructions(String types, IrOpcode... opcodes) {
        for (IrOpcode opcode : opcodes) {
            Operation operation = Computations.operationOf(opcode);
            instructions.put(operation.mnemonic(), new Row(types, PLAIN, operation));
        }
    }

    private void addVectors() {
        for (Operation operation : List.of(
                Operation.ADD,
                Operation.MULTIPLY,
                Operation.AND,
                Operation.OR,
                Operation.XOR,
                Operation.SIGNED_MINIMUM,
                Operation.SIGNED_MAXIMUM,
                Operation.UNSIGNED_MINIMUM,
                Operation.UNSIGNED_MAXIMUM)) {
            add(VECTOR, "E:I", "vector.reduce." + operation.mnemonic(), operation);
        }
        add(VECTOR, "E:EF", "vector.reduce.fadd", Operation.FLOAT_ADD);
        add(VECTOR, "E:EF", "vector.reduce.fmul", Operation.FLOAT_MULTIPLY);
        add(VECTOR, "E:F", "vector.reduce.fmin", Operation.MIN_NUMBER);
        add(VECTOR, "E:F", "vector.reduce.fmax", Operation.MAX_NUMBER);
        add(VECTOR, "E:F", "vector.reduce.fminimum", Operation.MINIMUM);
        add(VECTOR, "E:F", "vector.reduce.fmaximum", Operation.MAXIMUM);
        add(VECTOR, "I:Iv", "vector.partial.reduce.add", Operation.ADD);
        add(VECTOR, "F:Fv", "vector.partial.reduce.fadd", Operation.FLOAT_ADD);
        add(VECTOR, "V:V", "vector.reverse");
        add(VECTOR, "V:Vvi", "vector.insert");
        add(VECTOR, "V:vi", "vector.extract");
        add(VECTOR, "V:VVw", "vector.splice vector.splice.left vector.splice.right");
        for (int count = 2; count <= 8; count++) {
            add(VECTOR, "v:" + "V".repeat(count), "vector.interleave" + count);
            add(VECTOR, "V".repeat(count) + ":v", "vector.deinterleave" + count);
        }
        add(VECTOR, "I:", "stepvector");
        add(VECTOR, "V:ii", "get.active.lane.mask");
        add(VECTOR, "V:ppi", "loop.dependence.war.mask loop.dependence.raw.mask");
        add(VECTOR, "i:Ib", "experimental.cttz.elts");
        add(VECTOR, "w:iwb", "experimental.get.vector.length");
        add(VECTOR, "E:VME", "experimental.vector.extract.last.active");
        add(VECTOR, "V:VMV", "experimental.vector.compress");
        add(VECTOR, "M:IvM", "experimental.vector.match");
        add(VECTOR, "V:Vww", "matrix.transpose");
        add(VECTOR, "V:vvwww", "matrix.multiply");
    }

    private void addPredicated() {
        for (IrOpcode opcode : List.of(IrOpcode.SDIV, IrOpcode.UDIV, IrOpcode.SREM, IrOpcode.UREM)) {
            Operation operation = Computations.operationOf(opcode);
            add(PREDICATED, "I:IIMw", "vp." + operation.mnemonic(), operation);
        }
        for (String name :
                "add mul and or xor smin smax umin umax fadd fmul fmin fmax fminimum fmaximum".split(" ", -1)) {
            Operation operation =
                    Objects.requireNonNull(rows.get("vector.reduce." + name)).operation();
            add(PREDICATED, name.startsWith("f") ? "E:EFMw" : "E:EIMw", "vp.reduce." + name, operation);
        }
        add(PREDICATED, "I:WMw", "vp.trunc");
        add(PREDICATED, "V:MVVw", "vp.select vp.merge");
        add(PREDICATED, "M:IImMw|M:PPmMw", "vp.icmp");
        add(PREDICATED, "M:FFmMw", "vp.fcmp");
        add(PREDICATED, "j:PMw", "vp.ptrtoint");
        add(PREDICATED, "P:jMw", "vp.inttoptr");
        add(PREDICATED, "i:IbMw", "vp.cttz.elts");
        add(PREDICATED, "V:pMw", "vp.load");
        add(PREDICATED, "V:qMw", "vp.gather");
        add(PREDICATED, ":VpMw", "vp.store");
        add(PREDICATED, ":VqMw", "vp.scatter");
        add(PREDICATED, "V:piMw", "experimental.vp.strided.load");
        add(PREDICATED, ":VpiMw", "experimental.vp.strided.store");
        add(PREDICATED, "V:VMw", "experimental.vp.reverse");
        add(PREDICATED, "V:VVwMww", "experimental.vp.splice");
    }

    /** Older IR passes the alignment of a masked access and the size of a lifetime as operands. */
    private void addMemory() {
        add(MASKED, "V:pMV|V:pwMV", "masked.load");
        add(MASKED, "V:qMV|V:qwMV", "masked.gather");
        add(MASKED, "V:pMV", "masked.expandload");
        add(MASKED, ":VpM|:VpwM", "masked.store");
        add(MASKED, ":VqM|:VqwM", "masked.scatter");
        add(MASKED, ":VpM", "masked.compressstore");
        add(MASKED, ":PiM", "experimental.vector.histogram.add", Operation.ADD);
        add(MASKED, ":PiM", "experimental.vector.histogram.uadd.sat", Operation.UNSIGNED_ADD_SATURATING);
        add(MASKED, ":PiM", "experimental.vector.histogram.umax", Operation.UNSIGNED_MAXIMUM);
        add(MASKED, ":PiM", "experimental.vector.histogram.umin", Operation.UNSIGNED_MINIMUM);
        add(MASKED, "V:pibww", "matrix.column.major.load");
        add(MASKED, ":Vpibww", "matrix.column.major.store");
        add(MEMORY, ":ppib", "memcpy", Operation.MEMORY_COPY);
        add(MEMORY, ":ppib", "memcpy.inline", Operation.MEMORY_COPY);
        add(MEMORY, ":ppib", "memmove", Operation.MEMORY_MOVE);
        add(MEMORY, ":pcib", "memset memset.inline");
        add(MEMORY, ":p?ib", "experimental.memset.pattern");
        add(MEMORY, ":ppiw", "memcpy.element.unordered.atomic memmove.element.unordered.atomic");
        add(MEMORY, ":pciw", "memset.element.unordered.atomic");
        add(MEMORY, ":p|:ip", "lifetime.start", Operation.LIFETIME_START);
        add(MEMORY, ":p|:ip", "lifetime.end", Operation.LIFETIME_END);
        add(MEMORY, ":pwww", "prefetch");
        add(MEMORY, "p:pi", "load.relative");
        add(MEMORY, "i:pbbb", "objectsize");
        add(MEMORY, ":pp", "clear_cache stackprotector");
    }

    private void addOthers() {
        add(PLAIN, "p:", "stacksave", Operation.STACK_SAVE);
        add(PLAIN, "p:", "stackaddress", Operation.STACK_SAVE);
        add(PLAIN, ":p", "stackrestore", Operation.STACK_RESTORE);
        add(PLAIN, ":p", "va_start", Operation.VARIADIC_START);
        add(MISCELLANEOUS, ":", "trap", Operation.TRAP);
        add(MISCELLANEOUS, ":", "debugtrap", Operation.DEBUG_TRAP);
        add(IGNORED, ":?*", "assume donothing sideeffect va_end fake.use pcmarker pseudoprobe invariant.end");
        add(IGNORED, ":?*", "var.annotation codeview.annotation");
        add(IGNORED, ":m", "experimental.noalias.scope.decl");
        add(IDENTITY, "I:II?*", "expect expect.with.probability");
        add(IDENTITY, "T:T?*", "ssa.copy annotation ptr.annotation");
        add(IDENTITY, "P:P", "threadlocal.address launder.invariant.group strip.invariant.group");
        add(MISCELLANEOUS, "b:?", "is.constant allow.ubsan.check allow.runtime.check");
        add(MISCELLANEOUS, "b:", "experimental.widenable.condition");
        add(MISCELLANEOUS, "?:ip", "invariant.start");
        add(MISCELLANEOUS, "i:", "get.dynamic.area.offset");
        add(MISCELLANEOUS, "w:p", "eh.typeid.for");
        add(MISCELLANEOUS, ":c", "ubsantrap", Operation.TRAP);
        add(MISCELLANEOUS, "i:m", "read_register read_volatile_register");
        add(MISCELLANEOUS, ":mi", "write_register");
        add(MACHINE, "p:w", "returnaddress frameaddress eh.dwarf.cfa");
        add(MACHINE, "p:", "addressofreturnaddress sponentry stackguard thread.pointer eh.sjlj.lsda");
        add(MACHINE, "i:", "readcyclecounter readsteadycounter");
        add(MACHINE, ":pp", "va_copy");
        add(MACHINE, "w:p", "eh.sjlj.setjmp");
        add(MACHINE, ":p", "eh.sjlj.longjmp");
        add(MACHINE, ":", "eh.unwind.init");
    }
}
