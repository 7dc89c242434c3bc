package dev.lathe.translate;

import dev.lathe.ir.Attributes;
import dev.lathe.ir.Body;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Global;
import dev.lathe.ir.GlobalAlias;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrFunction;
import dev.lathe.ir.IrModule;
import dev.lathe.ir.Source;
import dev.lathe.ir.Value;
import dev.lathe.support.IntList;
import dev.lathe.target.ModuleFlags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a module's functions as a whole before any is compiled: who calls whom, how large each will be once
 * its calls are inlined, and what it does to memory.
 *
 * <p>That takes reading all bodies first, and keeping them. So it is only done for input that no optimizer has seen;
 * where one has, it has already inlined what was worth it.
 */
final class Survey {
    /** What an optimizer infers, and front ends do not say. */
    private static final List<String> INFERRED_ATTRIBUTES = List.of("nofree", "nosync");

    private final IrModule module;
    private final Set<Source> optimized = new HashSet<>();
    private final List<IrFunction> subjects = new ArrayList<>();
    private final Map<IrFunction, Outline> outlines = new ConcurrentHashMap<>();
    private final Set<IrFunction> escaping = new HashSet<>();
    private boolean isComplete = true;
    /** Whether any exported function may be replaced at load time, so that no body tells what a call does. */
    private final boolean interposes;

    Survey(IrModule module, int level) {
        this.module = module;
        interposes = ModuleFlags.number(module, "SemanticInterposition") != 0;
        for (Global global : module.globals()) {
            if (showsOptimizer(global)) {
                optimized.add(global.source());
            }
        }
        boolean needsEscapes = ModuleFlags.number(module, "cf-protection-branch") != 0;
        for (Global global : module.globals()) {
            if (global instanceof IrFunction function && !function.isDeclaration()) {
                if (needsEscapes || (level > 0 && isOptimizable(function))) {
                    subjects.add(function);
                } else {
                    isComplete = false;
                }
            }
        }
    }

    private static boolean showsOptimizer(Global global) {
        if (!(global instanceof IrFunction function) || function.isDeclaration()) {
            return false;
        }
        boolean inferred = true;
        for (String name : INFERRED_ATTRIBUTES) {
            inferred &= function.signature().attributes().has(name);
        }
        return inferred || function.placement().unnamedAddress() == Global.UnnamedAddress.LOCAL;
    }

    boolean isOptimized(IrFunction function) {
        return optimized.contains(function.source());
    }

    /** Whether a function is still as its front end wrote it, and need not stay so. */
    boolean isOptimizable(IrFunction function) {
        return !isOptimized(function) && !function.signature().attributes().has("optnone");
    }

    /** The functions to {@link #examine}, on any threads, before {@link #conclude}. */
    List<IrFunction> subjects() {
        return subjects;
    }

    void examine(IrFunction function, int level) {
        Body body = function.body();
        function.releaseBody();
        if (level > 0 && isOptimizable(function)) {
            body = VariablePromotion.promote(body);
        }
        outlines.put(function, Outline.summarized(function, body, module.dataLayout()));
    }

    @Nullable
    Outline outlineOf(IrFunction function) {
        return outlines.get(function);
    }

    private @Nullable Summary summaryOf(IrFunction function) {
        Outline outline = outlines.get(function);
        return outline == null ? null : outline.summary();
    }

    /** Whether anything but a direct call may reach a function. */
    boolean mayBeCalledIndirectly(IrFunction function) {
        return !isComplete || !function.placement().linkage().isLocal() || escaping.contains(function);
    }

    void conclude() {
        if (subjects.isEmpty()) {
            return;
        }
        isComplete &= outlines.size() == subjects.size();
        countReferences();
        if (!interposes) {
            rankBottomUp();
        }
    }

    private void countReferences() {
        Consumer<IrFunction> escape = escaping::add;
        for (Global global : module.globals()) {
            if (global instanceof GlobalVariable variable && variable.initializer() != null) {
                findFunctions(variable.initializer(), escape);
            } else if (global instanceof GlobalAlias alias) {
                findFunctions(alias.target(), escape);
            } else if (global instanceof IrFunction function && function.personality() != null) {
                findFunctions(function.personality(), escape);
            }
        }
        Map<IrFunction, Integer> calls = new HashMap<>();
        for (Outline outline : outlines.values()) {
            Summary summary = Objects.requireNonNull(outline.summary());
            escaping.addAll(summary.escaping);
            for (Summary.Site site : summary.sites) {
                calls.put(site.callee(), calls.getOrDefault(site.callee(), 0) + 1);
            }
        }
        for (Outline outline : outlines.values()) {
            IrFunction function = outline.function();
            Global.Linkage linkage = function.placement().linkage();
            Objects.requireNonNull(outline.summary()).hasOneCaller = calls.getOrDefault(function, 0) == 1
                    && !escaping.contains(function)
                    && (linkage.isLocal() || linkage == Global.Linkage.LINKONCE_ODR);
        }
    }

