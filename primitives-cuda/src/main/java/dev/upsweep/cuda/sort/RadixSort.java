package dev.upsweep.cuda.sort;

import dev.upsweep.cuda.launch.Launcher;
import dev.upsweep.kernels.Struct.Field;
import dev.upsweep.kernels.Structs.BlockSortParams;
import dev.upsweep.kernels.Structs.FinishParams;
import dev.upsweep.kernels.Structs.PlanParams;
import dev.upsweep.kernels.Structs.SortBuffers;
import dev.upsweep.kernels.Structs.SortSegments;
import dev.upsweep.kernels.Structs.SweepParams;

/** Queues a stable radix sort of keys, and an optional payload, that lie in device memory. */
public final class RadixSort {
  /*
   * An input that fits one block is one launch. For any other, a first kernel counts the digits
   * and plans the passes on the device, and a sweep is queued for every byte of the key. A long
   * input also gets the kernels that finish it in shared memory, so that the plan can leave out the
   * low bytes' sweeps. The plan tells each kernel which buffers to use, or to do nothing, so the
   * launches depend on the arguments alone: the host never waits, and a recording of them can be
   * replayed. docs/sorting.md explains the method.
   */

  /** A look-back status counts in 30 bits, so a sweep takes a longer input in portions. */
  private static final long PORTION_LIMIT = (1L << 30) - 1;

  /** A small sort gets a block for this many items. */
  private static final long SLICE_ITEMS = 128;

  private RadixSort() {}

  /**
   * Stretches of the input that are each sorted alone.
   *
   * @param starts the address of one more U32 than there are segments, from 0 to the number of
   *     items and never falling
   */
  public record Segments(long starts, long count) {
    public static final Segments WHOLE = new Segments(0, 1);

    /** Several segments must lie in one portion, whatever the tile. */
    public static final long MOST_ITEMS = PORTION_LIMIT - (1 << 16);

    public void store(long[] parameters, Field<SortSegments> field) {
      parameters[field.word() + SortSegments.STARTS] = starts;
      parameters[field.word() + SortSegments.COUNT] = count;
    }

    /** The blocks to launch for so many tiles, since each segment starts a new one. */
    long slots(long tiles) {
      return tiles + count - 1;
    }
  }

  /**
   * Sorts in the order of {@code Arrays.sort}, or its reverse: -0.0 before 0.0, and all NaNs equal
   * and greatest. Equal keys keep their input order in both directions, and every key its bits.
   *
   * <p>An output may be its own input; otherwise no two ranges may overlap, and the inputs are left
   * unchanged. Addresses need only their element's alignment. All scratch memory is taken before
   * anything is queued, so running out of it writes nothing.
   *
   * @param payloadBytes 0, 4 or 8; with 0 the payload addresses are ignored
   * @param payloadIn the payload's address, or 0 for each item's original index
   * @throws IllegalArgumentException if the count is not positive, the payload has another width,
   *     or the indices do not fit it
   */
  public static void sort(
      Launcher gpu,
      KeyType type,
      boolean descending,
      long count,
      Segments segments,
      long keysIn,
      long keysOut,
      int payloadBytes,
      long payloadIn,
      long payloadOut) {
    if (count < 1) {
      throw new IllegalArgumentException("A sort needs at least one item, not " + count + ".");
    }
    if (payloadBytes != 0 && payloadBytes != Integer.BYTES && payloadBytes != Long.BYTES) {
      throw new IllegalArgumentException(
          "A payload has 0, 4 or 8 bytes, not " + payloadBytes + ".");
    }
    if (payloadBytes == Integer.BYTES && payloadIn == 0 && count > 1L << Integer.SIZE) {
      throw new IllegalArgumentException("The indices of " + count + " items need 8 bytes each.");
    }
    Buffers in = new Buffers(keysIn, payloadBytes == 0 ? 0 : payloadIn);
    Buffers out = new Buffers(keysOut, payloadBytes == 0 ? 0 : payloadOut);
    Job job = new Job(type, type.flip(descending), payloadBytes, count, segments, in, out);
    SortKernel block = SortKernel.block(gpu, type, payloadBytes);
    if (count <= block.tile() && segments.count == 1) {
      job.sortInOneLaunch(gpu, block);
    } else {
      job.sortBySweeps(gpu, SortKernel.sweep(gpu, type, payloadBytes, count));
    }
  }

  private record Buffers(long keys, long payload) {
    void store(long[] parameters, Field<SortBuffers> field) {
      parameters[field.word() + SortBuffers.KEYS] = keys;
      parameters[field.word() + SortBuffers.PAYLOAD] = payload;
    }
  }

