//! What a baseline lets pass, and what it does not.

use crate::support::repository::{Repository, SHORT, unelected};

const CHECK: &str = "hustings check . --baseline known.json --fail-on warning";

fn recorded() -> Repository {
    let repository = Repository::with(&[("prod/a.yaml", &unelected("a")), ("prod/gpu.yaml", SHORT)]);
    repository.shell("hustings check . --write-baseline known.json --fail-on note").silent();
    repository.shell(CHECK).silent().says("known findings, in the baseline known.json");
    repository
}

#[test]
fn an_entry_excuses_one_finding_of_one_container_in_one_place() {
    let (repository, known) = (recorded(), unelected("a"));
    repository
        .write("prod/a.yaml", &format!("\n\n{}", known.replace("1.4.0", "1.5.0").replace("=false", "=0")));
    repository.shell(CHECK).silent();

    let sidecar = "        - {name: second, image: example.com/b:1, args: [--leader-elect=false]}\n";
    for (file, text) in [
        ("prod/a.yaml", format!("{known}---\n{}", unelected("b"))),
        ("prod/a.yaml", format!("{known}---\n{known}")),
        ("prod/a.yaml", format!("{known}{sidecar}")),
        ("prod/a.yaml", known.replace("  name: a", "  name: a\n  namespace: other")),
        ("prod/a.yaml", known.replace("replicas: 1", "replicas: 2")),
        ("staging/a.yaml", known.clone()),
    ] {
        repository.write("prod/a.yaml", &known);
        repository.write(file, &text);
        repository.shell(CHECK).exits(1).says(": 1 error, 0 warnings");
    }
}

#[test]
fn a_finding_may_get_milder_but_not_worse() {
    let repository = recorded();
    repository.write(".hustings.yaml", "rules: {unelected-rollout: warning}");
    repository.shell(CHECK).ok();
    repository.write(".hustings.yaml", "rules: {short-outage-tolerance: error}");
    repository.shell(CHECK).exits(1).says("error[short-outage-tolerance]");
}

#[test]
fn the_file_is_the_same_however_the_paths_are_spelt() {
    let repository = recorded();
    let first = repository.read("known.json");
    for command in [
        "hustings check prod/gpu.yaml ./prod/../prod/a.yaml --write-baseline $PWD/known.json",
        "ln -s prod .link && hustings check $PWD/.link --write-baseline known.json",
        "cd prod && hustings check . --write-baseline ../known.json",
    ] {
        repository.shell(command).silent();
        assert_eq!(repository.read("known.json"), first, "{command}");
    }
}

#[test]
fn an_entry_is_stale_only_if_its_file_was_checked_or_is_gone() {
    let repository = recorded();
    repository.shell("hustings check prod/gpu.yaml --baseline known.json").silent();
    repository
        .shell(&format!("{CHECK} --fix"))
        .ok()
        .says("prod/gpu.yaml no longer has short-outage-tolerance");
    repository
        .shell("rm prod/a.yaml && hustings check prod/gpu.yaml --baseline known.json")
        .ok()
        .says("prod/a.yaml no longer has unelected-rollout on deployment/a");
}

#[test]
fn nothing_is_written_from_a_failed_run_or_over_another_file() {
    let repository = recorded();
    let before = repository.read("known.json");
    repository.shell("hustings check --write-baseline prod/*.yaml").exits(2).says("is no baseline");
    assert_eq!(repository.read("prod/a.yaml"), unelected("a"));
    repository.write("prod/a.yaml", "a: [\n");
    repository.shell("hustings check . --write-baseline known.json").exits(2).says("was not written");
    repository.shell("true | hustings check - --write-baseline known.json").exits(2).says("was not written");
    assert_eq!(repository.read("known.json"), before);
}

#[test]
fn format_version_1_is_read_and_no_other() {
    let repository =
        Repository::with(&[("a.yaml", &unelected("a").replace("  name: a", "  name: a\n  namespace: n1"))]);
    let entry = r#"{"source": "a.yaml", "kind": "Deployment", "namespace": "n1", "name": "a", "container": "manager",
                    "rule": "unelected-rollout", "severity": "error"}"#;
    repository.shell(CHECK).exits(2).says("baseline known.json: No such file");
    repository.write("known.json", &format!("\u{feff}{{\"formatVersion\": 1, \"findings\": [{entry}]}}"));
    repository.shell(CHECK).silent();
    repository.write("known.json", r#"{"findings": {}, "formatVersion": 2}"#);
    repository.shell(CHECK).exits(2).says("reads formatVersion 1, not 2");
}
