package dev.lathe.examples;

import dev.lathe.builder.FunctionBuilder;
import dev.lathe.builder.ModuleBuilder;
import dev.lathe.builder.Signature;
import dev.lathe.builder.Type;
import dev.lathe.jit.Jit;
import dev.lathe.jit.LoadedModule;

/** Builds a function, loads it, and calls it. */
public final class FirstFunction {
    private FirstFunction() {}

    public static void main(String[] arguments) throws Throwable {
        ModuleBuilder module = new ModuleBuilder("first");
        FunctionBuilder f = module.define("sumOfSquares", Signature.of(Type.I64, Type.I64, Type.I64));
        var left = f.multiply(f.parameter(0), f.parameter(0));
        var right = f.multiply(f.parameter(1), f.parameter(1));
        f.returnValue(f.add(left, right));

        try (LoadedModule code = Jit.create().load(module.build())) {
            System.out.println((long) code.function("sumOfSquares").invokeExact(3L, 4L));
        }
    }
}
