package dev.lathe.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.Input;
import dev.lathe.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the builder writes is judged by llvm-as, and misuse must fail at the call. {@code JitTest} runs the code. */
final class BuilderTest {
    private final ModuleBuilder module = new ModuleBuilder("test");
    private final FunctionBuilder f = module.define("f", Signature.of(Type.I32, Type.I32, Type.POINTER, Type.DOUBLE));
    private final Value number = f.parameter(0);
    private final Value pointer = f.parameter(1);
    private final Value real = f.parameter(2);

    @TempDir
    Path folder;

    private String acceptedIr() throws IOException {
        BuiltModule built = module.build();
        Commands.tool(
                "llvm-as-22", Files.writeString(folder.resolve("a.ll"), built.toIr()), "-o", folder.resolve("a.bc"));
        assertThat(dev.lathe.Compiler.create().withVerification(true).toObject(Input.of(built)))
                .isNotEmpty();
        return built.toIr();
    }

    @Test
    void writesArithmeticAndVectors() throws IOException {
        Value sum = f.add(
                f.subtract(number, Value.i32(1), Flag.NO_SIGNED_WRAP), f.multiply(f.negate(number), f.not(number)));
        Value bits = f.xor(
                f.or(f.shiftLeft(sum, number), f.shiftRight(sum, number)),
                f.and(f.shiftRightUnsigned(sum, number), sum));
        Value quotient =
                f.divideUnsigned(f.divide(bits, number), f.remainderUnsigned(f.remainder(bits, number), number));
        Value mixed = f.remainder(
                f.negate(f.divide(real, f.convertUnsigned(quotient, Type.DOUBLE), Flag.FAST_MATH)), Value.f64(2.5));
        Value lanes = f.insertLane(f.splat(f.convert(mixed, Type.FLOAT), 4), Value.f32(1), Value.i32(2));
        Value chosen = f.select(
                f.compare(Comparison.UNORDERED, lanes, Value.zero(lanes.type())),
                lanes,
                f.shuffle(lanes, lanes, 7, -1, 0, 2));
        Value pair = f.insert(Value.poison(Type.struct(Type.I64, Type.FLOAT)), f.extractLane(chosen, number), 1);
        Value wide = f.intrinsic("llvm.ctpop", Type.I64, f.convert(pointer, Type.I64));
        Value narrow = f.intrinsic("llvm.ctpop", Type.I32, f.freeze(f.bitcast(f.extract(pair, 1), Type.I32)));
        f.returnValue(f.add(narrow, f.convert(wide, Type.I32)));
        assertThat(acceptedIr()).contains("sub nsw i32", "uitofp i32", "fcmp uno <4 x float>", "ptrtoint");
    }

    @Test
    void writesMemoryAndGlobals() throws IOException {
        Type node = Type.struct(Type.I8, Type.POINTER);
        GlobalValue text = module.string("grüße\n");
        GlobalValue list = module.variable("a list", Value.zero(node))
                .aligned(32)
                .section(".data.list")
                .hidden();
        list.initialize(Value.aggregate(node, Value.integer(Type.I8, 1), text.plus(2)));
        GlobalValue counter =
                module.variable("counter", Value.i32(0)).threadLocal().linkage(GlobalValue.Linkage.INTERNAL);
        Access atomic = Access.PLAIN.atomic(Access.Order.ACQUIRE_RELEASE);
        f.store(
                f.load(
                        Type.POINTER,
                        f.field(node, list, 1),
                        Access.PLAIN.aligned(1).asVolatile()),
                f.stackSlot(Type.POINTER));
        f.atomicUpdate(Access.Update.ADD, f.offset(f.allocateOnStack(node, number), Value.i64(8)), real, atomic);
        f.fence(Access.Order.SEQUENTIAL);
        f.returnValue(f.extract(
                f.compareExchange(
                        f.intrinsic("llvm.threadlocal.address", Type.POINTER, counter), number, Value.i32(1), atomic),
                0));
        assertThat(module.offsetOf(node, 1)).isEqualTo(8);
        assertThat(acceptedIr()).contains("atomicrmw fadd", "acq_rel acquire", "load volatile ptr", "gr\\C3\\BC");
    }

