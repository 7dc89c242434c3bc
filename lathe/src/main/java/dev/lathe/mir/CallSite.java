package dev.lathe.mir;

import dev.lathe.ir.Attributes;

/**
 * What a call says about its callee.
 *
 * @param clobbers the registers that the callee may destroy; empty until the calling convention has been applied
 */
public record CallSite(String convention, Attributes attributes, RegisterSet clobbers) implements Attachment {}
