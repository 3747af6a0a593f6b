"""What the Maven plugin adds to the build of a Spring Boot web service. Needs mvn and scripts/dist."""

import tomllib
from pathlib import Path

from measure import Command, Row, Side, output
from setting import Setting

ROOT = Path(__file__).parents[2]
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
LINK = f"bootlayer:bootlayer-maven-plugin:{VERSION}:link"
DUPLICATES = "org.basepom.maven:duplicate-finder-maven-plugin:2.0.1:check"
DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0"
# Linkage Checker does not link against Maven 3.10, nor against version 3.5 of the enforcer.
OLD_MAVEN = "3.8.9"
LINKAGE_CHECKER = """<plugin><artifactId>maven-enforcer-plugin</artifactId><version>3.1.0</version>
<dependencies><dependency>
  <groupId>com.google.cloud.tools</groupId><artifactId>linkage-checker-enforcer-rules</artifactId>
  <version>1.5.13</version>
</dependency></dependencies>
<executions><execution><phase>verify</phase><goals><goal>enforce</goal></goals></execution></executions>
<configuration><rules>
  <LinkageCheckerRule implementation="com.google.cloud.tools.dependencies.enforcer.LinkageCheckerRule">
    <reportOnlyReachable>true</reportOnlyReachable>
  </LinkageCheckerRule>
</rules></configuration></plugin>"""
POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>demo</groupId><artifactId>demo</artifactId><version>1</version>
<pluginRepositories><pluginRepository>
  <id>dist</id><url>{(ROOT / "target/dist/maven").as_uri()}</url>
</pluginRepository></pluginRepositories>
<dependencies><dependency>
  <groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-web</artifactId>
  <version>3.4.4</version>
</dependency></dependencies>
<build><plugins>{LINKAGE_CHECKER}</plugins></build></project>"""
MAIN = """package demo;
@org.springframework.boot.autoconfigure.SpringBootApplication
public class Main {
    public static void main(String[] args) { org.springframework.boot.SpringApplication.run(Main.class); }
}"""


def service(setting: Setting) -> list[str | Path]:
    """Compiles the service, and gives Maven's options for it."""
    home = setting.scratch / "service"
    home.mkdir(exist_ok=True)
    (home / "pom.xml").write_text(POM)
    (home / "Main.java").write_text(MAIN)
    options: list[str | Path] = ["-q", "-B", "-f", home, f"-Dbootlayer.binary={setting.binary}"]
    output(["mvn", *options, f"{DEPENDENCIES}:copy-dependencies"])
    jars, classes = home / "target/dependency/*", home / "target/classes"
    output([setting.tool("javac"), "--release", "17", "-cp", jars, "-d", classes, home / "Main.java"])
    return options


def passing(command: Command) -> Side:
    output(command)
    return Side(command, lambda run: run.status)


def beside(setting: Setting, work: str, *peer: str) -> Row:
    mvn: Command = ["mvn", *service(setting)]
    return Row(work, passing([*mvn, *peer]), passing([*mvn, LINK]), 5)


def skipped(setting: Setting) -> Row:
    work = "Maven on a Spring Boot web service, with the goal `link` skipped and run"
    return beside(setting, work, LINK, "-Dbootlayer.skip")


def duplicate_finder(setting: Setting) -> Row:
    return beside(setting, "The same with duplicate-finder in place of `link`", DUPLICATES)


def linkage_checker(setting: Setting) -> Row:
    options, archive = service(setting), f"org.apache.maven:apache-maven:{OLD_MAVEN}:tar.gz:bin"
    unpack = [f"{DEPENDENCIES}:unpack", f"-Dartifact={archive}", f"-DoutputDirectory={setting.scratch}"]
    output(["mvn", *options, *unpack])
    verify: Command = [setting.scratch / f"apache-maven-{OLD_MAVEN}/bin/mvn", *options, "verify"]
    work = "`mvn verify` on that service, with Linkage Checker and with `link`"
    return Row(work, passing(verify), passing([*verify, "-Denforcer.skip", LINK]), 5)


ROWS = {"skipped": skipped, "duplicate-finder": duplicate_finder, "linkage-checker": linkage_checker}
