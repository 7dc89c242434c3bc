package dev.lathe.object;

/** What an {@link Architecture} also tells if Lathe links its images into files that a loader takes. */
public interface DynamicRelocations {
    /**
     * How a relocation's field is computed.
     *
     * @param relative whether the field's own address is taken from the value
     * @param throughTable whether the symbol stands for a slot that holds its address
     * @param shift how many low bits of the value another field takes
     */
    record Field(int size, boolean relative, boolean throughTable, int shift) {}

    /** For any type of relocation that the machine's code and data can have. */
    Field fieldOf(int type);

    /** The relocation by which a loader writes the address of the file plus the addend into 64 bits. */
    int baseRelocation();

    /** The one by which it writes the address of a symbol plus the addend. */
    int symbolRelocation();
}
