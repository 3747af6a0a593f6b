"""The Windows build beside a Windows JDK, both under Wine. Run by scripts/test-platforms."""

import http.client
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlparse

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT.parent / "shared/conformance"))

import harness  # noqa: E402
from cases import CASES  # noqa: E402

DIST, JDK = Path(os.environ["BOOTLAYER_TEST_DIST"]), Path(os.environ["BOOTLAYER_TEST_WINDOWS_JDK"])
EXE, NATIVE, JAVA = DIST / "windows-x64/bootlayer.exe", DIST / "linux-x64/bootlayer", JDK / "bin/java.exe"
CLEAN = {
    name: value for name, value in os.environ.items() if name not in [*harness.LAUNCH_VARIABLES, "JAVA_HOME"]
}


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(folder, *words, **variables):
    """Wine's services inherit the streams, so a pipe would never close."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        line = ["wine", *(windows(word) if isinstance(word, Path) else word for word in words)]
        environment = CLEAN | {"LC_ALL": "C.UTF-8"} | variables
        status = subprocess.run(
            line, cwd=folder, env=environment, stdout=out, stderr=err, timeout=120
        ).returncode
        out.seek(0), err.seek(0)
        texts = [
            re.sub(r"\[.*\]\[warning\].*\n", "", file.read().decode(errors="replace")) for file in (out, err)
        ]
        return subprocess.CompletedProcess(line, status, *(text.replace("\r\n", "\n") for text in texts))


def with_semicolons(text):
    return re.sub(
        r"(?<!classpath/[ap])(?<!classpath)(?<!-XX)(?<!agent)(?<!verify)(?<!log)(?<!share):", ";", text
    )


def call(bench, *command):
    words = [
        re.sub(r"(?<=[:=])/tmp/", "Z:/tmp/", word) if isinstance(word, str) else word for word in command
    ]
    words[0] = JAVA if words[0].name == "java" else words[0]
    return wine(bench.folder, *words, *shlex.split(bench.case.args), **bench.case.env)


def plain(key, value, on_linux=harness.plain):
    # A marked class holds the path at which it was built.
    if key == "location" and value and value.startswith("/"):
        return windows(value)
    if key == "location" and value and not value.startswith("jrt:"):
        return (
            unquote(urlparse(value).path)[1:].replace("/", "\\") if value.startswith("file:") else value
        ).rstrip("\\")
    return on_linux(key, value)


def windows_form(case):
    files = {
        name: with_semicolons(text) if name.endswith(("args", ".opts")) else text
        for name, text in case.files.items()
    }
    variables = {name: with_semicolons(value) for name, value in case.env.items()}
    return replace(case, args=with_semicolons(case.args), files=files, env=variables)


class Windows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples/orders/good", self.folder / "José")
        self.path = r"José\orders.jar;José\lib\*"

    def ours(self, *words, **variables):
        return wine(self.folder, EXE, "--jdk", JDK, *words, **variables)

    def agree(self, *line):
        theirs, ours = wine(self.folder, JAVA, *line), self.ours("link", "--", *line)
        self.assertEqual(theirs.returncode, ours.returncode, (theirs, ours))
        return ours

    def compile(self, name, body):
        source = (
            f"public class {name} {{ public static void main(String[] args) throws Exception {{ {body} }} }}"
        )
        (self.folder / f"{name}.java").write_text(source)
        subprocess.run(["javac", "--release", "17", f"{name}.java"], cwd=self.folder, check=True)

    def test_conformance(self):
        probe = harness.compiled_probe(Path(os.environ["BOOTLAYER_TEST_LINUX_JDK"]))
        harness.compiled_probe, harness.Bench.call, harness.plain = lambda _: probe, call, plain
        cases = [windows_form(case) for case in CASES if case.group in ("boot", "check")]
        with ThreadPoolExecutor(2) as pool:
            found = dict(
                zip(
                    (case.name for case in cases),
                    pool.map(lambda case: harness.judge(case, JDK, EXE), cases),
                    strict=True,
                )
            )
        print(f"{len(cases)} cases", file=sys.stderr)
        self.assertFalse([(name, lines[:2]) for name, lines in found.items() if lines])

    def test_locations_and_code_sources_are_the_jvms(self):
        self.compile(
            "Where",
            'System.out.print(Class.forName("prices.Prices").getProtectionDomain().getCodeSource().getLocation().toURI().toASCIIString());',
        )
        for path in [
            self.path.upper().replace(".JAR", ".jar"),
            windows(self.folder / "José/orders.jar").replace("Z:", "z:"),
        ]:
            line = ["-cp", f".;{path}", "Where"]
            row = json.loads(self.ours("which", "prices.Prices", "--format", "json", "--", *line).stdout)[0]
            self.assertEqual(unquote(row["code_source"]), unquote(wine(self.folder, JAVA, *line).stdout))
            self.assertEqual(row["location"], windows(self.folder / "José/lib/prices-2.0.jar"))

    def test_an_argfile_is_in_the_code_page(self):
        for encoding, status in [("cp1252", 0), ("utf-8", 1)]:
            (self.folder / "args").write_text("-cp José/orders.jar orders.Main", encoding)
            self.assertEqual(self.agree("@args").returncode, status)

    def test_the_other_separator_and_the_case_of_a_class(self):
        line = ["-cp", r"José\lib\prices-2.0.jar:José\orders.jar", "orders.Main"]
        self.assertIn(
            "separate paths with ;", self.agree(*line).stdout + self.ours("check", "--", *line).stdout
        )
        self.compile("Hello", "")
        self.assertEqual(self.agree("-cp", ".", "hello").returncode, 1)

    def test_exec_and_a_shim_keep_quotes_and_write_reports(self):
        self.compile("Echo", 'System.out.print(String.join("|", args)); System.exit(7);')
        self.assertEqual(self.ours("shim", "shim", "--report", "reports/").returncode, 0)
        through_exec = f"{windows(EXE)} exec --report reports/ -- {windows(JAVA)}"
        said = []
        for java in [windows(JAVA), through_exec, r"shim\bin\java.exe"]:
            (self.folder / "run.bat").write_text(f'@{java} -cp . Echo "*.java" *.java "a \\"b\\\\" ""\r\n')
            done = wine(self.folder, "cmd", "/c", "run.bat")
            said.append((done.returncode, done.stdout))
        self.assertEqual(said, [(7, '*.java|Echo.java|a "b\\|')] * 3)
        self.assertEqual(len(list(self.folder.glob("reports/*.json"))), 2)

    def test_a_fixed_line_works_in_cmd(self):
        self.compile("Echo", 'System.out.print(String.join("|", args));')
        line = ["-XX:+UseConcMarkSweepGC", "-cp", ".", "Echo", "a b\\", "x&y", 'say "hi"']
        fixed = [
            self.ours("check", "--print-args", "--", *line, BOOTLAYER_SHELL=shell).stdout
            for shell in ["cmd", "powershell"]
        ]
        (self.folder / "run.bat").write_text(
            f"@{windows(JAVA)} " + re.search(r"^  java (.*)", fixed[0], re.M)[1]
        )
        self.assertEqual(wine(self.folder, "cmd", "/c", "run.bat").stdout, "|".join(line[4:]))
        self.assertIn("'a b\\' 'x&y'", fixed[1])

    def test_reports_recordings_and_baselines_serve_on_linux(self):
        line = ["-cp", r"absent\a.jar;" + self.path.lower(), "orders.Main"]
        self.ours("check", "--write-baseline", "baseline.json", "--", *line)
        self.ours("exec", "--report", "report.json", "--", JAVA, *line)
        self.assertIn(
            "15 EUR", wine(self.folder, EXE, "record", "--output", "runs", "--", JAVA, *line).stdout
        )
        for replayed in ["report.json", "runs"]:
            there = self.ours("which", "prices.Prices", "--replay", replayed)
            self.assertIn(r"lib\prices-2.0.jar", there.stdout)
            for words in [
                ["which", "prices.Prices"],
                ["check", "--deny", "warnings", "--baseline", "baseline.json"],
            ]:
                here = subprocess.run(
                    [NATIVE, *words, "--replay", replayed], cwd=self.folder, capture_output=True, text=True
                )
                self.assertEqual(here.returncode, 0, here)

    def test_the_service_lets_a_build_replace_a_jar(self):
        with tempfile.NamedTemporaryFile() as out:
            line = [
                "wine",
                EXE,
                "--jdk",
                windows(JDK),
                "serve",
                "--",
                "-cp",
                self.path.lower(),
                "orders.Main",
            ]
            server = subprocess.Popen(
                line, cwd=self.folder, env=CLEAN | {"LC_ALL": "C.UTF-8"}, stdout=out, stderr=out
            )
            self.addCleanup(lambda: (server.kill(), server.wait()))
            url = urlparse(self.eventually(lambda: re.search(r"http\S+", Path(out.name).read_text()))[0])

        def get(path):
            connection = http.client.HTTPConnection(url.netloc)
            self.addCleanup(connection.close)
            connection.request("GET", url.path + path)
            return connection.getresponse().read()

        self.assertNotIn(b"NoSuchMethodError", get("api/link"))
        shutil.copy(ROOT / "examples/orders/broken/lib/prices-1.0.jar", self.folder / "new.jar")
        self.assertEqual(
            wine(self.folder, "cmd", "/c", "move", "/y", "new.jar", r"José\lib\prices-2.0.jar").returncode, 0
        )
        self.eventually(lambda: b"NoSuchMethodError" in get("api/link"))

    def eventually(self, ask):
        for _ in range(200):
            if answer := ask():
                return answer
            time.sleep(0.1)
        self.fail("it did not happen in time")
