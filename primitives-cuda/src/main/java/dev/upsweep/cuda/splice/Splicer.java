package dev.upsweep.cuda.splice;

import dev.upsweep.cuda.ptx.CellsPtx;
import dev.upsweep.cuda.ptx.MathLibrary;
import dev.upsweep.cuda.ptx.PtxWriter;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes an open kernel whole: it replaces each marker, and makes room for the arguments. */
public final class Splicer {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(\\.visible \\.entry \\w+\\(\\s*\\.param \\.align 8 \\.b8 (\\w+))\\[(\\d+)\\]([^{]*\\{)");

  // More than the widest hook of any kernel moves. Registers that are never used cost nothing.
  private static final String HOOK_REGISTERS =
      "\n\t.reg .b32 %hook_in<128>;\n\t.reg .b32 %hook_out<128>;\n\t.reg .b32 %hook_held<256>;\n";

  private Splicer() {}

  public static String splice(OpenKernel kernel) {
    String template = kernel.spec().ptx();
    Matcher entry = ENTRY.matcher(template);
    if (!entry.find()) {
      throw new IllegalStateException(kernel.spec() + " does not take one struct of 8-byte fields");
    }
    String parameter = entry.group(2);
    int ownBytes = Integer.parseInt(entry.group(3));
    Signature signature = Signature.withStarts(kernel);

    Set<String> library = new TreeSet<>();
    Set<String> declarations = new TreeSet<>();
    AtomicInteger cellBytes = new AtomicInteger();
    String body =
        Hook.MARKER
            .matcher(template.substring(entry.end()))
            .replaceAll(
                marker -> {
                  Hook hook = Hook.of(marker);
                  PtxWriter out = new PtxWriter();
                  Arguments arguments = new Arguments(out, parameter, ownBytes);
                  StatusPtx status =
                      new StatusPtx(
                          out, arguments, hook.takesItems() && !signature.sites().isEmpty());
                  new HookPtx(out, new ProgramPtx(out, arguments, signature, status), kernel, hook)
                      .write();
                  if (status.hasNoted()) {
                    status.report();
                  }
                  library.addAll(out.libraryFunctions());
                  declarations.addAll(out.declarations());
                  cellBytes.accumulateAndGet(out.cellBytes(), Math::max);
                  return Matcher.quoteReplacement(out.block());
                });

    int bytes = ownBytes + signature.arguments(new long[0]).length * Long.BYTES;
    return template.substring(0, entry.start())
        + MathLibrary.definitions(library)
        + String.join("", declarations)
        + (entry.group(1) + "[" + bytes + "]" + entry.group(4))
        + HOOK_REGISTERS
        + CellsPtx.declaration(cellBytes.get())
        + BlockTotalsPtx.declaration(signature.totals())
        + body;
  }
}
