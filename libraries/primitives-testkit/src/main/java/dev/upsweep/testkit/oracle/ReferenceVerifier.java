package dev.upsweep.testkit.oracle;

import dev.upsweep.DeviceException;
import dev.upsweep.internal.queue.Context;
import dev.upsweep.lambda.Caller;
import dev.upsweep.spi.Buffer;
import dev.upsweep.spi.Column;
import dev.upsweep.spi.Command;
import dev.upsweep.spi.Marker;
import dev.upsweep.spi.Verifier;
import dev.upsweep.spi.host.HostColumns;
import dev.upsweep.testkit.Mismatch;
import dev.upsweep.testkit.oracle.Rebinding.Use;
import dev.upsweep.testkit.oracle.Shrinker.Finding;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Verifies commands against the reference, and reports what differs. */
public final class ReferenceVerifier implements Verifier {
  private static final int MAX_DIFFERENCES_SHOWN = 3;
  private static final int MAX_ITEMS_SHOWN = 8;
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  @Override
  public Marker run(Request request) {
    Lane lane = new Lane(request.stream(), request.allocator());
    Issued issued = request.issued();
    if (!(issued.command() instanceof Command.Replay)) {
      return verify(
              lane, issued.command(), request.sizes(), () -> Caller.of(issued.origin()).toString())
          .marker();
    }
    Caller replay = Caller.of(issued.origin());
    Replays.Outcome outcome =
        Replays.run(
            lane,
            request,
            step ->
                verify(
                    lane,
                    step.command(),
                    request.sizes(),
                    () -> Caller.of(step.origin()) + ", run by " + replay + ","));
    if (!outcome.differences().isEmpty()) {
      throw new Mismatch(
          "%s differs on %s from its calls run singly, which match the reference.\n%s"
              .formatted(replay, lane.name(), show(outcome.differences())),
          null);
    }
    return outcome.marker();
  }

  public static void replay(Path folder, Context policy) throws IOException {
    Lane lane = new Lane(policy.stream(), null);
    Specimen specimen = CaseFolder.load(folder);
    Trial trial = specimen.tryOn(lane);
    if (!trial.agrees()) {
      throw new Mismatch(
          report("The case in " + folder, lane, new Finding(specimen, trial)), folder);
    }
  }

  private static Trial verify(
      Lane lane, Command command, Map<Buffer, Long> sizes, Supplier<String> call) {
    Trial trial = Trial.run(lane, command, sizes);
    if (!trial.agrees()) {
      throw mismatch(call.get(), lane, new Finding(trial.before().holding(command), trial));
    }
    if (trial.stores().readsOthersStores() && !fillsATable(call) && WARNED.add(call.get())) {
      System.getLogger("dev.upsweep")
          .log(
              Level.WARNING,
              call.get()
                  + " is not verified: an index reads what another writes, in no promised order.");
    }
    return trial;
  }

  /** Any layout of a hash table is right. Under a verifier, these calls look up each key too. */
  private static boolean fillsATable(Supplier<String> call) {
    return call.get().startsWith("Join.") || call.get().startsWith("KeyIndex.");
  }

  private static Mismatch mismatch(String call, Lane lane, Finding whole) {
    String report = report(call, lane, whole);
    Finding small = Shrinker.shrink(lane, whole);
    if (!small.equals(whole)) {
      report +=
          "\nIt shrinks to %s.%s\n%s"
              .formatted(
                  describe(small.specimen()),
                  rows(small.specimen()),
                  show(small.trial().differences()));
    }
    if (whole.specimen().command() instanceof Command.MergeSort c && c.order().precedes() != null) {
      report += "\nAn inconsistent comparator can cause this: try Laws.assertConsistentOrder.";
    }
    try {
      CaseFolder.Saved saved = CaseFolder.save(small, report);
      return new Mismatch(report + "\n" + saved.notice(), saved.folder());
    } catch (IOException | DeviceException e) {
      return new Mismatch(report + "\nThe case was not saved: " + e, null);
    }
  }

  private static String report(String call, Lane lane, Finding finding) {
    return "%s differs between %s and the reference, in %s.\n%s"
        .formatted(
            call, lane.name(), describe(finding.specimen()), show(finding.trial().differences()));
  }

  private static String describe(Specimen specimen) {
    Command command = specimen.command();
    long count =
        command instanceof Command.LineFold lines ? lines.count() : specimen.count(Use.ROW);
    String text = "a %s of %d item%s".formatted(name(command), count, count == 1 ? "" : "s");
    if (command instanceof Command.Search) {
      return text + " among " + specimen.count(Use.SORTED_ROW);
    }
    return command instanceof Command.Merge
        ? text + " with " + specimen.count(Use.SORTED_ROW)
        : text;
  }

  private static String name(Command command) {
    if (command instanceof Command.ThreeWay) {
      return "three-way partition";
    } else if (command instanceof Command.ReduceRuns) {
      return "reduce by runs";
    } else if (command instanceof Command.Windows) {
      return "reduce of windows";
    }
    return command
        .getClass()
        .getSimpleName()
        .replaceAll("\\B(?=[A-Z])", " ")
        .toLowerCase(Locale.ROOT);
  }

  /** The columns that a small command reads row by row. */
  private static String rows(Specimen specimen) {
    Set<String> lines = new LinkedHashSet<>();
    new Rebinding() {
      @Override
      protected Column column(Column column, Use use, long items) {
        if ((use == Use.ROW || use == Use.SORTED_ROW) && items <= MAX_ITEMS_SHOWN) {
          lines.add(
              LongStream.range(0, items)
                  .mapToObj(i -> Bits.show(column.type(), HostColumns.get(column, i)))
                  .collect(Collectors.joining(", ", "\n   input " + column.type() + " [", "]")));
        }
        return column;
      }
    }.apply(specimen.command());
    return lines.stream().limit(MAX_ITEMS_SHOWN).collect(Collectors.joining());
  }

  private static String show(List<Difference> differences) {
    return differences.stream()
        .limit(MAX_DIFFERENCES_SHOWN)
        .map(Difference::text)
        .collect(Collectors.joining("\n"));
  }
}
