package dev.lathe.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The rules by which llc applies a list of features. */
final class FeatureTableTest {
    private static final FeatureTable TABLE = new FeatureTable("a toy", """
            required base
            refused harden-*
            ignored *-fusion
            feature narrow = base
            feature wide widest* = narrow
            feature fast
            processor old = narrow
            processor new = old fast
            """);

    @Test
    void aFeatureBringsWhatItImplies() {
        assertThat(TABLE.resolve("", "+widest2")).containsExactlyInAnyOrder("base", "narrow", "widest2");
        assertThat(TABLE.resolve("new", "")).containsExactlyInAnyOrder("base", "narrow", "fast");
    }

    @Test
    void turningOneOffTakesAwayWhatImpliesIt() {
        assertThat(TABLE.resolve("new", "+wide,-narrow")).containsExactlyInAnyOrder("base", "fast");
        assertThat(TABLE.resolve("", "+wide,-wide")).containsExactlyInAnyOrder("base", "narrow");
    }

    @Test
    void onlyTheOutcomeOfAListCanBeRefused() {
        assertThat(TABLE.resolve("", "-base,+harden-calls,-harden-calls,+wide")).contains("base");
        assertThatThrownBy(() -> TABLE.resolve("", "+wide,-base")).hasMessageContaining("'-base'");
        assertThatThrownBy(() -> TABLE.resolve("", "+harden-calls")).hasMessageContaining("'+harden-calls'");
    }

    @Test
    void knowsItsNames() {
        assertThat(TABLE.knowsFeature("load-fusion")).isTrue();
        assertThat(TABLE.knowsFeature("wider")).isFalse();
        assertThatThrownBy(() -> TABLE.checkProcessor("native")).hasMessageEndingWith("Lathe has new, old");
    }
}
