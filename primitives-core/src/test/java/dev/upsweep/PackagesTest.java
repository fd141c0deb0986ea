package dev.upsweep;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.upsweep.internal.queue.Layer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackagesTest {
  private static final String ROOT = "dev.upsweep.internal.";
  private static final List<String> ORDER =
      Stream.of(
              "memory",
              "expr",
              "queue",
              "vec",
              "ops",
              "hash",
              "rank",
              "nd",
              "file",
              "chunked",
              "finite",
              "tape.adjoint",
              "tape",
              "policy",
              "interop",
              "arrays")
          .map(ROOT::concat)
          .toList();
  private static final JavaClasses CLASSES = importing("dev.upsweep.internal");

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (int i = 0; i < ORDER.size(); i++) {
      String name = ORDER.get(i);
      String[] before = ORDER.subList(0, i).toArray(String[]::new);
      var layer = layers.layer(name).definedBy(name).whereLayer(name);
      layers = i == 0 ? layer.mayNotAccessAnyLayer() : layer.mayOnlyAccessLayers(before);
    }
    layers.ensureAllClassesAreContainedInArchitecture().check(CLASSES);
  }

  @Test
  void noPackageHasMoreThan35Files() {
    Map<String, Long> files =
        CLASSES.stream()
            .filter(JavaClass::isTopLevelClass)
            .collect(groupingBy(JavaClass::getPackageName, counting()));
    assertThat(files).hasSameSizeAs(ORDER);
    assertThat(files)
        .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(35));
  }

  /** What keeps a new primitive from needing a line about any of them. */
  @Test
  void theApiNamesNoLayer() {
    noClasses()
        .that()
        .resideInAPackage("dev.upsweep")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ROOT + "chunked", ROOT + "finite", ROOT + "tape")
        .orShould()
        .dependOnClassesThat()
        .implement(Layer.class)
        .check(importing("dev.upsweep"));
  }

  private static JavaClasses importing(String root) {
    return new ClassFileImporter()
        .withImportOption(new ImportOption.DoNotIncludeTests())
        .importPackages(root);
  }
}
