package dev.lathe.ir.link;

import dev.lathe.diagnostic.InvalidInputException;
import dev.lathe.ir.Constant;
import dev.lathe.ir.Constants;
import dev.lathe.ir.DataLayout;
import dev.lathe.ir.Global;
import dev.lathe.ir.Global.Linkage;
import dev.lathe.ir.Global.Placement;
import dev.lathe.ir.GlobalVariable;
import dev.lathe.ir.IrSpelling;
import dev.lathe.ir.IrType;
import dev.lathe.ir.IrType.ArrayType;
import dev.lathe.ir.IrTypes;
import dev.lathe.ir.IrValues;
import dev.lathe.ir.Limits;
import dev.lathe.ir.link.ModuleLinker.Input;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Chooses one global for each name that modules share, and gives the local ones names of their own. */
final class SymbolResolution {
    /** Which of two globals of one name is kept: the stronger, or else the earlier. */
    private enum Strength {
        WEAK_REFERENCE,
        REFERENCE,
        AVAILABLE_EXTERNALLY,
        IN_DISCARDED_COMDAT,
        LINKONCE,
        WEAK,
        COMMON,
        STRONG
    }

    private final List<Input> inputs;
    private final DataLayout layout;
    private final Set<Global> inDiscardedComdat = new HashSet<>();
    /** For each name that is not local, the globals that have it, in order. */
    private final Map<String, List<Global>> rivals = new LinkedHashMap<>();

    private final Map<Global, Global> replacements = new HashMap<>();

    SymbolResolution(List<Input> inputs, DataLayout layout) {
        this.inputs = inputs;
        this.layout = layout;
        chooseComdats();
        for (Global global : allGlobals()) {
            if (!global.placement().linkage().isLocal()) {
                rivals.computeIfAbsent(global.name(), _ -> new ArrayList<>()).add(global);
            }
        }
        // Lists go last, since whether a constructor stays depends on what became of its key.
        for (boolean lists : new boolean[] {false, true}) {
            for (List<Global> globals : rivals.values()) {
                if (globals.size() > 1 && globals.stream().anyMatch(SymbolResolution::isAppending) == lists) {
                    replaceAll(globals, lists ? concatenate(globals) : choose(globals));
                }
            }
        }
    }

    /** From each global that is dropped to the one that takes its place. */
    Map<Global, Global> replacements() {
        return replacements;
    }

    /** The globals of the linked module. Each stands where the first of its name stood. */
    List<Global> survivors() {
        Set<String> names = new HashSet<>(rivals.keySet());
        Set<Global> survivors = new LinkedHashSet<>();
        int suffix = 0;
        for (Global global : allGlobals()) {
            survivors.add(replacements.getOrDefault(global, global));
            String name = global.name();
            while (global.placement().linkage().isLocal() && !names.add(global.name())) {
                global.setName(name + "." + ++suffix);
            }
        }
        return new ArrayList<>(survivors);
    }

    private List<Global> allGlobals() {
        return inputs.stream()
                .flatMap(input -> input.module().globals().stream())
                .toList();
    }

    private void chooseComdats() {
        Map<String, List<Global>> kept = new HashMap<>();
        for (Input input : inputs) {
            Map<String, List<Global>> groups = new LinkedHashMap<>();
            for (Global global : input.module().globals()) {
                if (global.placement().comdat() != null) {
                    groups.computeIfAbsent(comdatOf(global).name(), _ -> new ArrayList<>())
                            .add(global);
                }
            }
            groups.forEach((name, members) -> kept.merge(name, members, this::chooseComdat));
        }
    }

    private static Global.Comdat comdatOf(Global global) {
        return Objects.requireNonNull(global.placement().comdat());
    }

    private List<Global> chooseComdat(List<Global> earlier, List<Global> later) {
        Global.Comdat comdat = comdatOf(later.getFirst());
        Set<String> selections =
                new TreeSet<>(List.of(comdatOf(earlier.getFirst()).selection(), comdat.selection()));
        if (selections.size() > 1 && !selections.equals(Set.of("any", "largest"))) {
            throw clash(later.getFirst(), "the comdat '" + comdat.name() + "' has the selections " + selections);
        }
        // A comdat that is named after a local global belongs to its own module alone.
        if (selections.contains("nodeduplicate")
                || keyOf(later).placement().linkage().isLocal()) {
            return earlier;
        }
        if ((selections.contains("samesize") && size(keyOf(earlier)) != size(keyOf(later)))
                || (selections.contains("exactmatch") && !haveSameContent(keyOf(earlier), keyOf(later)))) {
            throw clash(later.getFirst(), "the comdat '" + comdat.name() + "' differs from that of an earlier module");
        }
        boolean laterWins = selections.contains("largest") && size(keyOf(later)) > size(keyOf(earlier));
        inDiscardedComdat.addAll(laterWins ? earlier : later);
        return laterWins ? later : earlier;
    }

