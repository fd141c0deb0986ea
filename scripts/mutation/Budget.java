import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.pitest.classpath.CodeSource;
import org.pitest.coverage.CoverageDatabase;
import org.pitest.coverage.TestInfo;
import org.pitest.mutationtest.build.DefaultTestPrioritiser;
import org.pitest.mutationtest.build.TestPrioritiser;
import org.pitest.mutationtest.build.TestPrioritiserFactory;

/**
 * Limits the tests that a mutant meets, since nearly every test passes through the middle of core.
 * Test classes take turns, so that a small budget still gets a varied choice.
 */
public final class Budget implements TestPrioritiserFactory {
  private static final long MILLIS = Long.getLong("mutation.millis");

  @Override
  public TestPrioritiser makeTestPrioritiser(
      Properties properties, CodeSource code, CoverageDatabase coverage) {
    return mutant -> afford(new DefaultTestPrioritiser(coverage).assignTests(mutant));
  }

  private static List<TestInfo> afford(List<TestInfo> quickestFirst) {
    Map<Object, Integer> spentByClass = new HashMap<>();
    Map<TestInfo, Integer> turns = new HashMap<>();
    for (TestInfo test : quickestFirst) {
      Object owner = TestInfo.toDefiningClassName().apply(test);
      turns.put(test, spentByClass.merge(owner, test.getTime() + 1, Integer::sum));
    }
    List<TestInfo> chosen = new ArrayList<>();
    long spent = 0;
    for (TestInfo test : quickestFirst.stream().sorted(Comparator.comparing(turns::get)).toList()) {
      if (spent < MILLIS) {
        chosen.add(test);
        spent += test.getTime() + 1;
      }
    }
    return chosen;
  }

  @Override
  public String description() {
    return "A budget of test time for each mutant";
  }
}
