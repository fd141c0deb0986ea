package dev.upsweep.internal.queue;

import dev.upsweep.OutOfDeviceMemoryException;
import dev.upsweep.internal.expr.Extent;
import dev.upsweep.internal.expr.Node;
import dev.upsweep.internal.memory.Device;
import dev.upsweep.internal.memory.Handle;
import dev.upsweep.internal.memory.Job;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.MemoryManager;
import dev.upsweep.spi.Program;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of one call. It holds all that they make, and closing it frees what is not kept. */
public final class Composition implements AutoCloseable {
  private final Context context;
  private final List<Handle> temporaries = new ArrayList<>(2);
  private final List<Operands> held = new ArrayList<>(1);

  public Composition(Context context) {
    this.context = context;
  }

  public Context context() {
    return context;
  }

  public Device device() {
    return context.device();
  }

  public boolean isRecorded() {
    return context.recorder() != null;
  }

  /** Starts a command, whose operands are not freed before this is closed. */
  public CommandBuilder command() {
    return command(new Operands(this::joined, isRecorded() ? this::copiedNow : null));
  }

  /** A copy on the device that is made once, and not by each replay of a graph. */
  private Node copiedNow(Node table) {
    return adopt(Context.of(context.queue()).run(Evaluation.of(table))).get(0);
  }

  /** Starts one that is never submitted, and only tells which memory it would touch. */
  public CommandBuilder question() {
    return command(new Operands());
  }

  private CommandBuilder command(Operands operands) {
    held.add(operands);
    return new CommandBuilder(this, operands);
  }

  /** Makes a call as a step. */
  public Results run(Call call) {
    return adopt(context.run(call));
  }

  /** The first result of a step. */
  public Node one(Call call) {
    return run(call).get(0);
  }

  public Results adopt(Results results) {
    List<Node> made = results.made();
    for (int i = 0; i < made.size(); i++) {
      temporary(made.get(i));
    }
    return results;
  }

  public Node temporary(Node stored) {
    temporaries.add(stored.handle());
    return stored;
  }

  /** Lets a temporary outlive this. */
  public Node keep(Node temporary) {
    temporaries.remove(temporary.handle());
    return temporary;
  }

  public Results keep(Results results) {
    List<Node> made = results.made();
    for (int i = 0; i < made.size(); i++) {
      keep(made.get(i));
    }
    return results;
  }

  public Node evaluated(Node view) {
    return one(Evaluation.of(view));
  }

  /** The items and their length in the device's memory, for steps that read them many times. */
  public Node resident(Node items) {
    Node count = items.extent().count();
    return isResident(items) && (count == null || isResident(count)) ? items : evaluated(items);
  }

  /** Whether a step can read a few of a view's items with no copy of the memory under it. */
  public boolean reachesAll(Node view) {
    CommandBuilder in = question();
    in.read(Span.of(view.extent().bound()), view);
    return in.placements().stream().allMatch(read -> device().reaches(read.device()));
  }

  private boolean isResident(Node node) {
    return node.form() instanceof Node.Stored stored
        && !node.isReadScalar()
        && device().reaches(stored.handle().allocation().device());
  }

  public Node zeroed(ElementType type, long size) {
    return Allocations.zeroed(this, type, size, MemoryManager.Location.DEVICE);
  }

  /**
   * Waits for a length, which is one I64. If computing it failed, the extent is no longer than
   * {@code bound}, and raises that failure wherever it is read.
   */
  public Extent await(Node number, long bound, String action) {
    context.requireLive(action);
    // A stored length needs no copy, and a selection's has even reached the host.
    boolean isStored = number.form() instanceof Node.Stored && number.allocation().size() == 1;
    Node stored = isStored ? number : evaluated(number);
    Job job = stored.allocation().writer();
    job.settle();
    return job.hasSucceeded() ? Extent.of(Readers.leaves(stored, 0)[0]) : new Extent(bound, stored);
  }

  /**
   * The pieces of a long concatenation end to end, as a temporary. It is null if the heap has no
   * room, where a GPU's call would go in chunks.
   */
  private @Nullable Node joined(List<Node> pieces) {
    try {
      // The host knows every length at once.
      boolean isEager = device().isHost() && !isRecorded();
      return join(isEager ? pieces.stream().map(this::sized).toList() : pieces);
    } catch (OutOfDeviceMemoryException noRoom) {
      if (device().isHost()) {
        return null;
      }
      throw noRoom;
    }
  }

  private Node sized(Node piece) {
    Extent extent = piece.extent();
    return extent.isKnown()
        ? piece
        : piece.within(await(extent.length(), extent.bound(), "a length"));
  }

  // Each piece gets room for its bound. If a length is not known, a selection closes the gaps.
  private Node join(List<Node> pieces) {
    long size = pieces.stream().mapToLong(piece -> piece.extent().bound()).sum();
    ElementType type = pieces.get(0).type();
    Node all = Allocations.uninitialized(this, type, size);
    boolean isKnown = pieces.stream().allMatch(piece -> piece.extent().isKnown());
    Node filled = isKnown ? null : zeroed(Node.BOOL, size);
    long at = 0;
    for (Node piece : pieces) {
      Extent extent = piece.extent();
      Copies.copy(context, piece, all.reindexed(at, 1, extent));
      if (filled != null) {
        Node yes = Node.constant(Node.BOOL, new long[] {1}, extent);
        Copies.copy(context, yes, filled.reindexed(at, 1, extent));
      }
      at += extent.bound();
    }
    if (filled == null) {
      return all;
    }
    CommandBuilder in = command();
    Span span = Span.of(size);
    Program flagged = in.read(span, List.of(all, filled));
    Node joined = in.create(type, span);
    Column count = Node.columns(in.create(Node.I64, Span.of(1))).get(0);
    in.submit(new Command.Select(flagged, span.length(), Node.columns(joined), size, count));
    return joined;
  }

  @Override
  public void close() {
    for (int i = 0; i < temporaries.size(); i++) {
      temporaries.get(i).close();
    }
    for (int i = 0; i < held.size(); i++) {
      held.get(i).release();
    }
  }
}
