package dev.upsweep.internal.ops;

import dev.upsweep.Bits;
import dev.upsweep.internal.expr.Comparisons;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.queue.Call;
import dev.upsweep.internal.queue.CommandBuilder;
import dev.upsweep.internal.queue.Composition;
import dev.upsweep.internal.queue.Ordering;
import dev.upsweep.internal.queue.Primitive;
import dev.upsweep.internal.queue.Results;
import dev.upsweep.internal.queue.Span;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.math.BigInteger;
import java.util.List;

/** The calls of {@code Histogram}. */
public final class Histograms {
  private static final int OUTSIDE = -1;

  /** Makes room for any width times any number of bins. A power of two changes no rounding. */
  private static final double SHRINK = 0x1p-33;

  private Histograms() {}

  public static Call even(Node xs, int bins, Number from, Number to) {
    if (bins <= 0) {
      throw new IllegalArgumentException("a histogram needs at least one bin, not " + bins);
    }
    Storage type = numbers(xs).widened();
    long first = ElementType.of(type).encode(from, "from")[0];
    long last = ElementType.of(type).encode(to, "to")[0];
    boolean floating = type.kind().isFloating();
    double low = from.doubleValue();
    double high = to.doubleValue();
    boolean isFinite = Double.isFinite(low) && Double.isFinite(high);
    if (floating ? !isFinite || low >= high : type.compare(first, last) >= 0) {
      throw new IllegalArgumentException(
          "a histogram's range must be finite and not empty, but is from %s to %s"
              .formatted(from, to));
    }
    Primitive.Derived even =
        (steps, call) -> {
          Node numbers =
              floating
                  ? floatingBins(call.item(0), bins, low, high)
                  : exactBins(
                      call.item(0), bins, from.longValue(), to.longValue() - from.longValue());
          return steps.run(new Counting(Extent.of(bins)).on(numbers).into(call.out()));
        };
    return even.on(xs);
  }

  private static Node floatingBins(Node xs, int bins, double from, double to) {
    Node doubles = xs.converted(ElementType.of(Storage.F64));
    if (Double.isFinite((to - from) * bins)) {
      return doubles.map((Double x) -> x >= from && x < to ? bin(x, bins, from, to) : OUTSIDE);
    }
    return doubles.map(
        (Double x) ->
            x >= from && x < to ? bin(x * SHRINK, bins, from * SHRINK, to * SHRINK) : OUTSIDE);
  }

  private static int bin(double x, int bins, double from, double to) {
    return Math.min((int) ((x - from) * bins / (to - from)), bins - 1);
  }

  /** The width is unsigned, and a sample below the range wraps round to one above it. */
  private static Node exactBins(Node xs, int bins, long from, long width) {
    Node longs = xs.converted(Node.I64);
    return width >>> Integer.SIZE == 0
        ? narrowBins(longs, bins, from, width)
        : wideBins(longs, bins, from, width);
  }

  /** {@code bins / width} in fixed point, rounded up. */
  private static BigInteger ratio(int bins, long width, int fractionBits) {
    BigInteger divisor = new BigInteger(Long.toUnsignedString(width));
    return BigInteger.valueOf(bins)
        .shiftLeft(fractionBits)
        .subtract(BigInteger.ONE)
        .divide(divisor)
        .add(BigInteger.ONE);
  }

  /**
   * Multiplies by {@code bins / width} in fixed point, with 64 fraction bits rounded up. Times a
   * 32-bit part, the error stays below {@code 1 / width}, so the whole part is exact.
   */
  private static Node narrowBins(Node longs, int bins, long from, long width) {
    BigInteger ratio = ratio(bins, width, Long.SIZE);
    int whole = ratio.shiftRight(Long.SIZE).intValue();
    int high = ratio.shiftRight(Integer.SIZE).intValue();
    int low = ratio.intValue();
    return longs.map(
        (Long x) -> {
          long part = Integer.toUnsignedLong((int) (x - from));
          long fraction =
              part * Integer.toUnsignedLong(high)
                  + ((part * Integer.toUnsignedLong(low)) >>> Integer.SIZE);
          int bin = (int) part * whole + (int) (fraction >>> Integer.SIZE);
          return Long.compareUnsigned(x - from, width) < 0 ? bin : OUTSIDE;
        });
  }

