package dev.lathe.ir.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrInstruction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Modules;
import dev.lathe.ir.text.IrPrinter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ModuleLinkerTest {
    private static final String CONSTRUCTORS = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] ";

    @TempDir
    Path folder;

    private static IrModule link(String... texts) {
        return ModuleLinker.link(IntStream.range(0, texts.length)
                .mapToObj(index -> new ModuleLinker.Input(index + ".ll", Modules.read(index + ".ll", texts[index])))
                .toList());
    }

    /** The print of the linked module, which LLVM must find valid. */
    private String linked(String... texts) throws IOException {
        String printed = IrPrinter.print(link(texts));
        Modules.assemble(printed, folder);
        return printed;
    }

    private static String flags(String... tuples) {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < tuples.length; index++) {
            text.append("!llvm.module.flags = !{!%d} !%d = !{%s}\n".formatted(index, index, tuples[index]));
        }
        return text.toString();
    }

    @Test
    void referencesReachTheDefinition() {
        IrModule module = link(
                "declare i8 @g() @table = global [1 x ptr] [ptr @g] define i8 @f() { %r = call i8 @g() ret i8 %r }",
                "define i8 @g() { ret i8 1 }");
        Global definition = module.globals().get(0);
        assertThat(definition.isDeclaration()).isFalse();
        Constant table = ((GlobalVariable) module.globals().get(1)).initializer();
        assertThat(Constants.member(table, 0)).isSameAs(definition);
        Body caller = ((IrFunction) module.globals().get(2)).body();
        assertThat(caller.blocks().getFirst().instructions().getFirst().operand(0))
                .isSameAs(definition);
    }

    @Test
    void theStrongerLinkageWinsInEitherOrder() throws IOException {
        List<String> ascending = List.of(
                "extern_weak global i8",
                "external global i8",
                "available_externally global i8 1",
                "linkonce global i8 2",
                "weak global i8 3",
                "common global i8 0",
                "common global i64 0",
                "global i8 4");
        for (int index = 1; index < ascending.size(); index++) {
            String weaker = "@g = " + ascending.get(index - 1);
            String stronger = "@g = " + ascending.get(index);
            assertThat(linked(weaker, stronger)).endsWith("\n" + stronger + "\n");
            assertThat(linked(stronger, weaker)).endsWith("\n" + stronger + "\n");
        }
    }

    @Test
    void anIntrinsicMayHaveAnotherTypeInEachModule() {
        IrModule module = link(
                "declare void @llvm.lifetime.start.p0(ptr)",
                "declare void @llvm.lifetime.start.p0(i64, ptr) define void @f(ptr %p) { call void @llvm.lifetime.start.p0(i64 1, ptr %p) ret void }");
        IrInstruction call = ((IrFunction) module.globals().get(1))
                .body()
                .blocks()
                .getFirst()
                .instructions()
                .getFirst();
        assertThat(((IrFunction) call.operand(0)).valueType()).hasToString("void (i64, ptr)");
    }

    @Test
    void localsGiveWay() throws IOException {
        assertThat(linked(
                        "@g = internal global i8 1 @user = global ptr @g",
                        "@g = global i8 2 @g.1 = private global i8 3"))
                .contains(
                        "@g.1 = internal global i8 1",
                        "@user = global ptr @g.1\n",
                        "@g = global i8 2",
                        "@g.1.2 = private");
    }

    @Test
    void theNarrowestVisibilityHolds() throws IOException {
        assertThat(linked("@g = external hidden global i8", "@g = unnamed_addr global i8 1"))
                .contains("@g = dso_local hidden global i8 1");
    }

    @Test
    void aComdatIsKeptOrDroppedWhole() throws IOException {
        String template = "$a = comdat %s @a = global %s, comdat @b = weak global i8 %d, comdat($a)";
        assertThat(linked(template.formatted("any", "i8 1", 1), template.formatted("any", "i16 2", 2)))
                .contains("@a = global i8 1", "@b = weak global i8 1");
        assertThat(linked(template.formatted("largest", "i8 1", 1), template.formatted("largest", "i16 2", 2)))
                .contains("@a = global i16 2", "@b = weak global i8 2");
        assertThatThrownBy(() ->
                        link(template.formatted("exactmatch", "i8 1", 1), template.formatted("exactmatch", "i8 2", 1)))
                .hasMessageContaining("the comdat 'a' differs");
    }

    @Test
    void constructorsAreAppendedUnlessTheirKeyIsDropped() throws IOException {
        String keyed =
                "$k = comdat any @k = linkonce_odr global i8 0, comdat define internal void @init() comdat($k) { ret void } "
                        + CONSTRUCTORS + "[{ i32, ptr, ptr } { i32 1, ptr @init, ptr @k }]";
        String plain = "declare void @other() " + CONSTRUCTORS + "[{ i32, ptr, ptr } { i32 2, ptr @other, ptr null }]";
        assertThat(linked(keyed, keyed, plain))
                .contains(
                        "[{ i32, ptr, ptr } { i32 1, ptr @init, ptr @k }, { i32, ptr, ptr } { i32 2, ptr @other, ptr null }]");
    }

    @Test
    void flagsMergeByTheirBehaviour() throws IOException {
        assertThat(linked(
                        flags(
                                "i32 7, !\"max\", i32 1",
                                "i32 8, !\"min\", i32 1",
                                "i32 8, !\"lone\", i32 1",
                                "i32 1, !\"over\", i32 1",
                                "i32 6, !\"set\", !{!\"a\"}"),
                        flags(
                                "i32 7, !\"max\", i32 2",
                                "i32 8, !\"min\", i32 2",
                                "i32 4, !\"over\", i32 2",
                                "i32 6, !\"set\", !{!\"a\", !\"b\"}")))
                .contains(
                        "\"max\", i32 2", "\"min\", i32 1", "\"lone\", i32 0", "\"over\", i32 2", "!{!\"a\", !\"b\"}");
    }

    @Test
    void aClashNamesBothSides() {
        assertThatThrownBy(() -> link("@g = global i8 1", "\n@g = global i8 2"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("1.ll:2:1: error: '@g' is already defined at 0.ll:1:1");
        assertThatThrownBy(() -> link(flags("i32 1, !\"size\", i32 2"), flags("i32 1, !\"size\", i32 4")))
                .hasMessage("1.ll: error: the module flag 'size' has another value in 0.ll");
        assertThatThrownBy(() -> link("target triple = \"x86_64-linux\"", "target triple = \"aarch64-linux\""))
                .hasMessageContaining("an earlier one is for 'x86_64-linux'");
        assertThatThrownBy(() -> link("@g = global i8 1", "@g = external thread_local global i8"))
                .hasMessageContaining("another kind of memory");
    }
}
