package dev.lathe.ir.input;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.diagnostic.Position;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.bitcode.BitcodeReader;
import dev.lathe.ir.text.TextReader;
import java.util.Arrays;
import java.util.function.Function;

/** Reads a module from text or from bitcode, which it tells apart by the first bytes. */
public final class IrReader {
    private static final byte[] ELF_MAGIC = {0x7f, 'E', 'L', 'F'};

    private IrReader() {}

    /**
     * Throws a {@link CompileException} if the input is no module that Lathe can take. So may {@link IrFunction#body}
     * and the methods of a metadata node, since those parts are read on demand.
     *
     * @param bytes kept by the module, and not to be changed afterwards
     * @param defaultLayout gives the layout for the module's triple, which may be empty, if the module states none
     */
    public static IrModule read(String fileName, byte[] bytes, Function<String, DataLayout> defaultLayout) {
        if (bytes.length >= ELF_MAGIC.length
                && Arrays.equals(bytes, 0, ELF_MAGIC.length, ELF_MAGIC, 0, ELF_MAGIC.length)) {
            throw new InvalidInputException(Position.of(fileName), "this is an object file, not LLVM IR");
        }
        return BitcodeReader.isBitcode(bytes)
                ? BitcodeReader.read(fileName, bytes, defaultLayout)
                : TextReader.read(fileName, bytes, defaultLayout);
    }
}
