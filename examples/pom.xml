<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lathe</groupId>
    <artifactId>lathe-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lathe-examples</artifactId>
  <name>Lathe examples</name>
  <description>Small programs that use Lathe as a library</description>

  <dependencies>
    <dependency>
      <groupId>dev.lathe</groupId>
      <artifactId>lathe</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lathe</groupId>
      <artifactId>lathe</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  <dependency>
      <groupId>dev.lathe</groupId>
      <artifactId>lathe-conformance</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
