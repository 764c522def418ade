<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.reeve</groupId>
    <artifactId>reeve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>reeve-docs</artifactId>
  <packaging>pom</packaging>
  <description>The manual</description>
</project>
