<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.upsweep</groupId>
    <artifactId>upsweep-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>conformance</artifactId>
  <description>Runs the contract suite on every backend.</description>

  <dependencies>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-all</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Without Spark, which is provided, and which the code for blocks must not need. -->
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-spark</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-cuda</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.upsweep</groupId>
      <artifactId>primitives-lambda</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>test-compile</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.upsweep.kernels.build.UserKernelBuild</mainClass>
              <additionalClasspathElements>
                <element>${project.basedir}/../cu-kernels/target/classes</element>
              </additionalClasspathElements>
              <arguments>
                <argument>${project.basedir}</argument>
                <argument>src/test/cuda/probes.cu</argument>
                <argument>target/test-classes/probes.ptx</argument>
                <argument>target/test-classes/probes.cubin</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>strict</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <upsweep.rehearse>true</upsweep.rehearse>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
