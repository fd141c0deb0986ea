package dev.upsweep.cuda.splice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upsweep.kernels.KernelCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShapeTest {
  private static final long[] EDGES = {
    0, 1, -1, 63, 64, -64, -65, 127, 128, 8191, 8192, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE
  };

  @Test
  void onlyTheSameNumbersAreEqual() {
    List<long[]> all = new ArrayList<>();
    for (long first : EDGES) {
      all.add(new long[] {first});
      all.add(LongStream.generate(() -> first).limit(300).toArray());
      LongStream.of(EDGES).forEach(second -> all.add(new long[] {first, second}));
    }
    List<Shape> shapes = all.stream().map(ShapeTest::shape).toList();
    for (int i = 0; i < all.size(); i++) {
      Shape again = shape(all.get(i));
      assertThat(shapes.stream().filter(again::equals)).hasSize(1);
      assertThat(again).isEqualTo(shapes.get(i)).hasSameHashCodeAs(shapes.get(i));
    }
  }

  private static Shape shape(long[] numbers) {
    Shape shape = new Shape(KernelCatalog.family("transform").get("transform_long"));
    LongStream.of(numbers).forEach(shape::add);
    return shape;
  }
}
