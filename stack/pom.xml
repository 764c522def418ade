<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.reeve</groupId>
    <artifactId>reeve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>reeve-stack</artifactId>
  <description>The home's layout, the embedded servers and the test fixture</description>

  <dependencies>
    <!-- Only the fixture needs it. The parent gives it to every module's tests. -->
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
