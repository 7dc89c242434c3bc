package dev.lathe.optimize;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.analysis.Dominators;
import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.MachineType;
import dev.lathe.mir.MemoryAccess;
import dev.lathe.mir.Operand;
import dev.lathe.mir.Operation;
import dev.lathe.mir.RegisterTable;
import dev.lathe.support.Bits;
import dev.lathe.support.IntList;
import dev.lathe.transform.SsaUpdater;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces the accesses to one {@link Slot} by reads and writes of a variable for each piece. */
final class SlotRewriter {
    /** What the blocks visited so far do with one piece. */
    private static final class Variable {
        /** Copies whose source is to be what the piece holds at the start of their block. */
        final List<Instruction> reads = new ArrayList<>();
        /** The blocks that write it, with what it holds at their end. */
        final List<Block> blocks = new ArrayList<>();

        final IntList values = new IntList(2);
    }

    private final Slot slot;
    private final SlotPieces pieces;
    private final Builder builder;
    private final RegisterTable registers;
    private final Map<Long, Variable> variables = new LinkedHashMap<>();

    SlotRewriter(Slot slot, SlotPieces pieces, Builder builder) {
        this.slot = slot;
        this.pieces = pieces;
        this.builder = builder;
        this.registers = builder.function().registers();
    }

    /** Accesses come block by block, in order. */
    void rewrite(Instruction access) {
        builder.before(access);
        SlotPieces.Piece vector = pieces.vectorAround(access);
        if (vector != null) {
            rewriteLane(access, vector);
            return;
        }
        switch (access.operation()) {
            // A copy, since another piece or object may have noted this register already.
            case LOAD -> builder.copy(access.result(), compose(access.type(0), List.copyOf(pieces.coveredBy(access))));
            case STORE -> decompose(access.register(0), List.copyOf(pieces.coveredBy(access)));
            case LIFETIME_START -> pieces.all().forEach(piece -> write(piece, builder.undefined(piece.type())));
            case LIFETIME_END -> {}
            default -> pieces.coveredBy(access).forEach(piece -> movePiece(access, piece));
        }
        access.erase();
    }

    private void rewriteLane(Instruction access, SlotPieces.Piece vector) {
        int size = access.access().size();
        MachineType scalar = access.type(0).isPointer() ? access.type(0).asInteger() : access.type(0);
        MachineType type = scalar.withLanes(vector.size() / size);
        long whole = Operand.use(builder.bitcast(type, read(vector)));
        long lane =
                Operand.use(builder.constant(pieces.laneIndexType(), (slot.offsetOf(access) - vector.offset()) / size));
        if (access.operation() == Operation.LOAD) {
            builder.copy(
                    access.result(),
                    builder.bitcast(access.type(0), builder.value(Operation.EXTRACT_LANE, scalar, 0, whole, lane)));
        } else {
            long value = Operand.use(builder.bitcast(scalar, access.register(0)));
            write(
                    vector,
                    builder.bitcast(vector.type(), builder.value(Operation.INSERT_LANE, type, 0, whole, value, lane)));
        }
        access.erase();
    }

    private void movePiece(Instruction move, SlotPieces.Piece piece) {
        long distance = piece.offset() - slot.offsetOf(move);
        if (move.operation() == Operation.MEMORY_SET) {
            byte[] bytes = new byte[piece.size()];
            Arrays.fill(bytes, (byte) registers.constantValue(move.register(1)));
            write(piece, builder.constant(piece.type(), new BigInteger(bytes)));
            return;
        }
        int other = slot.isAddress(move.source(0)) ? 1 : 0;
        int address = builder.offset(move.register(other), distance);
        long alignment = Bits.alignmentAt(move.immediate(3 + other), distance);
        MemoryAccess access = MemoryAccess.of(piece.size(), alignment)
                .inSpace(move.type(other).addressSpace());
        if (other == 1) {
            write(piece, builder.load(piece.type(), address, access));
        } else {
            builder.store(read(piece), address, access);
        }
    }

