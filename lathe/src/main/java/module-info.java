/** LLVM's code generator in pure Java: IR or builder calls in; objects, assembly or callable code out. */
module dev.lathe {
    requires static org.jspecify;

    exports dev.lathe;
    exports dev.lathe.builder;
    exports dev.lathe.diagnostic;
    exports dev.lathe.jit;
    exports dev.lathe.stackmap;
}
