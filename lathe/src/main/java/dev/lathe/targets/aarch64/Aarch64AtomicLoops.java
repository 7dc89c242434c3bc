package dev.lathe.targets.aarch64;

import static dev.lathe.targets.aarch64.Aarch64FrameLowering.SCRATCH;
import static dev.lathe.targets.aarch64.Aarch64Opcodes.*;

import dev.lathe.ir.AtomicUpdate;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.Opcode;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;

/** Writes an atomic operation as a loop around an exclusive load and store, for processors without LSE. */
final class Aarch64AtomicLoops {
    private final Instruction loop;
    private final Output output;
    private final int bytes;
    private final Symbol again;

    Aarch64AtomicLoops(Instruction loop, Output output) {
        this.loop = loop;
        this.output = output;
        bytes = loop.access().size();
        again = output.newLabel();
    }

    void write() {
        if (loop.opcode() == WIDE_EXCHANGE) {
            // Its operands are fixed to the registers that casp needs.
            write(CASP, loop.register(2), loop.register(3), loop.register(4), loop.register(5), loop.register(6));
            return;
        }
        output.define(again);
        if (loop.opcode() == UPDATE_LOOP) {
            update(loop.register(0), loop.register(1), loop.register(2), loop.register(3));
        } else if (loop.opcode() == EXCHANGE_LOOP) {
            exchange(loop.register(0), loop.register(1), loop.register(2), loop.register(3));
        } else {
            exchangePair(loop.register(0), loop.register(1), loop.register(6));
        }
    }

    private void update(int old, int updated, int value, int address) {
        load(old, address);
        Opcode operation = switch (AtomicUpdate.values()[(int) loop.immediate(4)]) {
            case ADD -> ADDXr;
            case SUB -> SUBXr;
            case AND -> ANDXr;
            case OR -> ORRXr;
            case XOR -> EORXr;
            default -> null;
        };
        if (operation != null) {
            write(operation, updated, old, value);
        }
        store(operation == null ? value : updated, address);
    }

    /** A narrow expected value has been extended with zeros, as the loaded one is. */
    private void exchange(int old, int expected, int desired, int address) {
        Symbol done = output.newLabel();
        load(old, address);
        write(bytes == Long.BYTES ? CMPXr : CMPWr, old, expected);
        Aarch64Branch.when(Aarch64Formats.NE).to(done, output);
        store(desired, address);
        output.define(done);
    }

    /** Only a store that succeeds shows that two words were read at once, so an unexpected pair is written back. */
    private void exchangePair(int low, int high, int address) {
        Symbol differs = output.newLabel();
        Symbol stored = output.newLabel();
        write(LDXP, low, high, address);
        write(CMPXr, low, loop.register(2));
        write(CCMPXr, high, loop.register(3), 0, Aarch64Formats.EQ);
        Aarch64Branch.when(Aarch64Formats.NE).to(differs, output);
        write(STXP, SCRATCH, loop.register(4), loop.register(5), address);
        Aarch64Branch.JUMP.to(stored, output);
        output.define(differs);
        write(STXP, SCRATCH, low, high, address);
        output.define(stored);
        Aarch64Branch.unlessZero(SCRATCH).to(again, output);
    }

    private void load(int register, int address) {
        write(Aarch64Atomics.bySize(bytes, LDXRB, LDXRH, LDXRW, LDXRX), register, address);
    }

    private void store(int register, int address) {
        write(Aarch64Atomics.bySize(bytes, STXRB, STXRH, STXRW, STXRX), SCRATCH, register, address);
        Aarch64Branch.unlessZero(SCRATCH).to(again, output);
    }

    private void write(Opcode row, long... operands) {
        Aarch64Code.write(output, Aarch64Atomics.ordered(row, loop.access().ordering()), operands);
    }
}
