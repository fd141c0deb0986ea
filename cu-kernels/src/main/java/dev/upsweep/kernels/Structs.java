package dev.upsweep.kernels;

import dev.upsweep.kernels.Struct.Field;
import java.util.List;

/**
 * The structs that kernels take, under their C names, with their fields in order. The C says what
 * each field means, and the build fails if a name, an offset or a size differs from it.
 */
public final class Structs {
  private Structs() {}

  /** In access/plain.cuh. Open kernels ignore it. */
  public interface Operands {
    Struct<Operands> STRUCT = Struct.nested(Operands.class);
    int IN = STRUCT.word("in");
    int FLAGS = STRUCT.word("flags");
    int OUT = STRUCT.word("out");
    int VALUE = STRUCT.word("value");
  }

  /** In block/tile.cuh. */
  public interface Length {
    Struct<Length> STRUCT = Struct.nested(Length.class);
    int BOUND = STRUCT.word("bound");
    int COUNT = STRUCT.word("count");
  }

  /** In device/totals.cuh. */
  public interface Workspace {
    Struct<Workspace> STRUCT = Struct.nested(Workspace.class);
    int COUNTERS = STRUCT.word("counters");
    int SLOTS = STRUCT.word("slots");
    int EPOCH = STRUCT.word("epoch");
  }

  /** In device/offsets.cuh. */
  public interface Offsets {
    Struct<Offsets> STRUCT = Struct.nested(Offsets.class);
    int STARTS = STRUCT.word("starts");
    int IS_NARROW = STRUCT.word("is_narrow");
    int STEP = STRUCT.word("step");
    Field<Length> SEGMENTS = STRUCT.field("segments", Length.STRUCT);
  }

  /** In device/radix_key.cuh. */
  public interface SortBuffers {
    Struct<SortBuffers> STRUCT = Struct.nested(SortBuffers.class);
    int KEYS = STRUCT.word("keys");
    int PAYLOAD = STRUCT.word("payload");
  }

  /** In device/gate.cuh. */
  public interface Status {
    Struct<Status> STRUCT = Struct.nested(Status.class);
    int ALARM = STRUCT.word("alarm");
    int REPORT = STRUCT.word("report");
    int TICKET = STRUCT.word("ticket");
  }

  /** In access/gate.cuh. */
  public interface Watch {
    Struct<Watch> STRUCT = Struct.nested(Watch.class);
    int ALARM = STRUCT.word("alarm");
    int LIMIT = STRUCT.word("limit");
  }

  /** In access/gate.cuh. It follows the parameters of every kernel. */
  public interface Gate {
    Struct<Gate> STRUCT = Struct.nested(Gate.class);
    List<Field<Watch>> WATCHES =
        List.of(
            STRUCT.field("watches[0]", Watch.STRUCT),
            STRUCT.field("watches[1]", Watch.STRUCT),
            STRUCT.field("watches[2]", Watch.STRUCT),
            STRUCT.field("watches[3]", Watch.STRUCT));
  }

  /** In device/gate.cuh. */
  public interface SkipParams {
    Struct<SkipParams> STRUCT = Struct.takenBy("gate", SkipParams.class);
    Field<Status> OWN = STRUCT.field("own", Status.STRUCT);
  }

  /** In device/gate.cuh. */
  public interface ConcludeParams {
    Struct<ConcludeParams> STRUCT = Struct.takenBy("gate", ConcludeParams.class);
    Field<Status> OWN = STRUCT.field("own", Status.STRUCT);
    int GRAPH_ALARM = STRUCT.word("graph_alarm");
    int GRAPH_REPORT = STRUCT.word("graph_report");
  }

  /** In device/gate.cuh. */
  public interface CopyParams {
    Struct<CopyParams> STRUCT = Struct.takenBy("gate", CopyParams.class);
    int TO = STRUCT.word("to");
    int FROM = STRUCT.word("from");
    int BYTES = STRUCT.word("bytes");
  }

