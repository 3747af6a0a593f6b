"""What `exec`, a shim and `record` add to a launch, and a built-in release beside the JDK's own launcher."""

import re
from pathlib import Path

from measure import Command, Row, Run, Side, output
from setting import Setting

HELLO = """
public class Hello {
    public static void main(String[] args) {
        System.out.println("hello");
    }
}
"""
SCALA = """
case class Order{number}(name: String, prices: List[Int]) {{
  def total: Int = prices.groupBy(_ % 3).map {{ case (_, some) => some.sum }}.sum
}}
"""


def hello(setting: Setting) -> list[str | Path]:
    source = setting.scratch / "hello/Hello.java"
    source.parent.mkdir(exist_ok=True)
    source.write_text(HELLO)
    output([setting.tool("javac"), source])
    return ["-cp", source.parent, "Hello"]


def through_exec(setting: Setting) -> Row:
    line = [setting.tool("java"), *hello(setting)]
    work = "Hello world, alone and through `exec`"
    return Row(work, Side(line), Side([setting.binary, "exec", "--", *line]), 61)


def through_shim(setting: Setting) -> Row:
    args, shim = hello(setting), setting.scratch / "shim"
    output(setting.bootlayer("shim", shim))
    work = "Hello world, alone and through a shim"
    return Row(work, Side([setting.tool("java"), *args]), Side([shim / "bin/java", *args]), 61)


def recorded(setting: Setting) -> Row:
    """Spark's jars have the Scala compiler, which loads thousands of classes and runs on every JDK."""
    source = setting.scratch / "Orders.scala"
    source.write_text("".join(SCALA.format(number=number) for number in range(400)))
    compiler = ["-cp", f"{setting.spark}/*", "scala.tools.nsc.Main", "-usejavacp"]
    line: Command = [setting.tool("java"), *compiler, "-d", setting.scratch / "orders.jar", source]
    output(line)
    ours = [setting.binary, "record", "--output", setting.scratch / "runs", "--", *line]
    return Row("The Scala compiler, alone and recorded", Side(line), Side(ours), 7)


def built_in_release(setting: Setting) -> Row:
    def platform_modules(run: Run) -> object:
        return run.status, re.findall(r"^java\.[\w.]+", run.stdout, re.MULTILINE)

    release = re.findall(r"\d+", output([setting.tool("java"), "--version"]))[0]
    theirs = Side([setting.tool("java"), "--list-modules"], platform_modules)
    ours = Side([setting.binary, "--release", release, "java", "--list-modules"], platform_modules)
    return Row("`java --list-modules`, from a built-in release", theirs, ours, 31)


ROWS = {"exec": through_exec, "shim": through_shim, "record": recorded, "built-in-release": built_in_release}
