package dev.lathe.stackmap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lathe.stackmap.StackMaps.LiveOut;
import dev.lathe.stackmap.StackMaps.Location;
import dev.lathe.stackmap.StackMaps.Reference;
import dev.lathe.stackmap.StackMaps.Site;
import dev.lathe.stackmap.StackMaps.Statepoint;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class StackMapsTest {
    /** One function at 0x1000, with a patchpoint and a statepoint. */
    private static final String SECTION = """
            03000000 01000000 01000000 02000000
            0010000000000000 1800000000000000 0200000000000000
            efcdab8967452301
            0700000000000000 04000000 0000 0300
              01000400 0300 0000 00000000  02000800 0600 0000 f0ffffff  05000800 0000 0000 00000000  00000000
              0000 0100 0700 00 08
            0900000000000000 20000000 0000 0600
              04000800 0000 0000 08000000  04000800 0000 0000 00000000  04000800 0000 0000 01000000
              04000800 0000 0000 f9ffffff  03000800 0700 0000 08000000  03000800 0700 0000 10000000
              0000 0000 00000000
            """;

    private static byte[] bytesOf(String hex) {
        return HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
    }

    private static StackMaps parse(String hex) {
        return StackMaps.parse(ByteBuffer.wrap(bytesOf(hex)));
    }

    @Test
    void readsEveryKindOfLocation() {
        List<Location> locations = List.of(
                new Location.Register(3, 4), new Location.Direct(6, -16), new Location.Constant(0x0123456789abcdefL));
        assertThat(parse(SECTION).withId(7))
                .containsExactly(new Site(7, 0x1004, OptionalLong.of(24), locations, List.of(new LiveOut(7, 8))));
    }

    @Test
    void findsStatepointByReturnAddress() {
        StackMaps maps = parse(SECTION);
        Reference pair = new Reference(new Location.Indirect(7, 8, 8), new Location.Indirect(7, 16, 8));
        assertThat(maps.atReturnAddress(0x1020).orElseThrow().asStatepoint())
                .isEqualTo(new Statepoint(8, 0, List.of(new Location.Constant(-7)), List.of(pair)));
        assertThat(maps.atReturnAddress(0x1021)).isEmpty();
        assertThatThrownBy(() -> maps.sites().getFirst().asStatepoint()).hasMessageContaining("not a statepoint");
    }

    @Test
    void readsTheMapsOfSeveralObjects() {
        assertThat(parse(SECTION + SECTION).withId(9)).hasSize(2);
        assertThat(parse("").functions()).isEmpty();
    }

    @Test
    void explainsWhatIsMalformed() {
        assertThatThrownBy(() -> parse("02" + SECTION.substring(2))).hasMessageContaining("the version is 2");
        assertThatThrownBy(() -> parse(SECTION.replace("01000400", "06000400"))).hasMessageContaining("unknown kind 6");
        assertThatThrownBy(() -> parse(SECTION.replace("05000800 0000 0000 00", "05000800 0000 0000 01")))
                .hasMessageContaining("constant 1 of 1");
        assertThatThrownBy(() -> parse(SECTION.replace("01000000 02000000", "01000000 03000000")))
                .hasMessageContaining("fewer records");
    }

    @Test
    void refusesEveryTruncation() {
        byte[] bytes = bytesOf(SECTION);
        for (int length = 1; length < bytes.length; length++) {
            ByteBuffer part = ByteBuffer.wrap(bytes, 0, length);
            assertThatThrownBy(() -> StackMaps.parse(part))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("ends too early");
        }
    }
}
