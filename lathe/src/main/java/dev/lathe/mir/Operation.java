package dev.lathe.mir;

import static dev.lathe.mir.Property.CALLS;
import static dev.lathe.mir.Property.COMMUTES;
import static dev.lathe.mir.Property.MAY_TRAP;
import static dev.lathe.mir.Property.OPAQUE;
import static dev.lathe.mir.Property.PURE;
import static dev.lathe.mir.Property.READS_MEMORY;
import static dev.lathe.mir.Property.REMATERIALIZABLE;
import static dev.lathe.mir.Property.RETURNS;
import static dev.lathe.mir.Property.SIDE_EFFECTS;
import static dev.lathe.mir.Property.TERMINATOR;
import static dev.lathe.mir.Property.WRITES_FLAGS;
import static dev.lathe.mir.Property.WRITES_MEMORY;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.ir.Ordering;
import dev.lathe.ir.Predicate;
import java.util.List;

/**
 * The generic opcodes. They mean what their namesakes in LLVM IR mean, and work lane by lane on vectors.
 *
 * <p>Each has a mnemonic, for MIR text and descriptions, and a shape that lists its operands: {@code d} defines a
 * register, {@code u} uses one, {@code i} is an immediate, {@code s} a symbol and {@code f} a frame object. A final
 * {@code *} allows any further operands.
 *
 * <p>A <i>boolean</i> is {@code i1} or a vector of it. Once legal, a scalar boolean may be a wider integer that is 0 or
 * 1, and a lane of a vector of them is 0 or all ones.
 */
public enum Operation {
    /** Stands for every opcode of a target. */
    TARGET("target", "*", PURE),

    // Leaves.
    /** A scalar, or the same value in every lane. The immediate holds its bits, sign-extended. */
    CONSTANT("constant", "di", PURE),
    /** A scalar that no sign-extended {@code long} can hold, as 64-bit words, lowest first. */
    WIDE_CONSTANT("wide_constant", "d*", PURE),
    /** One sign-extended immediate for each lane. */
    VECTOR_CONSTANT("vector_constant", "d*", PURE),
    SYMBOL_ADDRESS("symbol_address", "dsi", PURE),
    FRAME_ADDRESS("frame_address", "dfi", PURE),
    /** Any value. It outlives selection, placed in a block. */
    UNDEFINED("undefined", "d", REMATERIALIZABLE),

    // These outlive selection.
    /** One use for each predecessor. */
    PHI("phi", "d*", PURE),
    COPY("copy", "du", PURE),
    /** Makes a tuple from pairs of a register and the sub-register index that it fills. */
    SEQUENCE("sequence", "d*", PURE),
    /** A tuple with one sub-register replaced. (A copy whose use names a sub-register extracts one.) */
    INSERT_PART("insert_part", "duui", PURE),
    /** Opens the entry block, and defines what the caller passes. */
    PARAMETERS("parameters", "*", SIDE_EFFECTS),
    /** Follows the phis of a block that unwind edges reach; defines the exception and its selector. */
    LANDING_PAD("landing_pad", "dd", OPAQUE),
    INLINE_ASSEMBLY("inline_assembly", "*", WRITES_FLAGS),
    /** A stack map, a patchpoint or a statepoint: it records where its operands are, and may call. */
    STACK_MAP("stack_map", "*", CALLS | OPAQUE),
    LIFETIME_START("lifetime_start", "f", SIDE_EFFECTS | WRITES_MEMORY),
    LIFETIME_END("lifetime_end", "f", SIDE_EFFECTS | WRITES_MEMORY),
    JUMP("jump", "", TERMINATOR),
    UNREACHABLE("unreachable", "", TERMINATOR),

