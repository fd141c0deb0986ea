package dev.upsweep;

import static dev.upsweep.NumPyFiles.numpy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upsweep.NumPyFiles.Mixed;
import dev.upsweep.NumPyFiles.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyWriteTest {
  /** As longs, enough to be mapped and to be written in several chunks. */
  private static final int MANY = 1_200_003;

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void nameTheFile() {
    file = folder.resolve("out.npy");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b1",
        "i1",
        "u1",
        "i2",
        "u2",
        "i4",
        "u4",
        "i8",
        "u8",
        "f2",
        "f4",
        "f8",
        "row-major",
        "empty",
        "zero-d"
      })
  void writesTheBytesThatNumPyDoes(String name) throws IOException {
    Npy.write(file, Npy.read(numpy(name)), Npy.shape(numpy(name)));

    assertThat(file).hasSameBinaryContentAs(numpy(name));
  }

  @Test
  @SuppressWarnings("UnicodeInCode") // Such names are what is tested.
  void writesRecordsAsNumPyDoes() throws IOException {
    record Latin(int größe) {}
    record Unicode(int 価格, long π) {}
    record Nothing() {}
    record Hollow(Nothing nothing, Integer x) {}

    assertRoundTrip("latin-1-name", Latin.class, new Latin(1));
    assertRoundTrip("utf-8-name", Unicode.class, new Unicode(1, 2));
    assertRoundTrip("hollow", Hollow.class, new Hollow(new Nothing(), 5));
    Npy.write(file, Npy.read(numpy("aligned"), DType.of(Mixed.class)));
    assertThat(file).hasSameBinaryContentAs(numpy("nested"));
  }

  private <R extends Record> void assertRoundTrip(String name, Class<R> type, R item)
      throws IOException {
    Npy.write(file, Vec.of(DType.of(type), List.of(item)));

    assertThat(file).hasSameBinaryContentAs(numpy(name));
    assertThat(Npy.read(numpy(name), DType.of(type)).toList()).containsExactly(item);
  }

  @Test
  void keepsTheBitsOfNans() throws IOException {
    int[] bits = {0x7f800001, 0xffc00055};
    Npy.write(file, Vec.of(bits).reinterpret(DType.F32));

    assertThat(Npy.read(file).reinterpret(DType.I32).toIntArray()).isEqualTo(bits);
  }

  @Test
  void writesAViewOfRecordsInSeveralChunks() throws IOException {
    Vec<Point> points = Vec.tabulate(MANY, i -> new Point((int) i, (float) -i));
    Npy.write(file, points);

    assertThat(Npy.read(file, DType.of(Point.class)).stride(997).toList())
        .hasSize(MANY / 997 + 1)
        .isEqualTo(points.stride(997).toList());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It cannot replace a mapped file")
  void replacesTheFileThatItsSourceMaps() throws IOException {
    Npy.write(file, Vec.range(MANY));
    Vec<Long> mapped = Npy.read(file, DType.I64);

    Npy.write(file, mapped.reversed());

    assertThat(mapped.toLongArray()).isEqualTo(LongStream.range(0, MANY).toArray());
    assertThat(Npy.read(file, DType.I64).reversed().toLongArray()).isEqualTo(mapped.toLongArray());
  }

  @Test
  void aSourceThatFailsMidwayLeavesTheFileAsItWas() throws IOException {
    Files.writeString(file, "before");
    Vec<Long> failing = Vec.tabulate(MANY, i -> 1 / (i - (MANY - 1)));

    assertThatThrownBy(() -> Npy.write(file, failing)).isInstanceOf(ArithmeticException.class);

    assertThat(file).hasContent("before");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(file);
    }
  }

  @Test
  void refusesBeforeItWrites() {
    for (long[] shape : new long[][] {{}, {2, 2}, {-2, -3}, {1L << 62, 4}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Npy.write(file, Vec.range(6), shape))
          .withMessageContaining("shape");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Npy.write(file, Vec.range(Long.MAX_VALUE)))
        .withMessageContaining("no file holds");
    assertThatIOException()
        .isThrownBy(() -> Npy.write(file, Vec.range(1L << 59)))
        .withMessageContaining("it would take %d bytes, and its disk has", (1L << 62) + 128);
    assertThatIOException()
        .isThrownBy(() -> Npy.write(folder.resolve("missing/out.npy"), Vec.range(1)))
        .withMessageEndingWith("out.npy: its folder does not exist");
    assertThatIOException()
        .isThrownBy(() -> Npy.write(folder, Vec.range(1)))
        .withMessageContaining("not a regular file");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no POSIX permissions")
  void followsALinkAndKeepsPermissions() throws IOException {
    Files.setPosixFilePermissions(
        Files.createFile(file), PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);

    Npy.write(link, Vec.range(2));

    assertThat(link).isSymbolicLink();
    assertThat(Npy.read(file, DType.I64).toLongArray()).containsExactly(0, 1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void refusesALinkToNoFile() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);

    assertThatIOException()
        .isThrownBy(() -> Npy.write(link, Vec.range(2)))
        .withMessageContaining("a link to no file");

    assertThat(link).isSymbolicLink();
  }

  /** The lengths are those of NumPy 2.4's headers, on either side of where its padding runs out. */
  @ParameterizedTest
  @CsvSource({"10, 128", "100, 192"})
  void padsTheHeaderAsNumPyDoes(int items, int headerBytes) throws IOException {
    long[] shape = new long[14];
    Arrays.setAll(shape, axis -> axis < 13 ? 1 : items);
    Npy.write(file, Vec.of(new byte[items]), shape);
    assertThat(file).hasSize(headerBytes + items);
  }
}
