<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.reeve</groupId>
    <artifactId>reeve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>reeve-e2e</artifactId>
  <description>Black-box tests and the scripted outside services</description>

  <dependencies>
    <dependency>
      <groupId>dev.reeve</groupId>
      <artifactId>reeve-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The same on every file system. It keeps a package's classes together, and ends on short ones. -->
          <runOrder>alphabetical</runOrder>
          <properties>
            <configurationParameters>junit.jupiter.testmethod.order.default=</configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
