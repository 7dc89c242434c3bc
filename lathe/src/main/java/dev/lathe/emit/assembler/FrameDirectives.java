package dev.lathe.emit.assembler;

import dev.lathe.object.FrameStep;
import dev.lathe.object.Output;
import dev.lathe.object.Symbol;

/** The directives of call frame information, which start with {@code .cfi_}. */
final class FrameDirectives {
    private static final String PREFIX = ".cfi_";
    private static final int OMITTED_POINTER = 0xFF;

    private FrameDirectives() {}

    static boolean read(Assembler assembler, String name) {
        AssemblyScanner scanner = assembler.scanner();
        Output output = assembler.output();
        switch (name) {
            case ".cfi_startproc" -> output.startFrame();
            case ".cfi_endproc" -> output.endFrame();
            case ".cfi_sections" -> scanner.rawUntil("");
            case ".cfi_personality", ".cfi_lsda" -> pointer(assembler, name.equals(".cfi_lsda"));
            case ".cfi_escape" -> {
                do {
                    output.frameStep(new FrameStep(
                            FrameStep.Kind.ESCAPE, 0, assembler.expressions().constant(0, 0xFF)));
                } while (scanner.accept(','));
            }
            default -> {
                return name.startsWith(PREFIX) && step(assembler, name.substring(PREFIX.length()));
            }
        }
        return true;
    }

    private static void pointer(Assembler assembler, boolean isTable) {
        int encoding = (int) assembler.expressions().constant(0, OMITTED_POINTER);
        if (encoding == OMITTED_POINTER) {
            return;
        }
        assembler.scanner().expect(',');
        Symbol symbol = AssemblySymbols.named(assembler.scanner().name());
        if (isTable) {
            assembler.output().exceptionTable(encoding, symbol);
        } else {
            assembler.output().personality(encoding, symbol);
        }
    }

    private static boolean step(Assembler assembler, String name) {
        for (FrameStep.Kind kind : FrameStep.Kind.values()) {
            if (kind.name().equalsIgnoreCase(name)) {
                int register = kind.takesRegister() ? register(assembler) : 0;
                if (kind.takesRegister() && kind.takesOperand()) {
                    assembler.scanner().expect(',');
                }
                assembler.output().frameStep(new FrameStep(kind, register, operand(assembler, kind)));
                return true;
            }
        }
        return false;
    }

    private static long operand(Assembler assembler, FrameStep.Kind kind) {
        if (kind == FrameStep.Kind.REGISTER) {
            return register(assembler);
        }
        return kind.takesOperand() ? assembler.expressions().constant(Integer.MIN_VALUE, Integer.MAX_VALUE) : 0;
    }

    private static int register(Assembler assembler) {
        return assembler.scanner().atDigit()
                ? (int) assembler.expressions().constant(0, Character.MAX_VALUE)
                : assembler.machine().dwarfRegister();
    }
}
