package dev.upsweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MappedFilesTest {
  record Point(int x, int y) {}

  @TempDir Path folder;

  @Test
  void storesGoToTheFileInLittleEndianOrder() throws IOException {
    Path file = folder.resolve("shorts");
    MappedFiles.create(file, DType.I16, 3).set(1, 0x0102);
    MappedFiles.open(file, DType.I16).set(2, -1);
    assertThat(file).hasBinaryContent(new byte[] {0, 0, 2, 1, -1, -1});
    assertThat(MappedFiles.read(file, DType.U16).toList()).containsExactly(0, 0x0102, 0xffff);
  }

  @Test
  void aFileMayBeEmpty() throws IOException {
    assertThat(MappedFiles.create(folder.resolve("empty"), DType.F64, 0).size()).isZero();
    assertThat(MappedFiles.read(folder.resolve("empty"), DType.F64).toList()).isEmpty();
  }

  @Test
  void aFileThatExistsIsNotReplaced() throws IOException {
    Path file = Files.write(folder.resolve("precious"), new byte[] {7});
    assertThatExceptionOfType(FileAlreadyExistsException.class)
        .isThrownBy(() -> MappedFiles.create(file, DType.I32, 10));
    assertThat(file).hasBinaryContent(new byte[] {7});
  }

  @Test
  void aRefusalLeavesNoFile() {
    Path file = folder.resolve("refused");
    assertThatIOException()
        .isThrownBy(() -> MappedFiles.create(file, DType.I64, Long.MAX_VALUE))
        .withMessageContaining("do not fit");
    assertThatIllegalArgumentException().isThrownBy(() -> MappedFiles.create(file, DType.I64, -1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MappedFiles.create(file, DType.of(Point.class), 1));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void whatIsNoFileOfWholeItemsIsRefused() throws IOException {
    Path file = Files.write(folder.resolve("ragged"), new byte[7]);
    assertThatIOException()
        .isThrownBy(() -> MappedFiles.read(file, DType.I32))
        .withMessageContainingAll("ragged", "7 bytes");
    assertThatIOException()
        .isThrownBy(() -> MappedFiles.read(folder, DType.I32))
        .withMessageContaining("not a regular file");
  }
}
