/** LLVM's code generator in pure Java. */
module dev.lathe {
    requires static org.jspecify;
}
