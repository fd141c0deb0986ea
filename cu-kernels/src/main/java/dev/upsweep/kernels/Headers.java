package dev.upsweep.kernels;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The jar's main class, which writes the CUDA headers to a folder for nvcc's include path. */
public final class Headers {
  private static final String FOLDER = "META-INF/upsweep-include";

  private Headers() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 1 || args[0].startsWith("-")) {
      System.err.println("Writes Upsweep's CUDA headers. Its one argument is the folder for them.");
      System.exit(2);
    }
    writeTo(Path.of(args[0]));
  }

  /** Replaces earlier copies of the headers, and leaves the folder's other files alone. */
  public static void writeTo(Path folder) throws IOException {
    Path classes;
    try {
      classes = Path.of(Headers.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException("Could not find the cu-kernels jar", e);
    }
    if (Files.isDirectory(classes)) {
      copy(classes.resolve(FOLDER), folder);
    } else {
      try (FileSystem jar = FileSystems.newFileSystem(classes)) {
        copy(jar.getPath(FOLDER), folder);
      }
    }
  }

  private static void copy(Path root, Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        Path copy = folder.resolve(root.relativize(file).toString());
        if (Files.isDirectory(file)) {
          Files.createDirectories(copy);
        } else {
          Files.write(copy, Files.readAllBytes(file));
        }
      }
    }
  }
}
