package dev.upsweep.spark;

import dev.upsweep.spark.internal.Block;
import dev.upsweep.spark.internal.Shards;
import dev.upsweep.spark.internal.Streams;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Function1;

/** Blocks in an RDD. Spark schedules, shuffles and retries. */
record RddShards(JavaRDD<Block> rdd) implements Shards {
  private static final class Router extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitions;
    private final Route route;

    Router(int partitions, Route route) {
      this.partitions = partitions;
      this.route = route;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object start) {
      return route.partitionOf((Long) start);
    }
  }

  static JavaRDD<Block> rddOf(Shards shards) {
    return ((RddShards) shards).rdd;
  }

  @Override
  public Shards map(Task<Block> task) {
    return new RddShards(run(task));
  }

  @Override
  public <R> List<R> collect(Task<R> task) {
    return run(task).collect();
  }

  private <R> JavaRDD<R> run(Task<R> task) {
    return rdd.mapPartitionsWithIndex(
        (partition, blocks) ->
            task.run(TaskPolicy.current(), partition, Streams.of(blocks)).iterator(),
        /* preservesPartitioning= */ false);
  }

  @Override
  public Shards zip(Shards other) {
    return new RddShards(rdd.zip(rddOf(other)).map(pair -> pair._1().beside(pair._2())));
  }

  @Override
  public Shards shuffle(int partitions, Route route) {
    // Asking for any partition makes Spark write the whole shuffle, which later jobs reuse. An
    // extra one, which is empty, costs nothing to read.
    JavaRDD<Block> moved =
        rdd.keyBy(Block::start)
            .repartitionAndSortWithinPartitions(new Router(partitions + 1, route))
            .values();
    moved.collectPartitions(new int[] {partitions});
    Function1<Object, Object> isWanted =
        (Function1<Object, Object> & Serializable) index -> (Integer) index < partitions;
    return new RddShards(PartitionPruningRDD.create(moved.rdd(), isWanted).toJavaRDD());
  }

  @Override
  public void persist() {
    rdd.persist(StorageLevel.MEMORY_AND_DISK());
  }

  @Override
  public void unpersist() {
    rdd.unpersist(/* blocking= */ false);
  }
}
