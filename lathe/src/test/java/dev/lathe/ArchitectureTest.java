package dev.lathe;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.lathe.diagnostic.Position;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds the packages to their floors: one imports only from its own family and from lower floors. */
final class ArchitectureTest {
    private static final String ROOT = "dev.lathe";
    /** From the ground up. The empty name is the root package. */
    private static final List<List<String>> FLOORS = List.of(
            List.of("diagnostic", "support"),
            List.of("ir", "object"),
            List.of("mir"),
            List.of("target"),
            List.of("analysis", "mirtext"),
            List.of("transform", "verify", "viewer"),
            List.of("translate", "optimize", "simt", "legalize", "select", "schedule", "regalloc", "frame", "emit"),
            List.of("targets"),
            List.of("pipeline"),
            List.of("builder", "stackmap"),
            List.of(""),
            List.of("jit"),
            List.of("cli"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Position.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesImportOnlyFromLowerFloors() {
        Set<String> violations = new TreeSet<>();
        for (JavaClass origin : PRODUCT) {
            for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (target.getName().startsWith(ROOT)
                        && !family(target).equals(family(origin))
                        && floor(target) >= floor(origin)) {
                    violations.add(origin.getName() + " -> " + target.getName());
                }
            }
        }
        assertThat(violations).isEmpty();
    }

    @Test
    void targetsDoNotKnowEachOther() {
        slices().matching(ROOT + ".targets.(*)..")
                .should()
                .notDependOnEachOther()
                .check(PRODUCT);
    }

    @Test
    void staticFieldsAreFinal() {
        fields().that().areStatic().should().beFinal().check(PRODUCT);
    }

    @Test
    void theProductStartsNoProcess() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Process.class, ProcessBuilder.class)
                .check(PRODUCT);
    }

    private static String family(JavaClass type) {
        String below = type.getPackageName().substring(ROOT.length());
        return below.isEmpty() ? "" : below.split("\\.", -1)[1];
    }

    private static int floor(JavaClass type) {
        for (int floor = 0; floor < FLOORS.size(); floor++) {
            if (FLOORS.get(floor).contains(family(type))) {
                return floor;
            }
        }
        throw new AssertionError(type.getPackageName() + " is on no floor");
    }
}
