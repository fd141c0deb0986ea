package dev.upsweep.conformance.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.Launch;
import dev.upsweep.Policy;
import dev.upsweep.Scope;
import dev.upsweep.Search;
import dev.upsweep.Vec;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A scope on the GPU for each test, and the launches that show which path a call took. */
abstract class GpuPaths {
  final List<Launch> launches = new ArrayList<>();
  Scope p;

  @BeforeEach
  final void open() {
    p = Policy.cuda().scope();
  }

  @AfterEach
  final void close() {
    p.close();
  }

  final <T> void assertSame(Vec<T> found, Vec<T> expected) {
    assertThat(Search.mismatch(p, found, expected).join()).isEqualTo(-1);
  }
}
