import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.Modifier;

/**
 * Runs japicmp on two built trees, and exits with 1 if the second breaks users of the first. It
 * adds what japicmp lacks: that nobody else can implement a sealed type.
 */
final class CompareApi {
  private static final String PACKAGES =
      "dev.upsweep;dev.upsweep.testkit;dev.upsweep.testdata;dev.upsweep.spark";
  private static final Set<JApiCompatibilityChangeType> BREAK_ONLY_IMPLEMENTERS =
      Set.of(
          JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
          JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE,
          JApiCompatibilityChangeType.METHOD_NEW_DEFAULT,
          JApiCompatibilityChangeType.METHOD_ABSTRACT_NOW_DEFAULT);

  /** Takes the old tree's folder, the new one's, and the modules that hold API. */
  public static void main(String[] args) throws IOException {
    List<String> modules = List.of(args).subList(2, args.length);
    Build old = Build.of(Path.of(args[0]), modules);
    Build current = Build.of(Path.of(args[1]), modules);

    Options options = Options.newDefault();
    options.setOldArchives(old.jars());
    options.setNewArchives(current.jars());
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.addIncludeFromArgument(Optional.of(PACKAGES), /* excludeSubPackages= */ true);
    options.setOutputOnlyModifications(true);
    options.setReportOnlyFilename(true);
    JarArchiveComparatorOptions comparison = JarArchiveComparatorOptions.of(options);
    comparison.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    comparison.setOldClassPath(old.classPath());
    comparison.setNewClassPath(current.classPath());
    List<JApiClass> types =
        new JarArchiveComparator(comparison).compare(old.jars(), current.jars());

    List<String> broken = new ArrayList<>();
    for (JApiClass type : types) {
      if (isSealed(type.getOldClass())) {
        allowNewMethods(type);
      } else if (wasOpenToUsers(type) && isSealed(type.getNewClass())) {
        broken.add(type.getFullyQualifiedName() + " (now sealed)");
      }
    }
    new OutputFilter(options).filter(types);
    types.stream()
        .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
        .forEach(type -> broken.add(type.getFullyQualifiedName()));

    System.out.print(new StdoutOutputGenerator(options, types).generate());
    System.out.println(broken.isEmpty() ? "The API is compatible." : "BROKEN: " + broken);
    System.exit(broken.isEmpty() ? 0 : 1);
  }

  private static boolean wasOpenToUsers(JApiClass type) {
    return type.getOldClass().filter(old -> Modifier.isPublic(old.getModifiers())).isPresent()
        && type.isOldClassExtendable();
  }

  private static boolean isSealed(Optional<CtClass> type) {
    return type.map(found -> found.getClassFile2().getAttribute("PermittedSubclasses")).isPresent();
  }

  private static void allowNewMethods(JApiClass type) {
    List<JApiCompatibilityChange> changes = new ArrayList<>(type.getCompatibilityChanges());
    type.getMethods().forEach(method -> changes.addAll(method.getCompatibilityChanges()));
    type.getInterfaces().forEach(parent -> changes.addAll(parent.getCompatibilityChanges()));
    for (JApiCompatibilityChange change : changes) {
      if (BREAK_ONLY_IMPLEMENTERS.contains(change.getType())) {
        change.setBinaryCompatible(true);
        change.setSourceCompatible(true);
      }
    }
  }

  private record Build(List<JApiCmpArchive> jars, List<String> classPath) {
    /** A module that the tree lacks is left out. */
    static Build of(Path tree, List<String> modules) throws IOException {
      Build build = new Build(new ArrayList<>(), new ArrayList<>());
      for (String module : modules) {
        Path target = tree.resolve(module).resolve("target");
        if (Files.isDirectory(target)) {
          try (Stream<Path> files = Files.list(target)) {
            Path jar =
                files.filter(file -> file.toString().endsWith(".jar")).findAny().orElseThrow();
            build.jars.add(new JApiCmpArchive(jar.toFile(), tree.getFileName().toString()));
            build.classPath.add(jar.toString());
          }
          String dependencies = Files.readString(target.resolve("classpath"));
          build.classPath.addAll(List.of(dependencies.split(File.pathSeparator)));
        }
      }
      return build;
    }
  }
}
