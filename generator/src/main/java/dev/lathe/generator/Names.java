package dev.lathe.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The things of one sort that a description declares, numbered in order. */
final class Names<T> {
    private final String sort;
    private final List<String> names = new ArrayList<>();
    private final List<T> values = new ArrayList<>();
    private final Map<String, Integer> indexes = new HashMap<>();

    Names(String sort) {
        this.sort = sort;
    }

    void declare(Statement statement, String name, T value) {
        if (indexes.putIfAbsent(name, values.size()) != null) {
            throw statement.error("the " + sort + " " + name + " is declared twice");
        }
        names.add(name);
        values.add(value);
    }

    boolean has(String name) {
        return indexes.containsKey(name);
    }

    int indexOf(Statement statement, String name) {
        Integer index = indexes.get(name);
        if (index == null) {
            throw statement.error("there is no " + sort + " named " + name);
        }
        return index;
    }

    T get(Statement statement, String name) {
        return values.get(indexOf(statement, name));
    }

    @Nullable
    T find(String name) {
        Integer index = indexes.get(name);
        return index == null ? null : values.get(index);
    }

    List<String> names() {
        return Collections.unmodifiableList(names);
    }

    List<T> values() {
        return Collections.unmodifiableList(values);
    }
}
