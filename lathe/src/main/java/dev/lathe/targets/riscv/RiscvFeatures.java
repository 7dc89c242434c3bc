package dev.lathe.targets.riscv;

import dev.lathe.target.FeatureTable;
import dev.lathe.target.MachineChoice;
import java.util.Set;

/**
 * What Lathe uses beyond RV64GC, which every processor here must have. Any other extensions are left unused.
 *
 * @param allowsMisaligned whether a misaligned access is fast
 */
record RiscvFeatures(boolean zba, boolean zbb, boolean allowsMisaligned) {
    /** The refused features take registers away, or ask for checks in the code. */
    static final FeatureTable TABLE = new FeatureTable("RV64GC", """
            required 64bit i m zmmul a zaamo zalrsc f d zicsr c zca zcd
            refused 32bit e zfinx zdinx zcmp zcmt zce reserve-x* tagged-globals experimental-zicfilp experimental-zicfiss
            ignored h q v z* x* s* rva* rvi* experimental* relax unaligned-* *-fusion no-* prefer-* disable-* optimized-*
              forced-atomics

            feature zba zbb unaligned-scalar-mem
            feature b = zba zbb
            feature rva22* rva23* rvb23* = b

            processor generic generic-rv64 rocket rocket-rv64 sifive-s54 sifive-s76 sifive-u54 sifive-u74 andes-ax25
              andes-ax45 andes-ax45mpv andes-nx45 syntacore-scr5-rv64
            processor mips-p8700 sifive-p550 sifive-x280 sifive-x390 syntacore-scr7 veyron-v1 xiangshan-kunminghu
              xiangshan-nanhu = b
            processor sifive-p450 sifive-p470 sifive-p670 sifive-p870 spacemit-x60 tt-ascalon-d8 = b unaligned-scalar-mem
            """);

    static RiscvFeatures of(MachineChoice choice) {
        Set<String> present = TABLE.resolve(choice.processor(), choice.features());
        return new RiscvFeatures(
                present.contains("zba"), present.contains("zbb"), present.contains("unaligned-scalar-mem"));
    }
}
