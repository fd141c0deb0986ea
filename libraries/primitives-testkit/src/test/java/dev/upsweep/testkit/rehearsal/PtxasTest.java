package dev.upsweep.testkit.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upsweep.cuda.driver.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the cache spares, with a script for an assembler. */
@DisabledOnOs(OS.WINDOWS)
class PtxasTest {
  private final String usualCache = System.getProperty(Ptxas.CACHE, "");

  @TempDir Path folder;

  @BeforeEach
  void useAnEmptyCache() {
    System.setProperty(Ptxas.CACHE, folder.resolve("cache").toString());
  }

  @AfterEach
  void useTheUsualCache() {
    System.setProperty(Ptxas.CACHE, usualCache);
  }

  /** It adds each input to the log. */
  private Ptxas assembler(String lastLine) throws IOException {
    Path script = folder.resolve("ptxas");
    Files.writeString(
        script,
        "#!/bin/sh\nwhile [ $# -gt 3 ]; do shift; done\ncat \"$1\" >> \"$0.log\"\n"
            + lastLine
            + "\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return new Ptxas(script);
  }

  private Path log() {
    return folder.resolve("ptxas.log");
  }

  @Test
  void whatPassedIsAssembledOnceByEachAssembler() throws IOException {
    Ptxas first = assembler("");
    List.of("a", "b", "a").forEach(ptx -> first.assemble(ptx, Ptxas.ARCHITECTURE));
    assembler("# A later version").assemble("a", Ptxas.ARCHITECTURE);

    assertThat(log()).hasContent("aba");
  }

  @Test
  void eachKernelIsAssembledOnceForTheOldestCard() throws IOException {
    Driver driver = AssemblingDriver.create(assembler(""));
    String first = ".target sm_75 .entry once 1;";
    String second = ".target sm_75 .entry once 2;";
    String newer = ".target sm_80 .entry yours;";
    List.of(first, second, newer).forEach(ptx -> driver.loadPtx(ptx, Driver.FULL_OPTIMIZATION));
    assertThat(log()).hasContent(first + first + second + newer);
  }

  @Test
  void aWarningForTheOldestCardIsARefusal() throws IOException {
    Ptxas warning = assembler("rm \"$1\"; echo 'ptxas warning : too much'");
    assertThat(
            catchThrowableOfType(
                AssertionError.class, () -> warning.assemble("a", Ptxas.OLDEST_ARCHITECTURE)))
        .hasMessageContainingAll("sm_75", "too much");
  }

  @Test
  void whatWasRefusedIsRefusedAgain() throws IOException {
    Ptxas refusing = assembler("rm \"$1\"; exit 1");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(
              catchThrowableOfType(
                  AssertionError.class, () -> refusing.assemble("a", Ptxas.ARCHITECTURE)))
          .hasMessageContaining("refused");
    }
    assertThat(log()).hasContent("aa");
  }
}
