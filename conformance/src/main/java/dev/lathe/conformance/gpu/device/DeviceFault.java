package dev.lathe.conformance.gpu.device;

/** The code on a device is wrong, or beyond what a simulator knows. */
public final class DeviceFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DeviceFault(String message) {
        super(message);
    }

    private DeviceFault(String message, DeviceFault cause) {
        super(message, cause);
    }

    /** The same fault, with the place where it happened in front. */
    public DeviceFault at(String place) {
        return new DeviceFault(place + ": " + getMessage(), this);
    }
}
