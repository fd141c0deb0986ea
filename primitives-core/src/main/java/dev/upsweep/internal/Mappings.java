package dev.upsweep.internal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.upsweep.DType;
import dev.upsweep.MutableVec;
import dev.upsweep.spi.ElementType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** The calls of {@code MappedFiles}. */
public final class Mappings {
  /** One buffer holds less than 2 GiB. */
  private static final int PIECE_BYTES = 1 << 30;

  private Mappings() {}

  public static <T> MutableVec<T> existing(Path file, DType<T> type, boolean writable)
      throws IOException {
    int itemBytes = itemBytes(type);
    // Opening a pipe would wait for a writer.
    if (!Files.readAttributes(requireNonNull(file, "file"), BasicFileAttributes.class)
        .isRegularFile()) {
      throw new IOException(file + ": not a regular file");
    }
    try (FileChannel in = writable ? FileChannel.open(file, READ, WRITE) : FileChannel.open(file)) {
      long bytes = in.size();
      if (bytes % itemBytes != 0) {
        throw new IOException(
            "%s: its %d bytes are not a whole number of %s items".formatted(file, bytes, type));
      }
      return Sources.wrapChunks(
          type, pieces(in, writable ? MapMode.READ_WRITE : MapMode.READ_ONLY, bytes));
    }
  }

  public static <T> MutableVec<T> created(Path file, DType<T> type, long size) throws IOException {
    int itemBytes = itemBytes(type);
    long items = Extent.of(size).bound();
    Files.createFile(requireNonNull(file, "file"));
    try (FileChannel out = FileChannel.open(file, READ, WRITE)) {
      // A store to a mapping cannot report a full disk in any useful way.
      long room = Files.getFileStore(file).getUsableSpace();
      if (items > room / itemBytes) {
        throw new IOException(
            "%s: %d items of %s do not fit the %d bytes that are free"
                .formatted(file, items, type, room));
      }
      return Sources.wrapChunks(type, pieces(out, MapMode.READ_WRITE, items * itemBytes));
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  private static int itemBytes(DType<?> type) {
    return ElementType.of(type).primitive("a mapped file").bytes();
  }

  /** The start of a file, which grows to that length if it may be written. */
  static ByteBuffer[] pieces(FileChannel file, MapMode mode, long bytes) throws IOException {
    ByteBuffer[] pieces = new ByteBuffer[(int) (bytes / PIECE_BYTES) + 1];
    for (int i = 0; i < pieces.length; i++) {
      long start = (long) i * PIECE_BYTES;
      pieces[i] = file.map(mode, start, Math.min(PIECE_BYTES, bytes - start));
    }
    return pieces;
  }
}
