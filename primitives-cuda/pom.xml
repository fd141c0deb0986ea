<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.upsweep</groupId>
    <artifactId>upsweep-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>primitives-cuda</artifactId>
  <name>Upsweep CUDA backend</name>
  <description>The CUDA backend.</description>

  <dependencies>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>cu-kernels</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>${jcuda.version}</version>
      <exclusions>
        <!-- They are mostly a compiler, and picked by a Maven property, which Gradle and sbt cannot resolve. -->
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda-natives</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>jcuda-driver-natives</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-cpu-ref</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <!-- Text that a program will read must not depend on the locale. -->
    <errorprone.options>-Xep:DefaultLocale</errorprone.options>
  </properties>

  <build>
    <plugins>
      <plugin>
        <!-- The conformance tests use this module's test helpers. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
