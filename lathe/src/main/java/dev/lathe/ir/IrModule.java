package dev.lathe.ir;

import java.util.List;
import java.util.Map;

/**
 * A module.
 *
 * @param triple empty when the module names none
 * @param globals functions, variables and aliases, in the order of the input
 * @param assembly the module-level assembly text
 */
public record IrModule(
        String sourceFileName,
        String triple,
        DataLayout dataLayout,
        List<Global> globals,
        String assembly,
        Map<String, List<Metadata.Node>> namedMetadata) {}
