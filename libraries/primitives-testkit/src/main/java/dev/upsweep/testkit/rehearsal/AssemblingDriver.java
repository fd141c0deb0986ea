package dev.upsweep.testkit.rehearsal;

import dev.upsweep.cuda.driver.DeviceInfo;
import dev.upsweep.cuda.driver.Driver;
import dev.upsweep.cuda.driver.IdleDriver;
import dev.upsweep.kernels.KernelCatalog;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A driver that runs nothing, but assembles PTX, and refuses launches that a GPU would. */
final class AssemblingDriver extends IdleDriver {
  private static final int MAX_THREADS = 1024;
  private static final int DEFAULT_SHARED_BYTES = 48 << 10;
  private static final DeviceInfo LIKE_AN_H100 =
      new DeviceInfo(
          0, "rehearsal", Ptxas.ARCHITECTURE, 132, 227 << 10, KernelCatalog.cudaVersion());

  private static final Pattern OLDEST_ENTRY =
      Pattern.compile("(?s)\\.target sm_75.*?\\.entry\\s+(\\w+)");
  private static final Set<String> FIT_THE_OLDEST = ConcurrentHashMap.newKeySet();

  private final Ptxas ptxas;
  private final Map<Long, Integer> sharedLimits = new ConcurrentHashMap<>();

  private AssemblingDriver(Ptxas ptxas) {
    this.ptxas = ptxas;
  }

  /** Unlike a constructor's caller, this one's can be verified without the CUDA backend. */
  static Driver create(Ptxas ptxas) {
    return new AssemblingDriver(ptxas);
  }

  @Override
  public DeviceInfo info() {
    return LIKE_AN_H100;
  }

  @Override
  public long loadPtx(String ptx, int optimizationLevel) {
    assemble(ptx);
    return super.loadPtx(ptx, optimizationLevel);
  }

  @Override
  public byte[] linkPtx(String ptx) {
    assemble(ptx);
    return super.linkPtx(ptx);
  }

  @Override
  public void allowSharedBytes(long function, int bytes) {
    sharedLimits.put(function, Math.min(bytes, LIKE_AN_H100.maxSharedBytes()));
  }

  /**
   * All the library's PTX names the oldest target, so any assembly refuses a newer instruction.
   * What else that card limits is the kernel's own, and so one program of each kernel is assembled
   * for it too.
   */
  private void assemble(String ptx) {
    ptxas.assemble(ptx, Ptxas.ARCHITECTURE);
    Matcher entry = OLDEST_ENTRY.matcher(ptx);
    if (entry.find() && !FIT_THE_OLDEST.contains(entry.group(1))) {
      ptxas.assemble(ptx, Ptxas.OLDEST_ARCHITECTURE);
      FIT_THE_OLDEST.add(entry.group(1));
    }
  }

  @Override
  public void launch(
      long function, int blocks, int threads, int sharedBytes, long stream, long[] parameters) {
    if (blocks < 1
        || threads < 1
        || threads > MAX_THREADS
        || sharedBytes > sharedLimits.getOrDefault(function, DEFAULT_SHARED_BYTES)) {
      throw new AssertionError(
          "A GPU would refuse a launch of %d blocks of %d threads with %d shared bytes"
              .formatted(blocks, threads, sharedBytes));
    }
  }
}
