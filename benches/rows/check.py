"""`check`, beside the nearest thing that the JDK has. They differ, so only the verdict is compared."""

from measure import Row, Run, Side
from setting import REPOSITORY, Setting


def starts(run: Run) -> object:
    return run.status == 0


def finishes(run: Run) -> object:
    return run.status in (0, 1)


def small(setting: Setting) -> Row:
    shop = REPOSITORY / "examples/shop"
    patch = f"--patch-module=shop.api={shop / 'patches/tax-fix.jar'}"
    args = [patch, f"--module-path={shop / 'mods'}", f"--class-path={shop / 'lib/*'}", "--module=shop.app"]
    java = Side([setting.tool("java"), "--dry-run", *args], starts)
    return Row(
        "`check` on the shop, beside `java --dry-run`",
        java,
        Side(setting.bootlayer("check", "--", *args), starts),
        31,
    )


def spark(setting: Setting) -> Row:
    java = Side([setting.tool("java"), "-p", setting.spark, "--validate-modules"], finishes)
    launch = ["-cp", f"{setting.spark}/*", "org.apache.spark.deploy.SparkSubmit"]
    ours = Side(setting.bootlayer("check", "--", *launch), finishes)
    return Row("`check` on Spark's class path, beside `java --validate-modules`", java, ours, 11)


ROWS = {"small": small, "spark": spark}
