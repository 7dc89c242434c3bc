package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads MessagePack, as far as the metadata of a code object needs it, into maps, lists, strings and numbers. */
final class MetadataReader {
    private final ByteBuffer input;

    MetadataReader(byte[] bytes) {
        input = ByteBuffer.wrap(bytes);
    }

    Object value() {
        int tag = (int) unsigned(1);
        return switch (tag >> 4) {
            case 0, 1, 2, 3, 4, 5, 6, 7 -> (long) tag;
            case 8 -> map(tag & 15);
            case 9 -> list(tag & 15);
            case 10, 11 -> string(tag & 31);
            default -> tagged(tag);
        };
    }

    private Object tagged(int tag) {
        return switch (tag) {
            case 0xc2, 0xc3 -> tag == 0xc3;
            case 0xcc, 0xcd, 0xce, 0xcf -> unsigned(1 << (tag - 0xcc));
            case 0xd9, 0xda, 0xdb -> string(unsigned(1 << (tag - 0xd9)));
            case 0xdc, 0xdd -> list(unsigned(2 << (tag - 0xdc)));
            case 0xde, 0xdf -> map(unsigned(2 << (tag - 0xde)));
            default -> throw new DeviceFault("the metadata has the unknown tag " + tag);
        };
    }

    private long unsigned(int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = (value << 8) | (input.get() & 0xff);
        }
        return value;
    }

    private String string(long length) {
        byte[] bytes = new byte[(int) length];
        input.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private List<Object> list(long length) {
        return Stream.generate(this::value).limit(length).toList();
    }

    private MetadataMap map(long length) {
        Map<Object, Object> entries = new HashMap<>();
        for (int i = 0; i < length; i++) {
            entries.put(value(), value());
        }
        return new MetadataMap(entries);
    }
}
