package dev.upsweep.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeadersTest {
  @Test
  void headersReplaceOldCopiesAndSpareOtherFiles(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("common.cuh"), "old");
    Files.writeString(folder.resolve("mine.cuh"), "mine");

    Headers.writeTo(folder);

    assertThat(folder.resolve("mine.cuh")).hasContent("mine");
    for (String name :
        List.of("common.cuh", "thread/bits.cuh", "warp/lanes.cuh", "block/tile.cuh")) {
      assertThat(folder.resolve(name)).hasSameTextualContentAs(Path.of("src/main/cuda", name));
    }
  }
}
