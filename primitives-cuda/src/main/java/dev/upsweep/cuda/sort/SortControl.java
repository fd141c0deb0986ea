package dev.upsweep.cuda.sort;

/**
 * Where the kernels of one sort keep what they tell each other, as offsets into a single block of
 * scratch memory that starts zeroed: the look-back statuses of each tile, the bin starts of each
 * portion or segment and place, the pass planned for each place, the last group of each window, the
 * list of those that overflow, the plan of the finish, a block counter for each launch, and the
 * plan's tallies.
 */
record SortControl(long tiles, long portions, long segments, int places, long windows) {
  private static final long BINS = 256;
  private static final long STATUS_BYTES = BINS * Integer.BYTES;
  private static final long BIN_START_BYTES = BINS * Long.BYTES;

  /** The size of {@code Pass} in radix_plan.cuh. */
  private static final long PASS_BYTES = 48;

  /** The size of {@code FinishPlan} in radix_plan.cuh. */
  private static final long FINISH_BYTES = 28;

  /** The size of {@code Group} in radix_finish.cuh. */
  private static final long GROUP_BYTES = 16;

  long statuses(long tile) {
    return tile * STATUS_BYTES;
  }

  /** Each portion writes the next one's starts, so there is a set beyond the last. */
  long binStarts(long portion, int place) {
    return statuses(tiles) + (portion * places + place) * BIN_START_BYTES;
  }

  long pass(int place) {
    return binStarts(portions + segments, 0) + place * PASS_BYTES;
  }

  long lastGroups() {
    return pass(places);
  }

  long longWindows() {
    return lastGroups() + windows * GROUP_BYTES;
  }

  long finishPlan() {
    return longWindows() + windows * Integer.BYTES;
  }

  long planCounter() {
    return finishPlan() + FINISH_BYTES;
  }

  long sweepCounter(long portion, int place) {
    return planCounter() + (1 + portion * places + place) * Integer.BYTES;
  }

  long tallies() {
    return sweepCounter(portions, 0);
  }

  long bytes() {
    return tallies() + (places + 1 + segments) * Integer.BYTES;
  }
}
