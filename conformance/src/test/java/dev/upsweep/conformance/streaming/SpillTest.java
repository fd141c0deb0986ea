package dev.upsweep.conformance.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Memory;
import dev.upsweep.Policy;
import dev.upsweep.Scan;
import dev.upsweep.Vec;
import dev.upsweep.testkit.OnPolicies;
import dev.upsweep.testkit.rehearsal.Rehearsal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What fits neither the device nor the heap goes to temporary files. */
@OnPolicies({"cuda", Rehearsal.NAME})
class SpillTest {
  private static final int HEAP_MIB = 48;

  /** Of longs, which take more than the heap. */
  private static final long SIZE = (HEAP_MIB + 1) << 17;

  @Test
  void aResultMayBeLargerThanTheHeap(Policy p, @TempDir Path folder) throws Exception {
    Path output = folder.resolve("output");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_MIB + "m",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                p.name())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(child.waitFor(5, TimeUnit.MINUTES)).isTrue();
      assertThat(Files.readAllLines(output)).contains("last " + SIZE * (SIZE - 1) / 2);
      assertThat(folder).isDirectoryNotContaining("glob:**.bin");
    } finally {
      child.destroyForcibly();
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      Policy p = args[0].equals(Rehearsal.NAME) ? Rehearsal.policy() : Policy.cuda();
      Memory.setLimit(p, 4 << 20);
      System.out.println("last " + Scan.inclusiveSum(p, Vec.range(SIZE)).get(SIZE - 1));
    }
  }
}
