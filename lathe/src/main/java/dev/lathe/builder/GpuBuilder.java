package dev.lathe.builder;

import dev.lathe.target.PortableIntrinsic;
import java.util.Arrays;

/**
 * What a function can ask of the GPU that runs it, in the same way for NVIDIA's and AMD's. Like those of the {@link
 * FunctionBuilder} that it comes from, each method adds to the open block.
 *
 * <p>A kernel is launched as a grid of <i>groups</i> of threads, both in up to three dimensions. A group has a barrier
 * and {@linkplain ModuleBuilder#sharedVariable memory} of its own. Its threads run in <i>waves</i> of 32 or 64, in which
 * each is a <i>lane</i>. CUDA calls these blocks and warps.
 *
 * {@snippet :
 * FunctionBuilder f = module.defineKernel("clear", Signature.of(Type.VOID, Type.POINTER), 256);
 * f.store(Value.i32(0), f.element(Type.I32, f.parameter(0), f.gpu().threadId(GpuBuilder.Axis.X)));
 * f.returnVoid();
 * }
 */
public final class GpuBuilder {
    /** A dimension of a grid or a group. */
    public enum Axis {
        /** The first, along which the lanes of a wave are neighbours. */
        X,
        /** The second. */
        Y,
        /** The third. */
        Z
    }

    private final FunctionBuilder function;
    private final ModuleBuilder module;

    GpuBuilder(FunctionBuilder function, ModuleBuilder module) {
        this.function = function;
        this.module = module;
    }

    /** {@return the thread's position in its group, an {@code i32} from 0} */
    public Value threadId(Axis axis) {
        return along(PortableIntrinsic.THREAD_ID_X, axis);
    }

    /** {@return the group's position in the grid, an {@code i32} from 0} */
    public Value groupId(Axis axis) {
        return along(PortableIntrinsic.GROUP_ID_X, axis);
    }

    /** {@return how many threads a group has along an axis, an {@code i32}} */
    public Value groupSize(Axis axis) {
        return along(PortableIntrinsic.GROUP_SIZE_X, axis);
    }

    /** {@return how many groups the grid has along an axis, an {@code i32}} */
    public Value groupCount(Axis axis) {
        return along(PortableIntrinsic.GROUP_COUNT_X, axis);
    }

    /** {@return the thread's position in its wave, an {@code i32} from 0} */
    public Value laneId() {
        return call(PortableIntrinsic.LANE_ID, Type.I32);
    }

    /** {@return how many lanes a wave has, an {@code i32} that is a constant by the time code is made} */
    public Value waveSize() {
        return call(PortableIntrinsic.WAVE_SIZE, Type.I32);
    }

    /**
     * Waits until every thread of the group has got here. What each wrote before, the others can then read. All the
     * group's threads must reach the same barrier.
     */
    public void barrier() {
        call(PortableIntrinsic.BARRIER, Type.VOID);
    }

    /**
     * {@return the value that another lane of the wave passes here} All lanes of the wave must reach the same shuffle.
     *
     * @param value an {@code i32} or a {@code float}
     * @param lane an {@code i32}, which counts modulo the size of the wave
     */
    public Value shuffle(Value value, Value lane) {
        Misuse.require(
                value.type().equals(Type.I32) || value.type().equals(Type.FLOAT), "a shuffle moves an i32 or a float");
        Misuse.require(lane.type().equals(Type.I32), "a lane is an i32");
        if (value.type().equals(Type.I32)) {
            return call(PortableIntrinsic.SHUFFLE, Type.I32, value, lane);
        }
        return function.bitcast(shuffle(function.bitcast(value, Type.I32), lane), Type.FLOAT);
    }

    /**
     * {@return an {@code i64} whose bit n tells whether an {@code i1} holds in lane n of the wave} All lanes of the wave
     * must reach the same ballot.
     */
    public Value ballot(Value condition) {
        Misuse.require(condition.type().equals(Type.I1), "a ballot takes an i1");
        return call(PortableIntrinsic.BALLOT, Type.I64, condition);
    }

    private Value along(PortableIntrinsic first, Axis axis) {
        return call(PortableIntrinsic.values()[first.ordinal() + axis.ordinal()], Type.I32);
    }

    private Value call(PortableIntrinsic intrinsic, Type result, Value... arguments) {
        Type[] parameters = Arrays.stream(arguments).map(Value::type).toArray(Type[]::new);
        Signature signature =
                Signature.of(result, parameters).withAttributes(Attribute.of("convergent"), Attribute.of("nounwind"));
        return function.call(module.intrinsic(intrinsic.spelling(), signature), arguments);
    }
}
