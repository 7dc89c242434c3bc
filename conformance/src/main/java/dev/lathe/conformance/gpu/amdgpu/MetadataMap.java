package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.util.List;
import java.util.Map;

/** A map in the metadata of a code object. */
record MetadataMap(Map<Object, Object> entries) {
    String string(String key) {
        return required(key, String.class);
    }

    int number(String key) {
        return required(key, Long.class).intValue();
    }

    /** A list of maps, which may be left out when it is empty. */
    List<MetadataMap> maps(String key) {
        return entries.get(key) instanceof List<?> list
                ? list.stream().map(MetadataMap.class::cast).toList()
                : List.of();
    }

    private <T> T required(String key, Class<T> type) {
        Object value = entries.get(key);
        if (!type.isInstance(value)) {
            throw new DeviceFault("the metadata lacks " + key);
        }
        return type.cast(value);
    }
}
