package dev.upsweep.internal;

import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One claim on an {@link Allocation}. It ends when it is closed, or once nothing can reach it. */
public final class Handle extends Owned {
  private final Allocation allocation;
  private final Leases.OfMemory lease;
  private final List<Handle> shares = new CopyOnWriteArrayList<>();

  /** This claim while it is open, and each scope that {@linkplain #keepShares keeps} its shares. */
  private final AtomicInteger keepers = new AtomicInteger(1);

  private volatile @Nullable Runnable beforeClose;

  /** Takes over one of the allocation's references. */
  Handle(Allocation allocation) {
    this.allocation = allocation;
    lease = Leases.open(this, allocation);
  }

  Allocation allocation() {
    return allocation;
  }

  /** Lists the memory among the live vectors, as temporaries and lengths are not. */
  void publish() {
    lease.publish();
  }

  void requireOpen() {
    if (lease.hasEnded()) {
      throw closed();
    }
  }

  /** A new reference to the allocation, for the caller to release. */
  Allocation acquire() {
    try {
      if (lease.hasEnded() || !allocation.retain()) {
        throw closed();
      }
      return allocation;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException(description() + " has been closed");
  }

  String description() {
    String label = allocation.label();
    return "the vector %sof %d %s"
        .formatted(
            label.isEmpty() ? "" : "\"" + label + "\" ", allocation.size(), allocation.type());
  }

  /** A claim of its own on other memory, such as a length, that ends with this one. */
  Handle share(Handle other) {
    Handle share = new Handle(other.acquire());
    shares.add(share);
    return share;
  }

  /** Keeps the shares open until a scope ends, even if this claim ends first. */
  void keepShares(Owner scope) {
    if (!shares.isEmpty()) {
      keepers.incrementAndGet();
      new Owned() {
        @Override
        void release() {
          releaseShares();
        }
      }.moveTo(scope);
    }
  }

  private void releaseShares() {
    if (keepers.decrementAndGet() == 0) {
      shares.forEach(Handle::close);
    }
  }

  void beforeClose(Runnable action) {
    beforeClose = action;
  }

  @Override
  void release() {
    Runnable action = beforeClose;
    if (action != null) {
      action.run();
    }
    lease.end();
    releaseShares();
  }
}
