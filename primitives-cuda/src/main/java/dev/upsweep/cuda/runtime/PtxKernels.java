package dev.upsweep.cuda.runtime;

import dev.upsweep.spi.DeviceModule.Parameter;
import dev.upsweep.spi.DeviceModule.Sort;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the parameters of each kernel from PTX, which the driver has accepted. */
final class PtxKernels {
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile("//[^\\n]*|/\\*(?s:.*?)\\*/|\"[^\"\\n]*\"");
  private static final Pattern ENTRY =
      Pattern.compile("\\.entry\\s+([\\w$%]+)\\s*(?:\\(([^)]*)\\))?");
  private static final Pattern PARAMETER =
      Pattern.compile("\\.([bsuf])(8|16|32|64|128)\\b[^,\\[]*(?:\\[\\s*(\\w+)\\s*])?");

  private PtxKernels() {}

  static Map<String, List<Parameter>> read(String ptx) {
    Map<String, List<Parameter>> kernels = new TreeMap<>();
    Matcher entry = ENTRY.matcher(COMMENT_OR_STRING.matcher(ptx).replaceAll(" "));
    while (entry.find()) {
      String list = entry.group(2) == null ? "" : entry.group(2);
      kernels.put(
          entry.group(1), PARAMETER.matcher(list).results().map(PtxKernels::parameter).toList());
    }
    return kernels;
  }

  private static Parameter parameter(MatchResult declared) {
    int bytes = Integer.parseInt(declared.group(2)) / Byte.SIZE;
    if (declared.group(3) != null) {
      return new Parameter(bytes * Integer.decode(declared.group(3)), Sort.UNKNOWN);
    }
    return new Parameter(
        bytes,
        switch (declared.group(1)) {
          case "f" -> Sort.FLOATING;
          case "b" -> Sort.UNKNOWN;
          default -> Sort.INTEGER;
        });
  }
}
