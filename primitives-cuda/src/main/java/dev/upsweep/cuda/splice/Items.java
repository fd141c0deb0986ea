package dev.upsweep.cuda.splice;

import dev.upsweep.spi.Program;

/**
 * A program, and the words in which its items reach the kernel.
 *
 * @param keyWord for a transform's {@link Form#ASCENDING_KEY}, the first word of the key to store
 */
public record Items(Program program, Form form, int keyWord) {
  /** How an item's leaves become words. */
  public enum Form {
    /** As {@link WordLayout} lays them out. A transform stores them as they are. */
    PACKED,
    /**
     * The same, but the last leaf is a flag, and the flags' bits follow all the items in one word.
     */
    FLAGGED,
    /** The same with two flags, and a word for each. */
    TWICE_FLAGGED,
    /** Unsigned words, the most significant first, that compare as the items do. */
    ASCENDING_KEY,
    DESCENDING_KEY;

    int flags() {
      return this == FLAGGED ? 1 : this == TWICE_FLAGGED ? 2 : 0;
    }
  }

  public Items(Program program, Form form) {
    this(program, form, 0);
  }

  public static Items packed(Program program) {
    return new Items(program, Form.PACKED);
  }
}