    // Integers. Both operands have the result's type, a shift's amount too.
    ADD("add", "duu", COMMUTES),
    SUBTRACT("sub", "duu", PURE),
    MULTIPLY("mul", "duu", COMMUTES),
    SIGNED_DIVIDE("sdiv", "duu", MAY_TRAP),
    UNSIGNED_DIVIDE("udiv", "duu", MAY_TRAP),
    SIGNED_REMAINDER("srem", "duu", MAY_TRAP),
    UNSIGNED_REMAINDER("urem", "duu", MAY_TRAP),
    AND("and", "duu", COMMUTES),
    OR("or", "duu", COMMUTES),
    XOR("xor", "duu", COMMUTES),
    SHIFT_LEFT("shl", "duu", PURE),
    LOGICAL_SHIFT_RIGHT("lshr", "duu", PURE),
    ARITHMETIC_SHIFT_RIGHT("ashr", "duu", PURE),
    /** Rotations and funnel shifts take their amount modulo the width. */
    ROTATE_LEFT("rotl", "duu", PURE),
    ROTATE_RIGHT("rotr", "duu", PURE),
    FUNNEL_SHIFT_LEFT("fshl", "duuu", PURE),
    FUNNEL_SHIFT_RIGHT("fshr", "duuu", PURE),
    SIGNED_MULTIPLY_HIGH("smulh", "duu", COMMUTES),
    UNSIGNED_MULTIPLY_HIGH("umulh", "duu", COMMUTES),
    /** Defines the low and the high half of the product. */
    UNSIGNED_MULTIPLY_WIDE("umul_wide", "dduu", COMMUTES),
    SIGNED_MINIMUM("smin", "duu", COMMUTES),
    SIGNED_MAXIMUM("smax", "duu", COMMUTES),
    UNSIGNED_MINIMUM("umin", "duu", COMMUTES),
    UNSIGNED_MAXIMUM("umax", "duu", COMMUTES),
    ABSOLUTE("abs", "du", PURE),
    COUNT_LEADING_ZEROS("ctlz", "du", PURE),
    COUNT_TRAILING_ZEROS("cttz", "du", PURE),
    COUNT_ONES("ctpop", "du", PURE),
    BYTE_SWAP("bswap", "du", PURE),
    BIT_REVERSE("bitreverse", "du", PURE),
    SIGNED_ADD_SATURATING("sadd_sat", "duu", COMMUTES),
    UNSIGNED_ADD_SATURATING("uadd_sat", "duu", COMMUTES),
    SIGNED_SUBTRACT_SATURATING("ssub_sat", "duu", PURE),
    UNSIGNED_SUBTRACT_SATURATING("usub_sat", "duu", PURE),
    SIGNED_SHIFT_SATURATING("sshl_sat", "duu", PURE),
    UNSIGNED_SHIFT_SATURATING("ushl_sat", "duu", PURE),
    /** This and the next five define the result and a boolean. */
    SIGNED_ADD_OVERFLOW("sadd_overflow", "dduu", COMMUTES),
    UNSIGNED_ADD_OVERFLOW("uadd_overflow", "dduu", COMMUTES),
    SIGNED_SUBTRACT_OVERFLOW("ssub_overflow", "dduu", PURE),
    UNSIGNED_SUBTRACT_OVERFLOW("usub_overflow", "dduu", PURE),
    SIGNED_MULTIPLY_OVERFLOW("smul_overflow", "dduu", COMMUTES),
    UNSIGNED_MULTIPLY_OVERFLOW("umul_overflow", "dduu", COMMUTES),
    /** Sum and carry of two numbers and a boolean. */
    ADD_WITH_CARRY("add_carry", "dduuu", COMMUTES),
    SUBTRACT_WITH_BORROW("sub_borrow", "dduuu", PURE),
    /** A pointer plus an integer of its width. The result points into the same object. */
    POINTER_ADD("pointer_add", "duu", PURE),

