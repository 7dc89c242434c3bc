package dev.lathe.diagnostic;

/** A bug in Lathe, caught before it could become wrong code. */
public final class InternalFaultException extends CompileException {
    private static final long serialVersionUID = 1;

    /** Blames a failure on the pass that was working on a function. */
    public InternalFaultException(String function, String pass, Throwable cause) {
        super(null, "internal fault in pass '" + pass + "' on function '" + function + "': " + cause, cause);
    }
}
