package dev.lathe.object;

import java.util.List;

/** A finished part of an output file, such as one function. It depends on no other, and is joined once. */
public sealed interface Fragment permits ObjectFragment, TextFragment {
    /** The symbols that it needs, in the order of their first mention. It may define some of them itself. */
    List<Symbol> references();
}
