<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.reeve</groupId>
    <artifactId>reeve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>reeve-api</artifactId>
  <description>REST, server-sent events, OpenAPI and the console</description>

  <properties>
    <console.packages>--include=dev</console.packages>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.reeve</groupId>
      <artifactId>reeve-activities</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springdoc</groupId>
      <artifactId>springdoc-openapi-starter-webmvc-api</artifactId>
      <version>3.4.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <executable>npm</executable>
          <workingDirectory>console</workingDirectory>
        </configuration>
        <executions>
          <execution>
            <id>install-console</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>ci --prefer-offline ${console.packages}</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>build-console</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>run --silent build -- "--outdir=${project.build.outputDirectory}/dev/reeve/api/console"</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The launcher's build needs the bundler, but no linter or test tool. -->
    <profile>
      <id>without-tests</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
        </property>
      </activation>
      <properties>
        <console.packages>--omit=dev</console.packages>
      </properties>
    </profile>
    <profile>
      <id>checks</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>check-console</id>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <commandlineArgs>run --silent check</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
