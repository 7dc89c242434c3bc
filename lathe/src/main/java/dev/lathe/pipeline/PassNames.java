package dev.lathe.pipeline;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.target.Pass;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds passes by the names that a user gives. */
final class PassNames {
    private PassNames() {}

    static void check(Settings.Inspection inspection, List<Pass> passes) {
        List<String> names = new ArrayList<>(inspection.printAfter());
        names.add(inspection.stopAfter());
        for (String name : names) {
            if (!name.isEmpty() && !name.equals(FunctionRun.TRANSLATE)) {
                find(name, passes);
            }
        }
    }

    static Pass find(String name, List<Pass> passes) {
        Set<String> known = new LinkedHashSet<>();
        for (Pass pass : passes) {
            if (pass.name().equals(name)) {
                return pass;
            }
            known.add(pass.name());
        }
        throw new InvalidInputException(
                null, "there is no pass '" + name + "'; the passes are " + String.join(", ", known));
    }
}
