package dev.lathe.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.diagnostic.CompileException;
import dev.lathe.object.elf.ElfWriter;
import dev.lathe.target.InstructionEmitter;
import dev.lathe.targets.x86.X86Target;
import dev.lathe.testing.Commands;
import dev.lathe.testing.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends one stream to both consumers, and compares the object with the one that llvm-mc makes of the text. */
class ObjectOutputTest {
    private static final InstructionEmitter MACHINE = X86Target.of("", "").emitter();

    @TempDir
    Path folder;

    @Test
    void relaxesRandomBranchesAsLlvmDoes() throws IOException {
        List<Consumer<Output>> routines = new ArrayList<>();
        for (int seed = 0; seed < 60; seed++) {
            int number = seed;
            routines.add(output -> randomRoutine(number, output));
        }
        assertAgreesWithText(routines);
    }

    @Test
    void joinsSymbolsAcrossFragments() throws IOException {
        Symbol first = Symbol.external("first");
        Symbol second = Symbol.external("second");
        Symbol alias = Symbol.external("alias");
        Symbol length = Symbol.external("length");
        Symbol forwarded = Symbol.external("forwarded");
        assertAgreesWithText(List.of(
                output -> {
                    output.switchTo(Section.named(".data"));
                    output.describe(first, SymbolAttribute.GLOBAL);
                    output.define(first);
                    output.value(Expression.of(alias), 8);
                    output.value(Expression.of(length), 2);
                    output.value(Expression.difference(second, first), 2);
                    output.value(Expression.difference(Symbol.external("undefined"), first), 4);
                    output.fill(5000, 0);
                    output.value(Expression.of(forwarded), 8);
                },
                output -> {
                    output.switchTo(Section.named(".data"));
                    output.define(second);
                    output.assign(alias, Expression.of(second).plus(3));
                    output.assign(length, Expression.difference(alias, first));
                    output.assign(forwarded, Expression.of(Symbol.external("elsewhere")));
                    output.integer(1, 1);
                    output.fill(3, 7);
                }));
    }

    @Test
    void settlesAChainOfBranchesThatPushEachOtherOver() {
        int count = 50_000;
        ObjectOutput output = new ObjectOutput(MACHINE, 0);
        Symbol pending = output.newLabel();
        for (int index = 0; index < count; index++) {
            // Each jump just reaches past the next one, until that one grows.
            Symbol target = index == count - 1 ? Symbol.external("far") : output.newLabel();
            MACHINE.jump(target, output);
            output.define(pending);
            output.fill(125, 0x90);
            pending = target;
        }
        Image image = Image.join(MACHINE, "", List.of(output.finish()));
        assertThat(image.sections().getFirst().size()).isEqualTo(count * 130L);
    }

    @Test
    void writesMoreSectionsThanSixteenBitsCount() throws IOException {
        ObjectOutput output = new ObjectOutput(MACHINE, 0);
        for (int index = 0; index < 66_000; index++) {
            Symbol symbol = Symbol.external("s" + index);
            output.switchTo(Section.named(".data." + index));
            output.define(symbol);
            output.integer(index, 4);
        }
        Path object = write(List.of(output.finish()));
        assertThat(Commands.tool("llvm-objdump-22", "-t", object))
                .containsPattern("\\.data\\.7\\s+0+ s7\n")
                .containsPattern("\\.data\\.65999\\s+0+ s65999\n");
    }

    @Test
    void keepsNoZerosInMemory() {
        ObjectOutput output = new ObjectOutput(MACHINE, 0);
        output.switchTo(Section.named(".rodata"));
        output.fill(1L << 40, 0);
        output.integer(1, 1);
        Image image = Image.join(MACHINE, "", List.of(output.finish()));
        assertThat(image.sections().getFirst().size()).isEqualTo((1L << 40) + 1);
        assertThatThrownBy(() -> ElfWriter.write(image))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("2 GiB");
    }