    private int compose(MachineType type, List<SlotPieces.Piece> parts) {
        if (parts.size() == 1) {
            return builder.bitcast(type, read(parts.getFirst()));
        }
        if (isMadeOfLanes(type, parts)) {
            MachineType vector = vectorOf(type, parts);
            long[] lanes = new long[parts.size()];
            Arrays.setAll(lanes, lane -> Operand.use(builder.bitcast(vector.scalar(), read(parts.get(lane)))));
            return builder.bitcast(type, builder.value(Operation.BUILD_VECTOR, vector, 0, lanes));
        }
        MachineType whole = MachineType.integer(type.bits());
        int value = builder.constant(whole, 0);
        for (SlotPieces.Piece part : parts) {
            int bits = builder.convert(Operation.ZERO_EXTEND, whole, builder.bitcast(integerOf(part), read(part)));
            value = builder.binary(
                    Operation.OR, value, builder.binaryWith(Operation.SHIFT_LEFT, bits, shiftOf(part, parts)));
        }
        return builder.bitcast(type, value);
    }

    private void decompose(int value, List<SlotPieces.Piece> parts) {
        MachineType type = registers.type(value);
        for (int index = 0; index < parts.size(); index++) {
            SlotPieces.Piece part = parts.get(index);
            int bits = value;
            if (parts.size() > 1 && isMadeOfLanes(type, parts)) {
                MachineType vector = vectorOf(type, parts);
                long lane = Operand.use(builder.constant(pieces.laneIndexType(), index));
                bits = builder.value(
                        Operation.EXTRACT_LANE, vector.scalar(), 0, Operand.use(builder.bitcast(vector, value)), lane);
            } else if (parts.size() > 1) {
                int whole = builder.bitcast(MachineType.integer(type.bits()), value);
                bits = builder.convert(
                        Operation.TRUNCATE,
                        integerOf(part),
                        builder.binaryWith(Operation.LOGICAL_SHIFT_RIGHT, whole, shiftOf(part, parts)));
            }
            write(part, builder.bitcast(part.type(), bits));
        }
    }

    private static boolean isMadeOfLanes(MachineType type, List<SlotPieces.Piece> parts) {
        return type.isVector() && parts.stream().allMatch(part -> part.size() * parts.size() == type.bytes());
    }

    private static MachineType vectorOf(MachineType type, List<SlotPieces.Piece> parts) {
        return type.lanes() == parts.size() ? type : integerOf(parts.getFirst()).withLanes(parts.size());
    }

    private static MachineType integerOf(SlotPieces.Piece piece) {
        return MachineType.integer(piece.size() * Byte.SIZE);
    }

    private static long shiftOf(SlotPieces.Piece part, List<SlotPieces.Piece> parts) {
        return (part.offset() - parts.getFirst().offset()) * Byte.SIZE;
    }

    private Variable variableOf(SlotPieces.Piece piece) {
        return variables.computeIfAbsent(piece.offset(), _ -> new Variable());
    }

    private int valueInBlock(Variable variable) {
        return !variable.blocks.isEmpty() && variable.blocks.getLast() == builder.block()
                ? variable.values.last()
                : NO_REGISTER;
    }

    private int read(SlotPieces.Piece piece) {
        Variable variable = variableOf(piece);
        int value = valueInBlock(variable);
        if (value != NO_REGISTER) {
            return value;
        }
        Instruction copy = builder.copy(registers.create(piece.type()), builder.undefined(piece.type()));
        variable.reads.add(copy);
        return copy.result();
    }

    private void write(SlotPieces.Piece piece, int value) {
        Variable variable = variableOf(piece);
        if (valueInBlock(variable) != NO_REGISTER) {
            variable.values.removeLast();
        } else {
            variable.blocks.add(builder.block());
        }
        variable.values.add(value);
    }

    /** Gives each read its value. The combiner removes the copies. */
    void connect(SsaUpdater updater) {
        for (Variable variable : variables.values()) {
            if (variable.reads.isEmpty()) {
                continue;
            }
            updater.begin(variable.reads.getFirst().result());
            for (int index = 0; index < variable.blocks.size(); index++) {
                updater.define(variable.blocks.get(index), variable.values.get(index));
            }
            for (Instruction read : variable.reads) {
                if (isOnlyWriteAbove(variable, read)) {
                    read.setRegister(1, variable.values.get(0));
                } else {
                    updater.rewrite(read, 1);
                }
            }
        }
    }

    private boolean isOnlyWriteAbove(Variable variable, Instruction read) {
        return variable.blocks.size() == 1
                && !read.isIn(variable.blocks.getFirst())
                && Dominators.of(builder.function()).dominates(variable.blocks.getFirst(), read.block());
    }
}