    // Floats.
    FLOAT_ADD("fadd", "duu", COMMUTES),
    FLOAT_SUBTRACT("fsub", "duu", PURE),
    FLOAT_MULTIPLY("fmul", "duu", COMMUTES),
    FLOAT_DIVIDE("fdiv", "duu", PURE),
    FLOAT_REMAINDER("frem", "duu", PURE),
    FLOAT_NEGATE("fneg", "du", PURE),
    FLOAT_ABSOLUTE("fabs", "du", PURE),
    COPY_SIGN("copysign", "duu", PURE),
    SQUARE_ROOT("sqrt", "du", PURE),
    FUSED_MULTIPLY_ADD("fma", "duuu", COMMUTES),
    /** Fused or not, whichever is faster. */
    MULTIPLY_ADD("fmuladd", "duuu", COMMUTES),
    MIN_NUMBER("minnum", "duu", COMMUTES),
    MAX_NUMBER("maxnum", "duu", COMMUTES),
    MINIMUM("minimum", "duu", COMMUTES),
    MAXIMUM("maximum", "duu", COMMUTES),
    MINIMUM_NUMBER("minimumnum", "duu", COMMUTES),
    MAXIMUM_NUMBER("maximumnum", "duu", COMMUTES),
    FLOOR("floor", "du", PURE),
    CEILING("ceil", "du", PURE),
    ROUND_TO_ZERO("ftrunc", "du", PURE),
    ROUND_AWAY("round", "du", PURE),
    ROUND_TO_EVEN("roundeven", "du", PURE),
    ROUND_BY_MODE("rint", "du", PURE),
    ROUND_BY_MODE_QUIETLY("nearbyint", "du", PURE),
    CANONICALIZE("canonicalize", "du", PURE),
    /** The immediate is the mask of {@code llvm.is.fpclass}. */
    IS_FLOAT_CLASS("is_fpclass", "dui", PURE),
    /** The function of the maths library that the symbol names in its {@code double} form, such as {@code pow}. */
    MATH("math", "ds*", PURE),

    // Conversions.
    TRUNCATE("trunc", "du", PURE),
    ZERO_EXTEND("zext", "du", PURE),
    SIGN_EXTEND("sext", "du", PURE),
    /** Leaves the new bits undefined. */
    ANY_EXTEND("anyext", "du", PURE),
    FLOAT_TRUNCATE("fptrunc", "du", PURE),
    FLOAT_EXTEND("fpext", "du", PURE),
    FLOAT_TO_SIGNED("fptosi", "du", PURE),
    FLOAT_TO_UNSIGNED("fptoui", "du", PURE),
    FLOAT_TO_SIGNED_SATURATING("fptosi_sat", "du", PURE),
    FLOAT_TO_UNSIGNED_SATURATING("fptoui_sat", "du", PURE),
    SIGNED_TO_FLOAT("sitofp", "du", PURE),
    UNSIGNED_TO_FLOAT("uitofp", "du", PURE),
    /** Between any two types of one size, pointers included. */
    BITCAST("bitcast", "du", PURE),
    FREEZE("freeze", "du", PURE),
    /** Only on a GPU, where it changes the bits. Elsewhere such a cast is a {@code BITCAST}. */
    ADDRESS_SPACE_CAST("addrspacecast", "du", PURE),

    /** The immediate is the ordinal of a {@link Predicate}. */
    COMPARE("icmp", "duui", PURE),
    FLOAT_COMPARE("fcmp", "duui", PURE),
    /** Boolean, value if true, value if false. A scalar boolean may choose between vectors. */
    SELECT("select", "duuu", PURE),

    // Vectors. A lane index is an integer of pointer width.
    BUILD_VECTOR("build_vector", "d*", PURE),
    SPLAT("splat", "du", PURE),
    EXTRACT_LANE("extract_lane", "duu", PURE),
    /** Vector, value, index. */
    INSERT_LANE("insert_lane", "duuu", PURE),
    /** Two vectors, then for each lane of the result an immediate: its lane in the two, or -1 for any. */
    SHUFFLE("shuffle", "duu*", PURE),
    /** Combines all lanes, in any order, by the operation whose ordinal is the immediate. */
    REDUCE("reduce", "dui", PURE),
    /** The conversion whose ordinal is the immediate, on the low lanes that both types have; others are undefined. */
    CONVERT_LOW("convert_low", "dui", PURE),
    /** Truncates the lanes of two vectors to half their width, and joins them. The wrap flags say that they fit. */
    PACK("pack", "duu", PURE),
    /** An integer whose bit n is the top bit of lane n, and whose other bits are zero. */
    SIGN_BITS("sign_bits", "du", PURE),

