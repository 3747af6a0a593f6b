//! Markdown, HTML and SARIF.

use crate::support::process::{bootlayer, command};
use crate::support::{Files, Project, run};
use crate::{MAIN, app, library, on_jdk};

#[test]
fn names_stay_text_and_the_page_filters_offline() {
    let project = Project::new();
    let name = "<img src=x onerror=document.title=1>`[a](b)@all.jar";
    project
        .jar("app/lib/app.jar", app("Main-Class: shop.Main"))
        .jar(&format!("app/lib/{name}"), library(false));
    project.jar("base/lib/app.jar", app("Main-Class: shop.Main")).jar("base/lib/util.jar", library(true));
    for words in ["link app", "check app", "diff base app"] {
        on_jdk(&project, &format!("{words} --write-report out/report.html --write-report out/report.md"));
        for file in ["out/report.html", "out/report.md"] {
            let text = std::fs::read_to_string(project.path(file)).unwrap();
            assert!(text.contains("&lt;img") && !text.contains("<img") && !text.contains("http"), "{text}");
        }
    }
    let script = r#"import {chromium} from "playwright-core";
        const browser = await chromium.launch({executablePath: process.argv[1]});
        const page = await browser.newPage({offline: true});
        await page.goto(process.argv[2]);
        for (const words of ["shop.main HELP", "nothing"]) {
            await page.fill("input", words);
            console.log(await page.locator("details:visible").count(), await page.title());
        }
        await browser.close();"#
        .replace("\"input\"", "\"#filter\"");
    let (browser, page) = (which::which("chromium").unwrap(), project.expand("file://$ROOT/out/report.html"));
    let seen = run(command("node")
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["--input-type=module", "-e", &script])
        .arg(browser)
        .arg(page));
    assert_eq!(seen.succeeded().stdout, "1 bootlayer\n0 bootlayer\n");
}

#[test]
fn markdown_fits_in_a_comment() {
    let project = Project::new();
    let line = Vec::from_iter((0..500).map(|n| format!("--add-modules {}{n}", "m".repeat(600)))).join(" ");
    let check = on_jdk(&project, &format!("check --format markdown -- {line}"));
    assert!(
        check.stdout.len() < 65_536 && check.says("has the other 480 findings"),
        "{}",
        check.stdout.len()
    );
}

#[test]
fn sarif_points_into_the_repository() {
    let project = Project::new();
    project
        .dir(".git", Files::new())
        .write("shop/src/main/java/shop/Main.java", MAIN)
        .write("shop/pom.xml", "<project>\n<artifactId>twin-b</artifactId>\n</project>")
        .jar("shop/target/app.jar", app("Main-Class: shop.Main\nClass-Path: util.jar twin-a.jar twin-b.jar"))
        .jar("shop/target/util.jar", library(false))
        .jar("shop/target/twin-a.jar", Files::classes("twin.A"))
        .jar("shop/target/twin-b.jar", Files::new().class(crate::support::Class::main("twin.A")));
    let sarif = |words: &str| {
        let line = format!("{words} target/app.jar --release 21 --format sarif");
        run(bootlayer().current_dir(project.path("shop")).args(line.split(' '))).json()["runs"][0].clone()
    };
    for (words, file, line) in
        [("link", "shop/src/main/java/shop/Main.java", 6), ("check", "shop/pom.xml", 2)]
    {
        let run = sarif(words);
        let (result, rule) = (&run["results"][0], &run["tool"]["driver"]["rules"][0]);
        let place = &result["locations"][0]["physicalLocation"];
        assert_eq!(
            (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
            (&file.into(), &line.into()),
            "{run}"
        );
        assert!(
            result["partialFingerprints"]["primaryLocationLineHash"].is_string()
                && rule["fullDescription"]["text"].is_string()
        );
        assert!(rule["help"]["text"].as_str().unwrap().contains("Usual fix: "));
    }
    assert_eq!(sarif("check --allow duplicate-class")["results"], serde_json::json!([]));
    for code in bootlayer::finding::code::all() {
        assert!(!code.example_and_fix().1.is_empty(), "docs/findings.md has no row for {code}");
    }
}
