import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.mutationtest.ClassMutationResults;
import org.pitest.mutationtest.ListenerArguments;
import org.pitest.mutationtest.MutationResult;
import org.pitest.mutationtest.MutationResultListener;
import org.pitest.mutationtest.MutationResultListenerFactory;
import org.pitest.mutationtest.build.InterceptorParameters;
import org.pitest.mutationtest.build.InterceptorType;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.build.MutationInterceptorFactory;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.plugin.Feature;

/**
 * Appends each class's results to a file as they come, and leaves out the mutants that the file has
 * settled. A row is a mutant, its status, the number of tests that it met, and its killer.
 */
public final class Ledger {
  private static final Path FILE = Path.of(System.getProperty("mutation.ledger"));
  private static final String RETRIED = System.getProperty("mutation.retry");

  private Ledger() {}

  private static String keyOf(MutationDetails mutant) {
    return "%s:%d %s@%d %s"
        .formatted(
            mutant.getClassName(),
            mutant.getLineNumber(),
            mutant.getMethod(),
            mutant.getFirstIndex(),
            mutant.getDescription());
  }

  public static final class Writer
      implements MutationResultListenerFactory, MutationResultListener {
    @Override
    public void handleMutationResult(ClassMutationResults results) {
      try {
        Files.write(FILE, results.getMutations().stream().map(Writer::row).toList(), APPEND);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static String row(MutationResult result) {
      return String.join(
          "\t",
          keyOf(result.getDetails()),
          result.getStatus().name(),
          String.valueOf(result.getNumberOfTestsRun()),
          result.getKillingTest().orElse(""));
    }

    @Override
    public MutationResultListener getListener(Properties properties, ListenerArguments arguments) {
      return this;
    }

    @Override
    public String name() {
      return "LEDGER";
    }

    @Override
    public String description() {
      return "Saves results as they come";
    }

    @Override
    public void runStart() {}

    @Override
    public void runEnd() {}
  }

  public static final class Filter implements MutationInterceptorFactory, MutationInterceptor {
    private final Map<String, String> statuses = new HashMap<>();

    public Filter() throws IOException {
      for (String row : Files.readAllLines(FILE)) {
        List<String> cells = List.of(row.split("\t"));
        // A later run may have had fewer tests.
        statuses.merge(
            cells.get(0), cells.get(1), (old, next) -> next.equals("NO_COVERAGE") ? old : next);
      }
    }

    @Override
    public Collection<MutationDetails> intercept(Collection<MutationDetails> all, Mutater mutater) {
      return all.stream().filter(mutant -> isOpen(statuses.get(keyOf(mutant)))).toList();
    }

    private static boolean isOpen(String status) {
      return status == null || status.matches(RETRIED);
    }

    @Override
    public MutationInterceptor createInterceptor(InterceptorParameters parameters) {
      return this;
    }

    @Override
    public InterceptorType type() {
      return InterceptorType.REPORT; // After PIT's filters, some of which look at several mutants.
    }

    @Override
    public Feature provides() {
      return Feature.named("UNSETTLED").withOnByDefault(true).withDescription(description());
    }

    @Override
    public String description() {
      return "Leaves out settled mutants";
    }

    @Override
    public void begin(ClassTree type) {}

    @Override
    public void end() {}
  }
}