    // Memory. Those with an address have a MemoryAccess.
    /** The access may be smaller than an integer result, whose other bits are then undefined. */
    LOAD("load", "du", READS_MEMORY | MAY_TRAP),
    ZERO_EXTENDING_LOAD("zext_load", "du", READS_MEMORY | MAY_TRAP),
    SIGN_EXTENDING_LOAD("sext_load", "du", READS_MEMORY | MAY_TRAP),
    /** Value, address. The access may be smaller than an integer value, and then takes its low bytes. */
    STORE("store", "uu", WRITES_MEMORY | MAY_TRAP),
    /** Address, value, and the ordinal of an {@link AtomicUpdate}; defines the old value. */
    ATOMIC_UPDATE("atomic_update", "duui", OPAQUE),
    /** Address, expected value, new value; defines the old value and whether it was the expected one. */
    COMPARE_EXCHANGE("compare_exchange", "dduuu", OPAQUE),
    /** The ordinal of an {@link Ordering}, and that of a {@link Scope}: on a CPU, one of the first two. */
    FENCE("fence", "ii", OPAQUE),
    /** Destination, source, size, and the alignments of the two. */
    MEMORY_COPY("memcpy", "uuuii", READS_MEMORY | WRITES_MEMORY | MAY_TRAP),
    MEMORY_MOVE("memmove", "uuuii", READS_MEMORY | WRITES_MEMORY | MAY_TRAP),
    /** Destination, byte, size, alignment. */
    MEMORY_SET("memset", "uuui", WRITES_MEMORY | MAY_TRAP),
    /** Address, 1 if for writing, locality from 0 to 3. */
    PREFETCH("prefetch", "uii", SIDE_EFFECTS),
    THREAD_LOCAL_ADDRESS("thread_local_address", "ds", PURE),

    // The stack.
    /** Size in bytes, alignment. */
    STACK_ALLOCATE("stack_allocate", "dui", OPAQUE),
    STACK_SAVE("stack_save", "d", OPAQUE),
    STACK_RESTORE("stack_restore", "u", OPAQUE),
    VARIADIC_START("va_start", "u", OPAQUE),
    VARIADIC_ARGUMENT("va_arg", "du", OPAQUE),

    /**
     * An intrinsic that only a target understands. The symbol is its name; the definitions and then the uses follow. It
     * is pure unless it is {@link InstructionFlags#PINNED}.
     */
    INTRINSIC("intrinsic", "s*", PURE),
    TRAP("trap", "", SIDE_EFFECTS),
    DEBUG_TRAP("debug_trap", "", OPAQUE),

    // Control.
    /** The callee, then definitions and uses in any order. It has a {@link CallSite}. */
    CALL("call", "u*", CALLS | OPAQUE),
    TAIL_CALL("tail_call", "u*", TERMINATOR | RETURNS | OPAQUE),
    RETURN("return", "*", TERMINATOR | RETURNS),
    /** Goes to the first successor if the boolean is true, else to the second. */
    BRANCH("branch", "u", TERMINATOR),
    /** A value, then pairs of a constant's register and the index of its successor. Successor 0 is the default. */
    SWITCH("switch", "u*", TERMINATOR),
    /** An index of pointer width that is in range, the table's label, and for each entry the index of its successor. */
    JUMP_TABLE("jump_table", "us*", TERMINATOR),
    INDIRECT_JUMP("indirect_jump", "u", TERMINATOR);

    private static final List<Operation> ALL = List.of(values());

    private final String shape;

    @SuppressWarnings("ImmutableEnumChecker") // An opcode cannot change, though its list of operands does not say so.
    private final Opcode opcode;

    Operation(String mnemonic, String shape, int properties) {
        this.shape = shape;
        this.opcode = new Opcode(this, mnemonic, properties);
    }

    public static Operation ofOrdinal(int ordinal) {
        return ALL.get(ordinal);
    }

    public Opcode opcode() {
        return opcode;
    }

    public String mnemonic() {
        return opcode.name();
    }

    public String shape() {
        return shape;
    }

    public boolean isLeaf() {
        return this != TARGET && ordinal() <= UNDEFINED.ordinal();
    }

    /** Whether instructions of this kind remain after selection, for the shared stages to deal with. */
    public boolean outlivesSelection() {
        return this == TARGET || (ordinal() >= UNDEFINED.ordinal() && ordinal() <= UNREACHABLE.ordinal());
    }
}
