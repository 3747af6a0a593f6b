<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>job</groupId>
  <artifactId>job</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
</project>
