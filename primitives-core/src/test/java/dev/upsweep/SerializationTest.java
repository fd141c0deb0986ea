package dev.upsweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Field;
import java.util.List;
import org.junit.jupiter.api.Test;

class SerializationTest {
  // The name of a primitive type, which it must not be taken for.
  private record I32(int x, float y) {}

  private static Object copy(Object original) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(original);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  @Test
  void aTypeStaysTheOneInstance() throws Exception {
    assertThat(DType.class.getFields()).isNotEmpty();
    for (Field constant : DType.class.getFields()) {
      assertThat(copy(constant.get(null))).isSameAs(constant.get(null));
    }
    assertThat(copy(DType.of(I32.class))).isSameAs(DType.of(I32.class));
  }

  @Test
  void anOrderKeepsItsKindAndDirection() throws Exception {
    for (Order<Integer> order :
        List.<Order<Integer>>of(
            Order.ascending(),
            Order.descending(),
            Order.byKey((Integer x) -> -x).reversed(),
            Order.by(Integer::compare))) {
      assertThat(copy(order)).isInstanceOf(Order.class).hasToString(order.toString());
    }
  }
}
