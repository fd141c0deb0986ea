package dev.upsweep.testkit.oracle;

import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Length;
import dev.upsweep.spi.Offsets;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import dev.upsweep.spi.WindowShape;
import dev.upsweep.testkit.oracle.Rebinding.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the oracle knows of each command. Its method names the role of every part, which both
 * passes the part through a {@link Rebinding} and notes what is promised of it.
 */
final class Roles implements Command.Visitor<Command> {
  /** Tells whether a column's NaNs may be any NaN. */
  @FunctionalInterface
  interface Origin {
    boolean isComputed(Provenance provenance, int column);
  }

  /**
   * Some columns that the command writes.
   *
   * @param room the items that it may write
   * @param count the items that are promised, given the memory that it leaves
   */
  record Written(
      String name,
      List<Column> columns,
      long room,
      ToLongFunction<Snapshot> count,
      Origin origin) {}

  /** An input without whose order nothing is promised. */
  record Sorted(Program items, Length length, KeyOrder order) {}

  private static final String RESULT = "the result";
  private static final String SELECTED = "the number selected";
  private static final Length ONE = new Length(1, null);
  private static final Origin COMPUTED = (provenance, column) -> true;
  private static final Origin EXACT = (provenance, column) -> false;

  final List<Written> written = new ArrayList<>();
  final List<Sorted> sorted = new ArrayList<>();

  /** The programs that may call actions. */
  final List<Program> effects = new ArrayList<>();

  /** The functions to which two backends may give different arguments. */
  final List<BoundFunction> unpredictable = new ArrayList<>();

  /** The leaves of the marker's result, if it has one. */
  List<Storage> hostLeaves = List.of(Storage.I64);

  private final Rebinding to;

  Roles(Rebinding to) {
    this.to = to;
  }

  /** The notes on a command as it is. */
  static Roles of(Command command) {
    Roles roles = new Roles(new Rebinding());
    command.accept(roles);
    return roles;
  }

  @Override
  public Command visit(Command.Control c) {
    return c;
  }

  @Override
  public Command visit(Command.Zero c) {
    Length n = known(c.count());
    return new Command.Zero(out("the new memory", c.out(), n, EXACT), n.bound());
  }

  @Override
  public Command visit(Command.Copy c) {
    Length n = known(c.count());
    return new Command.Copy(
        to.columns(c.in(), Use.ROW, n.bound()), out("the copy", c.out(), n, EXACT), n.bound());
  }

  @Override
  public Command visit(Command.Transform c) {
    Length n = to.length(c.length(), Use.ROW);
    effects.add(c.items());
    return new Command.Transform(
        rows(c.items(), n), n, out(RESULT, c.out(), n, firstOf(c.items())));
  }

  @Override
  public Command visit(Command.Reduce c) {
    Length n = to.length(c.length(), Use.ROW);
    hostLeaves = c.op().type().leaves();
    return new Command.Reduce(
        rows(c.items(), n),
        n,
        operator(c.op()),
        c.init(),
        c.combinesInit(),
        out(RESULT, c.out(), ONE, COMPUTED));
  }

  @Override
  public Command visit(Command.SegmentedReduce c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.SegmentedReduce(
        rows(c.items(), n),
        n,
        offsets(c.segments()),
        operator(c.op()),
        to.steps(c.inits(), Use.TABLE, 0),
        out(RESULT, c.out(), c.segments().segments(), COMPUTED));
  }

  @Override
  public Command visit(Command.Scan c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.Scan(
        rows(c.items(), n),
        n,
        operator(c.op()),
        table(c.init()),
        out(RESULT, c.out(), n, COMPUTED));
  }

  @Override
  public Command visit(Command.SegmentedScan c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.SegmentedScan(
        rows(c.items(), n),
        n,
        to.keepsPositions() ? c.period() : 0,
        operator(c.op()),
        table(c.init()),
        out(RESULT, c.out(), n, COMPUTED));
  }

  // An array that lost some items would have no shape, so they are not rows.
  @Override
  public Command visit(Command.LineFold c) {
    return new Command.LineFold(
        to.steps(c.items(), Use.TABLE, 0),
        c.planes(),
        c.rows(),
        c.columns(),
        c.scans(),
        operator(c.op()),
        table(c.init()),
        out(RESULT, c.out(), new Length(c.scans() ? c.count() : c.lines(), null), COMPUTED));
  }