    @Test
    void refusesWhatNoObjectCanSay() {
        Symbol one = Symbol.external("one");
        Symbol other = Symbol.external("other");
        assertRefused("already defined", output -> output.define(one), output -> output.define(one));
        assertRefused(
                "defined by itself",
                output -> output.assign(one, Expression.of(other)),
                output -> output.assign(other, Expression.of(one)));
        assertRefused("is not defined", output -> MACHINE.jump(Symbol.label("nowhere"), output), _ -> {});
        assertRefused("no relocation", output -> output.value(Expression.difference(one, other), 4), _ -> {});
        assertRefused(
                "does not fit",
                output -> output.value(Expression.of(one), 1),
                output -> output.assign(one, Expression.of(256)));
    }

    private static void assertRefused(String reason, Consumer<Output> first, Consumer<Output> second) {
        assertThatThrownBy(() -> Image.join(MACHINE, "", fragmentsOf(List.of(first, second))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(reason);
    }

    private static void randomRoutine(int seed, Output output) {
        Random random = new Random(seed);
        List<Symbol> labels = new ArrayList<>();
        for (int index = 0; index < 40; index++) {
            labels.add(output.newLabel());
        }
        output.switchTo(Section.TEXT);
        output.startFrame();
        for (int index = 0; index < labels.size(); index++) {
            output.define(labels.get(index));
            output.fill(random.nextInt(random.nextInt(20) == 0 ? 400 : 30), 0x90);
            MACHINE.jump(labels.get(Math.clamp(index + random.nextInt(-9, 10), 0, labels.size() - 1)), output);
            if (random.nextBoolean()) {
                output.frameStep(randomStep(random));
            }
        }
        MACHINE.jump(Symbol.external("outside"), output);
        output.endFrame();
        output.switchTo(Section.named(".rodata"));
        Symbol table = output.newLabel();
        output.define(table);
        for (Symbol label : labels) {
            output.leb128(Expression.difference(label, labels.get(20)), true);
            output.value(Expression.difference(label, table), 4);
        }
    }

    private static FrameStep randomStep(Random random) {
        List<FrameStep.Kind> kinds = List.of(
                FrameStep.Kind.DEF_CFA,
                FrameStep.Kind.DEF_CFA_REGISTER,
                FrameStep.Kind.DEF_CFA_OFFSET,
                FrameStep.Kind.ADJUST_CFA_OFFSET,
                FrameStep.Kind.OFFSET,
                FrameStep.Kind.REL_OFFSET,
                FrameStep.Kind.RESTORE,
                FrameStep.Kind.UNDEFINED,
                FrameStep.Kind.SAME_VALUE);
        FrameStep.Kind kind = kinds.get(random.nextInt(kinds.size()));
        return new FrameStep(kind, random.nextInt(16), 8L * random.nextInt(100));
    }

    private void assertAgreesWithText(List<Consumer<Output>> streams) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int number = 0; number < streams.size(); number++) {
            TextOutput output = new TextOutput(MACHINE, number, false);
            streams.get(number).accept(output);
            text.append(output.finish().text());
        }
        Path assembly = Files.writeString(folder.resolve("text.s"), text);
        Path theirs = folder.resolve("theirs.o");
        TestTarget.X86_64.assemble(assembly, theirs);
        ObjectDump.assertSame(write(fragmentsOf(streams)), theirs);
    }

    private static List<ObjectFragment> fragmentsOf(List<Consumer<Output>> streams) {
        List<ObjectFragment> fragments = new ArrayList<>();
        for (Consumer<Output> stream : streams) {
            ObjectOutput output = new ObjectOutput(MACHINE, fragments.size());
            stream.accept(output);
            fragments.add(output.finish());
        }
        return fragments;
    }

    private Path write(List<ObjectFragment> fragments) throws IOException {
        return Files.write(
                folder.resolve("ours.o"),
                ElfWriter.write(Image.join(MACHINE, "", fragments)).toArray());
    }
}
