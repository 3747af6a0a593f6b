//! Start scripts, with a shell as the judge.

use std::os::unix::fs::PermissionsExt;

use crate::support::process::command;
use crate::support::{Project, run};
use crate::{app, on_jdk};

const SCRIPTS: [&str; 5] = [
    "DIR=\"$(cd \"$(dirname \"$0\")/..\" && pwd)\"\nCP=$DIR/lib/a.jar\nCP=$CP:${DIR}/lib/b.jar\nexec java -cp \"$CP\" shop.Main \"$@\"",
    "HERE=`dirname $0` # java -cp wrong Wrong\njava -version 2>&1 >/dev/null\n\
     java ${MEMORY:--Xmx1g} \\\n  -jar $HERE/../lib/a.jar >&1",
    "if [ -n \"$JAVA_HOME\" ]; then\n  JAVA=\"$JAVA_HOME/bin/java\"\nelse\n  JAVA=java\nfi\nexport OPTS='-Xss1m -ea'\n\
     [ -n \"$DEBUG\" ] && OPTS=\"$OPTS -Xcheck:jni\"\n\"$JAVA\" $OPTS -cp 'lib/*' shop.Main",
    "APP_HOME=\"`pwd -P`\"\nDEFAULT_JVM_OPTS='\"-Xmx64m\" \"-Xms64m\"'\nJAVACMD=\"java\"\nCLASSPATH=$APP_HOME/lib/a.jar\n\
     eval set -- $DEFAULT_JVM_OPTS $JAVA_OPTS -classpath \"\\\"$CLASSPATH\\\"\" shop.Main\nexec \"$JAVACMD\" \"$@\"",
    "die() {\n  echo \"java is absent; exec java -jar x\"\n}\ncase \"`uname`\" in\n  Darwin*) EXTRA=-XstartOnFirstThread ;;\nesac\n\
     exec java $EXTRA -cp lib/a.jar shop.Main",
];

#[test]
fn a_script_gives_the_line_that_a_shell_would_run() {
    let project = Project::new();
    project
        .write("fake/java", "#!/bin/sh\nprintf '%s\\n' \"$@\"")
        .jar("app/lib/a.jar", app("Main-Class: shop.Main"));
    std::fs::set_permissions(project.path("fake/java"), PermissionsExt::from_mode(0o755)).unwrap();
    for script in SCRIPTS.map(|text| format!("#!/bin/sh\n{text}\n")) {
        project.write("app/bin/shop", &script);
        let path = project.expand("$ROOT/fake:/usr/bin:/bin");
        let theirs =
            run(command("sh").arg("bin/shop").current_dir(project.path("app")).env("PATH", path)).succeeded();
        let theirs = theirs.stdout.replace(&project.expand("$ROOT/app"), ".");
        for text in [script.clone(), script.replace('\n', "\r\n")] {
            let ours = on_jdk(project.write("app/bin/shop", &text), "check app --format json").json();
            assert_eq!(ours["target"]["args"], serde_json::json!(Vec::from_iter(theirs.lines())), "{text}");
        }
    }
}

#[test]
fn a_script_is_never_run_and_one_that_cannot_be_read_gives_way_to_the_jars() {
    let project = Project::new();
    let doubling = "A=aaaa\n".to_owned() + &"A=$A$A\n".repeat(64) + "java -cp $A shop.Main";
    for script in ["java -cp $(touch ran; echo lib/a.jar) shop.Main", &doubling] {
        project
            .write("app/bin/shop", format!("#!/bin/sh\n{script}"))
            .jar("app/lib/a.jar", app("Main-Class: shop.Main"));
        assert!(on_jdk(&project, "check app").succeeded().says("no start script was found that can be read"));
    }
    assert!(!project.path("ran").exists() && !project.path("app/ran").exists());
}