    /** The member that the comdat is named after, or else the first that other modules can see, or else any. */
    private static Global keyOf(List<Global> members) {
        return members.stream()
                .filter(member -> member.name().equals(comdatOf(member).name()))
                .findAny()
                .or(() -> members.stream()
                        .filter(member -> !member.placement().linkage().isLocal())
                        .findFirst())
                .orElse(members.getFirst());
    }

    private long size(Global global) {
        return global.valueType().isSized() ? layout.allocationSize(global.valueType()) : 0;
    }

    private static boolean haveSameContent(Global first, Global second) {
        return first instanceof GlobalVariable one
                && second instanceof GlobalVariable other
                && IrValues.areSame(
                        Objects.requireNonNull(one.initializer()), Objects.requireNonNull(other.initializer()));
    }

    private Strength strength(Global global) {
        if (inDiscardedComdat.contains(global)) {
            return Strength.IN_DISCARDED_COMDAT;
        }
        return switch (global.placement().linkage()) {
            case EXTERN_WEAK -> Strength.WEAK_REFERENCE;
            case AVAILABLE_EXTERNALLY -> Strength.AVAILABLE_EXTERNALLY;
            case LINKONCE, LINKONCE_ODR -> Strength.LINKONCE;
            case WEAK, WEAK_ODR -> Strength.WEAK;
            case COMMON -> Strength.COMMON;
            default -> global.isDeclaration() ? Strength.REFERENCE : Strength.STRONG;
        };
    }

    private Global choose(List<Global> globals) {
        Global chosen = globals.getFirst();
        for (Global global : globals.subList(1, globals.size())) {
            int order = strength(global).compareTo(strength(chosen));
            if (order == 0 && strength(global) == Strength.STRONG) {
                throw clash(global, describe(global) + " is already defined at " + chosen.position());
            } else if (!global.type().equals(chosen.type()) || isThreadLocal(global) != isThreadLocal(chosen)) {
                throw clash(global, describe(global) + " lies in another kind of memory at " + chosen.position());
            } else if (order > 0
                    || (order == 0 && strength(global) == Strength.COMMON && size(global) > size(chosen))) {
                chosen = global;
            }
        }
        for (Global global : globals) {
            chosen.setPlacement(combine(chosen.placement(), global.placement()));
        }
        return chosen;
    }

    private static boolean isThreadLocal(Global global) {
        return global.placement().threadLocality() != Global.ThreadLocality.NONE;
    }

    /** Keeps every promise that the code of either module may rely on. */
    private static Placement combine(Placement kept, Placement other) {
        boolean otherIsNarrower =
                kept.visibility() == Global.Visibility.DEFAULT || other.visibility() == Global.Visibility.HIDDEN;
        return new Placement(
                kept.linkage(),
                otherIsNarrower ? other.visibility() : kept.visibility(),
                kept.dsoLocal(),
                kept.threadLocality(),
                Collections.min(List.of(kept.unnamedAddress(), other.unnamedAddress())),
                kept.section(),
                kept.comdat(),
                kept.linkage() == Linkage.COMMON ? Math.max(kept.alignment(), other.alignment()) : kept.alignment());
    }

    private static boolean isAppending(Global global) {
        return global.placement().linkage() == Linkage.APPENDING;
    }

    private Global concatenate(List<Global> globals) {
        Global first = globals.getFirst();
        List<Constant> elements = new ArrayList<>();
        for (Global global : globals) {
            if (!isAppending(global) || !elementType(global).equals(elementType(first))) {
                throw clash(global, describe(global) + " cannot be appended to the others of its name");
            }
            addElements((GlobalVariable) global, elements);
        }
        IrType type = new ArrayType(elementType(first), elements.size());
        GlobalVariable joined = new GlobalVariable(
                first.name(),
                first.type(),
                type,
                ((GlobalVariable) first).isConstant(),
                first.source(),
                first.sourceOffset());
        joined.setPlacement(first.placement());
        joined.setInitializer(Constants.aggregate(type, elements));
        return joined;
    }

    private static IrType elementType(Global list) {
        return ((ArrayType) list.valueType()).element();
    }

    private void addElements(GlobalVariable list, List<Constant> elements) {
        boolean hasKeys = list.name().equals("llvm.global_ctors") || list.name().equals("llvm.global_dtors");
        Constant initializer = Objects.requireNonNull(list.initializer());
        long length = IrTypes.memberCount(list.valueType());
        Limits.check(length, Limits.CONSTANT_PARTS, "the length of an appending array");
        for (int index = 0; index < length; index++) {
            Constant element = Constants.member(initializer, index);
            // A constructor that initializes a dropped global would run a second time on the one that is kept.
            if (!(hasKeys
                    && Constants.member(element, 2) instanceof Global key
                    && replacements.containsKey(key)
                    && !key.isDeclaration())) {
                elements.add(element);
            }
        }
    }

    private void replaceAll(List<Global> globals, Global chosen) {
        for (Global global : globals) {
            if (!global.equals(chosen)) {
                replacements.put(global, chosen);
            }
        }
    }

    private static String describe(Global global) {
        return "'@" + IrSpelling.name(global.name()) + "'";
    }

    private static InvalidInputException clash(Global global, String reason) {
        return new InvalidInputException(global.position(), reason);
    }
}
