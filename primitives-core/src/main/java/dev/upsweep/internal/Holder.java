package dev.upsweep.internal;

import java.util.List;

/** Every {@code Result}: some memory, which is pending while the last job that wrote it is. */
public sealed interface Holder extends Queued
    permits MemoryView, Grid, ScalarView, PairsResult, SplitResult, ThirdsResult, GroupsResult {
  List<Handle> handles();

  @Override
  default List<Job> jobs() {
    return handles().stream().map(handle -> handle.allocation().writer()).toList();
  }
}
