package dev.upsweep.cuda.splice;

import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.spi.BoundFunction;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.KeyOrder;
import dev.upsweep.spi.Operator;
import dev.upsweep.spi.Program;
import dev.upsweep.spi.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open kernel, and what goes in its hooks.
 *
 * @param load the main input
 * @param other an {@code init}, or a second input. It shares no step with {@code load}, since the
 *     splicer finds a step's arguments by its identity.
 * @param stored the leaves of the items that the kernel stores. The last of them are converted to
 *     {@code out}'s.
 */
public record OpenKernel(
    KernelSpec spec,
    Items load,
    @Nullable Items other,
    @Nullable Operator op,
    List<Storage> stored,
    List<Column> out,
    @Nullable Carry carry,
    @Nullable Precedence precedence) {
  /** Items that go from indices that the kernel chooses to memory, without passing through it. */
  public record Carry(Program items, List<Column> out) {}

  /**
   * How the stored items compare.
   *
   * @param keys if not null, each item is the index of its key here
   * @param disorder what to call if the order is found to be inconsistent
   */
  public record Precedence(
      KeyOrder order, @Nullable Program keys, @Nullable BoundFunction disorder) {}

  public OpenKernel(
      KernelSpec spec,
      Items load,
      @Nullable Items other,
      @Nullable Operator op,
      List<Storage> stored,
      List<Column> out) {
    this(spec, load, other, op, stored, out, null, null);
  }
}
