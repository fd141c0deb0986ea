package dev.upsweep.kernels.build;

import dev.upsweep.kernels.KernelFamily;
import dev.upsweep.kernels.KernelFiles;
import dev.upsweep.kernels.KernelSpec;
import dev.upsweep.kernels.Supplement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of nvcc: generated source, its flags, and the name of its output. */
record Unit(String output, String source, List<String> flags) {
  /** Java rounds a product before adding it, so nothing may be fused. */
  private static final List<String> COMMON_FLAGS = List.of("-std=c++17", "-O3", "--fmad=false");

  /** A fatbin for the family's precompiled kernels, and PTX for each open one. */
  static List<Unit> of(KernelFamily family, List<Integer> architectures, boolean lineInfo) {
    List<String> codes = new ArrayList<>(List.of("-gencode=arch=compute_75,code=compute_75"));
    architectures.forEach(architecture -> codes.add(machineCode(architecture)));
    List<Unit> units = new ArrayList<>();
    fatbin(KernelFiles.fatbin(family.name()), family, codes, lineInfo).ifPresent(units::add);
    for (KernelSpec kernel : family.kernels()) {
      if (kernel.isOpen()) {
        String lean = kernel.name().endsWith("_long") ? "#define UPSWEEP_LEAN\n" : "";
        units.add(ptx(KernelFiles.ptx(kernel), lean + source(family, List.of(kernel))));
      }
    }
    return units;
  }

  /** A fatbin of the supplement's machine code alone, if the family has precompiled kernels. */
  static Optional<Unit> of(KernelFamily family, Supplement supplement, boolean lineInfo) {
    List<String> codes = List.of(machineCode(supplement.architecture()));
    return fatbin(KernelFiles.fatbin(family.name(), supplement), family, codes, lineInfo);
  }

  private static Optional<Unit> fatbin(
      String output, KernelFamily family, List<String> codes, boolean lineInfo) {
    List<KernelSpec> precompiled = family.kernels().stream().filter(k -> !k.isOpen()).toList();
    if (precompiled.isEmpty()) {
      return Optional.empty();
    }
    List<String> flags = flags("-fatbin");
    flags.addAll(codes);
    if (lineInfo) {
      flags.add("-lineinfo");
    }
    return Optional.of(new Unit(output, source(family, precompiled), flags));
  }

  private static String machineCode(int architecture) {
    return "-gencode=arch=compute_" + architecture + ",code=sm_" + architecture;
  }

  static Unit ptx(String output, String source) {
    return new Unit(output, source, flags("-ptx", "-arch=compute_75"));
  }

  private static List<String> flags(String... own) {
    return new ArrayList<>(Stream.concat(COMMON_FLAGS.stream(), Stream.of(own)).toList());
  }

  private static String source(KernelFamily family, List<KernelSpec> kernels) {
    StringBuilder source = new StringBuilder("#include \"" + family.name() + ".cu\"\n");
    for (KernelSpec kernel : kernels) {
      source.append("UPSWEEP_KERNEL(").append(kernel.name());
      kernel.parameters().forEach(cell -> source.append(", ").append(cell));
      source.append(")\n");
    }
    return source.toString();
  }
}
