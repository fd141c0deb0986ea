package dev.upsweep.internal;

import dev.upsweep.Split;
import dev.upsweep.Thirds;
import dev.upsweep.spi.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A partition in chunks. Each comes back to the host in one piece, and the result splices their
 * first parts, then their second parts, and so on, without moving them again.
 */
public final class StreamedPartition extends Streamable {
  private final ElementType type;
  // As Selections.parts gives them.
  private final List<Node> result = new ArrayList<>(0);

  private StreamedPartition(StreamPolicy policy, List<Node> flagged) {
    super(policy, flagged);
    type = flagged.get(0).type();
  }

  public static <T> Split<T> inTwo(StreamPolicy policy, List<Node> flagged) {
    List<Node> parts = parts(policy, flagged);
    return new SplitResult<>(
        policy.publish(parts.get(0)), Reductions.publish(policy, parts.get(1)));
  }

  public static <T> Thirds<T> inThree(StreamPolicy policy, List<Node> flagged) {
    List<Node> parts = parts(policy, flagged);
    try (Composition steps = new Composition(policy)) {
      Node firstEnd = steps.temporary(parts.get(1));
      Node secondEnd = steps.temporary(parts.get(2));
      return new ThirdsResult<>(policy.publish(parts.get(0)), firstEnd, secondEnd);
    }
  }

  private static List<Node> parts(StreamPolicy policy, List<Node> inputs) {
    List<Node> flagged = FiniteCheck.operands(policy, inputs);
    StreamedPartition call = new StreamedPartition(policy, flagged);
    return call.run(on -> Selections.parts(on, flagged), () -> call.result);
  }

  @Override
  long itemBytes(long uploaded) {
    return uploaded + type.dtype().bytes();
  }

  @Override
  void stream(Chunks chunks, long size, long chunk) {
    Node moved = chunks.onHost(type, size);
    List<List<Node>> parts =
        Stream.<List<Node>>generate(ArrayList::new).limit(inputs.size()).toList();
    chunks.sweep(
        size,
        chunk,
        (lane, from, count) -> {
          List<Node> made = Selections.parts(lane, chunks.window(inputs, from, count).nodes());
          made.forEach(node -> Chunks.owned(lane, node));
          return () -> {
            Chunks.store(lane, made.get(0), moved, from);
            long start = 0;
            for (int part = 0; part < parts.size(); part++) {
              long end = part + 1 < made.size() ? chunks.item(made.get(part + 1))[0] : count;
              parts.get(part).add(Reorderings.slice(moved, from + start, from + end));
              start = end;
            }
          };
        });
    result.add(HostVectors.spliced(type, parts.stream().flatMap(List::stream).toList()));
    long end = 0;
    for (List<Node> part : parts.subList(0, parts.size() - 1)) {
      end += part.stream().mapToLong(piece -> piece.extent().bound()).sum();
      result.add(HostVectors.item(Node.I64, end));
    }
  }

  @Override
  void fail(Job failure) {
    result.add(HostVectors.failed(type, inputs.get(0).extent(), failure));
    while (result.size() < inputs.size()) {
      result.add(HostVectors.failedItem(Node.I64, failure));
    }
  }
}
