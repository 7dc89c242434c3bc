package dev.lathe.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lathe.ir.IrType.FloatType;
import dev.lathe.ir.IrType.IntegerType;
import dev.lathe.ir.IrType.PointerType;
import dev.lathe.ir.IrType.StructType;
import dev.lathe.ir.IrType.VectorType;
import java.util.List;
import org.junit.jupiter.api.Test;

final class DataLayoutTest {
    private static final DataLayout X86 = new DataLayout("e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128");
    private static final DataLayout ARM = new DataLayout("e-p:32:32-i64:64-v128:64:128-a:0:32-n32-S64");

    @Test
    void aTypeIsPaddedToItsAlignment() {
        assertThat(X86.storeSize(FloatType.X86_FP80)).isEqualTo(10);
        assertThat(X86.allocationSize(FloatType.X86_FP80)).isEqualTo(16);
        assertThat(X86.allocationSize(IntegerType.of(65))).isEqualTo(16);
        assertThat(X86.allocationSize(IntegerType.of(129))).isEqualTo(32);
        assertThat(X86.allocationSize(new VectorType(IntegerType.I32, 3))).isEqualTo(16);
        assertThat(X86.storeSize(new VectorType(IntegerType.I1, 9))).isEqualTo(2);
        assertThat(X86.allocationSize(PointerType.of(270))).isEqualTo(4);
    }

    @Test
    void oneStructureHasALayoutForEachMachine() {
        StructType struct = new StructType(null, List.of(IntegerType.I8, PointerType.DEFAULT, IntegerType.I8), false);
        for (int round = 0; round < 2; round++) {
            assertThat(List.of(X86.fieldOffset(struct, 2), X86.allocationSize(struct)))
                    .containsExactly(16L, 24L);
            assertThat(List.of(ARM.fieldOffset(struct, 2), ARM.allocationSize(struct)))
                    .containsExactly(8L, 12L);
        }
    }

    @Test
    void thePreferredAlignmentMayExceedTheAbis() {
        IrType vector = new VectorType(IntegerType.I32, 4);
        assertThat(List.of(ARM.alignment(vector), ARM.preferredAlignment(vector)))
                .containsExactly(8L, 16L);
    }
}