  /** In device/histogram.cuh. */
  public interface HistogramParams {
    Struct<HistogramParams> STRUCT = Struct.takenBy("histogram", HistogramParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Length> BINS = STRUCT.field("bins", Length.STRUCT);
    int COUNTS = STRUCT.word("counts");
    int SLOTS = STRUCT.word("slots");
    int SLICES = STRUCT.word("slices");
  }

  /** In device/merge.cuh. */
  public interface MergeParams {
    Struct<MergeParams> STRUCT = Struct.takenBy("merge", MergeParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> A = STRUCT.field("a", Length.STRUCT);
    Field<Length> B = STRUCT.field("b", Length.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int CUTS = STRUCT.word("cuts");
    int CAPACITY = STRUCT.word("capacity");
    int SELECTED = STRUCT.word("selected");
    int MIRROR = STRUCT.word("mirror");
    int KEEPS = STRUCT.word("keeps");
    int CUT_LANES = STRUCT.word("cut_lanes");
  }

  /** In device/merge_sort.cuh. */
  public interface MergeSortParams {
    Struct<MergeSortParams> STRUCT = Struct.takenBy("merge_sort", MergeSortParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Offsets> OFFSETS = STRUCT.field("offsets", Offsets.STRUCT);
    int BUFFERS_0 = STRUCT.word("buffers[0]");
    int BUFFERS_1 = STRUCT.word("buffers[1]");
    int PASSES = STRUCT.word("passes");
    int PROGRESS = STRUCT.word("progress");
    int SPLITS = STRUCT.word("splits");
    int BORDERS = STRUCT.word("borders");
    int BUSY_SLOTS = STRUCT.word("busy_slots");
    int SLOTS = STRUCT.word("slots");
    int STAGE = STRUCT.word("stage");
    int PASS = STRUCT.word("pass");
  }

  /** In device/partition.cuh. */
  public interface PartitionParams {
    Struct<PartitionParams> STRUCT = Struct.takenBy("partition", PartitionParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int PREFETCH_DISTANCE = STRUCT.word("prefetch_distance");
    int ENDS_0 = STRUCT.word("ends[0]");
    int ENDS_1 = STRUCT.word("ends[1]");
    int MIRROR = STRUCT.word("mirror");
  }

  /** In device/rank_window.cuh. */
  public interface RankParams {
    Struct<RankParams> STRUCT = Struct.takenBy("rank", RankParams.class);
    int KEYS = STRUCT.word("keys");
    int FLOATING = STRUCT.word("floating");
    int FLIP = STRUCT.word("flip");
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Offsets> SEGMENTS = STRUCT.field("segments", Offsets.STRUCT);
    int EACH = STRUCT.word("each");
    int FIRSTS = STRUCT.word("firsts");
    Field<Offsets> PLACES = STRUCT.field("places", Offsets.STRUCT);
    Field<Length> RESULTS = STRUCT.field("results", Length.STRUCT);
    int WIDEST = STRUCT.word("widest");
    int INDICES = STRUCT.word("indices");
    int KEYS_OUT = STRUCT.word("keys_out");
    int WARP_LIMIT = STRUCT.word("warp_limit");
    int SIEVES = STRUCT.word("sieves");
    int SLOTS = STRUCT.word("slots");
    int SLOT_ITEMS = STRUCT.word("slot_items");
    int ROUND = STRUCT.word("round");
    int LISTS = STRUCT.word("lists");
    int ROOM = STRUCT.word("room");
  }

  /** In device/reduce.cuh. */
  public interface ReduceParams {
    Struct<ReduceParams> STRUCT = Struct.takenBy("reduce", ReduceParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int COMBINES_INIT = STRUCT.word("combines_init");
    int MIRROR = STRUCT.word("mirror");
  }

  /** In device/scan.cuh. */
  public interface ScanParams {
    Struct<ScanParams> STRUCT = Struct.takenBy("scan", ScanParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int PREFETCH_DISTANCE = STRUCT.word("prefetch_distance");
    int IS_EXCLUSIVE = STRUCT.word("is_exclusive");
  }

  /** In device/windows.cuh. */
  public interface WindowsParams {
    Struct<WindowsParams> STRUCT = Struct.takenBy("windows", WindowsParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    int LEVEL = STRUCT.word("level");
    int WIDTH = STRUCT.word("width");
    int CHUNK = STRUCT.word("chunk");
    int BLOCK_WINDOWS = STRUCT.word("block_windows");
    int TAIL = STRUCT.word("tail");
    int HAS_MIDDLE = STRUCT.word("has_middle");
    int STORES_TOTALS = STRUCT.word("stores_totals");
  }

  /** In device/search.cuh. */
  public interface SearchParams {
    Struct<SearchParams> STRUCT = Struct.takenBy("search", SearchParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> NEEDLES = STRUCT.field("needles", Length.STRUCT);
    Field<Length> SORTED = STRUCT.field("sorted", Length.STRUCT);
    int IS_UPPER = STRUCT.word("is_upper");
    int TREE = STRUCT.word("tree");
    int TIERS = STRUCT.word("tiers");
    int BUILDS = STRUCT.word("builds");
  }

  /** In device/segmented_reduce.cuh. */
  public interface SegmentedReduceParams {
    Struct<SegmentedReduceParams> STRUCT =
        Struct.takenBy("segmented_reduce", SegmentedReduceParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Offsets> OFFSETS = STRUCT.field("offsets", Offsets.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int WINDOW = STRUCT.word("window");
  }

  /** In device/line_fold.cuh. */
  public interface LineFoldParams {
    Struct<LineFoldParams> STRUCT = Struct.takenBy("line_fold", LineFoldParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    int STRANDS = STRUCT.word("strands");
    int ROWS = STRUCT.word("rows");
    int COLUMNS = STRUCT.word("columns");
    int ROWS_ABOVE = STRUCT.word("rows_above");
    int STAGED_STRANDS = STRUCT.word("staged_strands");
    int LEAST_TOTALLED = STRUCT.word("least_totalled");
    int HAS_INIT = STRUCT.word("has_init");
    int IS_EXCLUSIVE = STRUCT.word("is_exclusive");
  }

  /** In device/segmented_scan.cuh. */
  public interface SegmentedScanParams {
    Struct<SegmentedScanParams> STRUCT =
        Struct.takenBy("segmented_scan", SegmentedScanParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int PREFETCH_DISTANCE = STRUCT.word("prefetch_distance");
    int IS_EXCLUSIVE = STRUCT.word("is_exclusive");
    int CAPACITY = STRUCT.word("capacity");
    int RUNS = STRUCT.word("runs");
    int MIRROR = STRUCT.word("mirror");
  }

  /** In device/select.cuh. */
  public interface SelectParams {
    Struct<SelectParams> STRUCT = Struct.takenBy("select", SelectParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    Field<Workspace> WORKSPACE = STRUCT.field("workspace", Workspace.STRUCT);
    int PREFETCH_DISTANCE = STRUCT.word("prefetch_distance");
    int CAPACITY = STRUCT.word("capacity");
    int SELECTED = STRUCT.word("selected");
    int MIRROR = STRUCT.word("mirror");
  }

  /** In block/radix_block_sort.cuh. */
  public interface BlockSortParams {
    Struct<BlockSortParams> STRUCT = Struct.takenBy("sort", BlockSortParams.class);
    Field<SortBuffers> FROM = STRUCT.field("from", SortBuffers.STRUCT);
    Field<SortBuffers> TO = STRUCT.field("to", SortBuffers.STRUCT);
    int COUNT = STRUCT.word("count");
    int FLOATING = STRUCT.word("floating");
    int FLIP = STRUCT.word("flip");
    int PAYLOAD_BYTES = STRUCT.word("payload_bytes");
  }

  /** In device/radix_segments.cuh. */
  public interface SortSegments {
    Struct<SortSegments> STRUCT = Struct.nested(SortSegments.class);
    int STARTS = STRUCT.word("starts");
    int COUNT = STRUCT.word("count");
  }

  /** In device/radix_segments.cuh. */
  public interface BoundParams {
    Struct<BoundParams> STRUCT = Struct.takenBy("sort", BoundParams.class);
    Field<Offsets> OFFSETS = STRUCT.field("offsets", Offsets.STRUCT);
    int COUNT = STRUCT.word("count");
    Field<SortSegments> SEGMENTS = STRUCT.field("segments", SortSegments.STRUCT);
  }

  /** In device/radix_plan.cuh. */
  public interface PlanParams {
    Struct<PlanParams> STRUCT = Struct.takenBy("sort", PlanParams.class);
    Field<SortBuffers> IN = STRUCT.field("in", SortBuffers.STRUCT);
    Field<SortBuffers> OUT = STRUCT.field("out", SortBuffers.STRUCT);
    Field<SortBuffers> SPARE = STRUCT.field("spare", SortBuffers.STRUCT);
    int COUNT = STRUCT.word("count");
    int FLOATING = STRUCT.word("floating");
    int FLIP = STRUCT.word("flip");
    int BINS = STRUCT.word("bins");
    int PASSES = STRUCT.word("passes");
    int FINISHED_BLOCKS = STRUCT.word("finished_blocks");
    int FINISH = STRUCT.word("finish");
    int GROUP_CAPACITY = STRUCT.word("group_capacity");
    Field<SortSegments> SEGMENTS = STRUCT.field("segments", SortSegments.STRUCT);
    int TALLIES = STRUCT.word("tallies");
  }

  /** In device/radix_sweep.cuh. */
  public interface SweepParams {
    Struct<SweepParams> STRUCT = Struct.takenBy("sort", SweepParams.class);
    int PASS = STRUCT.word("pass");
    int PLACE = STRUCT.word("place");
    int FLOATING = STRUCT.word("floating");
    int FIRST = STRUCT.word("first");
    int COUNT = STRUCT.word("count");
    int BIN_STARTS = STRUCT.word("bin_starts");
    int NEXT_BIN_STARTS = STRUCT.word("next_bin_starts");
    int STATUSES = STRUCT.word("statuses");
    int NEXT_TILE = STRUCT.word("next_tile");
    Field<SortSegments> SEGMENTS = STRUCT.field("segments", SortSegments.STRUCT);
  }

  /** In device/radix_finish.cuh. */
  public interface FinishParams {
    Struct<FinishParams> STRUCT = Struct.takenBy("sort", FinishParams.class);
    Field<SortBuffers> OUT = STRUCT.field("out", SortBuffers.STRUCT);
    Field<SortBuffers> SPARE = STRUCT.field("spare", SortBuffers.STRUCT);
    int COUNT = STRUCT.word("count");
    int FLOATING = STRUCT.word("floating");
    int FLIP = STRUCT.word("flip");
    int PAYLOAD_BYTES = STRUCT.word("payload_bytes");
    int PLAN = STRUCT.word("plan");
    int WINDOW_ITEMS = STRUCT.word("window_items");
    int LAST_GROUPS = STRUCT.word("last_groups");
    int LONG_WINDOWS = STRUCT.word("long_windows");
    Field<SortSegments> SEGMENTS = STRUCT.field("segments", SortSegments.STRUCT);
  }

  /** In device/transform.cuh. */
  public interface TransformParams {
    Struct<TransformParams> STRUCT = Struct.takenBy("transform", TransformParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    int TURNS = STRUCT.word("turns");
  }

  /** In device/warps.cuh. */
  public interface WarpParams {
    Struct<WarpParams> STRUCT = Struct.takenBy("warps", WarpParams.class);
    Field<Operands> OPERANDS = STRUCT.field("operands", Operands.STRUCT);
    Field<Length> LENGTH = STRUCT.field("length", Length.STRUCT);
    int WIDTH = STRUCT.word("width");
    int VARIANT = STRUCT.word("variant");
  }
}
