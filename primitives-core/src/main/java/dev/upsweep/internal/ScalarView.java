package dev.upsweep.internal;

import dev.upsweep.Scalar;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One value in device memory. The job that computes it also brings it to the host. */
public final class ScalarView<T> extends View<T> implements Scalar<T>, IntrinsicVec<T>, Holder {
  private final Handle handle;
  // A graph's scalars change with each replay, so they have no such job. They are copied on close.
  private volatile @Nullable CompletableFuture<Node> lastValue;

  ScalarView(Node stored) {
    super(stored);
    handle = stored.memory().handle();
    if (handle.allocation().mirror() == null) {
      handle.beforeClose(() -> lastValue = snapshot());
    }
  }

  private CompletableFuture<Node> snapshot() {
    try {
      return Readers.later(handle.allocation().device().root(), node());
    } catch (RuntimeException unreadable) {
      return CompletableFuture.failedFuture(unreadable);
    }
  }

  @Override
  Node open() {
    handle.requireOpen();
    return node();
  }

  @Override
  Node readable() {
    return Node.constant(node().type(), leaves(), Extent.ONE);
  }

  private long[] leaves() {
    CompletableFuture<Node> last = lastValue;
    try {
      return Readers.leaves(last == null ? node() : last.join(), 0);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  @Override
  public long size() {
    return 1;
  }

  @Override
  @SuppressWarnings("unchecked")
  public T join() {
    return (T) node().type().decode(leaves());
  }

  @Override
  @SuppressWarnings("unchecked")
  public CompletableFuture<T> toCompletableFuture() {
    Job mirror = handle.allocation().mirror();
    if (mirror != null) {
      return mirror.then(this::join);
    }
    return Objects.requireNonNullElseGet(lastValue, this::snapshot)
        .thenApply(copy -> (T) copy.type().decode(Readers.leaves(copy, 0)));
  }

  @Override
  public List<Handle> handles() {
    return List.of(handle);
  }

  @Override
  public void close() {
    handle.close();
  }
}
