package dev.upsweep.cuda.driver;

import dev.upsweep.spi.DeviceModule;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A {@link Driver} that runs nothing. Its work is done at once, and its memory reads as zeros. */
public class IdleDriver implements Driver {
  private static final DeviceInfo INFO = new DeviceInfo(0, "Idle GPU", 90, 132, 227 << 10, 13_000);
  private static final long CAPACITY = 1L << 40;
  private static final int ALIGNMENT = 256;
  private static final int REGISTERS = 32;

  /** One whose work is no part of what the application does. */
  public static final class Unobserved extends IdleDriver {}

  private final AtomicLong next = new AtomicLong(0x7000_0000_0000L);

  /** Told of each call that would reach a GPU's driver. */
  protected void called() {}

  /** An address, or a handle, that has not been given out before. */
  private long reserve(long bytes) {
    called();
    return next.getAndAdd((bytes / ALIGNMENT + 1) * ALIGNMENT);
  }

  @Override
  public DeviceInfo info() {
    return INFO;
  }

  @Override
  public MemoryInfo memoryInfo() {
    called();
    return new MemoryInfo(CAPACITY, CAPACITY);
  }

  @Override
  public long allocate(long bytes) {
    return reserve(bytes);
  }

  @Override
  public long allocateManaged(long bytes) {
    return reserve(bytes);
  }

  @Override
  public void free(long address) {
    called();
  }

  @Override
  public long allocatePinned(long bytes) {
    return reserve(bytes);
  }

  @Override
  public void freePinned(long address) {
    called();
  }

  @Override
  public ByteBuffer pinnedBuffer(long address, int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public @Nullable AddressRange rangeOf(long address) {
    return null;
  }

  @Override
  public void memset(long address, byte value, long bytes, long stream) {
    called();
  }

  @Override
  public void copy(long destination, long source, long bytes, long stream) {
    called();
  }

  @Override
  public long createStream() {
    return reserve(0);
  }

  @Override
  public void destroyStream(long stream) {
    called();
  }

  @Override
  public void synchronizeStream(long stream) {
    called();
  }

  @Override
  public void waitForEvent(long stream, long event) {
    called();
  }

  @Override
  public long createEvent(boolean timing) {
    return reserve(0);
  }

  @Override
  public void recordEvent(long event, long stream) {
    called();
  }

  @Override
  public boolean queryEvent(long event) {
    called();
    return true;
  }

  @Override
  public void synchronizeEvent(long event) {
    called();
  }

  @Override
  public void destroyEvent(long event) {
    called();
  }

  @Override
  public Duration elapsed(long startEvent, long endEvent) {
    return Duration.ZERO;
  }

  @Override
  public void synchronize() {
    called();
  }

  @Override
  public long loadModule(byte[] image) {
    return reserve(0);
  }

  @Override
  public long loadPtx(String ptx, int optimizationLevel) {
    return reserve(0);
  }

  @Override
  public byte[] linkPtx(String ptx) {
    return new byte[0];
  }

  @Override
  public void unloadModule(long module) {
    called();
  }

  @Override
  public long function(long module, String name) {
    return reserve(0);
  }

  @Override
  public int registers(long function) {
    called();
    return REGISTERS;
  }

  @Override
  public void allowSharedBytes(long function, int bytes) {
    called();
  }

  @Override
  public void launch(
      long function, int blocks, int threads, int sharedBytes, long stream, long[] parameters) {
    called();
  }

  @Override
  public void launchGrid(long function, DeviceModule.Shape shape, long stream, long[] parameters) {
    called();
  }

  @Override
  public void beginCapture(long stream) {
    called();
  }

  @Override
  public boolean isCapturing(long stream) {
    called();
    return false;
  }

  @Override
  public long endCapture(long stream) {
    return reserve(0);
  }

  @Override
  public long instantiateGraph(long graph) {
    return reserve(0);
  }

  @Override
  public void launchGraph(long executable, long stream) {
    called();
  }

  @Override
  public void destroyGraph(long graph) {
    called();
  }

  @Override
  public void destroyExecutable(long executable) {
    called();
  }

  @Override
  public void close() {}
}
