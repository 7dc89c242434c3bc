<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>../lathe/target/lathe.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>src/lathe</source>
      <outputDirectory>bin</outputDirectory>
    </file>
    <file>
      <source>src/lathe.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>crlf</lineEnding>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>bin/find-jdk</include>
        <include>bin/jvm-flags</include>
        <include>bin/train-cache</include>
        <include>docs/**</include>
        <include>examples/*.ll</include>
        <include>examples/src/main/**</include>
      </includes>
    </fileSet>
    <!-- What the launcher compiles to train its AOT cache. -->
    <fileSet>
      <directory>../lathe/src/test</directory>
      <outputDirectory>lib/training</outputDirectory>
      <includes>
        <include>run/*/*.ll</include>
        <include>expect/*/*.ll</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