    @Test
    void writesCallsAndControlFlow() throws IOException {
        GlobalValue printf = module.declare(
                "printf",
                Signature.of(Type.I32, Type.POINTER)
                        .variadic()
                        .withAttributes(Attribute.of("cold"), Attribute.memory(true, true))
                        .withParameterAttributes(0, Attribute.of("align", 1)));
        f.personality(
                module.declare("__gxx_personality_v0", Signature.of(Type.I32).variadic()));
        Block handler = f.newBlock("handler");
        Block again = f.newBlock("again");
        Block last = f.newBlock("last");
        Value printed = f.invoke(printf, handler, module.string("%f"), real);
        f.call(Callee.assembly(Signature.of(Type.VOID), "nop", "~{memory}"));
        Block from = f.currentBlock();
        f.switchOn(printed, Map.of(1L, again), last);
        f.begin(again);
        Phi phi = f.phi(Type.I32).incoming(printed, from);
        phi.incoming(f.call(Callee.at(pointer, Signature.of(Type.I32, Type.I32).withConvention("fastcc")), phi), again);
        f.jumpIndirect(
                f.select(f.compare(Comparison.EQUAL, phi, number), f.addressOf(again), f.addressOf(last)),
                List.of(again, last));
        f.begin(handler);
        f.resume(f.landingPad(true, Value.zero(Type.POINTER)));
        f.begin(last);
        f.tailCall(f, number, pointer, real);
        assertThat(acceptedIr())
                .contains("invoke i32 (ptr, ...) @printf", "musttail call", "indirectbr", "catch ptr null");
    }

    @Test
    void makesOnlyThePhisThatVariablesNeed() throws IOException {
        Variable changing = f.variable(number);
        Variable steady = f.variable(Value.i32(7));
        f.forRange(
                Value.i32(0),
                number,
                index -> f.ifThen(f.compare(Comparison.LESS, index, steady.get()), () -> changing.set(index)));
        f.returnValue(f.add(changing.get(), steady.get()));
        // The index, and the changing variable at the loop's head and after the if.
        assertThat(acceptedIr().lines().filter(line -> line.contains("= phi "))).hasSize(3);
    }

    @Test
    void refusesAWrongTypeAndStaysUsable() throws IOException {
        List<Consumer<FunctionBuilder>> mistakes = List.of(
                builder -> builder.add(number, real),
                builder -> builder.and(real, real),
                builder -> builder.load(Type.I32, number),
                builder -> builder.load(Type.VOID, pointer),
                builder -> builder.returnValue(real),
                builder -> builder.returnVoid(),
                builder -> builder.call(f, number),
                builder -> builder.add(real, real, Flag.NO_SIGNED_WRAP),
                builder -> builder.compare(Comparison.UNSIGNED_LESS, real, real),
                builder -> builder.extract(number, 0),
                builder -> builder.intrinsic("llvm.ctpop", Type.I32, real),
                builder -> builder.variable(number).set(real),
                builder -> builder.ifThen(number, () -> {}),
                builder -> builder.atomicUpdate(Access.Update.ADD, pointer, number, Access.PLAIN),
                builder -> builder.jump(builder.currentBlock()));
        for (Consumer<FunctionBuilder> mistake : mistakes) {
            assertThatThrownBy(() -> mistake.accept(f))
                    .as("mistake " + mistakes.indexOf(mistake))
                    .isInstanceOf(IllegalArgumentException.class);
        }
        f.returnValue(number);
        assertThat(acceptedIr()).contains("ret i32");
    }

    @Test
    void upgradesOldAttributes() throws IOException {
        module.declare("g", Signature.of(Type.VOID).withAttributes(Attribute.of("readnone")));
        f.returnValue(number);
        assertThat(acceptedIr()).contains("@g() memory(none)");
    }

    @Test
    void refusesWhatBelongsElsewhere() {
        FunctionBuilder other = module.define("other", Signature.of(Type.I32));
        assertThatThrownBy(() -> other.returnValue(number)).hasMessage("a value of 'f' is used in 'other'");
        assertThatThrownBy(() -> other.jump(f.newBlock("b"))).hasMessageContaining("belongs to another function");
        assertThatThrownBy(() -> other.load(Type.I8, new ModuleBuilder("else").string("")))
                .hasMessageContaining("another module");
        assertThatThrownBy(() -> module.define("f", Signature.of(Type.VOID))).hasMessage("the name 'f' is taken");
    }

    @Test
    void refusesOpenAndClosedBlocks() {
        Block next = f.newBlock("next");
        assertThatThrownBy(() -> f.begin(next))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("still open");
        assertThatThrownBy(module::build)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("still open");
        f.jump(next);
        assertThatThrownBy(() -> f.add(number, number))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("has its terminator");
        assertThatThrownBy(module::build)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("never begun");
    }

    @Test
    void refusesAValueThatDoesNotDominateItsUse() {
        List<Value> inArm = new ArrayList<>();
        f.ifThen(f.compare(Comparison.LESS, number, Value.i32(0)), () -> inArm.add(f.negate(number)));
        f.returnValue(inArm.getFirst());
        assertThatThrownBy(module::build)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("dominate");
    }
}
