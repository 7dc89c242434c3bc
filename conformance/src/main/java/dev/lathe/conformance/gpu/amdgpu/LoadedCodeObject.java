package dev.lathe.conformance.gpu.amdgpu;

import dev.lathe.conformance.gpu.device.DeviceFault;
import dev.lathe.conformance.gpu.device.GlobalMemory;
import dev.lathe.conformance.gpu.device.MemoryRegion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A code object as the runtime loads it: its segments in memory and relocated, its symbols, and its metadata. */
final class LoadedCodeObject {
    static final long BASE = GlobalMemory.addressOfRegion(0);

    private static final int ET_DYN = 3;
    private static final int EM_AMDGPU = 224;
    private static final int PT_LOAD = 1;
    private static final int PT_NOTE = 4;
    private static final int SHT_RELA = 4;
    private static final int SHT_DYNSYM = 11;
    private static final int NT_AMDGPU_METADATA = 32;
    private static final int R_AMDGPU_ABS64 = 3;
    private static final int R_AMDGPU_RELATIVE64 = 13;
    private static final int ENTRY_SIZE = 24;

    final IsaFamily family;

    /** Whether the code may run where an access that faulted is repeated. */
    final boolean allowsReplay;

    final MemoryRegion image;

    private final MemoryRegion file;
    private final Map<String, Long> symbols = new HashMap<>();
    private final List<Long> symbolAddresses = new ArrayList<>();
    private final List<MetadataMap> kernels = new ArrayList<>();

    LoadedCodeObject(byte[] bytes) {
        file = new MemoryRegion("the code object", 0, bytes);
        if (file.load(0, 4) != 0x464c457f || file.load(16, 2) != ET_DYN || file.load(18, 2) != EM_AMDGPU) {
            throw new DeviceFault("this is no loadable code object");
        }
        long flags = file.load(48, 4);
        family = switch ((int) flags & 0xff) {
            case 0x4c -> IsaFamily.CDNA3;
            case 0x41 -> IsaFamily.RDNA3;
            default -> throw new DeviceFault("the code object is for neither gfx942 nor gfx1100");
        };
        allowsReplay = (flags & 0x100) != 0;
        image = loadSegments();
        headers(32, 54, 0, PT_NOTE).forEach(header -> readNotes(file.load(header + 8, 8), file.load(header + 32, 8)));
        sections(SHT_DYNSYM).forEach(this::readSymbols);
        sections(SHT_RELA).forEach(section -> entries(section).forEach(this::relocate));
    }

    /** The offsets of the program or section headers that have a type. */
    private List<Long> headers(int tableField, int sizeField, int typeField, int type) {
        return LongStream.range(0, file.load(sizeField + 2, 2))
                .map(index -> file.load(tableField, 8) + index * file.load(sizeField, 2))
                .filter(header -> file.load(header + typeField, 4) == type)
                .boxed()
                .toList();
    }

    private List<Long> sections(int type) {
        return headers(40, 58, 4, type);
    }

    private LongStream entries(long section) {
        long start = file.load(section + 24, 8);
        return LongStream.range(0, file.load(section + 32, 8) / ENTRY_SIZE).map(index -> start + index * ENTRY_SIZE);
    }

    private MemoryRegion loadSegments() {
        List<Long> segments = headers(32, 54, 0, PT_LOAD);
        long size = 0;
        for (long segment : segments) {
            size = Math.max(size, file.load(segment + 16, 8) + file.load(segment + 40, 8));
        }
        MemoryRegion memory = new MemoryRegion("the code object", BASE, new byte[(int) MemoryRegion.alignUp(size, 64)]);
        for (long segment : segments) {
            byte[] contents = file.loadBytes(file.load(segment + 8, 8), (int) file.load(segment + 32, 8));
            memory.storeBytes(BASE + file.load(segment + 16, 8), contents);
        }
        return memory;
    }

    private void readNotes(long start, long size) {
        for (long note = start; note < start + size; ) {
            long description = note + 12 + MemoryRegion.alignUp(file.load(note, 4), 4);
            int length = (int) file.load(note + 4, 4);
            if (file.load(note + 8, 4) == NT_AMDGPU_METADATA
                    && new MetadataReader(file.loadBytes(description, length)).value() instanceof MetadataMap root) {
                kernels.addAll(root.maps("amdhsa.kernels"));
            }
            note = description + MemoryRegion.alignUp(length, 4);
        }
    }

    private void readSymbols(long section) {
        long stringSection = file.load(40, 8) + file.load(section + 40, 4) * file.load(58, 2);
        long strings = file.load(stringSection + 24, 8);
        entries(section).forEach(symbol -> {
            StringBuilder name = new StringBuilder();
            for (long at = strings + file.load(symbol, 4); file.load(at, 1) != 0; at++) {
                name.append((char) file.load(at, 1));
            }
            if (file.load(symbol + 6, 2) == 0 && !name.isEmpty()) {
                throw new DeviceFault(name + " is not defined");
            }
            symbolAddresses.add(BASE + file.load(symbol + 8, 8));
            symbols.put(name.toString(), symbolAddresses.getLast());
        });
    }

    private void relocate(long entry) {
        int type = (int) file.load(entry + 8, 4);
        long origin = switch (type) {
            case R_AMDGPU_RELATIVE64 -> BASE;
            case R_AMDGPU_ABS64 -> symbolAddresses.get((int) file.load(entry + 12, 4));
            default -> throw new DeviceFault("unknown relocation " + type);
        };
        image.store(BASE + file.load(entry, 8), 8, origin + file.load(entry + 16, 8));
    }

    LoadedKernel kernel(String name) {
        for (MetadataMap metadata : kernels) {
            Long descriptor = symbols.get(metadata.string(".symbol"));
            if (metadata.string(".name").equals(name) && descriptor != null) {
                return new LoadedKernel(this, metadata, descriptor);
            }
        }
        throw new DeviceFault("there is no kernel " + name + " with metadata and a descriptor");
    }
}
