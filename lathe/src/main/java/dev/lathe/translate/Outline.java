package dev.lathe.translate;

import dev.lathe.ir.Body;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.IrFunction;
import org.jspecify.annotations.Nullable;

/**
 * A body that is ready to be walked, any number of times.
 *
 * @param summary null if nobody asks what it would cost to inline the body, or the calls in it
 */
record Outline(
        IrFunction function,
        Body body,
        BodyOrder order,
        @Nullable Summary summary) {
    static Outline plain(IrFunction function) {
        Body body = StackMapCalls.prepare(function, function.body());
        return new Outline(function, body, new BodyOrder(body), null);
    }

    static Outline summarized(IrFunction function, Body given, DataLayout layout) {
        Body body = StackMapCalls.prepare(function, given);
        BodyOrder order = new BodyOrder(body);
        return new Outline(function, body, order, new Summarizer(function, body, order, layout).summarize());
    }
}
