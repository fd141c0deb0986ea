package dev.upsweep.cuda.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upsweep.spi.DeviceModule.Parameter;
import dev.upsweep.spi.DeviceModule.Sort;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Reads the sizes of each kernel's parameters from a cubin, an ELF file with a section of
 * attributes for each. It also checks that the file is whole, since the driver is told no length.
 */
final class CubinKernels {
  static final String MAGIC = "\177ELF";

  private static final int MACHINE = 0x12;
  private static final int CUDA_MACHINE = 190;
  private static final int SEGMENTS_OFFSET = 0x20;
  private static final int SECTIONS_OFFSET = 0x28;
  private static final int SEGMENT_COUNT = 0x38;
  private static final int SECTION_COUNT = 0x3c;
  private static final int NAMES_SECTION = 0x3e;
  private static final int SEGMENT_BYTES = 56;

  private static final int SECTION_BYTES = 64;
  private static final int CONTENTS_OFFSET = 0x18;
  private static final int CONTENTS_BYTES = 0x20;
  private static final String ATTRIBUTES_PREFIX = ".nv.info.";

  private static final int HAS_PAYLOAD = 4;
  private static final int PARAMETER = 0x17;
  private static final int ALL_PARAMETERS_BYTES = 0x19;
  private static final int SIZE_SHIFT = 18;

  private final ByteBuffer file;

  private CubinKernels(byte[] image) {
    file = ByteBuffer.wrap(image).order(ByteOrder.LITTLE_ENDIAN);
  }

  static Map<String, List<Parameter>> read(String name, byte[] image) {
    CubinKernels cubin = new CubinKernels(image);
    try {
      if (cubin.file.getChar(MACHINE) == CUDA_MACHINE) {
        return cubin.kernels();
      }
    } catch (IndexOutOfBoundsException | BufferUnderflowException | IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " is a truncated or damaged cubin", e);
    }
    throw new IllegalArgumentException(
        name + " is host code, not PTX or a cubin: compile it with nvcc -ptx or -cubin");
  }

  private Map<String, List<Parameter>> kernels() {
    range(file.getLong(SEGMENTS_OFFSET), (long) SEGMENT_BYTES * file.getChar(SEGMENT_COUNT));
    ByteBuffer names = contents(header(file.getChar(NAMES_SECTION)));
    Map<String, List<Parameter>> kernels = new TreeMap<>();
    for (int section = 0; section < file.getChar(SECTION_COUNT); section++) {
      ByteBuffer header = header(section);
      String name = text(names, header.getInt(0));
      if (name.startsWith(ATTRIBUTES_PREFIX)) {
        kernels.put(name.substring(ATTRIBUTES_PREFIX.length()), parameters(contents(header)));
      }
    }
    return kernels;
  }

  /** An attribute is a format, a tag, and a 16-bit value that may be the size of a payload. */
  private static List<Parameter> parameters(ByteBuffer attributes) {
    Map<Character, Parameter> byPosition = new TreeMap<>();
    int allBytes = 0;
    while (attributes.hasRemaining()) {
      int format = attributes.get();
      int tag = attributes.get();
      int value = attributes.getChar();
      int payload = attributes.position();
      if (tag == PARAMETER) {
        int bytes = attributes.getInt(payload + 8) >>> SIZE_SHIFT;
        byPosition.put(attributes.getChar(payload + 4), new Parameter(bytes, Sort.UNKNOWN));
      } else if (tag == ALL_PARAMETERS_BYTES) {
        allBytes = value;
      }
      attributes.position(payload + (format == HAS_PAYLOAD ? value : 0));
    }
    // Parameters of over 4 KiB in all have another tag. As one struct, they take no argument.
    return byPosition.isEmpty() && allBytes > 0
        ? List.of(new Parameter(allBytes, Sort.UNKNOWN))
        : List.copyOf(byPosition.values());
  }

  private ByteBuffer header(int section) {
    return range(file.getLong(SECTIONS_OFFSET) + (long) section * SECTION_BYTES, SECTION_BYTES);
  }

  private ByteBuffer contents(ByteBuffer header) {
    return range(header.getLong(CONTENTS_OFFSET), header.getLong(CONTENTS_BYTES));
  }

  private ByteBuffer range(long offset, long bytes) {
    Objects.checkFromIndexSize(offset, bytes, file.capacity());
    return file.slice((int) offset, (int) bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String text(ByteBuffer names, int start) {
    int end = start;
    while (names.get(end) != 0) {
      end++;
    }
    return UTF_8.decode(names.slice(start, end - start)).toString();
  }
}
