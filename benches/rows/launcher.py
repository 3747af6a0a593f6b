"""The launcher's own reports, as whole processes."""

from pathlib import Path

from measure import Row, Side
from setting import REPOSITORY, Setting


def beside_java(setting: Setting, work: str, runs: int, *args: str | Path) -> Row:
    return Row(work, Side([setting.tool("java"), *args]), Side(setting.bootlayer("java", *args)), runs)


def list_modules(setting: Setting) -> Row:
    return beside_java(setting, "`java --list-modules`", 31, "--list-modules")


def dry_run(setting: Setting) -> Row:
    shop = REPOSITORY / "examples/shop"
    patch = f"--patch-module=shop.api={shop / 'patches/tax-fix.jar'}"
    args = ["--dry-run", patch, f"--module-path={shop / 'mods'}", "--module=shop.app"]
    return beside_java(setting, "`java --dry-run --patch-module ...`", 31, *args)


def validate_modules(setting: Setting) -> Row:
    work = f"`java --validate-modules` on {len(list(setting.spark.glob('*.jar')))} jars"
    return beside_java(setting, work, 11, "-p", setting.spark, "--validate-modules")


ROWS = {"list-modules": list_modules, "dry-run": dry_run, "validate-modules": validate_modules}
