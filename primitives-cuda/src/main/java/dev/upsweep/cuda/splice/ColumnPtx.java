package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.PtxWriter;
import dev.upsweep.lambda.Kind;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Loads from and stores to one column, whose address and stride are arguments. */
final class ColumnPtx {
  private static final int CACHE_LINE = 128;

  private final PtxWriter out;
  private final ValuePtx values;
  private final Arguments arguments;
  private final Storage type;
  private final Signature.Layout layout;
  private final int argument;

  ColumnPtx(PtxWriter out, Arguments arguments, Column column, int argument) {
    this.out = out;
    this.values = new ValuePtx(out);
    this.arguments = arguments;
    this.type = column.type();
    this.layout = Signature.Layout.of(column, /* inPacks= */ true);
    this.argument = argument;
  }

  String load(String index) {
    return values.compute(type, "ld.global.u" + type.bits(), "[" + address(index) + "]");
  }

  void store(String index, String value) {
    out.line("st.global.u" + type.bits() + " [" + address(index) + "], " + value);
  }

  AtomicPtx atomic(String index) {
    return AtomicPtx.global(out, type, address(index));
  }

  /** Loads all of a hook's items before any is used, so that the loads overlap. */
  List<String> load(Hook hook) {
    String first = address(hook.first());
    List<String> items = new ArrayList<>();
    while (items.size() < hook.items()) {
      int item = items.size();
      int count = itemsAtOnce(hook);
      if (layout == Signature.Layout.BROADCAST && item > 0) {
        items.add(items.get(0));
      } else if (count > 1) {
        List<Storage> types = Collections.nCopies(count, type);
        List<String> words =
            IntStream.range(0, WordLayout.words(types))
                .mapToObj(w -> out.register(Kind.INT))
                .toList();
        out.line(
            "ld.global"
                + vector(words)
                + " "
                + braced(words)
                + ", "
                + at(first, hook.offset(item)));
        items.addAll(new WordPtx(out).unpack(types, words));
      } else {
        String value = hook.full() ? values.register(type) : values.zeros(List.of(type)).get(0);
        out.line(
            guard(hook, item)
                + "ld.global.u"
                + type.bits()
                + " "
                + value
                + ", "
                + at(first, hook.offset(item)));
        items.add(value);
      }
    }
    return items;
  }

  void store(Hook hook, List<String> items) {
    String first = address(hook.first());
    int count = itemsAtOnce(hook);
    for (int item = 0; item < items.size(); item += count) {
      String place = at(first, hook.offset(item));
      if (count > 1) {
        List<String> words =
            new WordPtx(out)
                .pack(Collections.nCopies(count, type), items.subList(item, item + count));
        out.line("st.global" + vector(words) + " " + place + ", " + braced(words) + ";");
      } else {
        out.line(
            guard(hook, item) + "st.global.u" + type.bits() + " " + place + ", " + items.get(item));
      }
    }
  }

  /**
   * Asks L2 for a run of consecutive items. To ask twice for a line is slow, so where threads' runs
   * are shorter, only the first that starts in a line asks.
   */
  void prefetch(Hook hook) {
    if (layout == Signature.Layout.ALIGNED || layout == Signature.Layout.CONTIGUOUS) {
      String first = address(hook.first());
      int bytes = hook.items() * type.bytes();
      String guard = "";
      if (bytes < CACHE_LINE) {
        String place = values.compute(Storage.I64, "and.b64", first, CACHE_LINE - 1);
        guard = "@" + values.test("lt.u64", place, bytes) + " ";
      }
      for (int item = 0; item < hook.items(); item += CACHE_LINE / type.bytes()) {
        out.line(guard + "prefetch.global.L2 " + at(first, item));
      }
    }
  }

  private int itemsAtOnce(Hook hook) {
    int bytes = Math.min(hook.packItems() * type.bytes(), Signature.PACK_BYTES);
    return hook.full() && layout == Signature.Layout.ALIGNED && bytes >= Integer.BYTES
        ? bytes / type.bytes()
        : 1;
  }

  private String guard(Hook hook, int item) {
    return hook.full() ? "" : "@" + values.test("gt.s32", hook.valid(), hook.offset(item)) + " ";
  }

  private String address(String index) {
    String base = arguments.read(argument);
    return switch (layout) {
      case BROADCAST -> base;
      case STRIDED ->
          values.compute(Storage.I64, "mad.lo.s64", index, arguments.read(argument + 1), base);
      case ALIGNED, CONTIGUOUS ->
          values.compute(Storage.I64, "mad.lo.s64", index, type.bytes(), base);
    };
  }

  private String at(String first, int offset) {
    return layout == Signature.Layout.STRIDED
        ? "["
            + values.compute(Storage.I64, "mad.lo.s64", arguments.read(argument + 1), offset, first)
            + "]"
        : "[" + first + "+" + offset * type.bytes() + "]";
  }

  private static String vector(List<String> words) {
    return (words.size() > 1 ? ".v" + words.size() : "") + ".b32";
  }

  private static String braced(List<String> words) {
    return words.size() > 1 ? "{" + String.join(", ", words) + "}" : words.get(0);
  }
}
