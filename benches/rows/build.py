"""What the Maven plugin adds to the build of a Spring Boot web service. Needs mvn and scripts/dist."""

import tomllib
from pathlib import Path

from measure import Row, Side, output
from setting import Setting

ROOT = Path(__file__).parents[2]
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
LINK = f"bootlayer:bootlayer-maven-plugin:{VERSION}:link"
DUPLICATES = "org.basepom.maven:duplicate-finder-maven-plugin:2.0.1:check"
POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>demo</groupId><artifactId>demo</artifactId><version>1</version>
<pluginRepositories><pluginRepository>
  <id>dist</id><url>{(ROOT / "target/dist/maven").as_uri()}</url>
</pluginRepository></pluginRepositories>
<dependencies><dependency>
  <groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-web</artifactId>
  <version>3.4.4</version>
</dependency></dependencies></project>"""
MAIN = """package demo;
@org.springframework.boot.autoconfigure.SpringBootApplication
public class Main {
    public static void main(String[] args) { org.springframework.boot.SpringApplication.run(Main.class); }
}"""


def beside(setting: Setting, work: str, *peer: str) -> Row:
    home = setting.scratch / "service"
    home.mkdir(exist_ok=True)
    (home / "pom.xml").write_text(POM)
    (home / "Main.java").write_text(MAIN)
    mvn: list[str | Path] = ["mvn", "-q", "-B", "-f", home, f"-Dbootlayer.binary={setting.binary}"]
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
    output([*mvn, goal])
    jars, classes = home / "target/dependency/*", home / "target/classes"
    output([setting.tool("javac"), "--release", "17", "-cp", jars, "-d", classes, home / "Main.java"])
    return Row(
        work, Side([*mvn, *peer], lambda run: run.status), Side([*mvn, LINK], lambda run: run.status), 5
    )


def skipped(setting: Setting) -> Row:
    work = "Maven on a Spring Boot web service, with the goal `link` skipped and run"
    return beside(setting, work, LINK, "-Dbootlayer.skip")


def duplicate_finder(setting: Setting) -> Row:
    return beside(setting, "The same with duplicate-finder in place of `link`", DUPLICATES)


ROWS = {"skipped": skipped, "duplicate-finder": duplicate_finder}
