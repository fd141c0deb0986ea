package dev.upsweep.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import com.tngtech.archunit.core.domain.JavaConstructor;
import com.tngtech.archunit.core.domain.JavaConstructorCall;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Two threads that initialise classes which need each other wait for ever, and the warm-up makes
 * every program one of several threads. Calls are followed to the method that they name.
 */
@Tag("slow")
class InitializersTest {
  @SuppressWarnings("ClassInitializationDeadlock")
  static class Base {
    static final Base USUAL = Derived.make();
  }

  static class Derived extends Base {
    static Base make() {
      return new Derived();
    }
  }

  private final Map<JavaClass, Set<JavaClass>> needs = new HashMap<>();

  @Test
  void noClassNeedsItselfByWayOfAnother() {
    JavaClasses library =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.upsweep");
    assertThat(library.contain("dev.upsweep.lambda.Ir")).isTrue();
    assertThat(inCycles(library)).isEmpty();
  }

  @Test
  void aCycleIsFound() {
    assertThat(inCycles(new ClassFileImporter().importClasses(Base.class, Derived.class)))
        .containsExactlyInAnyOrder(Base.class.getName(), Derived.class.getName());
  }

  private List<String> inCycles(JavaClasses classes) {
    return classes.stream().filter(this::needsItself).map(JavaClass::getName).toList();
  }

  private boolean needsItself(JavaClass type) {
    Set<JavaClass> seen = new HashSet<>();
    Deque<JavaClass> next = new ArrayDeque<>(needs(type));
    while (!next.isEmpty()) {
      JavaClass needed = next.remove();
      if (seen.add(needed)) {
        next.addAll(needs(needed));
      }
    }
    return seen.contains(type);
  }

  private Set<JavaClass> needs(JavaClass type) {
    return needs.computeIfAbsent(type, InitializersTest::directNeeds);
  }

  private static Set<JavaClass> directNeeds(JavaClass type) {
    Set<JavaClass> needed = new HashSet<>();
    if (!type.isInterface()) {
      needed.addAll(type.getAllRawSuperclasses());
      needed.addAll(type.getAllRawInterfaces());
    }
    Set<JavaCodeUnit> seen = new HashSet<>();
    Deque<JavaCodeUnit> next = new ArrayDeque<>(type.getStaticInitializer().stream().toList());
    while (!next.isEmpty()) {
      JavaCodeUnit code = next.remove();
      if (seen.add(code) && isOurs(code.getOwner())) {
        for (var access : code.getAccessesFromSelf()) {
          JavaMember member = access.getTarget().resolveMember().orElse(null);
          if (member != null && initialisesItsClass(member)) {
            needed.add(member.getOwner());
          }
          if (access instanceof JavaCodeUnitAccess<?> && member instanceof JavaCodeUnit called) {
            next.add(called);
          }
        }
      }
    }
    needed.removeIf(other -> other.equals(type) || !isOurs(other) || isMadeOnlyBy(type, other));
    return needed;
  }

  /** No other thread can be the first to use such a class. */
  private static boolean isMadeOnlyBy(JavaClass maker, JavaClass made) {
    Set<JavaConstructorCall> calls = made.getConstructorCallsToSelf();
    return made.isAnonymousClass()
        && !calls.isEmpty()
        && calls.stream()
            .allMatch(call -> call.getOrigin().equals(maker.getStaticInitializer().orElse(null)));
  }

  private static boolean initialisesItsClass(JavaMember member) {
    return member instanceof JavaConstructor || member.getModifiers().contains(JavaModifier.STATIC);
  }

  private static boolean isOurs(JavaClass type) {
    return type.getName().startsWith("dev.upsweep.");
  }
}