  private record Job(
      KeyType type,
      long flip,
      int payloadBytes,
      long count,
      Segments segments,
      Buffers in,
      Buffers out) {

    void sortInOneLaunch(Launcher gpu, SortKernel block) {
      // Every block reads all the input, so a second one could find it overwritten.
      boolean inPlace = in.keys == out.keys || (payloadBytes != 0 && in.payload == out.payload);
      long[] parameters = BlockSortParams.STRUCT.blank();
      in.store(parameters, BlockSortParams.FROM);
      out.store(parameters, BlockSortParams.TO);
      parameters[BlockSortParams.COUNT] = count;
      parameters[BlockSortParams.FLOATING] = type.floating();
      parameters[BlockSortParams.FLIP] = flip;
      parameters[BlockSortParams.PAYLOAD_BYTES] = payloadBytes;
      block.launch(
          gpu, inPlace ? 1 : block.residentGrid(gpu, (count - 1) / SLICE_ITEMS + 1), parameters);
    }

    void sortBySweeps(Launcher gpu, SortKernel sweep) {
      long portionTiles = PORTION_LIMIT / sweep.tile();
      long portionItems = portionTiles * sweep.tile();
      SortKernel finish = SortKernel.finish(gpu, type, payloadBytes);
      boolean mayFinish = count >= type.fewestToFinish();
      long windows = mayFinish ? segments.slots((count - 1) / finish.window() + 1) : 0;
      SortControl layout =
          new SortControl(
              segments.slots(sweep.tiles(count)),
              (count - 1) / portionItems + 1,
              segments.count,
              type.bytes(),
              windows);
      Buffers spare =
          new Buffers(
              gpu.scratch(count * type.bytes()),
              payloadBytes == 0 ? 0 : gpu.scratch(count * payloadBytes));
      long control = gpu.scratch(layout.bytes());

      gpu.zero(control, layout.bytes());
      plan(gpu, spare, control, layout, mayFinish ? finish.tile() : 0);
      for (int place = 0; place < layout.places(); place++) {
        for (long portion = 0; portion < layout.portions(); portion++) {
          long first = portion * portionItems;
          long items = Math.min(portionItems, count - first);
          long[] parameters = SweepParams.STRUCT.blank();
          parameters[SweepParams.PASS] = control + layout.pass(place);
          parameters[SweepParams.PLACE] = place;
          parameters[SweepParams.FLOATING] = type.floating();
          parameters[SweepParams.FIRST] = first;
          parameters[SweepParams.COUNT] = items;
          parameters[SweepParams.BIN_STARTS] = control + layout.binStarts(portion, place);
          parameters[SweepParams.NEXT_BIN_STARTS] =
              control + layout.binStarts(portion + segments.count, place);
          parameters[SweepParams.STATUSES] = control + layout.statuses(portion * portionTiles);
          parameters[SweepParams.NEXT_TILE] = control + layout.sweepCounter(portion, place);
          segments.store(parameters, SweepParams.SEGMENTS);
          sweep.launch(gpu, segments.slots(sweep.tiles(items)), parameters);
        }
      }
      if (mayFinish) {
        finish(gpu, finish, spare, control, layout);
      }
    }

    private void plan(
        Launcher gpu, Buffers spare, long control, SortControl layout, long groupCapacity) {
      long[] parameters = PlanParams.STRUCT.blank();
      in.store(parameters, PlanParams.IN);
      out.store(parameters, PlanParams.OUT);
      spare.store(parameters, PlanParams.SPARE);
      parameters[PlanParams.COUNT] = count;
      parameters[PlanParams.FLOATING] = type.floating();
      parameters[PlanParams.FLIP] = flip;
      parameters[PlanParams.BINS] = control + layout.binStarts(0, 0);
      parameters[PlanParams.PASSES] = control + layout.pass(0);
      parameters[PlanParams.FINISHED_BLOCKS] = control + layout.planCounter();
      parameters[PlanParams.FINISH] = control + layout.finishPlan();
      parameters[PlanParams.GROUP_CAPACITY] = groupCapacity;
      segments.store(parameters, PlanParams.SEGMENTS);
      parameters[PlanParams.TALLIES] = control + layout.tallies();
      SortKernel plan = SortKernel.plan(type);
      plan.launch(gpu, plan.residentGrid(gpu, plan.tiles(count)), parameters);
    }

    private void finish(
        Launcher gpu, SortKernel finish, Buffers spare, long control, SortControl layout) {
      long[] parameters = FinishParams.STRUCT.blank();
      out.store(parameters, FinishParams.OUT);
      spare.store(parameters, FinishParams.SPARE);
      parameters[FinishParams.COUNT] = count;
      parameters[FinishParams.FLOATING] = type.floating();
      parameters[FinishParams.FLIP] = flip;
      parameters[FinishParams.PAYLOAD_BYTES] = payloadBytes;
      parameters[FinishParams.PLAN] = control + layout.finishPlan();
      parameters[FinishParams.WINDOW_ITEMS] = finish.window();
      parameters[FinishParams.LAST_GROUPS] = control + layout.lastGroups();
      parameters[FinishParams.LONG_WINDOWS] = control + layout.longWindows();
      segments.store(parameters, FinishParams.SEGMENTS);
      SortKernel cut = SortKernel.cut(type);
      SortKernel overflow = SortKernel.overflow(type, payloadBytes);
      cut.launch(gpu, cut.tiles(2 * layout.windows()), parameters);
      finish.launch(gpu, layout.windows(), parameters);
      overflow.launch(gpu, overflow.residentGrid(gpu, layout.windows()), parameters);
    }
  }
}