  @Override
  public Command visit(Command.ReduceRuns c) {
    Length n = to.length(c.length(), Use.ROW);
    Length runs = new Length(Math.min(c.capacity(), n.bound()), c.runs());
    return new Command.ReduceRuns(
        rows(c.items(), n),
        rows(c.keys(), n),
        n,
        operator(c.op()),
        out("the keys", c.keysOut(), runs, firstOf(c.keys())),
        out(RESULT, c.out(), runs, COMPUTED),
        runs.bound(),
        exact("the number of runs", c.runs(), ONE));
  }

  @Override
  public Command visit(Command.Windows c) {
    Length n = to.length(c.length(), Use.ROW);
    WindowShape shape = new WindowShape(c.width());
    return new Command.Windows(
        rows(c.items(), n),
        n,
        c.width(),
        operator(c.op()),
        out(
            RESULT,
            c.out(),
            shape.windows(n.bound()),
            memory -> shape.windows(memory.count(n)),
            COMPUTED));
  }

  @Override
  public Command visit(Command.Select c) {
    Length n = to.length(c.length(), Use.ROW);
    Length kept = new Length(Math.min(c.capacity(), n.bound()), c.selected());
    return new Command.Select(
        rows(c.items(), n),
        n,
        out(RESULT, c.out(), kept, firstOf(c.items())),
        kept.bound(),
        exact(SELECTED, c.selected(), ONE));
  }

  @Override
  public Command visit(Command.Partition c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.Partition(
        rows(c.items(), n),
        n,
        out(RESULT, c.out(), n, firstOf(c.items())),
        exact(SELECTED, c.selected(), ONE));
  }

  @Override
  public Command visit(Command.ThreeWay c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.ThreeWay(
        rows(c.items(), n),
        n,
        out(RESULT, c.out(), n, firstOf(c.items())),
        exact("the end of the first part", c.firstEnd(), ONE),
        exact("the end of the second part", c.secondEnd(), ONE));
  }

  @Override
  public Command visit(Command.Sort c) {
    Length n = known(c.count());
    Program values = c.values();
    return new Command.Sort(
        rows(c.keys(), n),
        values == null ? null : rows(values, n),
        n.bound(),
        c.descending(),
        out("the keys", c.keysOut(), n, firstOf(c.keys())),
        values == null ? List.of() : out("the values", c.valuesOut(), n, firstOf(values)));
  }

  @Override
  public Command visit(Command.MergeSort c) {
    Length n = to.length(c.length(), Use.ROW);
    if (c.order().precedes() != null) {
      unpredictable.add(c.disorder());
    }
    return new Command.MergeSort(
        rows(c.items(), n),
        n,
        c.segments() == null ? null : offsets(c.segments()),
        order(c.order()),
        c.disorder(),
        out(RESULT, c.out(), n, lastOf(c.out(), c.items())));
  }

  @Override
  public Command visit(Command.Rank c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.Rank(
        rows(c.keys(), n),
        n,
        offsets(c.segments()),
        c.descending(),
        c.each(),
        c.firsts() == null ? null : to.column(c.firsts(), Use.TABLE, 0),
        offsets(c.places()),
        to.length(c.results(), Use.TABLE),
        out("the keys", c.keysOut(), c.results(), firstOf(c.keys())),
        exact("the indices", c.indices(), c.results()));
  }

  @Override
  public Command visit(Command.Merge c) {
    Length a = to.length(c.aLength(), Use.ROW);
    Length b = to.length(c.bLength(), Use.SORTED_ROW);
    Column selected = c.selected();
    long capacity = Math.min(c.capacity(), a.bound() + b.bound());
    ToLongFunction<Snapshot> count =
        memory ->
            selected == null
                ? Math.min(memory.count(a) + memory.count(b), capacity)
                : memory.count(new Length(capacity, selected));
    sorted.add(new Sorted(c.a(), c.aLength(), c.order()));
    sorted.add(new Sorted(c.b(), c.bLength(), c.order()));
    return new Command.Merge(
        rows(c.a(), a),
        a,
        to.steps(c.b(), Use.SORTED_ROW, b.bound()),
        b,
        order(c.order()),
        c.kind(),
        out(RESULT, c.out(), capacity, count, lastOf(c.out(), c.a(), c.b())),
        capacity,
        selected == null ? null : exact(SELECTED, selected, ONE));
  }