    /** Shows {@code visitor} the functions that a constant names. */
    static void findFunctions(Value value, Consumer<IrFunction> visitor) {
        if (value instanceof IrFunction function) {
            visitor.accept(function);
        } else if (value instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                findFunctions(element, visitor);
            }
        } else if (value instanceof Constant.Splat splat) {
            findFunctions(splat.element(), visitor);
        } else if (value instanceof Constant.Expression expression) {
            for (Value operand : expression.instruction().operands()) {
                findFunctions(operand, visitor);
            }
        }
    }

    /** A depth-first search of the call graph, which completes each function after its callees. */
    private void rankBottomUp() {
        Set<IrFunction> seen = new HashSet<>();
        List<IrFunction> path = new ArrayList<>();
        IntList nextSites = new IntList();
        int rank = 0;
        for (IrFunction root : subjects) {
            for (IrFunction next = root; next != null || !path.isEmpty(); ) {
                if (next != null && isOptimizable(next) && summaryOf(next) != null && seen.add(next)) {
                    path.add(next);
                    nextSites.add(0);
                }
                next = null;
                if (path.isEmpty()) {
                    continue;
                }
                Summary summary = Objects.requireNonNull(summaryOf(path.getLast()));
                int site = nextSites.removeLast();
                if (site < summary.sites.size()) {
                    nextSites.add(site + 1);
                    next = summary.sites.get(site).callee();
                } else {
                    addCallees(path.removeLast(), summary);
                    summary.rank = ++rank;
                }
            }
        }
    }

    private void addCallees(IrFunction caller, Summary summary) {
        for (Summary.Site site : summary.sites) {
            Summary callee = summaryOf(site.callee());
            if (callee == null || callee.rank == 0 || !References.isFinalDefinition(site.callee())) {
                summary.isRecursive |= callee != null && callee.rank == 0;
                summary.effects |= site.callee() == caller
                        ? 0
                        : Summarizer.effectsStatedBy(site.callee().signature().attributes());
                continue;
            }
            summary.effects |= callee.effects;
            if (InliningCosts.isWorthwhile(caller, site, callee)) {
                absorb(summary, site, callee);
            }
        }
        summary.sites.clear();
    }

    private static void absorb(Summary caller, Summary.Site site, Summary callee) {
        int[] origins = site.origins();
        long size = (long) caller.size + callee.sizeWith(origins) - Summary.costOfCall(origins.length);
        caller.size = Math.clamp(size, 0, Inlining.LARGEST_FUNCTION);
        caller.frameBytes = Math.min(caller.frameBytes + callee.frameBytes, Integer.MAX_VALUE);
        for (int index = 0; index < callee.savedIfConstant.length; index++) {
            int parameter = origins[index] - 1;
            if (parameter >= 0) {
                caller.savedIfConstant[parameter] =
                        Math.min(caller.savedIfConstant[parameter] + callee.savedIfConstant[index], caller.size);
                caller.savedIfLocal[parameter] =
                        Math.min(caller.savedIfLocal[parameter] + callee.savedIfLocal[index], caller.size);
            }
        }
    }

    /** The attributes of a call, with what the survey has found out about its callee. */
    Attributes withInferred(Attributes attributes, IrFunction callee) {
        Summary summary = subjects.isEmpty() ? null : summaryOf(callee);
        if (summary == null || summary.rank == 0 || !References.isFinalDefinition(callee)) {
            return attributes;
        }
        boolean addsUnwinding = (summary.effects & Summary.UNWINDS) == 0 && !attributes.has("nounwind");
        boolean addsMemory = (summary.effects & Summary.WRITES) == 0 && !attributes.has("memory");
        if (!addsUnwinding && !addsMemory) {
            return attributes;
        }
        List<Attributes.Attribute> inferred = new ArrayList<>(2);
        if (addsUnwinding) {
            inferred.add(new Attributes.Attribute("nounwind", "", null, false));
        }
        if (addsMemory) {
            // Passing an argument by value reads it, whatever the callee does.
            inferred.add(new Attributes.Attribute("memory", "read", null, false));
        }
        return attributes.plus(inferred);
    }
}
