<?xml version="1.0" encoding="UTF-8"?>
<!-- Apache Livy's published server, for tests. serve.py has Maven copy it and its dependencies. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>veilmatch</groupId>
  <artifactId>test-livy</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.livy</groupId>
      <artifactId>livy-server</artifactId>
      <version>0.7.1-incubating</version>
    </dependency>
  </dependencies>
</project>