  @Override
  public Command visit(Command.Histogram c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.Histogram(
        rows(c.samples(), n),
        n,
        table(c.edges()),
        to.length(c.bins(), Use.TABLE),
        exact(RESULT, c.out(), c.bins()));
  }

  @Override
  public Command visit(Command.Shuffle c) {
    Length n = to.length(c.length(), Use.ROW);
    return new Command.Shuffle(
        rows(c.items(), n),
        rows(c.lanes(), n),
        n,
        c.width(),
        out(RESULT, c.out(), n, firstOf(c.items())));
  }

  @Override
  public Command visit(Command.Ballot c) {
    Length n = to.length(c.length(), Use.ROW);
    LongUnaryOperator warps = items -> -Math.floorDiv(-items, c.width());
    ToLongFunction<Snapshot> count = memory -> warps.applyAsLong(memory.count(n));
    return new Command.Ballot(
        rows(c.flags(), n),
        n,
        c.width(),
        c.unanimous(),
        out(RESULT, List.of(c.out()), warps.applyAsLong(n.bound()), count, EXACT).get(0));
  }

  @Override
  public Command visit(Command.Search c) {
    Length among = to.length(c.sortedLength(), Use.SORTED_ROW);
    Length n = to.length(c.length(), Use.ROW);
    KeyOrder order = new KeyOrder(c.sorted().outputs().size(), c.descending(), null);
    sorted.add(new Sorted(c.sorted(), c.sortedLength(), order));
    return new Command.Search(
        to.steps(c.sorted(), Use.SORTED_ROW, among.bound()),
        among,
        rows(c.needles(), n),
        n,
        c.descending(),
        c.upper(),
        exact(RESULT, c.out(), n));
  }

  private Length known(long count) {
    return to.length(new Length(count, null), Use.ROW);
  }

  private Program rows(Program program, Length length) {
    return to.steps(program, Use.ROW, length.bound());
  }

  private @Nullable Program table(@Nullable Program program) {
    return program == null ? null : to.steps(program, Use.TABLE, 0);
  }

  private Offsets offsets(Offsets offsets) {
    return new Offsets(
        offsets.starts() == null ? null : to.column(offsets.starts(), Use.TABLE, 0),
        offsets.step(),
        to.length(offsets.segments(), Use.TABLE),
        offsets.longest());
  }

  private Operator operator(Operator op) {
    unpredictable.add(op.function());
    return new Operator(op.type(), op.builtIn(), to.rebound(op.function()));
  }

  private KeyOrder order(KeyOrder order) {
    BoundFunction precedes = order.precedes();
    return new KeyOrder(
        order.leaves(), order.descending(), precedes == null ? null : to.rebound(precedes));
  }

  /** An output of counts or positions. */
  private Column exact(String name, Column column, Length length) {
    return out(name, List.of(column), length, EXACT).get(0);
  }

  private List<Column> out(String name, List<Column> columns, Length length, Origin origin) {
    return out(name, columns, length.bound(), memory -> memory.count(length), origin);
  }

  private List<Column> out(
      String name, List<Column> columns, long room, ToLongFunction<Snapshot> count, Origin origin) {
    written.add(new Written(name, columns, room, count, origin));
    return to.columns(columns, Use.OUTPUT, room);
  }

  /** For an output that gets the first leaves of a program's items. */
  private static Origin firstOf(Program items) {
    return (provenance, column) -> provenance.computed(items).get(column);
  }

  /** For an output that gets the last leaves of any of these programs' items. */
  private static Origin lastOf(List<Column> out, Program... inputs) {
    return (provenance, column) ->
        Stream.of(inputs)
            .map(provenance::computed)
            .anyMatch(leaves -> leaves.get(leaves.size() - out.size() + column));
  }
}
