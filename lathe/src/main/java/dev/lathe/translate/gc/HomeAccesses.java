package dev.lathe.translate.gc;

import static dev.lathe.mir.Operand.NO_REGISTER;

import dev.lathe.mir.Block;
import dev.lathe.mir.Builder;
import dev.lathe.mir.Instruction;
import dev.lathe.mir.RegisterTable;
import dev.lathe.transform.SsaUpdater;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Stores a reference in its home once, where it is defined, and makes each use that a statepoint precedes read it from
 * there. The collector keeps the home current, so a run of statepoints needs no code between them, and a way that passes
 * none keeps the reference in its register.
 */
final class HomeAccesses {
    private record Use(Instruction user, int operand) {}

    private final RegisterTable registers;
    private final Builder builder;
    private final Homes homes;
    private final List<MapDraft> statepoints;
    private final SsaUpdater updater;
    private final List<Instruction> loads = new ArrayList<>();

    /** For the reference at hand, by block: the statepoints in it that the reference crosses, in order. */
    private final Map<Block, List<MapDraft>> crossed = new LinkedHashMap<>();

    /** For the reference at hand: its reading after a statepoint, and at the start of a block. */
    private final Map<MapDraft, Integer> afterStatepoint = new HashMap<>();

    private final Map<Block, Integer> atStart = new HashMap<>();

    private int value;
    private int home;

    HomeAccesses(Builder builder, Homes homes, List<MapDraft> statepoints) {
        this.builder = builder;
        this.homes = homes;
        this.statepoints = statepoints;
        registers = builder.function().registers();
        updater = new SsaUpdater(builder.function());
    }

    void insert(ReferenceLife life, int homeAddress) {
        value = life.value();
        home = homeAddress;
        List<Use> uses = new ArrayList<>();
        for (int use = 0; use < registers.useCount(value); use++) {
            uses.add(new Use(registers.user(value, use), registers.useOperandIndex(value, use)));
        }
        storeAfter(registers.definition(value));
        defineVersions(life);
        for (Use use : uses) {
            rewrite(use.user(), use.operand());
        }
        for (Instruction load : loads) {
            if (load.isDead()) {
                load.erase();
            }
        }
        loads.clear();
        crossed.clear();
        afterStatepoint.clear();
        atStart.clear();
    }

    private void storeAfter(Instruction definition) {
        if (definition.isTerminator() || definition.isPhi()) {
            moveToStartOf(
                    definition.isPhi() ? definition.block() : definition.block().successor(0));
        } else {
            builder.after(definition);
        }
        homes.store(value, home);
    }

    private void moveToStartOf(Block block) {
        builder.at(block, block.firstOrdinary());
    }

    /** Tells the updater what the reference is at the end of each block that changes it; the last word counts. */
    private void defineVersions(ReferenceLife life) {
        updater.begin(value);
        updater.define(registers.definition(value).block(), value);
        for (Block block : life.arrivals()) {
            moveToStartOf(block);
            int loaded = load();
            atStart.put(block, loaded);
            updater.define(block, loaded);
        }
        for (int index = 0; index < life.statepoints().size(); index++) {
            MapDraft statepoint = statepoints.get(life.statepoints().get(index));
            crossed.computeIfAbsent(statepoint.instruction().block(), _ -> new ArrayList<>())
                    .add(statepoint);
        }
        crossed.forEach((block, inBlock) -> {
            if (!inBlock.getLast().instruction().isTerminator()) {
                updater.define(block, readAfter(inBlock.getLast()));
            }
        });
    }

    private int readAfter(MapDraft statepoint) {
        return afterStatepoint.computeIfAbsent(statepoint, _ -> {
            builder.after(statepoint.instruction());
            return load();
        });
    }

    private int load() {
        int loaded = homes.load(registers.type(value), home);
        loads.add(registers.definition(loaded));
        return loaded;
    }

    private void rewrite(Instruction user, int operand) {
        if (user.isPhi()) {
            updater.rewrite(user, operand);
            return;
        }
        List<MapDraft> inBlock = crossed.getOrDefault(user.block(), List.of());
        int earlier = countBefore(inBlock, user);
        MapDraft next = earlier < inBlock.size() ? inBlock.get(earlier) : null;
        if (next != null && next.instruction() == user && next.records(operand)) {
            next.findInMemory(operand, home);
        } else if (earlier > 0) {
            user.setRegister(operand, readAfter(inBlock.get(earlier - 1)));
        } else if (!registers.definition(value).isIn(user.block())) {
            int arrived = atStart.getOrDefault(user.block(), NO_REGISTER);
            user.setRegister(operand, arrived != NO_REGISTER ? arrived : updater.valueAtStart(user.block()));
        }
    }

    private static int countBefore(List<MapDraft> inBlock, Instruction user) {
        int low = 0;
        int high = inBlock.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (inBlock.get(middle).instruction().comesBefore(user)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
