package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Turns leaves into 32-bit words and back. */
final class WordPtx {
  private static final Storage WORD = Storage.U32;

  private final PtxWriter out;
  private final ValuePtx values;

  WordPtx(PtxWriter out) {
    this.out = out;
    values = new ValuePtx(out);
  }

  /** The leaves as {@link WordLayout} lays them out. */
  List<String> pack(List<Storage> types, List<String> leaves) {
    int[] offsets = WordLayout.offsets(types);
    List<String> words =
        new ArrayList<>(values.zeros(Collections.nCopies(WordLayout.words(types), WORD)));
    for (int i = 0; i < offsets.length; i++) {
      int word = offsets[i] / Integer.BYTES;
      for (String piece : pieces(types.get(i), leaves.get(i))) {
        merge(words, word++, piece, offsets[i] % Integer.BYTES * Byte.SIZE);
      }
    }
    return words;
  }

  List<String> unpack(List<Storage> types, List<String> words) {
    int[] offsets = WordLayout.offsets(types);
    List<String> leaves = new ArrayList<>();
    for (int i = 0; i < offsets.length; i++) {
      Storage type = types.get(i);
      int word = offsets[i] / Integer.BYTES;
      leaves.add(
          switch (type.bytes()) {
            case Long.BYTES ->
                values.compute(
                    type, "mov.b64", "{" + words.get(word) + ", " + words.get(word + 1) + "}");
            case Integer.BYTES -> values.compute(type, "mov.b32", words.get(word));
            default ->
                values.compute(
                    type,
                    "bfe.u32",
                    words.get(word),
                    offsets[i] % Integer.BYTES * Byte.SIZE,
                    type.bits());
          });
    }
    return leaves;
  }

  /** One bit for each BOOL, the first lowest. */
  String bits(List<String> flags) {
    String word = values.zeros(List.of(WORD)).get(0);
    for (int i = 0; i < flags.size(); i++) {
      String isSet = values.test("ne.s32", flags.get(i), 0);
      out.line("@%s or.b32 %s, %s, %s".formatted(isSet, word, word, hex(1L << i)));
    }
    return word;
  }

  /** Unsigned words, the most significant first, whose order is the leaves' natural order. */
  List<String> orderKey(List<Storage> types, List<String> leaves) {
    List<String> words =
        new ArrayList<>(values.zeros(Collections.nCopies(WordLayout.words(types), WORD)));
    int end = 0;
    for (int i = 0; i < types.size(); i++) {
      Storage type = types.get(i);
      List<String> pieces = pieces(type, unsignedOrder(type, leaves.get(i)));
      for (int p = pieces.size() - 1; p >= 0; p--) {
        int start = end;
        end += Math.min(type.bits(), Integer.SIZE);
        for (int word = start / Integer.SIZE; word * Integer.SIZE < end; word++) {
          merge(words, word, pieces.get(p), (word + 1) * Integer.SIZE - end);
        }
      }
    }
    return words;
  }

  /** Unsigned bits of the same width, in the natural order. */
  String unsignedOrder(Storage type, String stored) {
    int width = ValuePtx.width(type);
    long sign = 1L << (type.bits() - 1);
    long ones = sign | (sign - 1);
    if (!type.kind().isFloating()) {
      return type == Storage.BOOL
          ? values.widen(type, stored)
          : values.compute(type, "xor.b" + width, stored, hex(type.isSignedInteger() ? sign : 0));
    }
    long infinity = type.convert(Storage.F64, Double.doubleToRawLongBits(Double.POSITIVE_INFINITY));
    String isNegative = values.test("ge.u" + width, stored, hex(sign));
    String isNan =
        values.test(
            "gt.u" + width,
            values.compute(type, "and.b" + width, stored, hex(sign - 1)),
            hex(infinity));
    String flip = values.compute(type, "selp.b" + width, hex(ones), hex(sign), isNegative);
    return values.compute(
        type,
        "selp.b" + width,
        hex(ones),
        values.compute(type, "xor.b" + width, stored, flip),
        isNan);
  }

  private static String hex(long bits) {
    return "0x" + Long.toHexString(bits);
  }

  /** A leaf's words, the low one first. */
  private List<String> pieces(Storage type, String leaf) {
    if (type.bytes() < Long.BYTES) {
      return List.of(leaf);
    }
    List<String> halves = List.of(values.register(WORD), values.register(WORD));
    out.line("mov.b64 {" + String.join(", ", halves) + "}, " + leaf);
    return halves;
  }

  /** Sets a piece's bits in a word, shifted left, or right if the shift is negative. */
  private void merge(List<String> words, int word, String piece, int shift) {
    String shifted =
        shift == 0
            ? piece
            : values.compute(WORD, shift > 0 ? "shl.b32" : "shr.u32", piece, Math.abs(shift));
    words.set(word, values.compute(WORD, "or.b32", words.get(word), shifted));
  }
}
