package dev.upsweep.internal;

import static java.util.Objects.requireNonNull;

import dev.upsweep.MutableVec;
import dev.upsweep.spi.ElementType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A selection in chunks. The host gives each just the memory that its chosen items need. */
public final class StreamedSelect extends Streamable {
  private final ElementType type;
  private @Nullable Node result;

  private StreamedSelect(StreamPolicy policy, List<Node> flagged) {
    super(policy, flagged);
    type = flagged.get(0).type();
  }

  public static <T> MutableVec<T> select(StreamPolicy policy, List<Node> inputs) {
    List<Node> flagged = FiniteCheck.operands(policy, inputs);
    StreamedSelect call = new StreamedSelect(policy, flagged);
    return call.<MutableVec<T>>run(
        on -> Selections.select(on, flagged), () -> policy.publish(requireNonNull(call.result)));
  }

  @Override
  long itemBytes(long uploaded) {
    return uploaded + type.dtype().bytes();
  }

  @Override
  void stream(Chunks chunks, long size, long chunk) {
    List<Node> pieces = new ArrayList<>();
    chunks.sweep(
        size,
        chunk,
        (lane, from, count) -> {
          Node chosen = Selections.select(lane, chunks.window(inputs, from, count).nodes()).node();
          return () -> {
            long kept = chunks.item(Chunks.succeeded(chosen).extent().length())[0];
            if (kept > 0) {
              Node piece = chunks.onHost(type, kept);
              Chunks.store(lane, chosen.within(piece.extent()), piece, 0);
              pieces.add(piece);
            }
          };
        });
    result = HostVectors.spliced(type, pieces);
  }

  @Override
  void fail(Job failure) {
    Node count = HostVectors.failedItem(Node.I64, failure);
    result = HostVectors.failed(type, new Extent(inputs.get(0).extent().bound(), count), failure);
  }
}
