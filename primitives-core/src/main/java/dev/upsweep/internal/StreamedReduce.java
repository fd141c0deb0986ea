package dev.upsweep.internal;

import static java.util.Objects.requireNonNull;

import dev.upsweep.Op;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.ElementType;
import dev.upsweep.spi.host.HostColumns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reduction in chunks. Their size is a power of two, so each is a subtree of the contract's tree,
 * and the reduction of their totals is the rest of it.
 */
final class StreamedReduce extends Streamable {
  private final ElementType type;
  private final Op<?> op;
  private final long[] init;
  private final boolean combinesInit;
  private @Nullable Node result;

  StreamedReduce(StreamPolicy policy, Node items, Op<?> op, long[] init, boolean combinesInit) {
    super(policy, List.of(FiniteCheck.operands(policy, items)));
    type = items.type();
    this.op = op;
    this.init = init;
    this.combinesInit = combinesInit;
  }

  /** As {@link Reductions#reduce}, for items of any number. */
  static Node reduce(StreamPolicy policy, Node items, Op<?> op, long[] init, boolean combinesInit) {
    StreamedReduce call = new StreamedReduce(policy, items, op, init, combinesInit);
    return call.run(on -> Reductions.reduce(on, items, op, init, combinesInit), call::result);
  }

  /** Queues the reduction of one chunk, which its lane frees. It may be infinite. */
  static Node total(StreamPolicy lane, Node items, Op<?> op) {
    long[] unused = new long[items.type().leaves().size()];
    return Chunks.owned(
        lane,
        Reductions.reduce(FiniteCheck.off(lane), items, op, unused, /* combinesInit= */ false));
  }

  /** In new memory, which no scope owns yet. */
  Node result() {
    return requireNonNull(result);
  }

  @Override
  void bindFunctions(Call call) {
    Operators.bind(call, op, type);
  }

  @Override
  long itemBytes(long uploaded) {
    return uploaded;
  }

  @Override
  void stream(Chunks chunks, long size, long most) {
    long chunk = Long.highestOneBit(most);
    Node totals = chunks.onHost(type, (size + chunk - 1) / chunk);
    List<Column> columns = Call.columns(totals);
    chunks.sweep(
        size,
        chunk,
        (lane, from, count) -> {
          Node part = total(lane, chunks.window(inputs, from, count).nodes().get(0), op);
          return () -> HostColumns.store(columns, from / chunk, chunks.item(part));
        });
    // The totals may have to stream too, of which the listener need not hear.
    StreamPolicy quiet =
        FiniteCheck.off(new StreamPolicy(policy.context().supervisedBy(Supervision.NONE)));
    Node total =
        totals.extent().bound() > chunk
            ? reduce(quiet, totals, op, init, combinesInit)
            : Reductions.reduce(quiet, totals, op, init, combinesInit);
    result = Reductions.checkedTotal(policy, total, op, init);
  }

  @Override
  void fail(Job failure) {
    result = HostVectors.failedItem(type, failure);
  }
}