  /** The same with 128 fraction bits, for a 64-bit part. The ratio is below one. */
  private static Node wideBins(Node longs, int bins, long from, long width) {
    BigInteger ratio = ratio(bins, width, 2 * Long.SIZE);
    long high = ratio.shiftRight(Long.SIZE).longValue();
    long low = ratio.longValue();
    return longs.map(
        (Long x) -> {
          long part = x - from;
          long fraction = part * high;
          boolean carries =
              Long.compareUnsigned(fraction + Bits.unsignedMultiplyHigh(part, low), fraction) < 0;
          int bin = (int) Bits.unsignedMultiplyHigh(part, high) + (carries ? 1 : 0);
          return Long.compareUnsigned(part, width) < 0 ? bin : OUTSIDE;
        });
  }

  /** The edges are a table, since an infinite one is how a bin is left open. */
  public static Call edges(Node xs, Node edges) {
    numbers(xs);
    Extent bins = edges.extent().gaps();
    if (bins.bound() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a histogram has at most %d bins, not %d".formatted(Integer.MAX_VALUE, bins.bound()));
    }
    List<Node> sides = Comparisons.inCommonType(xs, edges);
    Primitive.Derived between =
        (steps, call) -> {
          Node limits = steps.resident(withOneZero(sides.get(1)));
          Node isRising =
              Ordering.ASCENDING
                  .precedes(limits, Comparisons.previous(limits))
                  .zip(
                      limits.converted(ElementType.of(Storage.F64)),
                      (Boolean falls, Double edge) -> !falls && !edge.isNaN());
          Node checked = Node.indices(limits.extent()).zip(isRising, Histograms::requireRising);
          Call counting = new Counting(bins).on(withOneZero(call.item(0))).into(call.out());
          return steps.run(counting.withTable(steps.evaluated(limits.at(checked))));
        };
    return between.on(sides.get(0)).withTable(sides.get(1));
  }

  private static long requireRising(long edge, boolean isRising) {
    if (!isRising) {
      throw new IllegalArgumentException("edge " + edge + " is NaN, or below the one before it");
    }
    return edge;
  }

  /** The natural order has -0.0 before 0.0, but a bin that starts at 0 holds both. */
  private static Node withOneZero(Node xs) {
    return switch (numbers(xs).kind()) {
      case FLOAT -> xs.map((Float x) -> x == 0 ? 0f : x);
      case DOUBLE -> xs.map((Double x) -> x == 0 ? 0d : x);
      default -> xs;
    };
  }

  private static Storage numbers(Node xs) {
    Storage type = xs.type().primitive("a histogram");
    if (type == Storage.BOOL) {
      throw new IllegalArgumentException("a histogram needs numbers, not BOOL");
    }
    return type;
  }

  /** Counts the samples between the edges in its table. With none, each is its bin's number. */
  public record Counting(Extent bins) implements Primitive {
    @Override
    public Results run(Composition steps, Call call) {
      Destination.typeFor(Node.I64, call);
      CommandBuilder in = steps.command();
      Span span = in.span(call.item(0).extent());
      Span counted = in.span(Destination.fit(bins, call));
      Program samples = in.read(span, call.item(0));
      Node edges = call.table();
      Program limits = edges == null ? null : in.read(Span.of(counted.bound() + 1), edges);
      Destination out = new Destination(in, call);
      Column counts = out.apart(Node.I64, counted).get(0);
      return out.submit(
          new Command.Histogram(samples, span.length(), limits, counted.length(), counts));
    }
  }
}
